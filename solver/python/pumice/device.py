"""Devices, which stay open once used, and the turns that threads take on them."""

import atexit
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal, NamedTuple

from . import _core
from .errors import InputError, ResourceError

Backend = Literal["auto", "cuda", "opencl", "cpu"]

_ALL_THREADS = _core.thread_count()
_MOST_THREADS = 4096


class Device(NamedTuple):
    """`backend` and `device` are the keywords that choose it."""

    backend: str
    device: int
    name: str
    memory_bytes: int


def devices() -> list[Device]:
    """What each back end finds on this machine."""
    return [Device(*row) for row in _core.devices()]


class _Turns:
    """One call at a time: a run fills its device and the host's cores, and the number of threads is the process's."""

    def __init__(self) -> None:
        self.opened: dict[tuple[str, int, int], _core.Device] = {}
        self.release()

    def release(self) -> None:
        self.lock = threading.RLock()
        self.is_taken = False


_turns = _Turns()
os.register_at_fork(after_in_child=_turns.release)
atexit.register(_turns.opened.clear)


@contextmanager
def turn_on(backend: str, device: int, threads: int | None) -> Iterator[_core.Device]:
    """Waits for other threads' calls. A new device opens in the background while the geometry is read."""
    threads = _ALL_THREADS if threads is None else threads
    if not 1 <= threads <= _MOST_THREADS:
        raise InputError(f"threads is {threads}. It takes a whole number from 1 to {_MOST_THREADS}.")
    with _turns.lock:
        if _turns.is_taken:
            raise InputError("A progress callback cannot call Pumice, whose device is in the midst of a run.")
        key = (backend, device, threads)
        try:
            _turns.is_taken = True
            if threads != _core.thread_count():
                _core.set_thread_count(threads)
            if key not in _turns.opened:
                _turns.opened[key] = _core.open_device(backend, device)
            yield _turns.opened[key]
        except ResourceError:
            _turns.opened.pop(key, None)  # a device that was busy may be free the next time
            raise
        finally:
            _turns.is_taken = False
