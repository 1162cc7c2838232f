"""Optic flow: how fast each ray's point crosses the view, had the real head kept still."""

import math
from typing import NamedTuple

import numpy as np

from otolith.audit.sight.matrices import apply, columns, vector
from otolith.audit.trace import Floats, Rows
from otolith.jit import borrowing_kernel, routine
from otolith.spatial.kernels import V3, cross, dot, length, subtract, times

MOVING = 1.0
"""Degrees a second. Slower flow does not count towards the share of the field that moves."""
_JUMP = 900.0  # degrees a second. Anything faster has been put somewhere else.
_SKY = 1e6  # metres
_AXES = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)
_RIDGE = 1e-6 * np.eye(6)


class Flow(NamedTuple):
    mean: float
    """Degrees a second, over the whole field. What is empty, dark or still counts as none."""
    share: float
    """Of the field, that moves."""
    of_scene: float = 0.0
    """The share of all that can be seen that moves."""
    coherence: float = 0.0
    """How much of what moves goes as one, as a world does when one moves through it."""
    implied: Floats = np.zeros(6)
    """The motion of the head that would give it, in the head's axes: m/s, then degrees a second."""
    extent: float = 0.0
    """The metres across most of what moves."""


def flow_of(
    hits: Rows, directions: Floats, weights: Floats, earlier: Floats, dt: float
) -> tuple[Floats, Flow]:
    """Each ray's, and its summary. `weights` are the share of the field that each stands for, less
    what is veiled. `earlier` leads to where the rig alone would have had the head `dt` ago."""
    vectors, points, sums = np.zeros((len(hits), 3)), np.empty((3, len(hits))), np.zeros((7, 7))
    mean, share, count = _gather(hits, directions, weights, earlier, dt, vectors, points, sums)
    if count < 6:
        return vectors, Flow(mean, share)
    # Flow is linear in the head's motion, so the motion that best explains it is least squares.
    sums /= share
    implied = np.linalg.solve(sums[:6, :6] + _RIDGE, sums[6, :6])
    coherence = implied @ (2 * sums[6, :6] - sums[:6, :6] @ implied) / sums[6, 6]
    spread = np.sort(points[:, :count])
    extent = math.dist(spread[:, count // 10], spread[:, -1 - count // 10])
    return vectors, Flow(mean, share, share / weights.sum(), coherence, implied, extent)


@routine
def crossing(now: V3, before: V3, dt: float) -> V3:
    """From two places of a point to the velocity of its direction, in degrees a second."""
    step, square = subtract(now, before), dot(now, now)
    across = subtract(step, times(now, dot(step, now) / square))
    return times(across, math.degrees(1) / (dt * math.sqrt(square)))


@borrowing_kernel
def _gather(
    hits: Rows,
    directions: Floats,
    weights: Floats,
    earlier: Floats,
    dt: float,
    vectors: Floats,
    points: Floats,
    sums: Floats,
) -> tuple[float, float, int]:
    """Fills in `vectors`, the `points` that move, and the normal equations for those. Returns the
    mean speed, the share that moves, and how many points do."""
    mean, share, count = 0.0, 0.0, 0
    for ray in range(len(hits)):
        hit, weight = hits[ray], weights[ray]
        if hit.follows or weight <= 0:
            continue
        point = before = times(vector(directions[ray]), _SKY)
        if hit.row >= 0:
            point, before = vector(hit.now), vector(hit.before)
        seen = crossing(point, apply(columns(earlier), before), dt)
        vectors[ray, 0], vectors[ray, 1], vectors[ray, 2] = seen
        speed = length(seen)
        mean += weight * speed * (speed <= _JUMP)
        if MOVING < speed <= _JUMP:
            points[0, count], points[1, count], points[2, count] = point
            share, count = share + weight, count + 1
            _add_equations(sums, point, seen, weight)
    return mean, share, count


@routine
def _add_equations(sums: Floats, point: V3, seen: V3, weight: float) -> None:
    """The flow from a unit of each of the head's six motions, and then the flow that was seen."""
    (x, y, z), towards = _AXES, times(point, 1 / length(point))
    flows = (
        crossing(point, subtract(point, x), -1.0),
        crossing(point, subtract(point, y), -1.0),
        crossing(point, subtract(point, z), -1.0),
        cross(towards, x),
        cross(towards, y),
        cross(towards, z),
        seen,
    )
    for first in range(7):
        for second in range(7):
            sums[first, second] += weight * dot(flows[first], flows[second])
