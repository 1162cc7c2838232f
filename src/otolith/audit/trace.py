"""What happened on each frame, in one form whether it was watched or read from a file."""

import enum
import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from otolith.errors import FileError
from otolith.headset import Eye
from otolith.spatial.arrays import multiply, rotate

Floats: TypeAlias = NDArray[np.floating[Any]]
Flags: TypeAlias = NDArray[np.bool_]
Rows: TypeAlias = NDArray[Any]  # a structured array

LONGEST = 24 * 3600.0
"""Seconds. A longer input is refused."""

FRAME = np.dtype(
    [
        ("time", "f8"),
        ("rig", "f8", 7),  # a position and a quaternion, as are the heads
        ("scale", "f8"),
        ("tracked", "f4", 7),  # the head in the room, as the view was drawn from it
        ("real", "f4", 7),  # and where it was in truth, as far as that is known
        ("carried", "f4", 3),  # by the stick, a vehicle or the ground, in the world
        ("period", "f4"),
        ("cost", "f4"),  # the seconds that it took to make; zero if that is not known
        ("spacing", "f4"),  # between the eyes; NaN on a flat screen
        ("lopsided", "f4"),  # by how much one is further from the middle than the other
        ("vignette", "f4"),
        ("darkness", "f4"),
        ("controls", "u4"),  # those that are held
        ("missed", "u4"),  # refreshes so far that the device had no frame for
        ("moved_by", "u2"),  # in `Trace.lines`
        ("turned_by", "u2"),
        ("lost", "u1"),  # 1 if the head's position is not tracked, and 2 if its orientation is not
        ("unknown", "?"),  # where the head really was
        ("cut", "?"),
        ("resumed", "?"),  # after a spell with no frames, which was no fault
        ("excused", "?"),  # a jump would be the player's choice in the menu, or is dissolved
        ("slides", "?"),  # the engine would move them smoothly for the stick
        ("swivels", "?"),  # and turn them smoothly
    ]
)


class Detail(enum.IntEnum):
    """How much an input tells. Each has all that those before it have."""

    HEAD = 0
    RIG = 1
    """With it, real motion and artificial motion can be told apart."""
    FRAMES = 2
    """The controls, the eyes, and what was drawn when."""
    SCENE = 3


@dataclass
class Trace:
    frames: Rows
    detail: Detail = Detail.FRAMES
    ipd: float | None = None
    """The wearer's, where it is known."""
    latency: float = 0.0
    """What was added to tracking on purpose, which a still head would not show."""
    simulated_user: bool = False
    lines: list[str] = field(default_factory=lambda: [""])
    """Of the user's code, as "file:number"."""
    remarks: list[str] = field(default_factory=list)

    @property
    def has_rig(self) -> bool:
        return self.detail >= Detail.RIG

    @property
    def duration(self) -> float:
        return float(self.frames["time"][-1])

    def until(self, seconds: float) -> "Trace":
        count = max(self.frames["time"].searchsorted(seconds, "right"), 2)
        return replace(self, frames=self.frames[:count])


def check(frames: Rows, path: object) -> None:
    if len(frames) < 2:
        raise FileError(f"{path} has fewer than two frames, so there is nothing to audit.")
    times = frames["time"]
    if not all(np.isfinite(frames[it]).all() for it in ("time", "rig", "scale", "tracked")):
        raise FileError(f"{path} is damaged (a time or a pose is NaN). Use another copy of it.")
    if times[0] < 0 or (np.diff(times) < 0).any():
        raise FileError(f"{path} is damaged (its clock goes back). Use another copy of it.")
    if times[-1] > LONGEST:
        raise FileError(f"{path} lasts {times[-1] / 3600:.0f} hours. An audit takes up to 24.")


def in_room(heads: Floats, rigs: Floats, scales: Floats | float = 1.0) -> Floats:
    """From poses in the world."""
    back = rigs[:, 3:] * (-1, -1, -1, 1)
    return np.hstack(
        [rotate(back, heads[:, :3] - rigs[:, :3]) / scales, multiply(back, heads[:, 3:])]
    )


def spacing_of(eyes: Sequence[Eye]) -> tuple[float, float]:
    """A frame's `spacing` and `lopsided`."""
    if len(eyes) < 2:
        return math.nan, math.nan
    left, right = eyes[0].head_from_eye.position, eyes[1].head_from_eye.position
    return left.distance(right), abs(left.x + right.x)
