"""What each frame added to the view's motion, and which of those steps were jumps.

The engine's own count of cuts cannot say: an app that teleports a little on every frame is gliding,
and a vehicle that is put somewhere else has jumped. So a jump is told by how it looks. It stands
out from the steps round it, and is not one of a quick series, which the eye joins up into motion.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy.ndimage import median_filter

from otolith.audit.measures.series import runs, size
from otolith.audit.trace import Flags, Floats, Rows
from otolith.jit import kernel, routine
from otolith.spatial.kernels import V3, V4, add, dot, inverse, multiply, rotate, subtract, times

LINEAR, ANGULAR = slice(0, 3), slice(3, 6)
LEVEL, YAW, TILT = slice(0, 3, 2), slice(4, 5), slice(3, 6, 2)

_STANDS_OUT = 4.0  # times the usual step of its neighbours
_SERIES = 4
_QUICK = 0.3, 0.18  # seconds between the moves of one, and the turns. Sticks may snap at 0.2.
_NOTHING = 2e-6  # metres or degrees, which rounding can make
_HEAD_JUMP = 0.25, 20.0  # metres and degrees in a frame


class Steps(NamedTuple):
    """Real metres and then degrees, along and about the room's axes. Jumps are left out."""

    rig: Floats
    """What the rig added to the head's own motion, but for `pushed`."""
    pushed: Floats
    """The real motion that a wall took back."""
    tracked: Floats
    real: Floats
    jumped: Flags
    """Whether the rig did."""


def steps_of(frames: Rows) -> Steps:
    time, resumed = np.ascontiguousarray(frames["time"]), frames["resumed"]
    rig, pushed = _rig_steps(frames)
    tracked = real = _head_steps(frames["tracked"])
    if not np.array_equal(frames["real"], frames["tracked"]):
        real = _head_steps(frames["real"])
    for steps in rig, pushed, tracked, real:
        steps[resumed] = 0
    jumped = np.zeros(len(frames), bool)
    for part, least, quick in zip((LINEAR, ANGULAR), _HEAD_JUMP, _QUICK, strict=True):
        jumped |= remove_jumps(rig[:, part], time, _NOTHING, quick)
        remove_jumps(tracked[:, part], time, least, 0.0)
        if real is not tracked:
            remove_jumps(real[:, part], time, least, 0.0)
    return Steps(rig, pushed, tracked, real, jumped)


def remove_jumps(steps: Floats, time: Floats, least: float, quick: float) -> Flags:
    """In place, and says where they were. A step of less than `least` is never one. Those of a
    series that come within `quick` seconds of each other are spread out instead."""
    sizes = size(steps)
    jumps = sizes > least
    if jumps.any():
        jumps &= sizes > _STANDS_OUT * median_filter(sizes, 5, mode="mirror") + least
    found = np.flatnonzero(jumps)
    around = np.clip(found - 2, 0, max(len(steps) - 5, 0))[:, None] + np.arange(min(len(steps), 5))
    middle = np.argsort(sizes[around])[:, (around.shape[1] - 1) // 2]
    usual = steps[around[np.arange(len(found)), middle]]
    extra, steps[found] = steps[found] - usual, usual
    for first, last in runs(np.diff(time[found]) <= quick):
        for index in range(first + 1, last + 1) if last - first + 1 >= _SERIES else ():
            since, frame = found[index - 1] + 1, found[index]
            steps[since : frame + 1] += extra[index] / (frame + 1 - since)
            jumps[frame] = False
    return jumps


@kernel
def _rig_steps(frames: Rows) -> tuple[Floats, Floats]:
    steps, pushes = np.zeros((len(frames), 6)), np.zeros((len(frames), 3))
    for index in range(1, len(frames)):
        now, last = frames[index], frames[index - 1]
        head, facing, faced = _position(now.tracked), _rotation(now.rig), _rotation(last.rig)
        shift = subtract(_position(now.rig), _position(last.rig))
        swing = add(times(rotate(facing, head), now.scale), times(rotate(faced, head), -last.scale))
        back = inverse(facing)
        move = times(rotate(back, add(shift, swing)), 1 / now.scale)
        if not now.cut:  # whatever the engine does not own up to carrying was a wall's doing
            carried = times(rotate(back, _position(now.carried)), 1 / now.scale)
            push, move = subtract(move, carried), carried
            if dot(push, push) > _NOTHING**2:
                pushes[index] = push
        steps[index] = move + _degrees(multiply(inverse(faced), facing))
    return steps, pushes


@kernel
def _head_steps(poses: Floats) -> Floats:
    steps = np.zeros((len(poses), 6))
    for index in range(1, len(poses)):
        now, last = poses[index], poses[index - 1]
        move = subtract(_position(now), _position(last))
        steps[index] = move + _degrees(multiply(_rotation(now), inverse(_rotation(last))))
    return steps


@routine
def _position(pose: Floats) -> V3:
    return np.float64(pose[0]), np.float64(pose[1]), np.float64(pose[2])


@routine
def _rotation(pose: Floats) -> V4:
    return np.float64(pose[3]), np.float64(pose[4]), np.float64(pose[5]), np.float64(pose[6])


@routine
def _degrees(q: V4) -> V3:
    """The rotation vector."""
    axis = q[0], q[1], q[2]
    sine = math.sqrt(dot(axis, axis))
    if sine < 1e-12:
        return 0.0, 0.0, 0.0
    return times(axis, math.copysign(math.degrees(2 * math.atan2(sine, abs(q[3]))), q[3]) / sine)
