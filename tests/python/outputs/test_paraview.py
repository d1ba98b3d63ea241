"""The script that opens a run's fields in ParaView."""

import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

SCRIPT = "view_in_paraview.py"


def test_the_script_holds_no_name_or_path(rock_run, pipe_run):
    source = Path(__file__).resolve().parents[3] / "solver/output" / SCRIPT
    assert (rock_run.folder / SCRIPT).read_text() == (pipe_run.folder / SCRIPT).read_text() == source.read_text()


def test_there_is_no_script_without_fields(solve, rock_case):
    assert not (solve(rock_case, "output.fields=[]").folder / SCRIPT).exists()


@pytest.mark.skipif(not os.environ.get("PUMICE_PVPYTHON"), reason="PUMICE_PVPYTHON does not name ParaView's pvpython")
@pytest.mark.parametrize("name", ["rock_run", "pipe_run", "bed_run", "tracer_run"])
def test_pvpython_draws_a_folder_that_was_moved(request, name, names, tmp_path):
    folder = shutil.copytree(request.getfixturevalue(name).folder, tmp_path / names[1])
    done = subprocess.run([os.environ["PUMICE_PVPYTHON"], folder / SCRIPT], capture_output=True, text=True, check=True)
    assert done.stderr == ""
    middle = np.asarray(Image.open(folder / "view.png").convert("RGB"))[200:600, 400:800]
    assert (np.ptp(middle, axis=2) > 50).mean() > 0.1  # in colour
