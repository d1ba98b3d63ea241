"""Flow through porous media and blood vessels, by the lattice Boltzmann method.

>>> import pumice
>>> result = pumice.permeability(image == 0, voxel_size="5.345 um", axes="z")
>>> result.permeability["z"].mD, result.velocity["z"]
"""

from . import _core
from .cases import Key, keys, new
from .device import Device, devices
from .errors import InputError, NotConvergedError, PumiceError, ResourceError, UnstableError
from .fields import Surface, Volume
from .post import filter, median, median_over_time, pad, transpose
from .result import Record, Result
from .studies import Progress, bed, check, flow, permeability, run
from .sweeps import sweep

__version__: str = _core.version

__all__ = [
    "Device",
    "InputError",
    "Key",
    "NotConvergedError",
    "Progress",
    "PumiceError",
    "Record",
    "ResourceError",
    "Result",
    "Surface",
    "UnstableError",
    "Volume",
    "bed",
    "check",
    "devices",
    "filter",
    "flow",
    "keys",
    "median",
    "median_over_time",
    "new",
    "pad",
    "permeability",
    "run",
    "sweep",
    "transpose",
]
