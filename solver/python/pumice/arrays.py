"""Whatever NumPy can view, as an array that the solver can read."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .errors import InputError

Array = NDArray[Any]


def as_array(values: ArrayLike) -> Array:
    """Copies only float16, which the solver has no type for."""
    if getattr(values, "mask", None) is not None and np.ma.is_masked(values):
        raise InputError("The array has masked values, which would be read like the rest. Give array.filled(value).")
    array = np.asarray(values)
    return array.astype(np.float32) if array.dtype.name == "float16" else array
