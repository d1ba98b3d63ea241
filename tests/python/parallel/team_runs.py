"""Runs of one case on any number of processes, and what it means for two of them to agree."""

import json
import os
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from open_mpi import OPEN_MPI
from vtkmodules.util.numpy_support import vtk_to_numpy
from vtkmodules.vtkCommonCore import vtkOutputWindow, vtkStringOutputWindow
from vtkmodules.vtkFiltersCore import vtkCellCenters
from vtkmodules.vtkIOXML import vtkXMLGenericDataObjectReader

PROGRAM = Path(os.environ["PUMICE_PROGRAM"])
EXAMPLES = Path(__file__).resolve().parents[3] / "cases"
BACKEND = os.environ.get("PUMICE_TEAM_BACKEND", "cpu")


def start(home, processes, *words, backend=BACKEND, command="run", **options):
    launcher = ["mpirun", "--bind-to", "none", "-n", str(processes)] if processes > 1 else []
    line = [*launcher, PROGRAM, command, "case.yaml", f"--backend={backend}", "--threads=1", *words]
    return subprocess.Popen(
        line, cwd=home, env=os.environ | OPEN_MPI, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options
    )


def finish(process, code=0):
    """Its output and its errors. Processes that wait for each other for ever fail the test."""
    try:
        output, errors = process.communicate(timeout=300)
    finally:
        process.terminate()
    assert process.returncode == code, errors
    return output, errors


def run(home, processes, *words, code=0, **options):
    folder = home / f"on_{processes}"
    finish(start(home, processes, f"--output={folder}", *words, **options), code)
    return folder


def read_fields(file):
    """The arrays by name, with the voxels in row order, whatever the pieces."""
    messages = vtkStringOutputWindow()
    vtkOutputWindow.SetInstance(messages)
    reader = vtkXMLGenericDataObjectReader()
    reader.SetFileName(str(file))
    reader.Update()
    assert messages.GetOutput() == ""
    data = reader.GetOutput()
    arrays = {"bounds": np.array(data.GetBounds())}
    order = slice(None)
    if file.suffix.endswith("vtu"):
        centres = vtkCellCenters()
        centres.SetInputData(data)
        centres.Update()
        places = vtk_to_numpy(centres.GetOutput().GetPoints().GetData()).astype(np.float32)
        order = np.lexsort(places.T)
        arrays["centres"] = places[order]
    place = data.GetPointData() if file.suffix == ".vtp" else data.GetCellData()
    for i in range(place.GetNumberOfArrays()):
        arrays[place.GetArrayName(i)] = vtk_to_numpy(place.GetArray(i))[order]
    return arrays


def as_one(name):
    return name.replace(".pvti", ".vti").replace(".pvtu", ".vtu")


def leaves(value, path=""):
    if isinstance(value, dict):
        for key, item in value.items():
            if key not in ("seconds", "memory", "mflups", "processes", "traffic", "backend", "device"):
                yield from leaves(item, f"{path}/{key}")
    elif isinstance(value, list) and not all(isinstance(item, int | float) for item in value):
        for index, item in enumerate(value):
            yield from leaves(item, f"{path}/{index}")
    else:
        yield path, value


def files_of(folder):
    """Those that a user opens, by the name that they have from one process."""
    files = [file for file in folder.iterdir() if file.is_file()]
    for series in folder.glob("*.pvd"):
        files += [folder / entry.get("file") for entry in ElementTree.parse(series).iter("DataSet")]
    return {as_one(str(file.relative_to(folder))): file for file in files}


def assert_close(found, expected, tolerance, what):
    found, expected = np.asarray(found, dtype=float), np.asarray(expected, dtype=float)
    assert found.shape == expected.shape, what
    assert np.abs(found - expected).max(initial=0) <= tolerance * np.abs(expected).max(initial=0), what


def assert_agree(folder, reference, tolerance, unsettled=()):
    """Each figure and field, relative to its largest value. Steps may differ by 10%."""
    found, expected = (dict(leaves(json.loads((each / "result.json").read_text()))) for each in (folder, reference))
    assert found.keys() == expected.keys()
    for path, value in expected.items():
        if path.endswith(("steps", "iterations")):
            assert_close(found[path], value, 0.1, path)
        elif isinstance(value, str):
            assert as_one(found[path]) == as_one(value) or "notes" in path, path
        elif not any(word in path for word in ("error", "change", *unsettled)):
            assert_close(found[path], value, tolerance, path)

    files, expected_files = files_of(folder), files_of(reference)
    assert files.keys() == expected_files.keys()
    for name in (name for name in files if ".vt" in name):
        arrays, expected_arrays = read_fields(files[name]), read_fields(expected_files[name])
        assert arrays.keys() == expected_arrays.keys(), name
        for key in (key for key in arrays if key not in unsettled):
            assert_close(arrays[key], expected_arrays[key], tolerance, f"{key} in {name}")
