"""Running a case, from a file or from keywords."""

import re
import tempfile
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

from . import _core
from .cases import AnyPath, Image, Settings, Study, make_case, settings_of
from .device import Backend, turn_on
from .errors import InputError, NotConvergedError, UnstableError
from .fields import Surface, Volume
from .result import Result

_TEXTS = (".json", ".yaml", ".html", ".csv", ".pvd")


class Progress(NamedTuple):
    """`share_done` is an estimate from 0 to 1, of the time since the last progress that had none."""

    stage: str
    state: str
    share_done: float | None


OnProgress = Callable[[Progress], object]


def relay(progress: OnProgress | None) -> Callable[[str, str, float | None], object] | None:
    return None if progress is None else lambda *told: progress(Progress(*told))


def folder_for(case: AnyPath | Settings, output: AnyPath | bool | None) -> Path | None:
    if output is False or (output is None and isinstance(case, Mapping)):
        return None
    if output is None or output is True:
        if isinstance(case, Mapping):
            raise InputError("This case has no file to name its folder after. Give output=FOLDER.")
        return Path(case).with_suffix(".out")
    if isinstance(output, Mapping) or output == "":
        raise InputError('output names a folder. For the keys of that section, write set={"output.KEY": value}.')
    return Path(output).expanduser()


def _if_converged(result: Result) -> Result:
    if result.status != "not_converged":
        return result
    try:
        raise NotConvergedError(f"The run has not converged. This error's `result` holds:\n\n{result}")
    except NotConvergedError as error:
        error.result = result
        raise


def run(
    case: AnyPath | Settings,
    *,
    set: Settings | None = None,
    image: Image | None = None,
    output: AnyPath | bool | None = None,
    overwrite: bool = False,
    resume: bool = False,
    progress: OnProgress | None = None,
    backend: Backend = "auto",
    device: int = 0,
    threads: int | None = None,
) -> Result:
    """Solves a case, which is a YAML file or a dict of the same sections, as `pumice run` does.

    set: new values by key, such as {"fluid.viscosity": "4 mPa s"}. None takes a key away.
    image: an array or a file in place of `geometry.image`. In a boolean array True is fluid.
    output: the folder for the results, or False for none. By default a file has CASE.out, and a dict has none.
    overwrite: replace earlier results in that folder, which otherwise move to earlier/N.
    resume: go on from the checkpoint in that folder, if there is one. Ctrl-C leaves one.
    progress: is called with a Progress about ten times a second. What it raises stops the run.
    """
    source = make_case(case, set, image)
    kept = folder_for(case, output)
    if resume and kept is None:
        raise InputError("A run with no folder has no checkpoint to resume. Give output=FOLDER.")
    with ExitStack() as stack:
        opened = stack.enter_context(turn_on(backend, device, threads))
        # Without a folder the fields go to memory alone, and only the few small files pass through this one.
        folder = kept or Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="pumice-")))
        try:
            summary, files, volumes, surfaces, is_xyz = _core.run(
                source, opened, folder, overwrite, resume, kept is not None, relay(progress)
            )
        except UnstableError as error:
            if kept is None:
                error.args = (re.sub(r" What came before is in .*", "", str(error)),)
            raise
        texts = {name: (folder / name).read_text("utf-8", "replace") for name in files if name.endswith(_TEXTS)}
    fields: dict[str, Volume | Surface] = {name: Volume(*parts, is_xyz) for name, parts in volumes.items()}
    fields |= {name: Surface(*parts) for name, parts in surfaces.items()}
    return _if_converged(Result(summary, texts, fields, kept and kept.absolute()))


def _run_study(study: Study, image: Image | None, keywords: dict[str, Any]) -> Result:
    options: dict[str, Any] = {"image": image} | {
        name: keywords.pop(name) for name in run.__kwdefaults__ or {} if name in keywords
    }
    options["set"] = settings_of(study, keywords) | dict(options.get("set") or {})
    return run({"study": study}, **options)


def permeability(image: Image | None = None, **keywords: Any) -> Result:
    """The permeability of an array indexed [z, y, x], of an image file, or of the geometry that the keywords give.

    In a boolean array True is fluid. Any other needs `fluid_value`. A keyword is an option of `run`, a key of the case
    such as voxel_size="5 um" or axes="z", or a section such as tracer={...}. No folder is left unless `output` is given.
    """
    return _run_study("permeability", image, keywords)


def flow(image: Image | None = None, **keywords: Any) -> Result:
    """Steady or pulsatile flow through an image, a `surface` or a shape. Keywords are as for `permeability`."""
    return _run_study("flow", image, keywords)


def bed(**keywords: Any) -> Result:
    """The pressure gradient through `spheres` or bodies at each velocity. Keywords are as for `permeability`."""
    return _run_study("bed", None, keywords)


def check(
    case: AnyPath | Settings,
    *,
    set: Settings | None = None,
    image: Image | None = None,
    backend: Backend = "auto",
    device: int = 0,
) -> str:
    """What `run` would do, as `pumice check` prints it. It writes nothing."""
    source = make_case(case, set, image)
    with turn_on(backend, device, None) as opened:
        return _core.check(source, opened)
