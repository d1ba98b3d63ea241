"""The example scripts and the benchmark run as they are."""

import json
import re
import sys

import pandas as pd


def test_a_porespy_image_gets_its_permeability(root, call):
    printed = call(sys.executable, root / "examples/porespy_permeability.py")
    permeability, darcy = (float(number) for number in re.findall(r"(?m)^.* ([0-9.e+]+) mD$", printed)[-2:])
    assert permeability > 0
    assert abs(darcy / permeability - 1) < 2e-3


def test_the_sweep_script_finds_that_open_packs_are_more_permeable(root, call):
    call(sys.executable, root / "examples/porosity_sweep.py")
    table = pd.read_csv("porosity_sweep.csv")
    assert table.groupby("asked")["mD"].mean().is_monotonic_increasing
    assert (table["porosity"] - table["asked"]).abs().max() < 0.02


def test_the_benchmark_times_the_command_and_the_call(cases, build, call):
    words = [cases / "slit.yaml", "--program", build / "pumice", "--repeats", "1", "--json"]
    rows = json.loads(call(sys.executable, "-m", "pumice.bench", *words))
    assert set(rows) == {"no fields", "with fields"}
    assert all(0 < row["first_call_s"] < row["script_s"] and row["command_s"] > 0 for row in rows.values())
