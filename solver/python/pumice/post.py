"""The field utilities, on arrays indexed [z, y, x] or [z, y, x, component]. Each returns a new array.

They run on the CPU unless told otherwise, since a GPU seldom pays for the transfers.
"""

from collections.abc import Iterable, Sequence
from typing import Literal, overload

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from .arrays import Array, as_array
from .device import Backend, turn_on
from .errors import InputError

Borders = Literal["zero", "edge", "periodic"]
Order = Literal["zyx", "zxy", "yzx", "yxz", "xzy", "xyz"]


def _like(source: Array, result: Array) -> Array:
    """The solver's results always have an axis for components, and hold booleans as uint8."""
    if source.ndim < 4:
        result = result[..., 0]
    return result.view(bool) if source.dtype == bool and result.dtype == np.uint8 else result


def _mask(fluid: ArrayLike | None) -> Array | None:
    return None if fluid is None else as_array(fluid).astype(bool, copy=False)


def filter(
    array: ArrayLike,
    *,
    passes: int = 1,
    borders: Borders = "zero",
    fluid: ArrayLike | None = None,
    backend: Backend = "cpu",
    device: int = 0,
) -> Array:
    """Smooths with [1 2 1] / 4 along each axis. Integers become float32. With `fluid`, only its voxels take part."""
    source = as_array(array)
    with turn_on(backend, device, None) as opened:
        return _like(source, _core.filter(opened, source, passes, borders, _mask(fluid)))


def median(
    array: ArrayLike,
    *,
    passes: int = 1,
    borders: Borders = "edge",
    fluid: ArrayLike | None = None,
    backend: Backend = "cpu",
    device: int = 0,
) -> Array:
    """The median of 3 x 3 x 3 voxels. With `fluid`, only its voxels take part, and integers become float32."""
    source = as_array(array)
    with turn_on(backend, device, None) as opened:
        return _like(source, _core.median(opened, source, passes, borders, _mask(fluid)))


@overload
def median_over_time(frames: Iterable[ArrayLike], *, backend: Backend = "cpu", device: int = 0) -> Array: ...
@overload
def median_over_time(
    frames: Iterable[ArrayLike], *, window: int, backend: Backend = "cpu", device: int = 0
) -> list[Array]: ...
def median_over_time(
    frames: Iterable[ArrayLike], *, window: int | None = None, backend: Backend = "cpu", device: int = 0
) -> Array | list[Array]:
    """Each value's median over the frames or, with `window`, a list with one for each place of a sliding window."""
    sources = [as_array(frame) for frame in frames]
    kinds = list(dict.fromkeys(f"{source.shape} of {source.dtype.name}" for source in sources))
    if len(kinds) > 1:
        raise InputError(f"The frames of a median must be alike, but one is {kinds[0]} and another {kinds[1]}.")
    count = len(sources) if window is None else window
    if not 2 <= count <= len(sources):
        raise InputError(f"A median over time needs at least {max(count, 2)} frames, and a window of at least 2.")
    first = sources[0]
    with turn_on(backend, device, None) as opened:
        found = _core.median_over_time(
            opened, [source[(None,) * (3 - first.ndim) + (...,)] for source in sources], count
        )
    medians = [_like(first, result).reshape(first.shape) for result in found]
    return medians[0] if window is None else medians


def transpose(
    array: ArrayLike, order: Order, *, vector: bool = True, backend: Backend = "cpu", device: int = 0
) -> Array:
    """`order` lists the input's axes in the output's order, so "zyx" changes nothing.

    Three components are a vector's x, y and z, and follow their axes. With vector=False they stay, as colours should.
    """
    source = as_array(array)
    with turn_on(backend, device, None) as opened:
        return _like(source, _core.transpose(opened, source, order, vector))


def pad(
    array: ArrayLike,
    shape: Sequence[int],
    *,
    offset: Sequence[int] = (0, 0, 0),
    crop: bool = False,
    backend: Backend = "cpu",
    device: int = 0,
) -> Array:
    """Puts the array at `offset` in zeros of `shape`, both in the order of its indices. What sticks out needs `crop`."""
    source = as_array(array)
    if len(shape) != 3 or len(offset) != 3:
        raise InputError("shape and offset take three numbers each, in the order of the array's indices.")
    fits = all(0 <= start <= room - edge for start, room, edge in zip(offset, shape, source.shape, strict=False))
    if not fits and not crop:
        raise InputError(
            f"An array of {source.shape} at {tuple(offset)} sticks out of {tuple(shape)}. Enlarge it, or give crop=True."
        )
    with turn_on(backend, device, None) as opened:
        return _like(source, _core.pad(opened, source, tuple(shape)[::-1], tuple(offset)[::-1]))
