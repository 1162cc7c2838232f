"""What a dolphin chooses to do, and the steering that follows from it."""

import math
from typing import Any

import numpy as np

from otolith.creatures import steering
from otolith.creatures.pool import Bounds, inside
from otolith.creatures.shapes import Array
from otolith.creatures.steering import between, length, store, vector
from otolith.jit import routine
from otolith.spatial.kernels import V3, add, dot, times

ACTIVITIES = "roaming", "escorting", "visiting", "called", "leaving"
ROAMING, ESCORTING, VISITING, CALLED, LEAVING = range(len(ACTIVITIES))

MIND = np.dtype(
    [
        ("activity", "i8"),
        ("mate", "i8"),  # whom it is escorting
        ("target", "f8", 3),
        ("bearing", "f8"),  # from the player to where it visits, as a yaw
        ("patience", "f8"),  # seconds until it chooses again
        ("sprinting", "f8"),
        ("side", "f8"),  # 1 or -1: which way it circles and rolls
        # The rest is for `manner`.
        ("clock", "f8"),
        ("rolled", "f8"),  # the share of a barrel roll that is done
        ("call", "i8"),  # the one that begins on this frame, or -1
        ("calling", "f8"),  # seconds left
        ("jaw", "f8"),
    ]
)

_STROLL = 0.6  # m/s above its slowest, so that one whose slowest is 0 still goes places
_HOVERING = 0.25  # m/s: any slower, and it stops in front of the player and does not circle
_UNTOUCHED = 0.75  # metres from the head to the dolphin's spine


@routine
def choose(
    index: int, agents: Any, minds: Any, traits: Any, pool: Bounds, facing: float, dice: Any
) -> None:
    """Take up something new. It uses five dice."""
    agent, mind = agents[index], minds[index]
    mind.sprinting, mind.side = dice[0] < traits.sprint_chance, 1.0 if dice[1] < 0.5 else -1.0
    mate = (index + 1 + int(dice[2] * (len(agents) - 1))) % len(agents)
    can_escort = mate != index and minds[mate].activity == ROAMING
    can_visit = _company(minds) < 2
    if can_visit and mind.activity != VISITING and dice[3] < traits.friendliness:
        mind.activity, mind.patience = VISITING, traits.faithfulness
        mind.bearing = facing + (dice[2] - 0.5)
    elif can_escort and dice[4] < traits.sociability:
        mind.activity, mind.mate, mind.patience = ESCORTING, mate, 12.0
    else:
        yaw, far = agent.yaw + 4.0 * (dice[2] - 0.5), traits.target_distance
        height = traits.target_height + 0.5 * (dice[1] * 2.0 % 1.0 - 0.5)
        target = along(vector(agent.position), yaw, far)
        if length(between(target, inside(pool, target, 0.0, 0.0))) > 0.3 * far:
            target = along(vector(agent.position), yaw + math.pi, far)
        target = target[0], pool[3] + height * (pool[4] - pool[3]), target[2]
        store(mind.target, inside(pool, target, 1.5 * agent.reach, 0.7 * agent.reach))
        mind.activity, mind.patience = ROAMING, 3.0 + far / (traits.default_speed + _STROLL) * 1.5


@routine
def _company(minds: Any) -> int:
    """Two visitors at once are company, and more are a crush. One that was called comes alone."""
    count = 0
    for mind in minds:
        count += (mind.activity == VISITING) + 2 * (mind.activity == CALLED)
    return count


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
    mind.patience -= dt
    if mind.activity == ESCORTING:
        mate = agents[mind.mate]
        if minds[mind.mate].activity == CALLED:
            mind.patience = 0.0
        beside = along(vector(mate.position), mate.yaw + 1.8 * mind.side, 1.05 * traits.spacing)
        catching_up = times(between(here, beside), 0.6)
        agent.max_speed = max(slowest, mate.speed) + extra
        return between(steering.velocity(agent), add(steering.velocity(mate), catching_up))
    distance = length(between(here, vector(mind.target)))
    if distance < 1.0 + 0.4 * agent.speed and mind.activity == ROAMING:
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
    radius = 0.0 if slowest < _HOVERING else 1.0 + 0.25 * slowest
    out = traits.personal_space + (radius + 0.3 if radius else 0.9)
    centre = along((head[0], head[1] - 0.1, head[2]), mind.bearing, out)
    centre = inside(pool, centre, agent.reach + radius, 0.6 * agent.reach)
    way = between(centre, here)
    gap = max(length(way) - radius - 0.4, 0.0)
    # The clock of a visit runs once it is there. It gives up on a player whom it cannot reach.
    mind.patience -= dt * (mind.activity == VISITING) * (1.0 if gap < 1.0 else 0.05)
    extra = max(extra, 1.5) if mind.activity == CALLED else extra
    agent.max_speed = max(slowest + min(extra, steering.stopping_speed(agent, gap)), 1e-3)
    if not radius:
        # At rest it shows the player its face and one flank.
        pose = along(here, mind.bearing + math.pi + 0.7 * mind.side, 1.0)
        return steering.seek(agent, centre if gap > 0.1 else pose, agent.max_speed)
    agent.turn_rate = max(agent.turn_rate, 1.4 * math.degrees(agent.speed / radius) * (gap < 2.0))
    lead = 0.85 * mind.side
    goal = along(centre, math.atan2(-way[0], -way[2]) + lead, radius)
    return steering.seek(agent, goal, agent.max_speed)


@routine
def keep_clear(agent: Any, traits: Any, head: V3, obstacles: Array, away: V3) -> V3:
    """The steering away from the player, from obstacles, and from other dolphins."""
    wanted = steering.avoid(agent, head, max(traits.personal_space - 0.4 * agent.reach, 0.3))
    for sphere in obstacles:
        wanted = add(wanted, steering.avoid(agent, vector(sphere), sphere[3]))
    return add(wanted, times(away, 3.0 * max(agent.speed, 1.0)))


@routine
def spare_the_player(agent: Any, head: V3) -> None:
    """Whatever its steering did, a dolphin does not pass through someone's head."""
    here, forward = vector(agent.position), vector(agent.forward)
    ahead = min(max(dot(between(here, head), forward), -0.8 * agent.reach), 0.3 * agent.reach)
    way = between(head, add(here, times(forward, ahead)))
    gap = length(way)
    if gap < _UNTOUCHED:
        store(agent.position, add(here, times(way, (_UNTOUCHED - gap) / (gap + 1e-9))))


@routine
def along(start: V3, yaw: float, distance: float) -> V3:
    return start[0] - distance * math.sin(yaw), start[1], start[2] - distance * math.cos(yaw)
