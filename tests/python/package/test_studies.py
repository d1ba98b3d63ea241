"""Each study from Python, against theory."""

import json
import pickle
import tempfile

import numpy as np
import pytest

import pumice

TUBE = {
    "generate": {"shape": "pipe", "diameter": "2 mm", "length": "3 mm"},
    "spacing": "0.2 mm",
    "fluid": {"density": "1000 kg/m3", "viscosity": "4 mPa s"},
    "openings": {"inlet": {"face": "x-", "flow": "0.01 mL/s"}, "outlet": {"face": "x+", "pressure": "0 Pa"}},
}


@pytest.mark.parametrize(("precision", "dtype"), [("float32", "f4"), ("float64", "f8")])
def test_a_slit_has_poiseuilles_profile(slit, precision, dtype):
    result = pumice.permeability(
        slit, voxel_size="10 um", axes="x", boundaries="periodic", viscosity="2 mPa s", precision=precision
    )
    width = 200e-6
    assert result.permeability["x"].m2 == pytest.approx(0.8 * width**2 / 12, rel=0.00225)
    y = (np.arange(25) - 1.5) * 10e-6
    expected = np.zeros((4, 25, 6, 3))
    expected[..., 0] = np.maximum(1000 / (2 * 2e-3) * y * (width - y), 0)[:, None]
    assert result.velocity["x"].dtype == dtype
    np.testing.assert_allclose(result.velocity["x"], expected, atol=0.005 * expected.max())

    volume = result.volumes["x"]
    np.testing.assert_array_equal(volume.connected, slit)
    y = volume.positions[:, 1] - 15e-6
    np.testing.assert_allclose(volume.cells["velocity"][:, 0], 250e3 * y * (width - y), atol=0.005 * expected.max())


def test_nothing_is_left_behind_unless_asked(rock, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    passing = set()
    result = pumice.permeability(rock, voxel_size="1 um", progress=lambda _: passing.update(tmp_path.rglob("*.vt*")))
    assert (passing, list(tmp_path.iterdir()), result.folder) == (set(), [], None)
    assert str(tmp_path) not in str(result)

    kept = pumice.permeability(rock, voxel_size="1 um", output="kept")
    assert json.loads((kept.folder / "result.json").read_text()) == kept.data
    assert (tmp_path / "kept/flow_y.vti").exists()
    np.testing.assert_array_equal(kept.pressure["y"], result.pressure["y"])


def test_a_case_file_takes_settings_and_leaves_its_folder(cases):
    thick = pumice.run(cases / "slit.yaml", set={"fluid.viscosity": "4 mPa s"})
    thin = pumice.run(str(cases / "slit.yaml"), set={"fluid.viscosity": "1 mPa s"})
    np.testing.assert_allclose(thin.velocity["x"], 4 * thick.velocity["x"], rtol=1e-6)
    assert thin.folder == cases / "slit.out"
    assert "4 mPa s" in (cases / "slit.out/earlier/1/case.yaml").read_text()
    assert thin.curves["convergence"]["steps"][-1] == thin.steps


def test_fields_are_kept_after_the_steps_of_the_output(rock):
    plain = pumice.permeability(rock, voxel_size="1 um", axes="z").velocity["z"]
    steps = {"output.transpose": "xyz", "output.pad": [13, 14, 20]}
    turned = pumice.permeability(rock, voxel_size="1 um", axes="z", set=steps).velocity["z"]
    np.testing.assert_array_equal(turned, np.pad(plain.swapaxes(0, 2)[..., ::-1], [(0, 2), (0, 0), (0, 1), (0, 0)]))


def test_a_pipe_has_poiseuilles_speed_and_wall_stress():
    result = pumice.flow(**TUBE, until="steady")
    flow, radius = 1e-8, 1e-3
    assert result.openings["inlet"].flow == pytest.approx(flow, rel=1e-3)
    assert result.velocity["last"][..., 0].max() == pytest.approx(2 * flow / (np.pi * radius**2), rel=0.03)
    stress = np.linalg.norm(result.wall["wall_shear_stress"], axis=1)
    assert np.median(stress) == pytest.approx(4 * 4e-3 * flow / (np.pi * radius**3), rel=0.05)
    corners = result.wall.points[result.wall.triangles]
    area = np.linalg.norm(np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]), axis=1).sum() / 2
    assert area == pytest.approx(2 * np.pi * radius * 3e-3, rel=0.02)


def test_frames_stay_in_memory_only_without_a_folder():
    result = pumice.flow(**TUBE, until="0.1 s", every="0.05 s")
    for series in ["flow", "wall"]:
        assert [frame.time for frame in result.frames[series]][-2:] == pytest.approx([0.05, 0.1], rel=0.03)
    np.testing.assert_array_equal(result.frames["flow"][-1]["velocity"], result.velocity["last"])
    assert set(result.volumes) == {"last", "mean"}
    assert result.wall["TAWSS"].shape == (len(result.wall.points),)
    assert result.wall["OSI"].max() < 0.01  # the flow never reverses
    assert pumice.flow(**TUBE, until="0.1 s", every="0.05 s", output="kept").frames == {}


def test_a_bed_has_a_field_for_each_velocity(cases):
    result = pumice.bed(
        spheres=cases / "bed.csv",
        unit="mm",
        spacing="0.125 mm",
        box=dict.fromkeys("xyz", (0, 1.5)),
        density="1000 kg/m3",
        viscosity="1 mPa s",
        velocities=["0.1 mm/s", "0.3 mm/s"],
        fields="velocity",
    )
    for index, velocity in enumerate([1e-4, 3e-4]):
        assert np.linalg.norm(result.velocity[index].mean(axis=(0, 1, 2))) == pytest.approx(velocity, rel=0.02)
    assert "Pa/m at 0.0003 m/s" in repr(result)


def test_a_tracer_gives_its_curve_and_frames(cases):
    result = pumice.run(cases / "breakthrough.yaml", output=False)
    assert result.tracer["x"].residence_time.mean == pytest.approx(0.5 * 0.32e-3 / 0.1e-3, rel=0.02)
    assert "tracer_x" in result.curves
    assert result.frames["tracer_x"][1]["concentration"].max() > 0


def test_a_result_can_be_sent_to_another_process(rock):
    result = pumice.permeability(rock, voxel_size="1 um", axes="z")
    copy = pickle.loads(pickle.dumps(result))
    assert copy.permeability["z"].mD == result.permeability["z"].mD
    np.testing.assert_array_equal(copy.velocity["z"], result.velocity["z"])


def test_a_notebook_shows_the_answer_and_names_stay_text(rock):
    np.save("<script>a: #b.npy", rock)
    result = pumice.permeability("<script>a: #b.npy", fluid_value=1, voxel_size="1 um", axes="z")
    answer = f"z {result.permeability['z'].mD:.4g} mD"
    assert answer in repr(result)
    page = result._repr_html_()
    assert answer in page
    assert "&lt;script&gt;a: #b.npy" in page
    assert "<script>" not in page


def test_check_and_new_tell_what_the_commands_do(cases, build, call):
    printed = call(build / "pumice", "new", "flow")
    assert pumice.new("flow") == printed[printed.index("study: flow") :]
    sheet = call(build / "pumice", "check", cases / "slit.yaml")
    assert pumice.check(cases / "slit.yaml").split("Memory")[0] == sheet.split("Memory")[0]
