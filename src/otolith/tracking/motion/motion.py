"""Recorded motion in the room, as arrays and as one frame's inputs."""

import math
import struct
from bisect import bisect_right
from dataclasses import dataclass

import numpy as np

from otolith.inputs import NO_HAND, Hand, Head
from otolith.spatial import Pose, Quat, Vec3
from otolith.spatial.arrays import Floats

GAP_STEPS = 4.0
SHORTEST_GAP = 0.15
"""Samples are a gap apart when they are further than both `GAP_STEPS` usual steps and this."""

_ROW = struct.Struct("10d")
_TWO_ROWS = struct.Struct("20d")
_new = tuple.__new__


class Track:
    """The samples of one head or hand, as read-only arrays with a row for each sample."""

    def __init__(
        self, times: Floats, positions: Floats, rotations: Floats, trigger: Floats, grip: Floats
    ) -> None:
        rows = np.column_stack([times, positions, _on_one_side(rotations), trigger, grip])
        rows = np.ascontiguousarray(rows, np.float64)
        rows.flags.writeable = False
        self.times: Floats = rows[:, 0]
        """Seconds since the head's first sample, always rising."""
        self.positions: Floats = rows[:, 1:4]
        self.rotations: Floats = rows[:, 4:8]
        """Unit quaternions (x, y, z, w), each with the sign nearest to the one before."""
        self.trigger: Floats = rows[:, 8]
        self.grip: Floats = rows[:, 9]
        step = float(np.median(np.diff(times))) if len(times) > 1 else 0.0
        self.longest_step = max(GAP_STEPS * step, SHORTEST_GAP)
        """Between samples that are more seconds apart than this, tracking was lost."""
        self._rows = rows

    def __len__(self) -> int:
        return len(self._rows)

    def at(self, seconds: float) -> tuple[Pose, float, float, bool]:
        """The pose, trigger, grip and validity. In a gap, they are those of the sample before."""
        times = self.times.data  # a memoryview gives floats four times faster than the array
        after = bisect_right(times, seconds)
        if not 0 < after < len(times):
            index = max(after - 1, 0)
            return self._held(index, abs(seconds - times[index]) <= self.longest_step)
        (t0, x0, y0, z0, i0, j0, k0, w0, trigger0, grip0,
         t1, x1, y1, z1, i1, j1, k1, w1, trigger1, grip1,
        ) = _TWO_ROWS.unpack_from(self._rows.data, (after - 1) * _ROW.size)  # fmt: skip
        if t1 - t0 > self.longest_step:
            return self._held(after - 1, seconds == t0)
        b = (seconds - t0) / (t1 - t0)
        a = 1.0 - b
        position = _new(Vec3, (x0 + b * (x1 - x0), y0 + b * (y1 - y0), z0 + b * (z1 - z0)))
        i, j, k, w = a * i0 + b * i1, a * j0 + b * j1, a * k0 + b * k1, a * w0 + b * w1
        length = math.hypot(i, j, k, w)
        rotation = _new(Quat, (i / length, j / length, k / length, w / length))
        trigger, grip = trigger0 + b * (trigger1 - trigger0), grip0 + b * (grip1 - grip0)
        return _new(Pose, (position, rotation)), trigger, grip, True

    def _held(self, index: int, valid: bool) -> tuple[Pose, float, float, bool]:
        row = _ROW.unpack_from(self._rows.data, index * _ROW.size)
        return Pose(Vec3(*row[1:4]), Quat(*row[4:8])), row[8], row[9], valid


@dataclass(frozen=True)
class Motion:
    """One person's recorded motion, in a room whose floor is y = 0."""

    head: Track
    left: Track | None = None
    right: Track | None = None
    skipped: int = 0
    """Rows that lost a pose to a missing value, a zero quaternion or a time that goes back."""
    rig: Track | None = None
    """Where the other engine had the room in its world, if the file says. Only audits use it."""

    @property
    def duration(self) -> float:
        return self.head.times.item(-1)

    def at(self, seconds: float) -> tuple[Head, Hand, Hand]:
        """The head, left hand and right hand, interpolated. Past either end, time stands still."""
        if not 0.0 <= seconds <= (duration := self.duration):
            seconds = duration if seconds > 0.0 else 0.0
        pose, _, _, valid = self.head.at(seconds)
        return Head(pose, valid, valid), _hand(self.left, seconds), _hand(self.right, seconds)


def _hand(track: Track | None, seconds: float) -> Hand:
    if track is None:
        return NO_HAND
    pose, trigger, grip, valid = track.at(seconds)
    return Hand(pose, pose, valid, valid, (0.0, 0.0), trigger, grip)


def _on_one_side(rotations: Floats) -> Floats:
    """q and -q are one rotation. With no flips between neighbours, a blend takes the short way."""
    flips = np.einsum("ij,ij->i", rotations[1:], rotations[:-1]) < 0
    signs = np.cumprod(np.where(np.concatenate([[False], flips]), -1.0, 1.0))
    return np.asarray(rotations * signs[:, None])
