"""What a motion file cannot say for itself: its axes, units and order of angles."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from itertools import permutations
from types import MappingProxyType

import numpy as np

from otolith.spatial import (
    FORWARD,
    IDENTITY,
    RIGHT,
    UP,
    VectorLike,
    one_of,
    positive,
    quat,
    rotation_and_scale,
)
from otolith.spatial.arrays import Floats, multiply, rotate

SECONDS = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}
METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001}
RADIANS = {"deg": np.pi / 180, "rad": 1.0}

_DIRECTIONS = {
    "right": RIGHT, "up": UP, "forward": FORWARD, "left": -RIGHT, "down": -UP, "back": -FORWARD,
}  # fmt: skip


@dataclass(frozen=True, kw_only=True)
class Convention:
    """How to read a file's numbers. A unit that a column's name gives comes first."""

    axes: str = "right up back"
    """Where the file's x, y and z point in the room."""
    body_axes: str | None = None
    """Where x, y and z point on the head or hand, if they differ from `axes`."""
    tilt: VectorLike = IDENTITY
    """A rotation, in the file's axes, that makes a tilted space level."""
    scale: float = 1.0
    """Metres in one of the file's units."""
    floor: bool = True
    """Whether the file's origin is on the floor."""
    euler: str | None = None
    """The axes of yaw, pitch and roll, such as "yxz": each turn is about the axes as turned."""
    angle_unit: str = "deg"
    time_unit: str | None = None
    """Without one, the times must make sense in only one of s, ms, us and ns."""
    columns: str | None = None
    """Names, between spaces, for the columns of a file that has no header."""

    def __post_init__(self) -> None:
        room, body = self._bases()
        if np.linalg.det(room) * np.linalg.det(body) < 0:
            raise ValueError("axes and body_axes must be both right-handed or both left-handed")
        quat(self.tilt, "tilt")
        positive(self.scale, "scale")
        one_of(self.euler, "euler", [None, *map("".join, permutations("xyz"))])
        one_of(self.angle_unit, "angle_unit", list(RADIANS))
        one_of(self.time_unit, "time_unit", [None, *SECONDS])

    def to_room(self, positions: Floats, rotations: Floats) -> tuple[Floats, Floats]:
        """Poses in the file's axes, turned into Otolith's."""
        room, body = self._bases()
        tilt = quat(self.tilt)
        # A mirror is minus a rotation, and the two minus signs of room @ R @ body.T cancel.
        mirror = np.sign(np.linalg.det(room))
        before, after = (rotation_and_scale(mirror * it)[0] for it in (room, body.T))
        return rotate(tilt, positions) @ room.T, multiply(multiply(before * tilt, rotations), after)

    def _bases(self) -> tuple[Floats, Floats]:
        return _basis(self.axes, "axes"), _basis(self.body_axes or self.axes, "body_axes")


def _basis(axes: str, what: str) -> Floats:
    columns = [_DIRECTIONS.get(word, (0, 0, 0)) for word in axes.lower().split()]
    if len(columns) != 3 or not np.linalg.det(columns):
        raise ValueError(
            f"{what} must be three directions at right angles, from {', '.join(_DIRECTIONS)}, "
            f'such as "right up back", not {axes!r}'
        )
    return np.array(columns).T


_UNITY = Convention(axes="right up forward", euler="yxz")
_Z_UP = Convention(axes="forward left up", floor=False)
_ASL = replace(_Z_UP, time_unit="ns", columns="time x y z qw qx qy qz")

CONVENTIONS: Mapping[str, Convention] = MappingProxyType(
    {
        "openxr": Convention(),
        "openxr-local": Convention(floor=False),
        "unity": _UNITY,
        "unity-local": replace(_UNITY, floor=False),
        "aframe": Convention(euler="yxz"),
        "ros": replace(_Z_UP, floor=True, euler="zyx", angle_unit="rad"),
        "tum": replace(
            _Z_UP, body_axes="right down forward", time_unit="s", columns="time x y z qx qy qz qw"
        ),
        "tum-vi": replace(_ASL, body_axes="left back up"),
        "euroc": replace(_ASL, body_axes="up right forward"),
        "questset": Convention(floor=False, time_unit="s"),
        "eyenavgs": Convention(floor=False, time_unit="ms"),
    }
)
"""The presets, by name."""
