"""Crossing to the runtime.

Each call of a frame is bound once to structures that are made once. pyopenxr's wrappers take
several times as long, and raise on results that are not errors.
"""

import ctypes
import struct
from collections.abc import Callable
from functools import partial
from typing import Any

import xr

from otolith.devices.tracked import Tracked
from otolith.spatial import Pose, Quat, Vec3

ORIENTATION_VALID, POSITION_VALID, POSITION_TRACKED = 1, 2, 8

# Calls with these endings may wait for the display or the GPU. The others keep the interpreter's
# lock, since a busy thread that took it would hold it for 5 ms.
_BLOCKING = "Frame", "SwapchainImage"
_POSE, _LOCATION = struct.Struct("7f"), struct.Struct("Q7f")
_FLAGS_AT = ctypes.sizeof(xr.BaseOutStructure)
_new = tuple.__new__


def bind(instance: Any, name: str, *arguments: Any) -> Callable[[], int]:
    """A call that raises on an error, and returns any other result.

    Structures and arrays are passed by reference, and each value is read afresh on every call.
    """
    passed = (ctypes.byref(it) if isinstance(it, ctypes.Structure) else it for it in arguments)
    function = partial(find_function(instance, name), *passed)

    def call() -> int:
        result: int = function()
        if result < 0:
            raise xr.check_result(xr.Result(result))
        return result

    return call


def find_function(instance: Any, name: str) -> Any:
    kind = (ctypes.CFUNCTYPE if name.endswith(_BLOCKING) else ctypes.PYFUNCTYPE)(ctypes.c_int)
    return ctypes.cast(xr.get_instance_proc_addr(instance, name), kind)


def read_pose(source: Any) -> Pose:
    values = _POSE.unpack(source)
    return Pose(values[4:], Quat(*values[:4]).normalized())


def write_pose(target: Any, pose: Pose) -> None:
    _POSE.pack_into(target, 0, *pose.rotation, *pose.position)


class Locator(Tracked):
    """Follows one space in the room, at whatever display `time` holds."""

    def __init__(self, instance: Any, space: Any, room: Any, time: ctypes.c_int64, pose: Pose):
        super().__init__(pose)
        self._location, self._time = xr.SpaceLocation(), time
        self._locate = bind(instance, "xrLocateSpace", space, room, time, self._location)
        self.given_position = pose.position
        """The runtime's latest, even if it is a guess that is no longer believed."""

    def locate(self) -> tuple[bool, bool]:
        """Returns whether the position is valid, and whether the orientation is."""
        self._locate()
        flags, i, j, k, w, x, y, z = _LOCATION.unpack_from(self._location, _FLAGS_AT)
        position = rotation = None
        if flags & POSITION_VALID and x * x + y * y + z * z < 1e30:  # which NaN is not
            position = self.given_position = _new(Vec3, (x, y, z))
        if flags & ORIENTATION_VALID and 0.5 < (size := (i * i + j * j + k * k + w * w) ** 0.5) < 2:
            rotation = _new(Quat, (i / size, j / size, k / size, w / size))
        return self.update(position, rotation, not flags & POSITION_TRACKED, self._time.value / 1e9)
