"""The JSON Schema accepts the cases that the program does, and catches slips."""

import json
import os
import subprocess
from pathlib import Path

import jsonschema
import pytest
import yaml

ROOT = Path(__file__).parents[2]


def printed(*words):
    return subprocess.run([os.environ["PUMICE_PROGRAM"], *words], capture_output=True, text=True, check=True).stdout


@pytest.fixture(scope="module")
def validator():
    schema = json.loads(printed("schema"))
    jsonschema.Draft7Validator.check_schema(schema)
    return jsonschema.Draft7Validator(schema)


@pytest.mark.parametrize("case", sorted(ROOT.glob("cases/*.yaml")), ids=lambda path: path.name)
def test_each_example_is_valid(validator, case):
    validator.validate(yaml.safe_load(case.read_text()))


@pytest.mark.parametrize(
    "words", [["permeability"], ["flow"], ["bed"], ["bed", ROOT / "cases/bed.csv", "--unit", "mm"]], ids=str
)
def test_a_new_case_is_valid_and_names_the_schema(validator, words):
    text = printed("new", *words)
    validator.validate(yaml.safe_load(text))
    named = text.splitlines()[0].removeprefix("# yaml-language-server: $schema=")
    assert json.loads(Path(named).read_text()) == validator.schema


@pytest.mark.parametrize(
    ("case", "right", "wrong"),
    [
        ("pack", "study: permeability", "study: permeabilty"),
        ("pack", "formation_factor", "formation_facter"),
        ("pack", "formation_factor: true", "formation_factor: maybe"),
        ("pack", "voxel_size", "spacing_size"),
        ("pack", "shape: random_pack", "shape: box"),
        ("pack", "permeability:\n", "openings:\n"),
        ("windkessel", "proximal:", "proximate:"),
        ("windkessel", "{model:", "{modell:"),
        ("windkessel", "1060 kg/m3", "1060"),
        ("porosity_sweep", "generate.seed", "generate.sead"),
    ],
)
def test_a_slip_is_rejected(validator, case, right, wrong):
    text = (ROOT / f"cases/{case}.yaml").read_text()
    assert right in text
    assert not validator.is_valid(yaml.safe_load(text.replace(right, wrong)))
