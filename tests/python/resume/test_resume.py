"""However a run is stopped, --resume ends in what an undisturbed run gives."""

import os
import random
import re
import resource
import shutil
import signal
import tarfile
import time
from functools import partial
from pathlib import Path

import pytest

STUDIES = ["permeability", "flow", "bed"]


def undisturbed(job, study):
    whole = job(study, "whole")
    whole.run()
    return whole.outputs()


@pytest.mark.parametrize("study", STUDIES)
def test_kills_at_random_moments_change_nothing(job, study):
    """There are more than 100 in all."""
    expected = undisturbed(job, study)
    killed = job(study)
    chance = random.Random(1)
    kills = 0
    while kills < 34:
        shutil.rmtree(killed.out, ignore_errors=True)
        while True:
            process = killed.start("--resume")
            if chance.random() < 0.8:
                killed.wait_for_checkpoint(process)
            time.sleep(chance.uniform(0, 0.04))
            process.send_signal(signal.SIGKILL if chance.random() < 0.8 else signal.SIGTERM)
            errors = process.communicate()[1]
            if process.returncode == 0:
                break
            assert process.returncode in (-signal.SIGKILL, -signal.SIGTERM, 128 + signal.SIGTERM), errors
            kills += process.returncode == -signal.SIGKILL
        assert killed.outputs() == expected


def test_a_full_disk_stops_a_run_until_there_is_room(job):
    expected = undisturbed(job, "flow")
    full = job("flow")
    full.interrupt(signal.SIGTERM)
    for room in (0, 4000):
        limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (room, room))
        assert "Cannot write" in full.run("--resume", code=5, preexec_fn=limit)
    assert "Resuming" in full.run("--resume")
    assert full.outputs() == expected


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_an_interrupted_run_says_so_and_keeps_earlier_results(job, number):
    stopped = job("bed")
    stopped.run()
    before = stopped.outputs()
    assert "--resume" in stopped.interrupt(number, "--overwrite")
    assert stopped.outputs().keys() == {"result.json", "case.yaml"}
    assert stopped.result()["status"] == "interrupted"
    stopped.run("--resume")
    assert stopped.outputs() == before
    assert [folder.name for folder in (stopped.out / "earlier").iterdir()] == ["1"]
    assert stopped.result(stopped.out / "earlier/1") == before["result.json"]
    assert not (stopped.out / ".pumice-staging").exists()


def test_a_checkpoint_of_another_case_is_refused_with_the_difference(job):
    other = job("flow")
    other.interrupt(signal.SIGINT)
    errors = other.run("--resume", "--set=fluid.viscosity=4 mPa s", code=2)
    assert "fluid.viscosity was 3.5 mPa s, and is now 4 mPa s" in errors
    assert "probes.middle was not given" in other.run("--resume", "--set=probes.middle=[1 mm, 0, 0]", code=2)
    waveform = other.home / "pulse.csv"
    text = waveform.read_text()
    waveform.write_text(text.replace("5", "6", 1) + "\n")
    assert "openings.inlet.waveform was" in other.run("--resume", code=2)
    waveform.write_text(text)

    moved = job("flow", "moved")
    shutil.copytree(other.out, moved.out)
    assert "Resuming" in moved.run("--resume")


def test_a_run_without_resume_sets_a_checkpoint_aside(job):
    again = job("bed")
    again.interrupt(signal.SIGINT)
    assert "earlier/1" in again.run()
    assert "Resuming" in again.run("--resume", "--output=case.out/earlier/1")
    assert again.result(again.out / "earlier/1") == again.result()


def test_a_damaged_checkpoint_is_refused_and_kept(job):
    damaged = job("bed")
    damaged.interrupt(signal.SIGINT)
    checkpoint = damaged.out / ".pumice-staging/checkpoint"
    checkpoint.write_bytes(checkpoint.read_bytes()[:-100])
    assert "damaged" in damaged.run("--resume", code=2)
    assert checkpoint.exists()


def test_inputs_count_as_they_were_read(job):
    changed = job("flow")
    waveform = changed.home / "pulse.csv"
    text = waveform.read_text()
    process = changed.start(every="10 min")
    while process.poll() is None and not (changed.out / ".pumice-staging/new/frames/flow_00001.vti").exists():
        time.sleep(0.001)
    waveform.write_text(text + "\n")
    os.utime(waveform, (0, 0))
    process.terminate()
    assert process.wait() == 128 + signal.SIGTERM
    assert "openings.inlet.waveform was" in changed.run("--resume", code=2)
    waveform.write_text(text)
    frame = changed.out / ".pumice-staging/new/frames/flow_00000.vti"
    whole = frame.read_bytes()
    frame.write_bytes(whole[:100])
    assert "flow_00000.vti" in changed.run("--resume", code=2)
    frame.write_bytes(whole)
    assert "Resuming" in changed.run("--resume")


@pytest.mark.parametrize("renames", [2, 4, 7])
def test_a_kill_while_the_results_move_into_place_keeps_the_checkpoint(job, renames):
    expected = undisturbed(job, "bed")
    killed = job("bed")
    killed.interrupt(signal.SIGTERM)
    strace = ["strace", "-qfo/dev/null", f"--inject=/^rename:signal=KILL:when={renames}"]
    killed.run("--resume", code=-signal.SIGKILL, under=strace)
    assert "Resuming" in killed.run("--resume")
    assert killed.outputs() == expected


def test_each_frame_goes_to_the_disk_once(job):
    flushed = job("flow")
    strace = ["strace", "-qfy", "--seccomp-bpf", "--trace=fsync", "--output=calls"]
    process = flushed.start("--set=time.until=0.5 s", every="1e-6 s", under=strace)
    errors = process.communicate()[1]
    assert process.returncode == 0, errors
    calls = (flushed.home / "calls").read_text()
    assert calls.count("checkpoint.partial") > 10
    frames = sorted(file.name for file in flushed.out.glob("frames/*"))
    assert len(frames) >= 10
    assert sorted(re.findall(r"frames/(.*?)>", calls)) == frames


def of_format_1(job, stored):
    """Each folder of the archive has a case, its stopped run, and its finished run. Never make it again."""
    old = job("bed")
    with tarfile.open(Path(__file__).with_name("format_1.tar.xz")) as archive:
        archive.extractall(old.home, filter="data")
    old.home /= stored
    old.out = old.home / "stopped"
    return old


def test_a_finished_curve_that_was_cut_short_is_refused(job):
    old = of_format_1(job, "breakthrough")
    os.truncate(old.out / ".pumice-staging/new/tracer_x.csv", 1000)
    assert "tracer_x.csv, which is missing or damaged" in old.run("--resume", "--output=stopped", code=2)


def test_a_flow_writes_its_growing_curves_anew(job):
    expected = undisturbed(job, "flow")
    cut = job("flow")
    cut.interrupt(signal.SIGTERM)
    os.truncate(cut.out / ".pumice-staging/new/openings.csv", 10)
    (cut.out / ".pumice-staging/new/energy.csv").unlink()
    assert "Resuming" in cut.run("--resume")
    assert cut.outputs() == expected


def numbers_in(value, path=""):
    if isinstance(value, (dict, list)):
        for key, one in value.items() if isinstance(value, dict) else enumerate(value):
            yield from numbers_in(one, f"{path}/{key}")
    elif isinstance(value, float):
        yield path, value


@pytest.mark.parametrize(
    ("stored", "figure"),
    [
        ("permeability", "/permeability/z/m2"),
        ("breakthrough", "/tracer/z/balance/entered"),
        ("sub_volumes", "/permeability/x/m2"),
        ("grey", "/permeability/x/m2"),
        ("flow", "/wall_shear_stress/mean"),
        ("bed", "/points/1/pressure_gradient"),
        ("dispersion", "/tracer/2/dispersion/coefficient"),
    ],
)
def test_checkpoints_and_results_of_format_1_open(job, stored, figure):
    old = of_format_1(job, stored)
    finished = old.result(old.home / "finished")
    assert "Resuming" in old.run("--resume", "--output=stopped")
    now, then = dict(numbers_in(old.result())), dict(numbers_in(finished))
    assert now.keys() >= then.keys()
    assert now[figure] == pytest.approx(then[figure], rel=2e-3, abs=0)

    files = {file.name for file in (old.home / "finished").iterdir()}
    old.run("--output=finished")
    assert {file.name for file in (old.home / "finished/earlier/1").iterdir()} == files
    assert old.result(old.home / "finished/earlier/1") == finished
