"""What a run has found: the numbers of result.json, its curves and its fields."""

import csv
import html
import io
import json
import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path, PurePath
from typing import Any
from xml.etree import ElementTree

import numpy as np

from .arrays import Array
from .fields import FieldByFlow, Surface, Volume


class Record(dict[str, Any]):
    """A section of result.json: a dict whose keys are also attributes."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"The result has no `{name}` here, only: {', '.join(self)}.")
        return self[name]

    def __dir__(self) -> list[str]:
        return list(self)


class Report(str):
    """The text of report.html, which a notebook shows as a page."""

    def _repr_html_(self) -> str:
        return f'<iframe sandbox="allow-scripts" width="100%" height="800" srcdoc="{html.escape(self)}"></iframe>'


def _column(cells: Sequence[str]) -> Array:
    try:
        return np.array([float(cell or "nan") for cell in cells])
    except ValueError:
        return np.array(cells)


def _table(text: str) -> dict[str, Array]:
    return {name: _column(cells) for name, *cells in zip(*csv.reader(io.StringIO(text)), strict=True)}


def _label(name: str) -> str | int:
    """From the name of a field's file: an axis, the index of a bed's point, `last` or `mean`."""
    label = "last" if name == "flow" else name.removeprefix("flow_")
    return int(label) - 1 if label.isdigit() else label


class Result:
    """Each key of result.json is an attribute, and so are the keys below it: `result.permeability["z"].mD`."""

    status: str
    study: str

    def __init__(
        self, summary: str, texts: Mapping[str, str], fields: Mapping[str, Volume | Surface], folder: Path | None
    ) -> None:
        self.data: Record = json.loads(texts["result.json"], object_hook=Record)
        """All of result.json."""
        self.summary = summary if folder else re.sub(r"(?m)^Results .*\n", "", summary)
        """What the command prints."""
        self.folder = folder
        """Where the files are, if there are any."""
        self.case = texts["case.yaml"]
        """The case as YAML, with every default filled in."""
        self.report = Report(texts.get("report.html", ""))
        self._tables = {name.removesuffix(".csv"): text for name, text in texts.items() if name.endswith(".csv")}

        rest = dict(fields)
        self.frames: dict[str, list[Volume | Surface]] = {}
        """Each series over time, if the run had no folder to write it to."""
        for series in (name for name in texts if name.endswith(".pvd")):
            for entry in ElementTree.fromstring(texts[series]).iter("DataSet"):
                if (frame := rest.pop(PurePath(entry.attrib["file"]).stem, None)) is not None:
                    frame.time = float(entry.attrib["timestep"])
                    self.frames.setdefault(series.removesuffix(".pvd"), []).append(frame)
        self.volumes = {_label(name): volume for name, volume in rest.items() if isinstance(volume, Volume)}
        """By axis for a permeability, as `last` and `mean` for a flow, and by the index in `points` for a bed."""
        self.wall = next((surface for surface in rest.values() if isinstance(surface, Surface)), None)

    @property
    def velocity(self) -> FieldByFlow:
        """In m/s, for each of the `volumes`."""
        return FieldByFlow(self.volumes, "velocity")

    @property
    def pressure(self) -> FieldByFlow:
        """In Pa, for each of the `volumes`."""
        return FieldByFlow(self.volumes, "pressure")

    @cached_property
    def curves(self) -> dict[str, dict[str, Array]]:
        """The columns of each CSV file, as `pandas.DataFrame` takes them."""
        return {name: _table(text) for name, text in self._tables.items()}

    def __getattr__(self, name: str) -> Any:
        return getattr(self.data, name) if name != "data" else object.__getattribute__(self, name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.data]

    def _answers(self) -> list[str]:
        axes = self.data.get("permeability", {})
        return [
            *(f"{axis} {axes[axis].mD:.4g} mD" for axis in "xyz" if "mD" in axes.get(axis, {})),
            *(
                f"{name} {opening.flow:.4g} m3/s at {opening.pressure:.4g} Pa"
                for name, opening in self.data.get("openings", {}).items()
            ),
            *(
                f"{point.pressure_gradient:.4g} Pa/m at {point.velocity:.4g} m/s"
                for point in self.data.get("points", [])
            ),
        ]

    def __repr__(self) -> str:
        return f"<pumice.Result: {', '.join([self.study, self.status, *self._answers()])}>"

    def __str__(self) -> str:
        return self.summary

    def _repr_html_(self) -> str:
        answers = "".join(f"<li>{html.escape(answer)}</li>" for answer in self._answers())
        heading = html.escape(f"Pumice {self.study}: {self.status.replace('_', ' ')}")
        return f"<div><strong>{heading}</strong><ul>{answers}</ul><pre>{html.escape(self.summary)}</pre></div>"
