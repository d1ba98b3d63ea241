"""Small runs of every study, made once, whose output folders the tests read."""

import json
import os
import subprocess
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

CASES = Path(__file__).resolve().parents[3] / "cases"


@pytest.fixture(scope="session")
def program():
    def call(*words, code=0):
        command = [os.environ["PUMICE_PROGRAM"], *map(str, words), "--backend", "cpu"]
        done = subprocess.run(command, capture_output=True, text=True, check=False)
        assert done.returncode == code, done.stderr
        return done.stdout

    return call


@pytest.fixture(scope="session")
def solve(program, tmp_path_factory):
    """Runs an example by its name, or a case given as a dict."""

    def run(case, *settings, code=0, name="case"):
        home = tmp_path_factory.mktemp("run")
        file = CASES / case if isinstance(case, str) else home / f"{name}.yaml"
        if isinstance(case, dict):
            file.write_text(json.dumps(case))
        folder = home / f"{name}.out"
        summary = program("run", file, "--output", folder, *(f"--set={one}" for one in settings), code=code)
        return SimpleNamespace(folder=folder, summary=summary, result=json.loads((folder / "result.json").read_text()))

    return run


@pytest.fixture(scope="session")
def names():
    """As a file's or an opening's name, each would do harm if it were taken for more than text."""
    return ["<script>alert(1)<!--", "=1+2, \"a\" & 'b'", "\"><img src=x onerror=alert(2)>'''"]


@pytest.fixture(scope="session")
def pores():
    """Indexed [z, y, x], with no symmetry."""
    return np.random.default_rng(1).random((6, 7, 8)).repeat(2, 0).repeat(2, 1).repeat(2, 2) < 0.55


@pytest.fixture(scope="session")
def rock_case(pores, names, tmp_path_factory):
    image = tmp_path_factory.mktemp("scan") / f"{names[0]}.npy"
    np.save(image, pores.astype(np.uint8))
    return {"study": "permeability", "geometry": {"image": str(image), "voxel_size": "2 um", "fluid_value": 1}}


@pytest.fixture(scope="session")
def rock_run(solve, rock_case, names):
    return solve(rock_case, name=names[2])


@pytest.fixture(scope="session")
def pipe_case(names):
    return {
        "study": "flow",
        "geometry": {"generate": {"shape": "pipe", "diameter": "2 mm", "length": "3 mm"}, "spacing": "0.2 mm"},
        "fluid": {"density": "1000 kg/m3", "viscosity": "10 mPa s"},
        "openings": {names[0]: {"face": "x-", "flow": "0.05 mL/s"}, names[1]: {"face": "x+", "pressure": "0 Pa"}},
        "probes": {names[2]: ["1.5 mm", 0, 0]},
    }


@pytest.fixture(scope="session")
def pipe_run(solve, pipe_case, names):
    return solve(pipe_case, "time={until: 0.1 s, means_from: 0.05 s}", "output.every=25 ms", name=names[1])


@pytest.fixture(scope="session")
def bed_run(solve):
    return solve("bed.yaml", "geometry.spacing=0.125 mm", "bed.velocities=[1 mm/s, 10 mm/s]")


@pytest.fixture(scope="session")
def tracer_run(solve):
    return solve("breakthrough.yaml")
