"""What a dolphin chooses to do, and the steering that follows from it."""

import math
from typing import Any

import numpy as np

from otolith.creatures import steering
from otolith.creatures.arithmetic import along, between, clamp, store, vector, wrapped, yaw_of
from otolith.creatures.pool import Bounds, inside
from otolith.jit import routine
from otolith.spatial.kernels import V3, add, dot, length, times

ACTIVITIES = "roaming", "escorting", "visiting", "called", "leaving"
ROAMING, ESCORTING, VISITING, CALLED, LEAVING = range(len(ACTIVITIES))

MIND = np.dtype(
    [
        ("activity", "i8"),
        ("mate", "i8"),  # whom it is escorting
        ("target", "f8", 3),
        ("bearing", "f8"),  # from the player to where it visits, as a yaw
        ("patience", "f8"),  # seconds until it chooses again
        ("pursued", "f8"),  # seconds since it last chose
        ("sprinting", "f8"),
        ("side", "f8"),  # 1 or -1: which way it circles and rolls
        ("arrived", "?"),  # in front of the player
        # The rest is for `manner`.
        ("clock", "f8"),
        ("rolled", "f8"),  # the share of a barrel roll that is done
        ("call", "i8"),  # the one that begins on this frame, or -1
        ("calling", "f8"),  # seconds left
        ("jaw", "f8"),
    ],
    align=True,
)

_STROLL = 0.6  # m/s above its slowest, so that one whose slowest is 0 still goes places
_HOVERING = 0.03  # m/s: any slower, and it stops in front of the player and does not circle


@routine
def choose(
    index: int, agents: Any, minds: Any, traits: Any, pool: Bounds, facing: float, dice: Any
) -> None:
    """Take up something new. It uses six dice."""
    agent, mind = agents[index], minds[index]
    sprints, leftward, visits, escorts, which, high = dice
    mind.sprinting, mind.side = sprints < traits.sprint_chance, 1.0 if leftward < 0.5 else -1.0
    mind.pursued = 0.0
    mate = (index + 1 + int(which * (len(agents) - 1))) % len(agents)
    if visits < traits.friendliness and not _has_company(minds):
        mind.activity, mind.patience = VISITING, traits.faithfulness
        mind.bearing = facing + (which - 0.5)
    elif escorts < traits.sociability and mate != index and minds[mate].activity == ROAMING:
        mind.activity, mind.mate, mind.patience = ESCORTING, mate, 12.0
    else:
        store(mind.target, _new_target(agent, traits, pool, which - 0.5, high - 0.5))
        journey = traits.target_distance / (traits.default_speed + _STROLL)
        mind.activity, mind.patience = ROAMING, 3.0 + 1.5 * journey


@routine
def _new_target(agent: Any, traits: Any, pool: Bounds, aside: float, above: float) -> V3:
    """Somewhere ahead or, if that is well outside the pool, somewhere across it."""
    here, far = vector(agent.position), traits.target_distance
    target = along(here, agent.yaw + 3.0 * aside, far)
    if length(between(target, inside(pool, target, 0.0, 0.0))) > 0.3 * far:
        target = along(here, _inward(pool, here) + 1.6 * aside, far)
    height = pool[3] + (traits.target_height + 0.5 * above) * (pool[4] - pool[3])
    return inside(pool, (target[0], height, target[2]), 1.5 * agent.reach, 0.7 * agent.reach)


@routine
def _inward(pool: Bounds, place: V3) -> float:
    return yaw_of(between(place, (pool[0], 0.0, pool[1])))


@routine
def _has_company(minds: Any) -> bool:
    """They visit one at a time, or they would all swim the same circle."""
    found = False
    for mind in minds:
        found |= mind.activity == VISITING or mind.activity == CALLED
    return found


@routine
def pursue(
    index: int, agents: Any, minds: Any, traits: Any, pool: Bounds, head: V3, dt: float
) -> V3:
    """The steering towards what it has chosen."""
    agent, mind = agents[index], minds[index]
    here, slowest = vector(agent.position), traits.default_speed
    extra = max(traits.sprint_speed * mind.sprinting, _STROLL)
    if mind.activity == VISITING or mind.activity == CALLED:
        return _attend(agent, mind, traits, pool, head, extra, dt)
    mind.patience, mind.arrived = mind.patience - dt, False
    if mind.activity == LEAVING:  # even a sluggish one makes way for the next
        agent.turn_rate, extra = max(agent.turn_rate, 120.0), max(extra, 2.0)
        agent.acceleration = max(agent.acceleration, 2.0)
    if mind.activity == ESCORTING:
        mate = agents[mind.mate]
        if minds[mind.mate].activity == CALLED:
            mind.patience = 0.0
        beside = along(vector(mate.position), mate.yaw + 1.8 * mind.side, 1.05 * traits.spacing)
        catching_up = times(between(here, beside), 0.6)
        agent.max_speed = max(slowest, mate.speed) + extra
        return between(steering.velocity(agent), add(steering.velocity(mate), catching_up))
    way = between(here, vector(mind.target))
    distance, mind.pursued = length(way), mind.pursued + dt
    # A near miss will do, or it could circle for ever round a target inside its turn.
    near = steering.foresight(agent) if dot(way, vector(agent.forward)) < 0 else 1.0
    if distance < near and mind.pursued > 1.5 and mind.activity == ROAMING:
        mind.patience = 0.0
    agent.max_speed = slowest + min(extra, steering.stopping_speed(agent, distance))
    return steering.seek(agent, vector(mind.target), agent.max_speed)


@routine
def _attend(
    agent: Any, mind: Any, traits: Any, pool: Bounds, head: V3, extra: float, dt: float
) -> V3:
    """It never drops below its slowest speed, so it circles in front of the player unless that is
    next to nothing."""
    here, slowest = vector(agent.position), traits.default_speed
    radius = 0.0 if slowest < _HOVERING else 1.4 + 0.25 * slowest
    out = traits.personal_space + (radius + 0.3 if radius else 0.9)
    centre = along((head[0], head[1] - 0.1, head[2]), mind.bearing, out)
    centre = inside(pool, centre, agent.reach + radius, 0.6 * agent.reach)
    if length(between(head, centre)) < out - 0.1:  # the wall is in the way, so it works round
        mind.bearing += clamp(wrapped(_inward(pool, head) - mind.bearing), dt)
    way = between(centre, here)
    gap = max(length(way) - radius - 0.4, 0.0)
    mind.arrived = gap < 0.8
    # The clock of a visit runs once it is there. It gives up on a player whom it cannot reach.
    mind.patience -= dt * (mind.activity == VISITING) * (1.0 if mind.arrived else 0.05)
    extra = max(extra, 1.5) if mind.activity == CALLED else extra
    agent.max_speed = max(slowest + min(extra, steering.stopping_speed(agent, gap)), 1e-3)
    if not radius:
        # At rest it shows the player its face and one flank.
        pose = along(here, mind.bearing + math.pi + 0.7 * mind.side, 1.0)
        return steering.seek(agent, centre if gap > 0.1 else pose, agent.max_speed)
    agent.turn_rate = max(agent.turn_rate, 1.4 * math.degrees(agent.speed / radius))
    # Its course is the circle's tangent, turned inward by more the further outside it is.
    radii = math.sqrt(way[0] ** 2 + way[2] ** 2) / radius
    inward = 0.9 * math.atan(1.5 * (radii - 1.0)) + 0.35 / max(radii * radii, 1.0)
    course = yaw_of(way) + mind.side * (math.pi / 2 + inward)
    goal = along((here[0], centre[1], here[2]), course, 3.0)
    return steering.seek(agent, goal, agent.max_speed)
