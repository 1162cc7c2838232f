"""What the last few poses suggest about the coming movement.

Each clue is a velocity in the body's own axes. A channel is rotation (0) or position (1).
"""

import numpy as np

from otolith.jit import routine
from otolith.spatial.kernels import (
    V3,
    add,
    add_times,
    dot,
    inverse,
    length,
    rotate,
    subtract,
    times,
)
from otolith.tracking.vectors import Array, axis, get3, get4, put, turn_between

POSES = 1024
"""Pose number n is row n % POSES of a ring: time, position and rotation."""
TAPS = 10
"""How many steps back the clues look."""

# Each family of clues: how many of the latest steps it uses, and how large its weights may be.
TREND = (TAPS, 0.5)  # the velocity and its changes
STAMPS = (6, 0.5)  # what changes if the poses are evenly spaced and only their stamps are not
ROUGH = (5, 1.0)  # the trend, as far as the motion is rough
FAST = (3, 0.3)  # as far as it is fast
ALONG = (3, 0.3)  # along the path, where speed changes more readily than direction
ONE_AXIS = (4, 0.2)  # about or along each axis alone: a nod is not a shake
COUPLED = (3, 0.1)  # in the other channel: a head turns about its neck
_FAMILIES = (TREND, STAMPS, ROUGH, FAST, ALONG, *[ONE_AXIS] * 3, *[COUPLED] * 6)

PRIOR = np.array([size * 0.85**back for taps, size in _FAMILIES for back in range(taps)]) ** 2
"""The variance of each weight before anything is learned. Older steps matter less."""
CLUES = len(PRIOR)

BRISK = (0.15, 0.05)
"""rad/s and m/s: where slow becomes fast."""
REACH = 0.2
"""Metres a radian, to compare the channels."""


@routine
def movement(poses: Array, start: int, end: int, channel: int) -> V3:
    """From one pose to another, in the room."""
    a, b = start % POSES * 8, end % POSES * 8
    if channel == 0:
        return turn_between(get4(poses, a + 4), get4(poses, b + 4))
    return subtract(get3(poses, b + 1), get3(poses, a + 1))


@routine
def time_of(poses: Array, number: int) -> float:
    return float(poses[number % POSES * 8])


@routine
def to_body(poses: Array, number: int, vector: V3) -> V3:
    return rotate(inverse(get4(poses, number % POSES * 8 + 4)), vector)


@routine
def trends(poses: Array, number: int, stride: int, taps: int) -> Array:
    """By channel: the velocity at a pose, then its change at each step back.

    The first of each pair goes by the stamps, and the second takes the steps as even.
    """
    found = np.zeros((2, 2, 3 * TAPS))
    even = (time_of(poses, number) - time_of(poses, number - taps * stride)) / taps
    for channel in range(2):
        for back in range(TAPS):
            end = number - min(back, taps - 1) * stride
            step = to_body(poses, number, movement(poses, end - stride, end, channel))
            stamped = time_of(poses, end) - time_of(poses, end - stride)
            put(found[channel, 0], 3 * back, times(step, 1 / max(stamped, even / 4)))
            put(found[channel, 1], 3 * back, times(step, 1 / even))
        for kind in range(2):
            row = found[channel, kind]
            for index in range(3 * TAPS - 1, 2, -1):
                row[index] = row[index - 3] - row[index]
    return found


@routine
def clues(found: Array, channel: int) -> Array:
    """From `trends`: a row for each axis, and a column for each weight in `PRIOR`."""
    stamped, even, other = found[channel, 0], found[channel, 1], found[1 - channel, 1]
    velocity = add_times(get3(even, 0), get3(even, 3), -0.5)
    speed, wobble = length(velocity) + 1e-12, length(get3(even, 3)) + length(get3(even, 6))
    rough, fast = wobble / (wobble + speed), speed / (speed + BRISK[channel])
    heading = times(velocity, 1 / speed)

    rows, column = np.zeros((3, CLUES)), 0
    for back in range(TREND[0]):
        column = _write(rows, column, get3(stamped, 3 * back))
    unevenness = subtract(get3(even, 0), get3(stamped, 0))
    for back in range(1, STAMPS[0] + 1):
        column = _write(rows, column, unevenness)
        unevenness = add(unevenness, subtract(get3(stamped, 3 * back), get3(even, 3 * back)))
    for back in range(ROUGH[0]):
        column = _write(rows, column, times(get3(even, 3 * back), rough - 0.5))
    for back in range(FAST[0]):
        column = _write(rows, column, times(get3(even, 3 * back), fast - 0.5))
    for back in range(1, ALONG[0] + 1):
        column = _write(rows, column, times(heading, dot(heading, get3(even, 3 * back))))
    for index in range(3):
        for back in range(ONE_AXIS[0]):
            column = _write(rows, column, times(axis(index), even[3 * back + index]))
    exchange = REACH if channel else 1 / REACH
    for pair in range(6):
        index, source = pair // 2, (pair // 2 + 1 + pair % 2) % 3
        for back in range(COUPLED[0]):
            column = _write(rows, column, times(axis(index), other[3 * back + source] * exchange))
    return rows


@routine
def _write(rows: Array, column: int, clue: V3) -> int:
    rows[0, column], rows[1, column], rows[2, column] = clue
    return column + 1
