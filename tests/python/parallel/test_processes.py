"""Under mpirun a case gives what it gives on one process."""

import json
import signal
import subprocess
import time

import numpy as np
import pytest
from open_mpi import HAS_MPI
from team_cases import write_case
from team_runs import assert_agree, finish, run, start

pytestmark = pytest.mark.skipif(not HAS_MPI, reason="the build has no MPI")

# Fields are written in float32, and the flows are solved in it.
ROUNDING = {"sealed": 1e-6, "periodic": 1e-6, "grey": 1e-5}
ROUNDING |= dict.fromkeys(["cubes", "plug", "vessel", "traced_pipe", "cavity", "image_flow", "bed", "one_brick"], 1e-4)

# Ratios and sums of what is nearly 0, and figures that follow a sample.
UNSETTLED = ("OSI", "RRT", "throat", "sensitivity", "numerical_share", "force")


@pytest.fixture(scope="module")
def solved_alone(tmp_path_factory):
    folders = {}

    def solve(name):
        if name not in folders:
            folders[name] = run(write_case(tmp_path_factory.mktemp(name), name), 1)
        return folders[name]

    return solve


def assert_as_alone(folder, name, solved_alone):
    assert_agree(folder, solved_alone(name), ROUNDING[name], UNSETTLED)


@pytest.mark.parametrize("processes", [2, 3, 5])
@pytest.mark.parametrize("name", ROUNDING)
def test_processes_agree_with_one(solved_alone, name, processes):
    folder = run(solved_alone(name).parent, processes)
    assert_as_alone(folder, name, solved_alone)
    assert json.loads((folder / "result.json").read_text())["processes"] == processes


@pytest.mark.parametrize("name", ["periodic", "vessel"])
def test_processes_agree_on_opencl(solved_alone, tmp_path, name):
    if start(write_case(tmp_path, name), 1, backend="opencl", command="check").wait() != 0:
        pytest.skip("there is no OpenCL device")
    assert_as_alone(run(tmp_path, 2, backend="opencl"), name, solved_alone)


def program_ids(process):
    """Of the program, or of the copies that a launcher has started."""
    children = subprocess.run(["pgrep", "-P", str(process.pid)], capture_output=True, text=True, check=False)
    return children.stdout.split() or [str(process.pid)]


def interrupt(home, processes, checkpoints):
    """After so many checkpoints the last process alone gets a signal."""
    process = start(home, processes, "--resume", "--set=output.checkpoint_every=1e-6 s")
    file = home / "case.out/.pumice-staging/checkpoint"
    seen = {file.stat().st_mtime_ns if file.exists() else None}
    while len(seen) <= checkpoints and process.poll() is None:
        seen.add(file.stat().st_mtime_ns if file.exists() else None)
        time.sleep(0.0005)
    subprocess.run(["kill", "-TERM", program_ids(process)[-1]], check=True)
    assert finish(process, 128 + signal.SIGTERM)[1].count("pumice: Interrupted") == 1
    assert json.loads((home / "case.out/result.json").read_text())["status"] == "interrupted"


@pytest.mark.parametrize("name", ["periodic", "cubes", "grey", "vessel", "bed"])
def test_a_checkpoint_resumes_on_other_numbers_of_processes(solved_alone, tmp_path, name):
    for processes in (1, 3, 2):
        interrupt(write_case(tmp_path, name), processes, 8)
    assert "Resuming" in finish(start(tmp_path, 1, "--resume"))[1]
    assert_as_alone(tmp_path / "case.out", name, solved_alone)


def test_a_fault_in_one_slab_ends_all_with_one_message(tmp_path):
    write_case(tmp_path, "sealed")
    scan = np.load(tmp_path / "scan.npy").astype(np.float32)
    scan[44, 20, 21] = np.nan
    np.save(tmp_path / "scan.npy", scan)
    errors = finish(start(tmp_path, 3), 2)[1]
    assert errors.count("pumice: ") == 1
    assert "voxel (21, 20, 44) is NaN" in errors
    assert not (tmp_path / "case.out").exists()


@pytest.mark.parametrize(
    ("words", "code", "message"),
    [(["--set=study=none"], 2, "study"), (["--nonsense"], 2, "--nonsense"), (["--output=pulse.csv/out"], 5, "Cannot")],
)
def test_a_common_fault_is_told_once(tmp_path, words, code, message):
    errors = finish(start(write_case(tmp_path, "one_brick"), 3, *words), code)[1]
    assert errors.count("pumice: ") == 1
    assert message in errors


def test_a_run_that_does_not_converge_has_one_summary_and_exit_3(tmp_path):
    output, _ = finish(start(write_case(tmp_path, "periodic"), 2, "--set=solver.max_steps=10"), 3)
    assert output.count("Back end") == 1
    assert json.loads((tmp_path / "case.out/result.json").read_text())["status"] == "not_converged"


def test_check_tells_the_same_of_the_sample(tmp_path):
    alone, together = (finish(start(write_case(tmp_path, "sealed"), n, command="check"))[0] for n in (1, 3))
    assert together.partition("Back end")[0] == alone.partition("Back end")[0]
    assert "for each of 3 processes" in together


def test_check_refuses_grey_voxels_in_another_order(tmp_path):
    process = start(write_case(tmp_path, "grey"), 2, "--set=solver.ordering=hilbert", command="check")
    assert "must be `morton`" in finish(process, 2)[1]


def test_alone_leaves_each_process_to_itself(tmp_path):
    output, _ = finish(start(write_case(tmp_path, "one_brick"), 2, "--alone", command="check"))
    assert output.count("Back end") == 2
