"""Shows the fields beside this file in ParaView: the shear stress on a wall, or else streamlines.

paraview --script view_in_paraview.py          opens them
pvpython view_in_paraview.py [PICTURE.png]     saves a picture, by default view.png beside them
"""

import json
import math
import os
import sys
from pathlib import Path
from typing import Any

import paraview  # type: ignore[import-not-found]
from paraview import simple as pv

STREAMLINES = 250
HAS_WINDOW = not sys.argv[0]  # only pvpython and pvbatch pass arguments
INK = [0.11, 0.15, 0.19]
UNITS = {"velocity": "m/s", "pressure": "Pa", "wall_shear_stress": "Pa", "TAWSS": "Pa", "shear_rate": "1/s"}


def own_folder() -> Path:
    """ParaView 5.11 does not tell a --script its path. Linux does; elsewhere it is taken to be the working folder."""
    if "__file__" in globals():
        return Path(__file__).resolve().parent
    command = Path("/proc/self/cmdline")
    words = os.fsdecode(command.read_bytes()).split("\0") if command.exists() else []
    scripts = [Path(word.removeprefix("--script=")) for word in words if word.endswith(".py")]
    return scripts[0].resolve().parent if scripts else Path.cwd()


def field_files(folder: Path, result: dict[str, Any]) -> list[Path]:
    """The first is the one to show: a permeability's first axis, a bed's fastest flow, or a flow's wall."""
    names = [axis.get("file") for axis in result.get("fields", {}).values()]
    names += [point.get("fields") for point in reversed(result.get("points", []))]
    is_flat = thin_axis(result.get("geometry", {}).get("size", [1, 1, 1])) is not None  # its walls are mere lines
    roles = ("fields", "wall") if is_flat else ("wall", "fields")
    names += [result.get("files", {}).get(role) for role in (*roles, "means", "wall_series", "series")]
    files = [folder / name for name in names if name] + sorted(folder.glob("tracer*.pvd"))
    return [file for file in files if file.exists()]


def box_of(source: Any) -> tuple[list[float], list[float]]:
    """Its centre and its edges."""
    bounds = source.GetDataInformation().GetBounds()
    ends = list(zip(bounds[0::2], bounds[1::2], strict=True))
    return [(low + high) / 2 for low, high in ends], [high - low for low, high in ends]


def thin_axis(edges: list[float]) -> int | None:
    """Of a box that is in effect two-dimensional."""
    return edges.index(min(edges)) if min(edges) < sorted(edges)[1] / 8 else None


def show_plain(source: Any, colour: list[float], **properties: Any) -> None:
    display = pv.Show(source, AmbientColor=colour, DiffuseColor=colour, **properties)
    display.ColorArrayName = ["POINTS", ""]


def show_coloured(source: Any, name: str, place: str = "POINTS") -> None:
    display = pv.Show(source, Representation="Surface", Ambient=0.3, Diffuse=0.85)
    pv.ColorBy(display, (place, name))
    display.RescaleTransferFunctionToDataRange(False, True)
    colours = pv.GetColorTransferFunction(name)
    colours.ApplyPreset("Viridis (matplotlib)", True)
    title = name.replace("_", " ") + (f", {UNITS[name]}" if name in UNITS else "")
    if name in ("velocity", "wall_shear_stress", "TAWSS") and (top := usual_top(source, name, place)) > 0:
        colours.RescaleTransferFunction(0, top)
        title += f" (peak {(source.PointData if place == 'POINTS' else source.CellData)[name].GetRange(-1)[1]:.3g})"
    display.SetScalarBarVisibility(pv.GetActiveView(), True)
    bar = pv.GetScalarBar(colours)
    bar.Title, bar.ComponentTitle, bar.RangeLabelFormat, bar.ScalarBarLength = title, "", "%.2g", 0.6
    bar.TitleColor = bar.LabelColor = INK
    bar.TitleFontSize = bar.LabelFontSize = 20


def usual_top(source: Any, name: str, place: str) -> float:
    """The magnitude that one value in fifty exceeds, so that a few peaks do not leave the rest dark."""
    data = paraview.servermanager.Fetch(source)
    values = (data.GetPointData() if place == "POINTS" else data.GetCellData()).GetArray(name)
    count = values.GetNumberOfTuples() if values else 0
    magnitudes = sorted(math.hypot(*values.GetTuple(i)) for i in range(0, count, 1 + count // 50_000))
    return magnitudes[len(magnitudes) * 49 // 50] if magnitudes else 0


def cut(source: Any, axis: int, origin: list[float]) -> Any:
    plane = pv.Slice(Input=source, registrationName=f"slice across {'xyz'[axis]}", Triangulatetheslice=False)
    plane.SliceType.Origin, plane.SliceType.Normal = origin, [float(k == axis) for k in range(3)]
    pv.HideInteractiveWidgets(plane.SliceType)
    return plane


def streamlines(cells: Any, fluid_cells: int, count: int) -> Any:
    """From random points all over the fluid, both ways."""
    points = pv.CellDatatoPointData(Input=cells, registrationName="at the points")
    seeds = pv.MaskPoints(Input=points, registrationName="seeds", RandomSampling=True)
    seeds.RandomSamplingMode = "Randomized Id Strides"
    seeds.OnRatio = max(1, fluid_cells // count)  # the seeds that fall in the solid come to nothing
    seeds.MaximumNumberofPoints = 1000 * count
    lines = pv.StreamTracerWithCustomSource(Input=points, SeedSource=seeds, registrationName="streamlines")
    lines.Vectors = ["POINTS", "velocity"]
    lines.MaximumStreamlineLength = 2 * max(box_of(cells)[1])
    lines.TerminalSpeed = 1e-5 * cells.CellData["velocity"].GetRange(-1)[1]
    lines.MaximumSteps, lines.ComputeVorticity = 10_000, False
    return lines


def show_flow(cells: Any, fluid_cells: int) -> None:
    centre, edges = box_of(cells)
    show_plain(cells, INK, Representation="Outline")
    if (thin := thin_axis(edges)) is not None:
        show_coloured(
            cut(cells, thin, [c - 0.499 * e for c, e in zip(centre, edges, strict=True)]), "velocity", "CELLS"
        )
        show_plain(streamlines(cells, fluid_cells, STREAMLINES // 4), [1, 1, 1], Opacity=0.6)
        return
    # The pores on the three far faces stand for the sample, whose whole surface may be too large to draw.
    for axis in range(3):
        far = [c - 0.4999 * e for c, e in zip(centre, edges, strict=True)]
        show_plain(cut(cells, axis, far), [0.82, 0.86, 0.9], Ambient=0.7, Diffuse=0.3)
    tubes = pv.Tube(Input=streamlines(cells, fluid_cells, STREAMLINES), registrationName="tubes")
    tubes.Radius = sorted(edges)[1] / 300
    show_coloured(tubes, "velocity")


def aim(view: Any, source: Any, square_on: bool) -> None:
    """Either from a corner, or along the shortest edge with the longest one lying."""
    centre, edges = box_of(source)
    normal, up, _ = sorted((2, 1, 0), key=lambda axis: edges[axis])
    towards = [float(k == normal) for k in range(3)] if square_on else [0.75, 1, 0.55]
    view.CameraFocalPoint = centre
    view.CameraPosition = [c + max(edges) * t for c, t in zip(centre, towards, strict=True)]
    view.CameraViewUp = [float(k == (up if square_on else 2)) for k in range(3)]
    view.ResetCamera(True)
    view.GetActiveCamera().Dolly(0.8 if square_on else 1.03)


def main() -> None:
    folder = own_folder()
    if not (folder / "result.json").exists():
        raise FileNotFoundError(f"There is no result.json in {folder}. Run this script in a run's output folder.")
    result = json.loads((folder / "result.json").read_text(encoding="utf-8"))
    readers = [pv.OpenDataFile(str(file), registrationName=file.name) for file in field_files(folder, result)]
    if not readers:
        raise FileNotFoundError(f"None of the fields that result.json names are in {folder}")
    view = pv.GetActiveViewOrCreate("RenderView")
    view.UseColorPaletteForBackground, view.Background, view.OrientationAxesLabelColor = False, [1, 1, 1], INK
    if not HAS_WINDOW:
        view.ViewSize = [1200, 800]
    scene = pv.GetAnimationScene()
    scene.UpdateAnimationUsingDataTimeSteps()
    scene.GoToLast()

    shown = readers[0]
    shown.UpdatePipeline(scene.AnimationTime)
    on_wall = [name for name in ("TAWSS", "wall_shear_stress") if name in shown.PointData.keys()]  # noqa: SIM118
    in_cells = [name for name in shown.CellData.keys() if name not in ("connected", "vtkGhostType")]  # noqa: SIM118
    if on_wall:
        show_coloured(shown, on_wall[0])
    elif "velocity" in in_cells:
        show_flow(shown, result["fluid_cells"])
    else:
        show_coloured(shown, in_cells[0], "CELLS")
    pv.Render()
    aim(view, shown, square_on=bool(on_wall) or thin_axis(box_of(shown)[1]) is not None)
    pv.Render()
    if not HAS_WINDOW:
        picture = sys.argv[1] if len(sys.argv) > 1 else str(folder / "view.png")
        pv.SaveScreenshot(picture, view)
        print(f"Saved {picture}")


main()
