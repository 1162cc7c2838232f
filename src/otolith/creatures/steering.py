"""The steering behaviours of Reynolds (1999), for one agent, inside a kernel.

Each returns the change of velocity that it wants, and the sum of several goes to `move`. An agent
has a heading and a speed, as an animal does, and so it turns round where a particle would reverse.
"""

import math
from typing import Any

import numpy as np

from otolith.creatures.arithmetic import (
    NOTHING,
    between,
    clamp,
    eased,
    store,
    vector,
    wrapped,
    yaw_of,
)
from otolith.creatures.pool import Bounds, headroom, inside
from otolith.jit import routine
from otolith.spatial.kernels import V3, add, dot, length, times

AGENT = np.dtype(
    [
        ("position", "f8", 3),
        ("forward", "f8", 3),
        ("yaw", "f8"),  # radians, as is the pitch
        ("pitch", "f8"),
        ("speed", "f8"),
        # How fast those three are changing.
        ("turning", "f8"),
        ("climbing", "f8"),
        ("surge", "f8"),
        ("whim", "f8", 2),  # where wandering has got to, leftward and upward
        # Its limits.
        ("min_speed", "f8"),
        ("max_speed", "f8"),
        ("acceleration", "f8"),
        ("braking", "f8"),
        ("turn_rate", "f8"),  # degrees a second
        ("steepness", "f8"),  # degrees
        ("spacing", "f8"),  # the distance that it keeps from others
        ("reach", "f8"),  # the radius of its body
    ]
)

_DESPERATE = 4.0  # radians a second


@routine
def velocity(agent: Any) -> V3:
    return times(vector(agent.forward), agent.speed)


@routine
def seek(agent: Any, target: V3, speed: float) -> V3:
    way = between(vector(agent.position), target)
    return between(velocity(agent), times(way, speed / (length(way) + 1e-9)))


@routine
def stopping_speed(agent: Any, distance: float) -> float:
    """From which it can stop with room to spare. It falls to zero gently at the end."""
    return min(math.sqrt(agent.braking * distance), distance)


@routine
def arrive(agent: Any, target: V3, speed: float) -> V3:
    distance = length(between(vector(agent.position), target))
    return seek(agent, target, min(speed, stopping_speed(agent, distance)))


@routine
def wander(agent: Any, left: float, up: float, dt: float) -> V3:
    """A sideways pull that takes a random walk. `left` and `up` are random, from 0 to 1."""
    whim, kick, kept = agent.whim, 1.7 * math.sqrt(dt), 1.0 / (1.0 + 0.4 * dt)
    whim[0] = whim[0] * kept + kick * (left - 0.5)
    whim[1] = whim[1] * kept + kick * (up - 0.5)
    pull = agent.forward[2] * whim[0], 0.4 * whim[1], -agent.forward[0] * whim[0]
    return times(pull, max(agent.speed, 0.2 * agent.max_speed))


@routine
def foresight(agent: Any) -> float:
    """The metres ahead in which it could turn aside."""
    return float(agent.reach + 1.5 * agent.speed / math.radians(agent.turn_rate))


@routine
def avoid(agent: Any, centre: V3, radius: float) -> V3:
    """Swerve from a sphere that lies in its path, and the harder the nearer it is."""
    way, forward, sight = (
        between(vector(agent.position), centre),
        vector(agent.forward),
        foresight(agent),
    )
    ahead = dot(way, forward)
    if not -radius < ahead < sight + radius:
        return NOTHING
    aside = between(way, times(forward, max(ahead, 0.0)))
    miss, clear = length(aside), 1.15 * radius + 0.4 * agent.reach
    if miss >= clear:
        return NOTHING
    if miss < 1e-6:  # dead ahead
        aside, miss = (1e-6 * forward[2], 0.0, -1e-6 * forward[0]), 1e-6
    urgency = 5.0 * (1.0 - miss / clear) * (1.0 - max(ahead, 0.0) / (sight + radius))
    return times(aside, urgency * max(agent.speed, 0.5) / miss)


@routine
def stay_in(agent: Any, pool: Bounds) -> V3:
    """Turn back from where it would soon be, if that is outside."""
    sight = min(foresight(agent), 0.5 * pool[2])
    soon = add(vector(agent.position), times(vector(agent.forward), sight))
    back = between(soon, inside(pool, soon, agent.reach, headroom(agent)))
    return times((back[0], 0.3 * back[1], back[2]), 3.0 * max(agent.speed, 0.5) / sight)


@routine
def move(agent: Any, steering: V3, pool: Bounds, dt: float) -> None:
    """Turn and speed up as far as its limits allow, and then advance. It never leaves the pool."""
    wanted = add(velocity(agent), steering)
    speed, level = length(wanted), math.sqrt(wanted[0] ** 2 + wanted[2] ** 2)
    change = min(max(speed, agent.min_speed), max(agent.max_speed, agent.min_speed)) - agent.speed
    change = min(max(change / max(dt, 0.25), -agent.braking), agent.acceleration)
    agent.speed += change * dt
    agent.surge = eased(agent.surge, change, 4.0 * dt)

    limit = max(math.radians(agent.turn_rate), 2.0 * agent.speed / pool[2])  # so it can turn round
    limit *= min(speed / (0.005 * agent.max_speed + 1e-9), 1.0)
    off = wrapped(yaw_of(wanted) - agent.yaw)
    if abs(off) > 2.6 and off * agent.turning < 0:  # with its goal behind, it keeps to one side
        off = -off
    gain = 1.5 + limit
    rate, needed = clamp(gain * off, limit), _turn_at_wall(agent, pool)
    if abs(needed) > 0.8 * limit and rate / needed < 1.2:
        rate, gain = clamp(1.2 * needed, _DESPERATE), gain + abs(needed)
    agent.turning = eased(agent.turning, rate, 3.0 * gain * dt)
    agent.yaw = wrapped(agent.yaw + agent.turning * dt)

    # It levels out as it nears the floor or the surface.
    run, room = agent.reach + 1.2 * agent.speed, headroom(agent)
    pitch = clamp(
        math.atan2(wanted[1], level + 0.1 * agent.max_speed), math.radians(agent.steepness)
    )
    height = agent.position[1]
    pitch = min(max(pitch, (pool[3] + room - height) / run), (pool[4] - room - height) / run)
    rate = clamp(2.0 * (pitch - agent.pitch), max(limit, 0.3))
    agent.climbing = eased(agent.climbing, rate, 8.0 * dt)
    agent.pitch += agent.climbing * dt

    flat = math.cos(agent.pitch)
    forward = -flat * math.sin(agent.yaw), math.sin(agent.pitch), -flat * math.cos(agent.yaw)
    store(agent.forward, forward)
    place = add(vector(agent.position), times(forward, agent.speed * dt))
    store(agent.position, inside(pool, place, agent.reach, headroom(agent)))


@routine
def _turn_at_wall(agent: Any, pool: Bounds) -> float:
    """The gentlest turn that keeps it off the wall, leftward in radians a second."""
    x, z, wall = agent.position[0] - pool[0], agent.position[2] - pool[1], pool[2] - agent.reach
    if x * agent.forward[0] + z * agent.forward[2] <= 0:
        return 0.0
    # Of the circles that touch its path, this is the widest that fits in the pool.
    rightward = x * math.cos(agent.yaw) - z * math.sin(agent.yaw)
    radius = (wall * wall - x * x - z * z + 1e-6) / (2.0 * (wall - abs(rightward)) + 1e-6)
    return math.copysign(agent.speed / max(radius, 0.1 * agent.reach), rightward)
