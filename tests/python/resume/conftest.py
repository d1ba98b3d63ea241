"""Cases that between them pass through every loop that a checkpoint can stop in."""

import json
import os
import subprocess
import time
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).resolve().parents[3] / "cases"

CASES = {
    "permeability": """
study: permeability
geometry: {generate: {shape: random_pack, size: 24, diameter: 6 um, porosity: 55 %}, voxel_size: 1 um}
permeability: {axes: [x, z], formation_factor: true, sub_volumes: {sizes: [12], count: 3}}
tracer: {diffusivity: 1e-9 m2/s, velocity: 1 mm/s, until: 30 ms}
""",
    "flow": """
study: flow
geometry: {generate: {shape: pipe, diameter: 2 mm, length: 3 mm}, spacing: 0.25 mm}
fluid: {density: 1060 kg/m3, viscosity: 3.5 mPa s}
openings:
  inlet: {face: x-, flow: 0.1 mL/s, waveform: pulse.csv}
  outlet: {face: x+, windkessel: {proximal: 1 mmHg s/mL, capacitance: 0.05 mL/mmHg, distal: 20 mmHg s/mL}}
time: {until: 1.7 s}
output: {every: 0.1 s}
""",
    "bed": """
study: bed
geometry: {spheres: bed.csv, unit: mm, spacing: 0.125 mm, box: {x: [0, 1.5], y: [0, 1.5], z: [0, 1.5]}}
fluid: {density: 1000 kg/m3, viscosity: 1 mPa s}
bed: {velocities: [1 mm/s, 10 mm/s]}
tracer: {diffusivity: 1e-7 m2/s}
""",
}


class Job:
    """A case in a folder of its own."""

    def __init__(self, home, study):
        self.home = home
        self.out = home / "case.out"
        (home / "case.yaml").write_text(CASES[study])
        for name in ("pulse.csv", "bed.csv"):
            (home / name).write_bytes((EXAMPLES / name).read_bytes())

    def start(self, *words, every="3 ms", under=(), **options):
        command = [*under, os.environ["PUMICE_PROGRAM"], "run", "case.yaml", "--backend=cpu", "--threads=1", *words]
        command.append(f"--set=output.checkpoint_every={every}")
        return subprocess.Popen(
            command, cwd=self.home, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, **options
        )

    def run(self, *words, code=0, **options):
        process = self.start(*words, every="10 min", **options)
        errors = process.communicate()[1]
        assert process.returncode == code, errors
        return errors

    def checkpoint_time(self):
        try:
            return (self.out / ".pumice-staging/checkpoint").stat().st_mtime_ns
        except FileNotFoundError:
            return None

    def wait_for_checkpoint(self, process):
        before = self.checkpoint_time()
        while process.poll() is None and self.checkpoint_time() in (before, None):
            time.sleep(0.001)

    def interrupt(self, signal, *words):
        process = self.start(*words, every="1e-6 s")
        self.wait_for_checkpoint(process)
        process.send_signal(signal)
        errors = process.communicate()[1]
        assert process.returncode == 128 + signal, errors
        return errors

    def result(self, folder=None):
        """Without what depends on the machine's load."""
        result = json.loads(((folder or self.out) / "result.json").read_text())

        def steady(value):
            if not isinstance(value, dict):
                return value
            return {key: steady(one) for key, one in value.items() if key not in ("seconds", "memory", "mflups")}

        return steady(result)

    def outputs(self):
        """By name. Those that tell times or settings are left empty."""
        files = [file for file in [*self.out.glob("[!.]*"), *self.out.glob("frames/*")] if file.is_file()]
        varying = ("result.json", "report.html", "case.yaml")
        texts = {str(file.relative_to(self.out)): b"" if file.name in varying else file.read_bytes() for file in files}
        return texts | {"result.json": self.result()}


@pytest.fixture
def job(tmp_path):
    def make(study, name="job"):
        (tmp_path / name).mkdir()
        return Job(tmp_path / name, study)

    return make
