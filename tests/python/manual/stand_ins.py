"""Small files under the names that the manual gives to its readers' own."""

import shutil

import numpy as np
import vtk
from PIL import Image
from vtk.util.numpy_support import numpy_to_vtk, vtk_to_numpy

ROCK = "study: permeability\ngeometry: {image: rock.tif, voxel_size: 5.345 um, fluid_value: 0}\n"


def write_tiff(path, volume):
    pages = [Image.fromarray(page) for page in volume]
    pages[0].save(path, save_all=True, append_images=pages[1:])


def lattice_of_ducts(shape):
    """Pores are 0. They run along every axis."""
    inside = [(index % 16 < 6).astype(np.uint8) for index in np.indices(shape, sparse=True)]
    return (inside[0] + inside[1] + inside[2] < 2).astype(np.uint8)


def write_bifurcation(path):
    """With open ends where the manual's carotid has them, in mm."""
    ends = np.array([[1.6, 5.8, -30.9], [-2.8, -0.5, 21.8], [9.1, 0.9, 18.6]])
    fork, origin, spacing = np.array([0, 3, 0]), np.array([-6, -4, -36]), 0.3
    points = np.moveaxis(np.indices((210, 46, 62))[::-1], 0, -1) * spacing + origin
    distance = np.inf
    for end in ends:
        along = np.clip((points - fork) @ (end - fork) / np.sum((end - fork) ** 2), 0, 1.2)
        distance = np.minimum(distance, np.linalg.norm(points - fork - along[..., None] * (end - fork), axis=-1))
    image = vtk.vtkImageData(dimensions=distance.shape[::-1], origin=origin, spacing=[spacing] * 3)
    image.GetPointData().SetScalars(numpy_to_vtk(distance.ravel(), deep=True))
    contour = vtk.vtkFlyingEdges3D(input_data=image)
    contour.SetValue(0, 1.2)
    contour.Update()
    wall = contour.GetOutput()
    x, _, z = vtk_to_numpy(wall.GetPoints().GetData()).T
    inside = np.minimum(z - ends[0, 2], np.where(x < 3, ends[1, 2], ends[2, 2]) - z)
    wall.GetPointData().SetScalars(numpy_to_vtk(inside, deep=True))
    clip = vtk.vtkClipPolyData(input_data=wall)
    writer = vtk.vtkSTLWriter(file_name=str(path), input_connection=clip.GetOutputPort())
    writer.SetFileTypeToBinary()
    writer.Write()


def write_stand_ins(folder, root):
    shutil.copytree(root / "cases", folder / "cases", ignore=shutil.ignore_patterns("*.out"))
    shutil.copytree(root / "examples", folder / "examples")
    rock = lattice_of_ducts((32, 32, 32))
    write_tiff(folder / "rock.tif", rock)
    write_tiff(folder / "large.tif", lattice_of_ducts((336, 384, 128)))
    write_tiff(folder / "carbonate.tif", np.where(np.arange(32) < 16, rock, 2 * rock).astype(np.uint8))
    for name in ("core", "scan", "frame_1", "frame_2", "frame_3"):
        write_tiff(folder / f"{name}.tif", rock)
    np.save(folder / "scan.npy", rock)
    with (folder / "scan.raw").open("wb") as raw:
        raw.truncate(400**3)
    for name in ("rock", "berea"):
        (folder / f"{name}.yaml").write_text(ROCK)
    shutil.copy(root / "cases/bed.csv", folder / "pack.csv")
    shutil.copy(root / "cases/pulse.csv", folder / "flow.csv")
    write_bifurcation(folder / "carotid.stl")
