"""Scans as they leave the scanner: a round plug, grey values, and voxels that are not cubes."""

import json
import os
import subprocess

import numpy as np
import pytest
from image_files import with_nibabel, with_nrrd
from skimage.filters import threshold_otsu

DUCT_VOXEL2 = 4.18584595  # of an empty duct, 12 x 10 across, from a separate solver
MIXED_SPACE_UNITS = {"space": "RAS", "space directions": np.diag([0.004, 2, 5]), "space units": ["mm", "um", "um"]}


@pytest.fixture
def pumice(tmp_path):
    def call(geometry, *settings, command="run", image="scan.npy"):
        (tmp_path / "scan.yaml").write_text(f"study: permeability\ngeometry: {{image: {image}, {geometry}}}\n")
        words = [command, tmp_path / "scan.yaml", "--backend", "cpu", *(f"--set={one}" for one in settings)]
        return subprocess.run([os.environ["PUMICE_PROGRAM"], *words], check=False, capture_output=True, text=True)

    return call


@pytest.fixture
def solve(pumice, tmp_path):
    def call(*arguments, **options):
        done = pumice(*arguments, **options)
        assert done.returncode == 0, done.stderr
        return json.loads((tmp_path / "scan.out/result.json").read_text()) | {"summary": " ".join(done.stdout.split())}

    return call


def within(shape, centre, diameter):
    v, u = np.indices(shape) + 0.5
    return np.hypot(u - centre[0], v - centre[1]) <= diameter / 2


@pytest.mark.parametrize("axis", "xyz")
def test_figures_refer_to_the_plug_and_the_air_around_it_carries_nothing(tmp_path, solve, axis):
    plug = within((44, 50), (27, 21), 36)
    solid = plug.copy()
    solid[16:26, 20:32] = False
    np.save(tmp_path / "scan.npy", np.stack([solid] * 8, axis="zyx".index(axis)))
    crop = f"crop: {{{'y' if axis == 'x' else 'x'}: [3, 50]}}"
    diameter = "36 voxels" if axis == "z" else "72 um"
    result = solve(
        f"voxel_size: 2 um, fluid_value: 0, {crop}, plug: {{axis: {axis}, diameter: {diameter}, centre: [27, 21]}}",
        "permeability.formation_factor=true",
    )
    porosity = 120 / plug.sum()
    assert result["sample"]["plug_area"] / 4e-12 == pytest.approx(plug.sum())
    assert result["porosity"]["total"] == pytest.approx(porosity)
    assert list(result["permeability"]) == [axis]
    assert result["permeability"][axis]["voxel2"] == pytest.approx(DUCT_VOXEL2 * porosity, rel=1e-3)
    assert result["formation_factor"][axis] == pytest.approx(1 / porosity, rel=1e-3)
    again = [os.environ["PUMICE_PROGRAM"], "check", tmp_path / "scan.out/case.yaml", "--backend", "cpu"]
    assert "Plug" in subprocess.run(again, capture_output=True, text=True, check=True).stdout


@pytest.mark.parametrize(
    ("centre", "diameter", "is_cut"),
    [((10, 8), 16, False), ((10, 8), 18, True), ((4, 8), 12, True), ((14, 8), 12, False)],
)
def test_a_plug_that_reaches_outside_the_image_is_cut_with_a_note(tmp_path, solve, centre, diameter, is_cut):
    np.save(tmp_path / "scan.npy", np.zeros((4, 16, 20), bool))
    plug = f"plug: {{axis: z, centre: {list(centre)}, diameter: {diameter} um}}"
    result = solve("voxel_size: 1 um, fluid_value: 0, " + plug, "output.fields=[]")
    assert result["sample"]["plug_area"] / 1e-12 == pytest.approx(within((16, 20), centre, diameter).sum())
    assert ("reaches outside" in result["summary"]) == is_cut


def test_the_mantle_of_a_plug_is_no_pore_wall(tmp_path, solve):
    half = np.zeros((6, 60, 60), bool)
    half[:, 30:] = True
    np.save(tmp_path / "scan.npy", half)
    result = solve("voxel_size: 1 m, fluid_value: 0, plug: {axis: z}", "output.fields=[]", "permeability.tolerance=5 %")
    assert result["porosity"]["total"] == pytest.approx(0.5)
    assert result["specific_surface"] == pytest.approx(60 / (np.pi * 30**2), rel=0.05)


@pytest.mark.parametrize(
    ("setting", "cause"),
    [
        ("permeability.axes=[x, z]", "write [z]"),
        ("permeability.boundaries=periodic", "is `sealed`"),
        ("permeability.sub_volumes=auto", "does not go with"),
        ("geometry.plug.diameter=8 mm", "holds all of the section"),
        ("geometry.plug.diameter=8", "has no unit"),
        ("geometry.plug.centre=[90, 4]", "holds none"),
        ("geometry.plug={diameter: 8 um}", "axis is missing"),
        ("geometry.fluid_value={below: otsu}", "only one"),
    ],
)
def test_a_plug_that_cannot_be_is_refused(tmp_path, pumice, setting, cause):
    np.save(tmp_path / "scan.npy", np.zeros((8, 8, 8), bool))
    done = pumice("voxel_size: 1 um, fluid_value: 0, plug: {axis: z}", setting, command="check")
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr


@pytest.mark.parametrize("dtype", ["u1", "i2", "f4", "i8"])
@pytest.mark.parametrize("plug", [False, True])
def test_otsu_splits_as_scikit_image_does_within_the_crop_and_the_plug(tmp_path, solve, dtype, plug):
    random = np.random.default_rng(1)
    grey = np.where(random.random((10, 20, 20)) < 0.15, 160, 90) + random.integers(-45, 45, (10, 20, 20))
    inside = (
        np.broadcast_to(within((20, 20), (10, 10), 20) | (not plug), grey.shape) & (np.arange(10) > 1)[:, None, None]
    )
    grey = np.where(inside, grey, 0) - (0 if dtype == "u1" else 100)
    np.save(tmp_path / "scan.npy", np.asfortranarray(grey.astype(dtype)))
    geometry = "voxel_size: 1 um, fluid_value: {above: otsu}, crop: {z: [2, 10]}" + ", plug: {axis: z}" * plug
    result = solve(geometry, "permeability.axes=z", "output.fields=[]")
    assert result["porosity"]["total"] == pytest.approx(np.mean(grey[inside] > threshold_otsu(grey[inside])))
    assert "Otsu's method gave `fluid_value: {above: " in result["summary"]


@pytest.mark.parametrize(
    ("image", "write", "given"),
    [
        ("scan.npy", np.save, ", voxel_size: [4 um, 2 um, 5 um]"),
        ("scan.nii", with_nibabel("u1", affine=np.diag([-0.004, 0.002, 0.005, 1]), unit="mm"), ""),
        ("scan.nrrd", with_nrrd("u1", spacings=[4, 2, 5], units=["microns"] * 3), ""),
        ("scan.nrrd", with_nrrd("u1", spacings=[4000, 2, 0.005], units=["nm", "um", "mm"]), ""),
        ("scan.nrrd", with_nrrd("u1", **MIXED_SPACE_UNITS), ""),
    ],
)
def test_voxels_that_are_not_cubes_are_resampled(tmp_path, solve, image, write, given):
    solid = np.ones((8, 9, 10), np.uint8)
    solid[2:6, :, 1:7] = 0
    write(tmp_path / image, solid)
    result = solve("fluid_value: 0" + given, "permeability.axes=y", image=image)
    assert result["sample"]["size"] == [20, 9, 20]
    assert result["permeability"]["y"]["m2"] / 4e-12 == pytest.approx(DUCT_VOXEL2 * 120 / 400, rel=1e-3)
    assert "resampled to cubes of 2 um" in result["summary"]
    assert ("turns or mirrors" in result["summary"]) == (image == "scan.nii")


@pytest.mark.parametrize(
    ("image", "write", "given", "cause"),
    [
        ("scan.nii", with_nibabel("u1", unit="mm"), "", "voxel_size is missing"),
        ("scan.nrrd", with_nrrd("u1", spacings=[2, 2, 2]), "", "2 with no unit"),
        ("scan.nrrd", with_nrrd("u1", spacings=[2, 2, 5], units=["um"] * 3), ", voxel_size: 2 um", "not cubes"),
    ],
)
def test_a_voxel_size_in_doubt_is_asked_for(tmp_path, pumice, image, write, given, cause):
    write(tmp_path / image, np.zeros((4, 4, 4)))
    done = pumice("fluid_value: 0" + given, command="check", image=image)
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr
