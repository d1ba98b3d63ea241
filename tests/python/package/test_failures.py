"""Errors are exceptions that name the cause."""

import pickle

import pytest

import pumice

LOOP = []
LOOP.append(LOOP)


@pytest.mark.parametrize(
    ("keywords", "cause"),
    [
        ({"voxel_size": 5}, "geometry.voxel_size is `5`, which has no unit"),
        ({"voxel_size": None}, "geometry.voxel_size is missing"),
        ({"tolerence": 1e-3}, "The nearest is `tolerance`"),
        ({"median": True}, r'set=\{"geometry.median": ...\} or set=\{"output.median"'),
        ({"set": {"solver.precison": "float64"}}, "nearest valid key is `precision`"),
        ({"axes": LOOP}, "too large for a case"),
        ({"output": {"fields": []}}, "output names a folder"),
        ({"backend": "metal"}, "`auto`, `cuda`, `opencl` or `cpu`"),
        ({"threads": 0}, "threads is 0"),
    ],
)
def test_bad_input(rock, keywords, cause):
    with pytest.raises(pumice.InputError, match=cause):
        pumice.permeability(rock, **{"voxel_size": "1 um", **keywords})


@pytest.mark.parametrize("study", ["permeability", "flow", "bed"])
def test_every_declared_key_is_in_the_reference(study, root):
    reference = (root / "docs/cases.md").read_text().split(f"## Keys for `study: {study}`")[1].split("\n## ")[0]
    keys = pumice.keys(study)
    assert len(keys) == reference.count("\n| `")
    assert all(key.meaning in reference for key in keys)


def test_a_missing_case_is_named():
    with pytest.raises(ValueError, match="none.yaml: cannot read"):
        pumice.run("none.yaml")


def test_a_missing_device_is_a_resource_error(rock):
    with pytest.raises(pumice.ResourceError, match="no device 7"):
        pumice.permeability(rock, voxel_size="1 um", backend="cpu", device=7)


def test_a_run_that_does_not_converge_raises_with_its_result(rock):
    with pytest.raises(pumice.NotConvergedError) as caught:
        pumice.permeability(rock, voxel_size="1 um", axes="z", max_steps=4)
    assert pickle.loads(pickle.dumps(caught.value)).result.permeability["z"].steps == 4


def test_an_unstable_flow_raises(cases):
    fast = {"fluid.viscosity": "1e-4 mPa s", "solver.collision": "regularised", "solver.subgrid": "none"}
    with pytest.raises(pumice.UnstableError) as caught:
        pumice.run(cases / "cavity.yaml", set=fast, output=False)
    assert "pumice-" not in str(caught.value)


def test_an_axis_without_a_path_has_no_field(slit):
    result = pumice.permeability(slit, voxel_size="1 um")
    assert result.permeability["y"].mD == 0
    with pytest.raises(KeyError, match="none for 'y'"):
        result.velocity["y"]
