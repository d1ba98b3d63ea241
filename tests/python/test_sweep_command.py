"""`pumice sweep`, as a script sees it."""

import csv
import html
import json
import math
import os
import shutil
import signal
import subprocess
import time
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

ROOT = Path(__file__).parents[2]
DATA = Path(os.environ.get("PUMICE_DATA", ROOT.parent / "shared/data"))
ROCK = """study: permeability
geometry: {image: rock.npy, voxel_size: 2 um, fluid_value: 1}
permeability: {axes: [x]}
output: {fields: []}
"""
DUCT_VOXEL2 = 4.18584595  # of an empty duct, 12 x 10 across, from a separate solver


def command(*words, backend="cpu"):
    return [os.environ["PUMICE_PROGRAM"], *map(str, words), "--backend", backend, "--quiet"]


def table(folder="out"):
    with (Path(folder) / "sweep.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def sweep(*words, case="rock.yaml", code=0, backend="cpu"):
    done = subprocess.run(
        command("sweep", case, "--output", "out", *words, backend=backend), capture_output=True, check=False
    )
    assert done.returncode == code, done.stderr
    return table()


def column(rows, name):
    return [float(row[name]) for row in rows]


def result_times():
    finished = [path for path in Path("out").glob("run_*/result.json") if '"interrupted"' not in path.read_text()]
    return {path.parent.name: path.stat().st_mtime_ns for path in finished}


def duct(width=12):
    image = np.zeros((20, 20, 8), np.uint8)
    image[5:15, 2 : 2 + width] = 1
    return image


@pytest.fixture(autouse=True)
def rock(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("rock.yaml").write_text(ROCK)
    np.save("rock.npy", duct())


@pytest.mark.parametrize("jobs", [1, 4])
def test_each_row_has_its_own_answer_and_folder(jobs):
    rows = sweep("--vary", "geometry.voxel_size=1..3 um", "--vary", "geometry.crop.y=[0,20],[2,14]", "--jobs", jobs)
    assert column(rows, "geometry.voxel_size [um]") == [1, 1, 2, 2, 3, 3]
    expected = [DUCT_VOXEL2 * share * size**2 * 1e-12 for size in (1, 2, 3) for share in (0.3, 0.5)]
    assert column(rows, "permeability.x.m2") == pytest.approx(expected, rel=1e-3, abs=0)
    for row in rows:
        result = json.loads(Path("out", row["folder"], "result.json").read_text())
        assert result["permeability"]["x"]["mD"] == float(row["permeability.x.mD"])
    assert "geometry.voxel_size [um]" in "".join(ElementTree.parse("out/sweep.svg").getroot().itertext())


def test_runs_at_the_same_time_give_the_digits_of_a_single_run():
    case = ROOT / "cases/porosity_sweep.yaml"
    rows = sweep("--jobs", 8, case=case)
    assert column(rows, "porosity.total") == pytest.approx([0.2, 0.2, 0.3, 0.3, 0.4, 0.4, 0.5, 0.5], abs=0.01)
    for row in rows[2::3]:
        subprocess.run(command("run", Path("out", row["folder"], "case.yaml"), "--output", "alone"), check=True)
        alone = json.loads(Path("alone/result.json").read_text())
        assert alone["permeability"]["z"]["m2"] == float(row["permeability.z.m2"])


def test_a_flow_follows_poiseuille_in_each_row():
    rows = sweep(
        "--vary",
        "openings.inlet.flow=0.02 mL/s,0.04 mL/s",
        "--set",
        "geometry.spacing=0.2 mm",
        case=ROOT / "cases/tilted_pipe.yaml",
    )
    assert column(rows, "result.openings.inlet.flow") == pytest.approx([2e-8, 4e-8], rel=1e-3)
    expected = [128 * 3.5e-3 * 6e-3 * flow / (math.pi * 2e-3**4) for flow in (2e-8, 4e-8)]
    assert column(rows, "openings.inlet.pressure") == pytest.approx(expected, rel=0.05)


def test_an_unstable_flow_marks_its_row_and_is_not_run_again():
    words = ["--vary", "openings.inlet.flow=1 L/s,0.1 mL/s", "--set", "openings.inlet.profile=plug"]
    words += ["--set", "geometry.spacing=0.25 mm", "--set", "time.until=20 ms"]
    rows = sweep(*words, case=ROOT / "cases/tilted_pipe.yaml", code=4)
    assert [row["status"] for row in rows] == ["unstable", "finished"]
    assert "spacing" in rows[0]["message"]
    assert sweep(*words, case=ROOT / "cases/tilted_pipe.yaml", code=4) == rows


def test_a_creeping_bed_has_a_gradient_in_proportion_to_the_viscosity():
    rows = sweep("--vary", "fluid.viscosity=1..2 cP", "--set", "bed.velocities=0.1 mm/s", case=ROOT / "cases/bed.yaml")
    thin, thick = column(rows, "points.0.pressure_gradient")
    assert thick / thin == pytest.approx(2, rel=5e-3)


def test_a_bad_value_or_file_fails_only_its_row():
    Path("broken.npy").write_text("no array")
    rows = sweep("--vary", "geometry.image=*.npy", "--vary", "solver.max_steps=many,@,4,1000", code=2)
    assert [row["status"] for row in rows] == 6 * ["failed"] + ["not_converged", "converged"]
    assert "broken.npy" in rows[3]["message"]
    assert "`many`" in rows[4]["message"]
    assert rows[4]["folder"] == rows[4]["permeability.x.mD"] == ""
    sweep("--vary", "solver.max_steps=4,1000", code=3)


def test_a_second_sweep_runs_only_what_is_new_and_loses_nothing():
    first = sweep("--vary", "geometry.voxel_size=1 um,2 um")
    before = result_times()
    assert sweep("--vary", "geometry.voxel_size=1 um,2 um") == first
    rows = sweep("--vary", "geometry.voxel_size=3 um,2 um,1 um,3 um", "--vary", "solver.precision=float32")
    assert [row["folder"] for row in rows[1:]] == [first[1]["folder"], first[0]["folder"], rows[0]["folder"]]
    assert len(result_times()) == 3
    assert not Path("out/earlier").exists()

    np.save("rock.npy", duct(width=6))
    changed = sweep("--vary", "geometry.voxel_size=1 um,2 um")
    assert column(changed, "porosity.total") == [0.15, 0.15]
    assert table("out/earlier/1") == rows
    np.save("rock.npy", duct())
    assert sweep("--vary", "geometry.voxel_size=1 um,2 um") == first
    assert before.items() <= result_times().items()

    sweep("--vary", "geometry.voxel_size=1 um", "--overwrite")
    assert result_times()[first[0]["folder"]] != before[first[0]["folder"]]


def test_the_voxels_behind_a_header_count_as_input():
    Path("rock.mhd").write_text("NDims = 3\nDimSize = 8 20 20\nElementType = MET_UCHAR\nElementDataFile = voxels.raw\n")
    for width in (12, 6):
        duct(width).tofile("voxels.raw")
        assert column(sweep("--vary", "geometry.image=rock.mhd"), "porosity.total") == [width / 40]


def test_a_result_that_was_edited_or_replaced_is_not_taken():
    first = sweep("--vary", "geometry.voxel_size=1 um,3 um")
    Path("out", first[0]["folder"], "result.json").write_text("{")
    subprocess.run(command("run", "rock.yaml", "--output", Path("out", first[1]["folder"])), check=True)
    rows = sweep("--vary", "geometry.voxel_size=1 um,3 um")
    assert column(rows, "permeability.x.m2") == column(first, "permeability.x.m2")
    assert Path("out", first[0]["folder"], "earlier/1/result.json").read_text() == "{"


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_sweep_keeps_what_had_finished(stop):
    # The second run would take minutes.
    words = [
        "--set",
        "solver.accelerate=false",
        "--set",
        "geometry.generate.porosity=90 %",
        "--set",
        "sweep=null",
        "--jobs",
        1,
    ]
    case = ROOT / "cases/porosity_sweep.yaml"
    with subprocess.Popen(
        command("sweep", case, "--output", "out", *words, "--vary", "geometry.generate.size=16,200")
    ) as process:
        while not result_times() and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(stop)
    if stop == signal.SIGINT:
        assert process.returncode == 128 + stop
        assert [row["status"] for row in table()] == ["converged", "interrupted"]
    before = result_times()
    rows = sweep(*words, "--vary", "geometry.generate.size=16,18", case=case)
    assert [row["status"] for row in rows] == ["converged", "converged"]
    assert len(before) == 1
    assert before.items() <= result_times().items()


def test_a_run_whose_checkpoint_is_damaged_starts_over_and_keeps_it():
    first = sweep("--vary", "geometry.voxel_size=1 um,3 um")
    folder = Path("out", first[0]["folder"])
    shutil.rmtree(folder)
    (folder / ".pumice-staging").mkdir(parents=True)
    (folder / ".pumice-staging/checkpoint").write_text("damaged")
    rows = sweep("--vary", "geometry.voxel_size=1 um,3 um")
    assert column(rows, "permeability.x.m2") == column(first, "permeability.x.m2")
    assert (folder / "earlier/1/.pumice-staging/checkpoint").read_text() == "damaged"


def test_an_image_is_opened_no_more_often_for_many_runs_than_for_two():
    def opened(runs):
        words = command("sweep", "rock.yaml", "--output", runs, "--vary", f"fluid.viscosity=1..{runs} cP")
        subprocess.run(["strace", "-qf", "--trace=openat", "--output=calls", *words], check=True)
        return Path("calls").read_text().count('rock.npy"')

    assert opened(6) == opened(2) > 0


def test_names_stay_text():
    names = ["=1+1.npy", "@a,b.npy", "\"quoted\" 'twice'.npy", "<script>alert(1).npy"]
    Path("rock.npy").unlink()
    for name in names:
        np.save(name, duct())
    rows = sweep("--vary", "geometry.image=*.npy", "--vary", "geometry.voxel_size=1..2 um")
    assert {row["geometry.image"] for row in rows} == {"'" + name if name[0] in "=@" else name for name in names}
    assert not any(cell.startswith(("=", "@")) for row in rows for cell in row.values())
    assert names[3] in "".join(ElementTree.parse("out/sweep.svg").getroot().itertext())
    report = Path("out/report.html").read_text()
    assert "<script" not in report
    assert names[3] in html.unescape(report)
    assert all(f'href="./{row["folder"]}/report.html"' in report for row in rows)


def test_memory_stays_flat_over_a_hundred_runs(monkeypatch):
    monkeypatch.setenv("ASAN_OPTIONS", "quarantine_size_mb=0")  # a sanitized build holds back what is freed
    np.save("rock.npy", np.tile(duct(), (2, 2, 5)))
    words = ["--set", "solver.max_steps=2", "--jobs", 1]
    rows = sweep(*words, "--vary", "geometry.voxel_size=1..100 um", code=3)
    results = [json.loads(Path("out", row["folder"], "result.json").read_text()) for row in rows]
    assert results[99]["memory"]["peak_host_bytes"] < 1.2 * results[19]["memory"]["peak_host_bytes"]


def test_a_missing_device_is_one_error_and_writes_nothing():
    done = subprocess.run(command("sweep", "rock.yaml", "--vary", "solver.max_steps=2,4", "--device", 99), check=False)
    assert done.returncode == 5
    assert not Path("rock.out").exists()


def test_bench_times_a_sweep_beside_separate_runs():
    words = [os.environ["PUMICE_PROGRAM"], "bench", "rock.yaml", "--backend", "cpu", "--only", "sweep", "--json"]
    rows = json.loads(subprocess.run(words, capture_output=True, check=True).stdout)["sweep"]["rows"]
    assert rows["one sweep"]["speed_up"] == rows["separate runs"]["process_s"] / rows["one sweep"]["process_s"]


@pytest.mark.skipif(not DATA.exists(), reason="needs the real samples")
def test_berea_blocks_give_the_values_of_a_separate_solver():
    with (DATA / "porous/berea_blocks.csv").open() as file:
        blocks = list(csv.DictReader(file))[:: 1 if "PUMICE_LONG_TESTS" in os.environ else 13]
    crops = [{axis: [int(block[axis + "0"]), int(block[axis + "0"]) + 128] for axis in "xyz"} for block in blocks]
    words = ["--set", f"geometry.image={DATA / 'porous/berea_400.tif.zip'}", "--set", "geometry.fluid_value=0"]
    rows = sweep(*words, "--vary", "geometry.crop=" + ",".join(map(json.dumps, crops)), backend="auto")
    assert column(rows, "permeability.x.voxel2") == pytest.approx(column(blocks, "lbm_kx"), rel=2e-3)
