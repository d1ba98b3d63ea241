"""Shows the fields beside this file in ParaView.

    paraview --script view_in_paraview.py          opens them
    pvpython view_in_paraview.py [PICTURE.png]     saves a picture, by default view.png beside them
"""

import json
import sys
from pathlib import Path
from typing import Any

from paraview import servermanager
from paraview import simple as pv

STREAMLINES = 400
FOLDER = Path(__file__).resolve().parent


def field_file(result: dict[str, Any]) -> Path | None:
    """The first axis of a permeability, the fastest flow of a bed, or a flow's series or last state."""
    files = result.get("files", {})
    names = [axis.get("file") for axis in result.get("fields", {}).values()]
    names += [point.get("fields") for point in reversed(result.get("points", []))]
    names += [files.get("series"), files.get("fields")]
    return next((FOLDER / name for name in names if name), None)


def read(file: Path) -> Any:
    reader = pv.OpenDataFile(str(file))
    pv.RenameSource(file.name, reader)
    scene = pv.GetAnimationScene()
    scene.UpdateAnimationUsingDataTimeSteps()
    scene.GoToLast()
    reader.UpdatePipeline(scene.AnimationTime)
    return reader


def main() -> None:
    result = json.loads((FOLDER / "result.json").read_text(encoding="utf-8"))
    file = field_file(result)
    if file:
        pv.Show(read(file))
    pv.Render()


main()
