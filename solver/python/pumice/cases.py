"""From keywords, settings and arrays to a case. The keys come from the solver's own declaration of them."""

import difflib
import os
from collections.abc import Mapping
from functools import cache
from typing import Any, Literal, NamedTuple

from numpy.typing import ArrayLike

from . import _core
from .arrays import Array, as_array
from .errors import InputError

Study = Literal["permeability", "flow", "bed"]
AnyPath = str | os.PathLike[str]
Settings = Mapping[str, object]
Image = ArrayLike | AnyPath


class Key(NamedTuple):
    """A key of a case. `default` is YAML, and empty if it has none."""

    path: str
    takes: str
    default: str
    meaning: str


def keys(study: Study) -> list[Key]:
    """Every key of a study. NAME in a path is the user's to choose."""
    return [Key(*row) for row in _core.keys(study)]


def new(study: Study, geometry: AnyPath | None = None, *, unit: str | None = None) -> str:
    """The text of a commented case, filled in from an image, a surface or a list of spheres."""
    return _core.new_case(study, geometry, unit)


@cache
def _keywords(study: Study) -> dict[str, list[str]]:
    """A keyword is a section's name, or that of a key in one. A tracer's keys repeat others' names, and are left out."""
    paths = [key.path.split(".") for key in keys(study)]
    found: dict[str, list[str]] = {}
    for path in dict.fromkeys(".".join(path[:2]) for path in paths if path[0] != "tracer" and "NAME" not in path[:2]):
        found.setdefault(path.split(".")[-1], []).append(path)
    return found | {path[0]: [path[0]] for path in paths}


def settings_of(study: Study, keywords: Settings) -> dict[str, object]:
    """The same values, under their keys' paths."""
    known = _keywords(study)
    for name in keywords:
        if name not in known:
            nearest = difflib.get_close_matches(name, known, n=1, cutoff=0)[0]
            raise InputError(
                f"pumice.{study}: unknown keyword `{name}`. The nearest is `{nearest}`. "
                f'pumice.keys("{study}") lists the keys, and set={{"key.path": value}} reaches them all.'
            )
        if len(known[name]) > 1:
            choices = " or ".join(f'set={{"{path}": ...}}' for path in known[name])
            raise InputError(f"pumice.{study}: `{name}` names more than one key. Write {choices}.")
    return {known[name][0]: value for name, value in keywords.items()}


def _take_array(changes: dict[str, object], image: Image | None) -> Array | None:
    """Finds the image if it is an array, and leaves a name in its place."""
    section = changes.get("geometry")
    written = dict(section) if isinstance(section, Mapping) else {}
    given: Any = changes.get("geometry.image", written.get("image")) if image is None else image
    if given is None or isinstance(given, str | os.PathLike):
        if image is not None:
            changes["geometry.image"] = image
        return None
    array = as_array(given)
    if array.ndim == 2:
        raise InputError('The image has 2 axes. For a flow in a plane, give image[None] and boundaries="periodic".')
    # A fluid value that was written for another image says nothing of this one.
    if array.dtype == bool and (written.get("fluid_value") is None or written.get("image", given) is not given):
        changes.setdefault("geometry.fluid_value", True)
    if written.pop("image", None) is not None:
        changes["geometry"] = written
    changes["geometry.image"] = "array.npy"
    return array


def make_case(case: AnyPath | Settings, settings: Settings | None, image: Image | None) -> _core.Case:
    changes = {**(case if isinstance(case, Mapping) else {}), **(settings or {})}
    array = _take_array(changes, image)
    # A section replaces all that is in it, so it goes before its keys.
    rows = [(path, changes[path]) for path in sorted(changes, key=lambda path: path.count("."))]
    return _core.make_case(None if isinstance(case, Mapping) else case, rows, array)
