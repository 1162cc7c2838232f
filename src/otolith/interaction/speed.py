"""How fast a hand moves, in the room, where teleports and snaps do not show."""

import math
from collections import deque
from itertools import pairwise, takewhile

from otolith.spatial import ZERO, Pose, Quat, Vec3

_SPAN = 0.03
"""Seconds. Long enough to steady tracking noise, and short enough to keep the speed of a flick."""
_FASTEST = 50.0  # a hand that goes faster has jumped, because tracking has


def turn_between(start: Quat, end: Quat) -> Vec3:
    """The axis, times the radians of the shorter way round."""
    x, y, z, w = end * start.inverse()
    axis = Vec3(x, y, z)
    return axis.normalized() * math.copysign(2 * math.atan2(axis.length, abs(w)), w)


class Speed:
    def __init__(self) -> None:
        self._poses = deque[tuple[float, Pose]]()

    def forget(self) -> None:
        self._poses.clear()

    def add(self, time: float, pose: Pose) -> None:
        poses = self._poses
        poses.append((time, pose))
        while len(poses) > 2 and time - poses[1][0] >= _SPAN:
            poses.popleft()

    def measure(self) -> tuple[Vec3, Vec3]:
        """Metres a second, and radians a second about each axis, since the last jump."""
        steady = list(takewhile(_is_steady, pairwise(reversed(self._poses))))
        if not steady:
            return ZERO, ZERO
        (end, last), (start, first) = steady[0][0], steady[-1][1]
        moved, turned = last.position - first.position, turn_between(first.rotation, last.rotation)
        return moved / (end - start), turned / (end - start)


def _is_steady(pair: tuple[tuple[float, Pose], tuple[float, Pose]]) -> bool:
    (end, last), (start, first) = pair
    return last.position.distance(first.position) < _FASTEST * (end - start)
