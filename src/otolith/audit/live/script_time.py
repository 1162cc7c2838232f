"""The `time` module that an audited script is given.

An audit runs many times faster than life. A script that moved things by the wall clock would seem
to move them that much more gently, so its clocks keep the app's time instead. Nothing else's do.
"""

import builtins
import time
from collections.abc import Callable
from functools import partial
from types import ModuleType
from typing import Any

_CLOCKS = "time", "monotonic", "perf_counter"


class ScriptTime:
    def __init__(self) -> None:
        self._module = module = ModuleType("time")
        vars(module).update(vars(time))
        for name in _CLOCKS:
            setattr(module, name, partial(self._read, getattr(time, name)()))
            setattr(module, f"{name}_ns", partial(_nanoseconds, getattr(module, name)))
        self._base = self._latest = self._frame_time = 0.0
        self._first_read: float | None = None

    def names(self) -> dict[str, Any]:
        """To start the script's own with."""
        return {"__builtins__": vars(builtins) | {"__import__": self._import}}

    def begin_frame(self, frame_time: float) -> None:
        if frame_time == 0:
            self._base = self._latest
        self._base = max(self._base + frame_time - self._frame_time, self._latest)
        self._frame_time, self._first_read = frame_time, None

    def _read(self, origin: float) -> float:
        """It runs on within a frame, for whoever waits on it."""
        now = time.perf_counter()
        first = self._first_read = self._first_read or now
        self._latest = self._base + now - first
        return origin + self._latest

    def _import(self, name: str, *arguments: Any, **options: Any) -> ModuleType:
        module = builtins.__import__(name, *arguments, **options)
        return self._module if module is time else module


def _nanoseconds(clock: Callable[[], float]) -> int:
    return round(1e9 * clock())
