"""Small sums that the creatures' kernels share. Angles are radians."""

import math
from typing import Any

from otolith.jit import routine
from otolith.spatial.kernels import V3

NOTHING = 0.0, 0.0, 0.0


@routine
def vector(row: Any) -> V3:
    return row[0], row[1], row[2]


@routine
def store(row: Any, value: V3) -> None:
    row[0], row[1], row[2] = value


@routine
def between(start: V3, end: V3) -> V3:
    return end[0] - start[0], end[1] - start[1], end[2] - start[2]


@routine
def clamp(value: float, limit: float) -> float:
    return min(max(value, -limit), limit)


@routine
def eased(value: float, goal: float, step: float) -> float:
    """`step` is the time that passes over the time constant."""
    return value + (goal - value) * step / (1.0 + step)


@routine
def wrapped(angle: float) -> float:
    return angle - math.tau * math.floor(angle / math.tau + 0.5)


@routine
def yaw_of(way: V3) -> float:
    """Leftward from -Z."""
    return math.atan2(-way[0], -way[2])


@routine
def along(start: V3, yaw: float, distance: float) -> V3:
    return start[0] - distance * math.sin(yaw), start[1], start[2] - distance * math.cos(yaw)
