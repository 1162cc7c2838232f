"""What each agent knows of those near it, for separation, alignment and cohesion."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from otolith.creatures.steering import between, length, store, vector, velocity
from otolith.jit import borrowing_kernel, routine
from otolith.spatial.kernels import V3, add, dot, times

NEARBY = np.dtype(
    [
        ("away", "f8", 3),  # from those inside its spacing: up to 1 for each, when they touch
        ("velocity", "f8", 3),  # this and the next are sums over those in sight
        ("offset", "f8", 3),
        ("count", "f8"),
        ("nearest", "i8"),  # or -1
        ("squared", "f8"),  # the distance to that one
    ]
)

_FORESIGHT = 1.5  # seconds


@borrowing_kernel
def look_round(
    agents: Any, sight: float, order: NDArray[np.int64], places: NDArray[np.float64], nearby: Any
) -> None:
    """Sweeps along x. `order` stays from the last frame, so sorting it again takes one pass."""
    count, window = len(agents), sight
    for rank in range(count):
        index, at = order[rank], rank
        while at and agents[order[at - 1]].position[0] > agents[index].position[0]:
            order[at] = order[at - 1]
            at -= 1
        order[at] = index
    for rank in range(count):
        agent, near = agents[order[rank]], nearby[order[rank]]
        window, near.count = max(window, 2.0 * agent.spacing), 0.0
        near.nearest, near.squared = -1, math.inf
        for axis in range(3):
            places[rank, axis] = agent.position[axis]
            near.away[axis] = near.velocity[axis] = near.offset[axis] = 0.0

    for first in range(count):
        for second in range(first + 1, count):
            x = places[second, 0] - places[first, 0]
            if x > window:
                break
            y, z = places[second, 1] - places[first, 1], places[second, 2] - places[first, 2]
            squared = x * x + y * y + z * z
            if squared < window * window:
                a, b = order[first], order[second]
                _meet(agents[a], nearby[a], agents[b], nearby[b], (x, y, z), squared < sight**2)
                if squared < nearby[a].squared:
                    nearby[a].nearest, nearby[a].squared = b, squared
                if squared < nearby[b].squared:
                    nearby[b].nearest, nearby[b].squared = a, squared


@routine
def _meet(one: Any, near_one: Any, other: Any, near_other: Any, way: V3, in_sight: bool) -> None:
    """They part by how near they are about to pass, and not only by how near they are now."""
    mine, theirs = velocity(one), velocity(other)
    closing = between(theirs, mine)
    wait = min(max(dot(way, closing) / (dot(closing, closing) + 1e-9), 0.0), _FORESIGHT)
    miss = add(way, times(closing, -wait))
    gap = length(miss)
    if gap < 1e-6:  # even two in one place, or head on, find a way to part
        miss, gap = (6e-7, 8e-7, 0.0), 1e-6
    urgency = (1.0 - 0.5 * wait / _FORESIGHT) / gap
    _gain(near_one.away, miss, -urgency * max(1.0 - gap / one.spacing, 0.0))
    _gain(near_other.away, miss, urgency * max(1.0 - gap / other.spacing, 0.0))
    if in_sight:
        near_one.count, near_other.count = near_one.count + 1, near_other.count + 1
        _gain(near_one.velocity, theirs, 1.0)
        _gain(near_other.velocity, mine, 1.0)
        _gain(near_one.offset, way, 1.0)
        _gain(near_other.offset, way, -1.0)


@routine
def _gain(total: Any, value: V3, factor: float) -> None:
    store(total, add(vector(total), times(value, factor)))
