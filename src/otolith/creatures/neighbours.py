"""What each agent knows of those near it, for separation, alignment and cohesion."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from otolith.jit import borrowing_kernel

NEARBY = np.dtype(
    [
        ("away", "f8", 3),  # from those inside its spacing: up to 1 for each, when they touch
        ("velocity", "f8", 3),  # this and the next are sums over those in sight
        ("offset", "f8", 3),
        ("count", "f8"),
    ]
)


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
        window, near.count = max(window, agent.spacing), 0.0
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
                if squared < 1e-12:  # two in one place still part
                    x, squared = 1e-6, 1e-12
                a, b, distance = order[first], order[second], math.sqrt(squared)
                _notice(agents[a], nearby[a], agents[b], (x, y, z), distance, sight)
                _notice(agents[b], nearby[b], agents[a], (-x, -y, -z), distance, sight)


@borrowing_kernel
def _notice(
    agent: Any, near: Any, other: Any, way: tuple[float, ...], distance: float, sight: float
) -> None:
    if distance < agent.spacing:
        push = 1.0 / distance - 1.0 / agent.spacing
        for axis in range(3):
            near.away[axis] -= way[axis] * push
    if distance < sight:
        near.count += 1.0
        for axis in range(3):
            near.velocity[axis] += other.forward[axis] * other.speed
            near.offset[axis] += way[axis]
