"""How a dolphin carries itself: its stroke, rolls, calls, flippers, jaw and gaze."""

import math
from typing import Any

from otolith.creatures.arithmetic import between, clamp, eased, vector, wrapped, yaw_of
from otolith.creatures.dolphin.body import DROOP, JAW, LEFT_FLIPPER, RIGHT_FLIPPER
from otolith.creatures.dolphin.voice import KINDS, SECONDS
from otolith.creatures.stroke import bent, put
from otolith.jit import routine
from otolith.spatial.kernels import V3, length

_ROLL_DRAWS = 30.0  # a second, whatever the frame rate
_GLIDE_CYCLE = 6.0  # seconds
_NECK = 0.55  # radians
_NOTICE = 7.0  # metres


@routine
def take_on(agent: Any, stroke: Any, mind: Any, traits: Any) -> None:
    agent.min_speed, agent.spacing = traits.default_speed, traits.spacing
    agent.acceleration, agent.braking = traits.acceleration, traits.braking
    agent.turn_rate, agent.steepness = traits.turn_rate, traits.steepness
    stroke.stride, stroke.amplitude, stroke.lag = traits.stride, traits.tail_sweep, traits.wave_lag
    stroke.flexibility, stroke.nod = traits.flexibility, traits.head_nod
    stroke.fin_angle, stroke.curve = traits.fluke_angle, traits.body_curve
    stroke.banking = traits.banking
    stroke.glide = mind.clock / _GLIDE_CYCLE % 1.0 < traits.gliding and agent.surge < 0.5


@routine
def roll(stroke: Any, mind: Any, traits: Any, die: float, dt: float) -> None:
    """`rolled` has the sign of the roll. It eases in and out."""
    step = traits.barrel_roll_speed / 360.0 * dt
    if mind.rolled:
        mind.rolled += math.copysign(step, mind.rolled)
    elif die * traits.barrel_roll_chance < _ROLL_DRAWS * dt:
        mind.rolled = step * mind.side
    if abs(mind.rolled) >= 1.0:
        mind.rolled = 0.0
    turn = math.tau * mind.rolled
    stroke.roll = turn - math.sin(turn)


@routine
def chatter(mind: Any, traits: Any, dice: Any, dt: float) -> None:
    """It uses three dice."""
    mind.call, mind.calling = -1, max(mind.calling - dt, 0.0)
    # It cannot begin a call during another, so it makes up for that in between.
    rate = traits.chattiness / 60.0
    silence = max(1.0 - rate * 0.8 / traits.chatter_pitch, 0.1)
    if not mind.calling and dice[0] * silence < rate * dt:
        mind.call = int(dice[1] * KINDS) + KINDS * (dice[2] >= traits.whistling)
        mind.calling = SECONDS[mind.call] / traits.chatter_pitch
    gape = (0.75 + 0.25 * math.sin(30.0 * mind.calling)) * (mind.calling > 0)
    mind.jaw = eased(mind.jaw, math.radians(traits.jaw_opening) * gape, 16.0 * dt)


@routine
def look(agent: Any, stroke: Any, traits: Any, head: V3, dt: float) -> None:
    """At the player, while they are near and not behind it."""
    way = between(vector(agent.position), head)
    distance, left, up = length(way), 0.0, 0.0
    if distance < _NOTICE:
        off = wrapped(yaw_of(way) - agent.yaw)
        keenness = traits.eye_contact * min(max(2.6 - abs(off), 0.0), 1.0) * (not stroke.roll)
        left = keenness * clamp(off, _NECK)
        up = keenness * clamp(way[1] / (distance + 1e-9) - agent.pitch, 0.6 * _NECK)
    stroke.look_left = eased(stroke.look_left, left, 3.0 * dt)
    stroke.look_up = eased(stroke.look_up, up, 3.0 * dt)


@routine
def move_limbs(agent: Any, stroke: Any, mind: Any, traits: Any, rotations: Any) -> None:
    """The flippers twist against each other to turn, and together to climb or to brake. They
    paddle most when it is slow, and sweep back when it is fast."""
    twist, fast = math.radians(traits.flipper_steering), min(agent.speed / 5.0, 1.0)
    apart = twist * clamp(agent.turning + 2.0 * math.sin(math.pi * mind.rolled), 1.0)
    both = twist * clamp(1.5 * agent.climbing + 0.4 * max(-agent.surge, 0.0), 1.0)
    flap = math.radians(traits.flipper_paddling) * (1.0 - 0.5 * fast) * math.sin(stroke.phase)
    down, out = math.sin(math.radians(DROOP)), math.cos(math.radians(DROOP))
    for joint, side in (LEFT_FLIPPER, -1.0), (RIGHT_FLIPPER, 1.0):
        # It twists about its own length, and sweeps in its own plane.
        angle, sweep = clamp(both + side * apart, twist), -0.4 * fast
        yaw, pitch = side * (out * sweep - down * angle), out * angle + down * sweep
        put(rotations[joint], bent(yaw, pitch, side * flap))
    put(rotations[JAW], bent(0.0, -mind.jaw, 0.0))
