"""Many runs of one case, as `pumice sweep` makes them."""

import csv
import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from . import _core
from .cases import AnyPath, Settings
from .device import Backend, turn_on
from .errors import InputError
from .studies import OnProgress, folder_for, relay

Row = dict[str, str | float | bool | None]

_MOST_JOBS = 256


def _listed(values: object) -> str:
    """Text is as on the command line: a range, a glob, or values with commas."""
    if isinstance(values, str):
        return values
    if isinstance(values, Iterable) and not isinstance(values, Mapping):
        return ",".join(_core.to_yaml(value) for value in values)
    return _core.to_yaml(values)


def _value(cell: str) -> str | float | bool | None:
    try:
        value = json.loads(cell or "null")
    except ValueError:
        return cell
    return value if value is None or isinstance(value, int | float) else cell


def sweep(
    case: AnyPath,
    vary: Settings | None = None,
    *,
    pair: Sequence[str] | Sequence[Sequence[str]] = (),
    set: Settings | None = None,
    output: AnyPath | None = None,
    overwrite: bool = False,
    jobs: int | None = None,
    progress: OnProgress | None = None,
    backend: Backend = "auto",
    device: int = 0,
    threads: int | None = None,
) -> list[Row]:
    """Runs a case file for every combination of values, and returns the rows of sweep.csv, for `pandas.DataFrame`.

    vary: a list of values for each key, or text such as "1..5 mm step 2" or "scans/*.tif".
    pair: keys that advance together, or several lists of such keys.
    A run that fails only marks its row's `status` and `message`. Runs that finished before are skipped.
    """
    if jobs is not None and not 1 <= jobs <= _MOST_JOBS:
        raise InputError(f"jobs is {jobs}. It takes a whole number from 1 to {_MOST_JOBS}.")
    groups = [[str(key) for key in pair]] if pair and isinstance(pair[0], str) else pair
    with turn_on(backend, device, threads) as opened:
        table = _core.sweep(
            case,
            [f"{path}={_core.to_yaml(value)}" for path, value in (set or {}).items()],
            [f"{path}={_listed(values)}" for path, values in (vary or {}).items()],
            [",".join(group) for group in groups],
            None if output is None else folder_for(case, output),
            overwrite,
            jobs,
            opened,
            relay(progress),
        )
    with Path(table).open(encoding="utf-8", errors="replace", newline="") as rows:
        return [
            {heading: cell or None if heading == "folder" else _value(cell) for heading, cell in row.items()}
            for row in csv.DictReader(rows)
        ]
