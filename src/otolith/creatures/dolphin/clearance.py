"""Keeping a dolphin out of things: by steering first, and by a shove where that fails."""

from typing import Any

from otolith.creatures import steering
from otolith.creatures.arithmetic import between, store, vector
from otolith.creatures.dolphin.mind import CALLED
from otolith.creatures.pool import Bounds, headroom, inside
from otolith.creatures.shapes import Array
from otolith.jit import routine
from otolith.spatial.kernels import V3, add, dot, length, times

# Metres. The trunk is taken as a line, which runs so far behind and ahead of the root.
_BEHIND, _AHEAD = 1.5, 0.65
_FROM_HEAD, _FROM_OTHERS = 0.75, 0.7


@routine
def keep_clear(
    agent: Any, mind: Any, traits: Any, pool: Bounds, head: V3, obstacles: Array, away: V3
) -> V3:
    """The steering away from other dolphins, obstacles, the player and the pool's edge."""
    yielding = 0.5 if mind.activity == CALLED else 3.0
    # A long body gets out of the way soonest by going over or under.
    wanted = times((away[0], 2.0 * away[1], away[2]), yielding * max(agent.speed, 1.0))
    for sphere in obstacles:
        wanted = add(wanted, steering.avoid(agent, vector(sphere), sphere[3]))
    if mind.arrived:  # its circle is clear of both, though the line straight ahead may not be
        return wanted
    room = max(0.9 * traits.personal_space - 0.6, 0.3)
    return add(wanted, add(steering.avoid(agent, head, room), steering.stay_in(agent, pool)))


@routine
def slip_past(agent: Any, other: Any, dt: float) -> None:
    """Ease out of another's body."""
    theirs = vector(other.position)
    for _ in range(3):  # closes in on the nearest points of the two lines
        theirs = _on_trunk(other, _on_trunk(agent, theirs))
    _shove(agent, theirs, _FROM_OTHERS, min(6.0 * dt, 0.5))


@routine
def confine(agent: Any, head: V3, obstacles: Array, pool: Bounds) -> None:
    """Whatever its steering did, it passes through nothing. Where these conflict, the last wins."""
    for sphere in obstacles:
        _shove(agent, vector(sphere), sphere[3], 1.0)
    _shove(agent, head, _FROM_HEAD, 1.0)
    store(agent.position, inside(pool, vector(agent.position), agent.reach, headroom(agent)))


@routine
def _shove(agent: Any, point: V3, clear: float, share: float) -> None:
    """Move it a share of the way to where its trunk is so far from a point."""
    way = between(point, _on_trunk(agent, point))
    if dot(way, way) < clear * clear:
        short = clear / (length(way) + 1e-9) - 1.0
        store(agent.position, add(vector(agent.position), times(way, share * short)))


@routine
def _on_trunk(agent: Any, point: V3) -> V3:
    here, forward = vector(agent.position), vector(agent.forward)
    return add(here, times(forward, min(max(dot(between(here, point), forward), -_BEHIND), _AHEAD)))
