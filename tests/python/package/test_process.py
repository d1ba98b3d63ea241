"""Living in someone else's process: progress, Ctrl-C, threads and memory."""

import json
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import pumice

# It would take many minutes.
ENDLESS = {
    "generate": {"shape": "slit", "size": [64, 402, 16], "width": "400 um"},
    "voxel_size": "1 um",
    "axes": "x",
    "boundaries": "periodic",
    "accelerate": False,
    "relaxation_time": 0.51,
    "max_steps": 10**6,
    "backend": "cpu",
}


class Stop(Exception):
    pass


def solve(image, **keywords):
    return pumice.permeability(image, voxel_size="1 um", **keywords)


def test_progress_tells_each_stage(rock):
    told = []
    solve(rock, progress=told.append)
    stages = list(dict.fromkeys(progress.stage for progress in told))
    assert stages == ["Solving along x", "Solving along y", "Solving along z"]
    assert 2 / 3 <= told[-1].share_done <= 1


def test_what_a_callback_raises_stops_the_run_and_spoils_nothing(rock, tmp_path):
    def stop(progress):
        raise Stop

    before = solve(rock)
    with pytest.raises(Stop):
        solve(rock, progress=stop, output="kept")
    with pytest.raises(pumice.InputError, match="callback cannot call"):
        solve(rock, progress=lambda _: solve(rock))
    assert list(tmp_path.iterdir()) == []
    assert solve(rock).permeability == before.permeability


def test_ctrl_c_raises_keyboard_interrupt_and_leaves_a_checkpoint(tmp_path):
    script = f"""
import pumice, signal
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    pumice.permeability(**{ENDLESS}, output="kept")
except KeyboardInterrupt:
    print("interrupted")
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        try:
            while not (tmp_path / "kept/.pumice-staging").exists() and child.poll() is None:
                time.sleep(0.01)
            child.send_signal(signal.SIGINT)
            assert child.communicate(timeout=30) == (b"interrupted\n", b"")
        finally:
            child.kill()
    assert json.loads((tmp_path / "kept/result.json").read_text())["status"] == "interrupted"
    assert (tmp_path / "kept/.pumice-staging/checkpoint").exists()


def test_resume_goes_on_from_an_interrupt_with_the_same_array_only(rock):
    def interrupt(progress):
        if progress.stage == "Solving along y":
            raise KeyboardInterrupt

    rock = rock[:, :12, :12].copy()
    whole = solve(rock, output="whole", resume=True)
    with pytest.raises(KeyboardInterrupt):
        solve(rock, output="kept", progress=interrupt)
    changed = rock.copy()
    changed[5, 5, 5] ^= True
    for other in (changed, rock.T):
        with pytest.raises(pumice.InputError, match=r"geometry\.image was an array of 12 x 12 x 12"):
            solve(other, output="kept", resume=True)

    told = []
    resumed = solve(rock.copy(), output="kept", resume=True, progress=told.append)
    assert told[0].stage == "Solving along y"
    assert resumed.permeability == whole.permeability
    assert np.array_equal(resumed.velocity["y"], whole.velocity["y"])
    assert Path("kept/flow_x.vti").read_bytes() == Path("whole/flow_x.vti").read_bytes()
    with pytest.raises(pumice.InputError, match="output=FOLDER"):
        solve(rock, resume=True)


def test_other_threads_run_during_a_solve():
    """The callbacks never give up the GIL here, so the other thread runs only if the solver does."""
    started, answered, calls = threading.Event(), [], []

    def progress(_):
        started.set()
        calls.append(None)
        if answered or len(calls) > 50:
            raise Stop

    other = threading.Thread(target=lambda: answered.append(started.wait()))
    other.start()
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        with pytest.raises(Stop):
            pumice.permeability(**ENDLESS, progress=progress)
    finally:
        sys.setswitchinterval(interval)
    other.join()
    assert len(calls) <= 50


@pytest.mark.parametrize("backend", sorted({device.backend for device in pumice.devices()}))
def test_threads_share_one_open_device(rock, backend, monkeypatch):
    images = [np.roll(rock, shift, 0) for shift in range(4)]
    expected = [solve(image, axes="z", backend=backend).permeability for image in images]
    monkeypatch.delattr(pumice._core, "open_device")
    with ThreadPoolExecutor(4) as pool:
        found = pool.map(lambda image: solve(image, axes="z", backend=backend), images * 2)
        assert [(result.backend, result.permeability) for result in found] == [(backend, k) for k in expected * 2]


def test_memory_stays_flat_over_a_hundred_calls(rock):
    """Each call makes about 0.2 MB of arrays."""

    def after(calls):
        for _ in range(calls):
            pumice.filter(
                solve(rock.astype(float), fluid_value=1, axes="z", tolerance="5 %", backend="cpu").velocity["z"]
            )
        pages = int(Path("/proc/self/statm").read_text().split()[1])
        return pages * os.sysconf("SC_PAGE_SIZE"), len(os.listdir("/proc/self/fd"))

    memory, files = after(10)
    later_memory, later_files = after(100)
    assert later_memory - memory < 2e6
    assert later_files == files
