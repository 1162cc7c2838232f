"""One frame in the life of every dolphin, as one kernel."""

from typing import Any

from otolith.creatures import steering
from otolith.creatures.arithmetic import eased, vector
from otolith.creatures.dolphin import clearance, manner
from otolith.creatures.dolphin.mind import ROAMING, choose, pursue
from otolith.creatures.pool import Bounds
from otolith.creatures.shapes import Array
from otolith.jit import borrowing_kernel
from otolith.spatial.kernels import V3, add, times

DICE = 12
"""The random numbers that each takes on each frame."""


@borrowing_kernel
def live(
    agents: Any,
    nearby: Any,
    minds: Any,
    traits: Any,
    strokes: Any,
    rotations: Array,
    dice: Array,
    obstacles: Array,
    pool: Bounds,
    head: V3,
    facing: float,
    dt: float,
) -> int:
    """Returns how many have begun a call."""
    calls = 0
    for index in range(len(agents)):
        agent, mind, own, stroke = agents[index], minds[index], traits[index], strokes[index]
        mind.clock += dt
        manner.take_on(agent, stroke, mind, own)
        if mind.patience <= 0:
            choose(index, agents, minds, own, pool, facing, dice[index, :6])

        wanted = pursue(index, agents, minds, own, pool, head, dt)
        straying = steering.wander(agent, dice[index, 6], dice[index, 7], dt)
        wanted = add(wanted, times(straying, 1.5 * own.wandering * (mind.activity == ROAMING)))
        away = vector(nearby[index].away)
        wanted = add(wanted, clearance.keep_clear(agent, mind, own, pool, head, obstacles, away))
        steering.move(agent, wanted, pool, dt)
        if nearby[index].nearest >= 0:
            clearance.slip_past(agent, agents[nearby[index].nearest], dt)
        clearance.confine(agent, head, obstacles, pool)

        manner.roll(stroke, mind, own, dice[index, 8], dt)
        manner.chatter(mind, own, dice[index, 9:], dt)
        manner.look(agent, stroke, own, head, dt)
        manner.move_limbs(agent, stroke, mind, own, rotations[index])
        calls += mind.call >= 0
    return calls


@borrowing_kernel
def grow_into(present: Array, wanted: Array, dt: float) -> None:
    """New values come in over a moment, or a change of stroke would jerk the body."""
    for index in range(len(present)):
        present[index] = eased(present[index], wanted[index], 8.0 * dt)
