"""Runs every command and snippet of the README and the manual, a page at a time and in their order.

The files that a page names are stand-ins. What would take minutes is cut short: see PUMICE below.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from open_mpi import HAS_MPI, OPEN_MPI
from stand_ins import ROCK, write_stand_ins

ROOT = Path(__file__).resolve().parents[3]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```|(?<=\n\n)((?:    [^\n]*\n)+)", re.DOTALL | re.MULTILINE)
PAGES = [page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))] if BLOCK.search(page.read_text())]

# These build and test the project, and so cannot be run from its tests.
BUILDS = re.compile(r"^(\./start|\./test|scripts/\S+)\b.*$", re.MULTILINE)

# A run on the vessel or the bed stops after a few steps, with exit 3. A benchmark takes one section and a small sample.
PUMICE = r"""#!/bin/bash
case "$1 $2" in
  "run carotid.yaml" | "run pack.yaml") "$PUMICE_PROGRAM" "$@" --set solver.max_steps=2 || [ $? = 3 ] ;;
  "bench ") "$PUMICE_PROGRAM" bench berea.yaml --only run ;;
  bench*) set -- "${@/#1000/40}"; "$PUMICE_PROGRAM" "${@/#cuda/cpu}" --only run ;;
  *) "$PUMICE_PROGRAM" "$@" ;;
esac
"""


# There is no Slurm here. This drops its option, and starts two processes.
SRUN = '#!/bin/bash\nshift; exec mpirun -n 2 "$@"\n'


@pytest.fixture(scope="session")
def stand_ins(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stand_ins")
    write_stand_ins(folder, ROOT)
    (folder / "build").mkdir()
    (folder / "build/pumice").write_text(PUMICE)
    (folder / "build/srun").write_text(SRUN)
    for program in (folder / "build").iterdir():
        program.chmod(0o755)
    return folder


def call(folder, *words):
    path = os.pathsep.join([str(folder / "build"), str(Path(sys.executable).parent), os.environ["PATH"]])
    done = subprocess.run(
        words, cwd=folder, env=os.environ | OPEN_MPI | {"PATH": path}, capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, f"{words[-1]}\n{done.stdout}{done.stderr}"


def take_case(folder, text):
    """A snippet without a study adds to a rock's case. One that takes a part of its image is too large to solve here."""
    case = yaml.safe_load(text)
    if "study" not in case:
        rock = yaml.safe_load(ROCK)
        case = rock | case | {"geometry": rock["geometry"] | case.get("geometry", {})}
    is_large = {"crop", "plug"} & case["geometry"].keys() or "sub_volumes" in case.get("permeability", {})
    if is_large:
        case["geometry"]["image"] = "large.tif"
    name = "carotid.yaml" if case["study"] == "flow" else "snippet.yaml"
    (folder / name).write_text(yaml.safe_dump(case, sort_keys=False))
    call(folder, "build/pumice", "check" if is_large else "sweep" if "sweep" in case else "run", name)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_what_a_page_shows_works(page, stand_ins, tmp_path):
    folder = shutil.copytree(stand_ins, tmp_path / "page", copy_function=shutil.copy)
    text = page.read_text()
    if "mpirun -n" in text and not HAS_MPI:
        pytest.skip("the build has no MPI")
    if "rock.out/" in text:
        call(folder, "build/pumice", "run", "rock.yaml")
    if "run carotid.yaml" in text and "new flow" not in text:
        vessel = BLOCK.findall((ROOT / "docs/blood-flow.md").read_text())
        take_case(folder, next(fenced for language, fenced, _ in vessel if language == "yaml"))
    for language, fenced, indented in BLOCK.findall(text):
        if language == "yaml":
            take_case(folder, fenced)
        elif language == "python":
            call(folder, sys.executable, "-c", fenced)
        else:
            assert language == "sh" or indented, f"No way is known to run a block of `{language}`"
            call(folder, "bash", "-e", "-c", BUILDS.sub(r"test -x '" + str(ROOT) + r"/\1'", fenced or indented))


def test_links_between_the_pages_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            linked = page.parent / target if target else page
            assert linked.exists(), f"{page.name}: {target}"
            if anchor:
                headings = re.findall(r"^#+ (.*)", linked.read_text(), re.MULTILINE)
                slugs = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
                assert anchor in slugs, f"{page.name}: {target}#{anchor}"
