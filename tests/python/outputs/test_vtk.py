"""Every kind of VTK file, read back by VTK's own readers."""

from xml.etree import ElementTree

import numpy as np
import pytest
from vtkmodules.util.numpy_support import numpy_to_vtk, vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkOutputWindow, vtkStringOutputWindow
from vtkmodules.vtkCommonDataModel import VTK_VOXEL, vtkImageData
from vtkmodules.vtkIOXML import (
    vtkXMLImageDataReader,
    vtkXMLImageDataWriter,
    vtkXMLPolyDataReader,
    vtkXMLUnstructuredGridReader,
)

READERS = {".vti": vtkXMLImageDataReader, ".vtu": vtkXMLUnstructuredGridReader, ".vtp": vtkXMLPolyDataReader}


def read(file):
    """The data set and its arrays. VTK's readers do not raise, so their messages are checked."""
    messages = vtkStringOutputWindow()
    vtkOutputWindow.SetInstance(messages)
    reader = READERS[file.suffix]()
    reader.SetFileName(str(file))
    reader.Update()
    assert messages.GetOutput() == ""
    data = reader.GetOutput()
    places = (data.GetCellData(), data.GetPointData())
    arrays = [place.GetArray(i) for place in places for i in range(place.GetNumberOfArrays())]
    return data, {array.GetName(): vtk_to_numpy(array) for array in arrays}


def read_series(file):
    entries = ElementTree.parse(file).iter("DataSet")
    return {float(entry.get("timestep")): read(file.parent / entry.get("file"))[1] for entry in entries}


def test_a_dense_field_hides_the_solid_and_gives_the_permeability(rock_run, pores):
    for k, axis in enumerate("xyz"):
        fields = rock_run.result["fields"][axis]
        image, arrays = read(rock_run.folder / fields["file"])
        assert image.GetBounds() == pytest.approx(1e-6 * np.array([-1, 31, -1, 27, -1, 23]))
        assert np.array_equal(arrays["vtkGhostType"] == 0, pores.ravel())
        darcy = fields["viscosity"] * arrays["velocity"][:, k].mean(dtype=float) / fields["pressure_gradient"]
        assert darcy / rock_run.result["permeability"][axis]["m2"] == pytest.approx(1, rel=2e-3)


def test_a_sparse_field_has_the_same_values_in_the_same_places(solve, rock_case, rock_run, pores):
    grid, sparse = read(solve(rock_case, "output.layout=sparse").folder / "flow_x.vtu")
    dense = read(rock_run.folder / "flow_x.vti")[1]
    assert {grid.GetCellType(i) for i in range(grid.GetNumberOfCells())} == {VTK_VOXEL}
    corners = vtk_to_numpy(grid.GetPoints().GetData())[vtk_to_numpy(grid.GetCells().GetConnectivityArray())]
    x, y, z = np.rint(corners.reshape(-1, 8, 3).mean(axis=1) / 2e-6).astype(int).T
    voxels = np.ravel_multi_index((z, y, x), pores.shape)
    assert np.array_equal(np.sort(voxels), np.flatnonzero(pores))
    for name in ("velocity", "pressure", "connected"):
        assert np.array_equal(sparse[name], dense[name][voxels])


def test_the_wall_of_a_pipe_has_poiseuilles_stress(pipe_run):
    wall, arrays = read(pipe_run.folder / "wall.vtp")
    assert wall.GetNumberOfPolys() > 100
    assert np.hypot(*vtk_to_numpy(wall.GetPoints().GetData())[:, 1:].T) == pytest.approx(1e-3, rel=0.01)
    stress = 4 * 10e-3 * 0.05e-6 / (np.pi * 1e-9)
    assert arrays["wall_shear_stress"][:, 0].mean() == pytest.approx(stress, rel=0.05)
    assert arrays["TAWSS"].mean() == pytest.approx(stress, rel=0.05)


def test_the_series_list_every_frame_with_its_time(pipe_run, tracer_run):
    for index, array in (("flow.pvd", "velocity"), ("wall.pvd", "wall_shear_stress")):
        frames = read_series(pipe_run.folder / index)
        assert np.diff(list(frames)) == pytest.approx(0.025, rel=0.05)
        assert len(frames) == len(list(pipe_run.folder.glob(f"frames/{index[:4]}_*"))) >= 4
        assert all(frame[array][:, 0].max() > 0 for frame in frames.values())
    held = [frame["concentration"].sum() for frame in read_series(tracer_run.folder / "tracer_x.pvd").values()]
    assert 0 <= held[-1] < 0.01 * max(held)


@pytest.mark.parametrize("name", ["rock_run", "pipe_run", "bed_run", "tracer_run"])
def test_every_file_of_a_run_reads_with_finite_values(request, name):
    files = list(request.getfixturevalue(name).folder.rglob("*.vt?"))
    assert len(files) >= 2
    for file in files:
        data, arrays = read(file)
        assert data.GetNumberOfCells() > 0
        assert arrays
        assert all(np.isfinite(values).all() for values in arrays.values())


def test_the_appended_data_start_where_paraview_5_11_can_read_them(rock_run, pipe_run):
    """With Expat 2.6, its reader fails unless a block of 4096 bytes ends 2 to 8 bytes past the tag's name."""
    for file in (rock_run.folder / "flow_x.vti", pipe_run.folder / "wall.vtp"):
        assert 2 <= -(file.read_bytes().index(b"<AppendedData") + len("<AppendedData")) % 4096 <= 8


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (["transpose", "--order", "xzy"], lambda values: values.transpose(2, 0, 1)),
        (["pad", "--size", 7, 6, 5], lambda values: np.pad(values, [(0, 2)] * 3)),
        (["filter", "--borders", "periodic"], lambda values: smoothed(values)),
        (["median", "--borders", "periodic"], lambda values: np.median(neighbours(values), axis=0)),
    ],
)
def test_the_field_utilities_keep_an_arrays_name_as_text(program, names, tmp_path, words, expected):
    values = np.random.default_rng(2).random((3, 4, 5))
    image = vtkImageData()
    image.SetDimensions(5, 4, 3)
    image.GetPointData().SetScalars(numpy_to_vtk(values.ravel(), deep=True))
    writer = vtkXMLImageDataWriter()
    writer.SetInputData(image)
    writer.SetDataModeToBinary()
    writer.WriteToOutputStringOn()
    writer.Write()
    document = ElementTree.fromstring(writer.GetOutputString())  # VTK's writer would not escape the name
    document.find(".//PointData/DataArray").set("Name", "".join(names))
    ElementTree.ElementTree(document).write(tmp_path / "in.vti")

    program("post", words[0], tmp_path / "in.vti", *words[1:], "--output", tmp_path / "out.vti")
    result, arrays = read(tmp_path / "out.vti")
    assert list(arrays) == ["".join(names)]
    np.testing.assert_allclose(arrays["".join(names)].reshape(result.GetDimensions()[::-1]), expected(values))


def test_a_runs_field_stays_cell_data_through_the_utilities(program, rock_run, pores, tmp_path):
    program("post", "filter", rock_run.folder / "flow_x.vti", "--output", tmp_path / "smooth.vti")
    image, arrays = read(tmp_path / "smooth.vti")
    assert image.GetCellData().GetArray("velocity").GetNumberOfComponents() == 3
    assert np.array_equal(arrays["vtkGhostType"] == 0, pores.ravel())


def neighbours(values):
    return [np.roll(values, np.subtract(shift, 1), (0, 1, 2)) for shift in np.ndindex(3, 3, 3)]


def smoothed(values):
    weights = np.einsum("i,j,k", *[[1, 2, 1]] * 3).ravel()
    return np.average(neighbours(values), axis=0, weights=weights)
