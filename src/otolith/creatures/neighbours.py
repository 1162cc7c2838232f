"""What each agent knows of those near it, for separation, alignment and cohesion."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from otolith.creatures.arithmetic import NOTHING, between, store, vector
from otolith.creatures.shapes import Array
from otolith.creatures.steering import velocity
from otolith.jit import borrowing_kernel, routine
from otolith.spatial.kernels import V3, add, dot, times

NEARBY = np.dtype(
    [
        ("away", "f8", 3),  # from those inside its spacing: up to 1 for each, on a collision course
        ("velocity", "f8", 3),  # this and the next are sums over those in sight
        ("offset", "f8", 3),
        ("count", "f8"),
        ("nearest", "i8"),  # or -1
        ("squared", "f8"),  # the distance to that one
    ]
)

_FORESIGHT = 1.5  # seconds


class Neighbours:
    """Agents are sorted along x, and each is compared with the next few."""

    def __init__(self, count: int) -> None:
        self.records = np.zeros(count, NEARBY)
        self._order = np.arange(count)  # it stays, so sorting it again takes one pass
        self._places, self._velocities = np.zeros((3, count)), np.zeros((count, 3))
        self._squares, self._found = np.zeros(count), np.zeros(count, np.uint32)

    def find(self, agents: Any, sight: float) -> None:
        _sweep(
            agents, sight, self._order, self._places, self._velocities, self._squares, self._found,
            self.records,
        )  # fmt: skip


@borrowing_kernel
def _sweep(
    agents: Any,
    sight: float,
    order: NDArray[np.int64],
    places: Array,
    velocities: Array,
    squares: Array,
    found: NDArray[np.uint32],
    nearby: Any,
) -> None:
    _sort(agents, order)
    window, end = sight, 0
    for rank in range(len(agents)):
        agent, near = agents[order[rank]], nearby[order[rank]]
        window = max(window, 2.0 * agent.spacing)
        places[0, rank], places[1, rank], places[2, rank] = vector(agent.position)
        store(velocities[rank], velocity(agent))
        near.count, near.nearest, near.squared = 0.0, -1, math.inf
        for total in near.away, near.velocity, near.offset:
            store(total, NOTHING)

    for first in range(len(agents)):
        while end < len(agents) and places[0, end] <= places[0, first] + window:
            end += 1
        here = places[0, first], places[1, first], places[2, first]
        for second in found[: _within(places, first + 1, end, here, window, squares, found)]:
            way = between(here, (places[0, second], places[1, second], places[2, second]))
            a, b, squared = order[first], order[second], dot(way, way)
            mine, theirs = vector(velocities[first]), vector(velocities[second])
            miss = _miss(way, between(theirs, mine))
            seen = squared < sight * sight
            _note(nearby[a], agents[a].spacing, b, way, theirs, miss, 1.0, seen)
            _note(nearby[b], agents[b].spacing, a, way, mine, miss, -1.0, seen)


@routine
def _sort(agents: Any, order: NDArray[np.int64]) -> None:
    for rank in range(len(agents)):
        index, at = order[rank], rank
        while at and agents[order[at - 1]].position[0] > agents[index].position[0]:
            order[at] = order[at - 1]
            at -= 1
        order[at] = index


@routine
def _within(
    places: Array, start: int, end: int, here: V3, reach: float, squares: Array, found: Any
) -> int:
    """Lists the ranks that are in reach. Neither loop branches, as a guess would often be wrong."""
    x, y, z, count = places[0, start:end], places[1, start:end], places[2, start:end], 0
    for at in range(len(x)):
        squares[at] = (x[at] - here[0]) ** 2 + (y[at] - here[1]) ** 2 + (z[at] - here[2]) ** 2
    for at in range(len(x)):
        found[np.uint32(count)] = start + at
        count += bool(squares[at] < reach * reach)
    return count


@routine
def _miss(way: V3, closing: V3) -> tuple[V3, float, float]:
    """Where one will be from the other as they pass, how far that is, and how much it presses."""
    wait = min(max(dot(way, closing) / (dot(closing, closing) + 1e-9), 0.0), _FORESIGHT)
    # With the nudge, even two in one place, or head on, find a way to part.
    miss = add(add(way, times(closing, -wait)), (6e-7, 8e-7, 0.0))
    gap = math.sqrt(dot(miss, miss))
    return miss, gap, (1.0 - 0.5 * wait / _FORESIGHT) / (gap + 1e-12)


@routine
def _note(
    near: Any,
    spacing: float,
    other: int,
    way: V3,
    theirs: V3,
    passing: tuple[V3, float, float],
    sign: float,
    seen: bool,
) -> None:
    miss, gap, urgency = passing
    _gain(near.away, miss, -sign * urgency * max(1.0 - gap / spacing, 0.0))
    if seen:
        near.count += 1.0
        _gain(near.velocity, theirs, 1.0)
        _gain(near.offset, way, sign)
    if dot(way, way) < near.squared:
        near.nearest, near.squared = other, dot(way, way)


@routine
def _gain(total: Any, value: V3, factor: float) -> None:
    store(total, add(vector(total), times(value, factor)))
