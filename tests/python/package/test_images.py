"""Arrays as images: any strides and types, read where they lie."""

import json
import tracemalloc

import numpy as np
import pytest

import pumice


def solve(image, **keywords):
    return pumice.permeability(image, voxel_size="2 um", axes="z", backend="cpu", **keywords)


def unaligned(array):
    records = np.zeros(array.shape, [("flag", "u1"), ("value", "f4")])
    records["value"] = array
    return records["value"]


def read_only(array):
    array = array.copy()
    array.flags.writeable = False
    return array


FORMS = {
    "fortran": np.asfortranarray,
    "reversed": lambda a: a[::-1, ::-1, ::-1].copy()[::-1, ::-1, ::-1],
    "every other": lambda a: a.repeat(2, 0).repeat(3, 2)[::2, :, ::3],
    "y fastest": lambda a: a.swapaxes(1, 2).copy().swapaxes(1, 2),
    "read only": read_only,
    "true as 255": lambda a: (a * np.uint8(255)).view(bool),
    "unaligned": unaligned,
    "big-endian": lambda a: a.astype(">i2"),
    "float16": lambda a: a.astype("f2"),
    "int64": lambda a: a.astype("i8"),
    "grey as RGB": lambda a: np.broadcast_to(a[..., None].astype("u1"), (*a.shape, 3)),
    "lists": lambda a: a.tolist(),
}


@pytest.mark.parametrize("form", FORMS)
def test_the_form_of_an_array_changes_nothing(rock, form):
    expected = solve(rock)
    found = solve(FORMS[form](rock), fluid_value=1)
    assert found.permeability == expected.permeability
    np.testing.assert_array_equal(found.velocity["z"], expected.velocity["z"])


@pytest.mark.parametrize("layout", [np.ascontiguousarray, np.asfortranarray])
def test_with_order_xyz_the_fields_are_indexed_like_the_image(rock, layout):
    expected = solve(rock, crop={"x": [2, 15]})
    found = solve(layout(rock.T), order="xyz", crop={"x": [2, 15]})
    assert found.permeability == expected.permeability
    np.testing.assert_array_equal(found.velocity["z"], expected.velocity["z"].swapaxes(0, 2))


def test_an_array_gives_what_the_command_gives_for_its_file(rock, build, call, tmp_path):
    np.save("array.npy", rock)
    found = solve(rock, formation_factor=True)
    (tmp_path / "rock.yaml").write_text(found.case)
    call(build / "pumice", "run", "rock.yaml", "--backend", "cpu")
    written = json.loads((tmp_path / "rock.out/result.json").read_text())
    assert found.permeability == written["permeability"]
    assert found.formation_factor == written["formation_factor"]
    for name in ["velocity", "pressure"]:
        call(build / "pumice", *f"post transpose rock.out/flow_z.vti --order zyx --member {name} -o {name}.npy".split())
        np.testing.assert_array_equal(found.volumes["z"][name], np.load(f"{name}.npy"))


def test_an_array_is_not_copied(slit):
    huge = np.broadcast_to(slit[:1, :, :1], (60_000, 25, 60_000))  # 90 GB if it were
    tracemalloc.start()
    found = solve(huge, crop={"x": [0, 6], "z": [0, 4]})
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert found.permeability == solve(slit).permeability
    assert peak < 10e6


def test_true_is_fluid_whatever_the_case_file_says_of_its_own_image(rock, tmp_path):
    np.save("scan.npy", np.where(rock, 0, 255).astype("u1"))
    (tmp_path / "rock.yaml").write_text(
        "study: permeability\ngeometry: {image: scan.npy, voxel_size: 2 um, fluid_value: 0}\npermeability: {axes: z}"
    )
    assert pumice.run("rock.yaml", image=rock).permeability == pumice.run("rock.yaml").permeability
    assert solve(~rock, fluid_value=False).permeability == solve("scan.npy", fluid_value=0).permeability


def test_a_dict_may_hold_the_array_and_its_fluid_value(rock):
    def run(geometry, **options):
        case = {"study": "permeability", "geometry": {"voxel_size": "2 um", **geometry}, "permeability": {"axes": "z"}}
        return pumice.run(case, backend="cpu", **options).permeability

    expected = solve(rock).permeability
    assert run({"image": rock}) == expected
    assert run({"image": ~rock, "fluid_value": False}) == expected
    assert run({"fluid_value": False}, image=~rock) == expected
    assert run({"image": "other.tif", "fluid_value": 0}, image=rock) == expected


def test_grey_labels_are_read_from_the_array():
    layers = np.ones((8, 4, 4), "u1")
    layers[4:] = 2
    grey = {1: {"porosity": 0.2, "permeability": "1 mD"}, 2: {"porosity": 0.2, "permeability": "3 mD"}}
    found = solve(layers, fluid_value=2, grey=grey, boundaries="periodic")
    assert found.permeability["z"].mD == pytest.approx(2 / (1 / 1 + 1 / 3), rel=2e-3)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda a: a.astype("u1"), "fluid_value is missing. The image has labels 0"),
        (lambda a: a[0], "has 2 axes"),
        (lambda a: a[:0], "size of 18 x 14 x 0"),
        (lambda a: a.astype(complex), "holds complex128"),
        (lambda a: a.astype(object), "holds object"),
        (lambda a: np.ma.masked_array(a, ~a), "masked values"),
    ],
)
def test_a_wrong_array_is_refused_with_the_cause(rock, spoil, cause):
    with pytest.raises(pumice.InputError, match=cause):
        solve(spoil(rock))
