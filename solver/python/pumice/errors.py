"""The kinds of failure, one for each exit code of the program."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .result import Result


class PumiceError(Exception):
    """Any of the failures below."""


class InputError(PumiceError, ValueError):
    """The case or an array is wrong. The message names the key, the cause and the cure."""


class NotConvergedError(PumiceError):
    """The run ended at its limit. `result` holds what it had reached."""

    result: Result


class UnstableError(PumiceError):
    """The flow blew up. The message names the time, the place and the cure."""


class ResourceError(PumiceError):
    """The machine lacks something: a device, memory, or a place to write."""
