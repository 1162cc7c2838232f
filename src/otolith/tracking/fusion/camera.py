"""Correcting the estimate with a camera's pose."""

import math

import numpy as np

from otolith.jit import routine
from otolith.spatial.kernels import (
    V3,
    V4,
    add,
    add_times,
    cross,
    dot,
    inverse,
    length,
    rotate,
    subtract,
    times,
)
from otolith.tracking.fusion.inertial import ACCEL_BIAS_PRIOR, CLOCK_PRIOR
from otolith.tracking.fusion.state import (
    ACCEL_BIAS,
    CLOCK,
    LEVER,
    POSITION,
    SIZE,
    TURN,
    VELOCITY,
    forget,
    loosen,
    observe,
    variance_along,
)
from otolith.tracking.vectors import Array, Record, axis, get3, get4, put, turn_between, turned

# Pairs are for rotation (rad) and position (m), on each axis.
FIRST_NOISE = (math.radians(0.5), 0.002)
LEAST_NOISE = (math.radians(0.02), 0.0001)
NOISE_MEMORY = 200
"""The number of poses over which the camera's noise is measured."""

GATE = 7.0
"""A pose that misses by more standard deviations than this is an outlier."""
DOUBT = (0.01, 0.003, 0.05)
"""How a run of outliers adds doubt to turn, position and velocity: the camera may be right."""
PATIENCE = 0.5
"""After this many seconds of outliers, it is."""
LOST_AFTER = 2.0
"""Seconds unseen, after which the next pose starts position afresh."""
TURNING = 0.1
"""rad/s. In anything slower, noise would pass for evidence about the clocks."""


@routine
def marker_pose(state: Record, ahead: float) -> tuple[V3, V4]:
    """The pose of what the camera sees, a moment after the state's time, at constant velocity."""
    rotation = turned(get4(state.rotation, 0), times(get3(state.spin, 0), ahead))
    position = add_times(get3(state.mean, POSITION), get3(state.mean, VELOCITY), ahead)
    return add(position, rotate(rotation, get3(state.mean, LEVER))), rotation


@routine
def sight(state: Record, sighting: Record) -> None:
    """Take in a pose captured during the state's step, or mark it as rejected."""
    sighting.rejected = 0
    if state.unseen_for > LOST_AFTER or (state.doubts and state.time > state.doubt_ends):
        _start_from(state, sighting)
    elif _is_outlier(state, sighting):
        sighting.rejected = 1
        if not state.doubts:
            state.doubt_ends = state.time + PATIENCE
        for index, start in enumerate((TURN, POSITION, VELOCITY)):
            loosen(state, start, 3, DOUBT[index] ** 2 * max(state.doubts - 1, 0))
        state.doubts += 1
        return
    for index in range(6):
        miss, variance = _miss(state, sighting)[index], state.camera_variance[index // 3]
        observe(state, _jacobian(state, index), miss, variance, SIZE)
    put(state.last_miss, 0, _miss(state, sighting))
    state.unseen_for, state.doubts = 0.0, 0
    state.fixes += 1


@routine
def _start_from(state: Record, sighting: Record) -> None:
    if state.fixes:  # nothing has checked the accelerometer meanwhile
        loosen(state, ACCEL_BIAS, 3, ACCEL_BIAS_PRIOR**2)
    else:
        put(state.camera_variance, 0, (FIRST_NOISE[0] ** 2, FIRST_NOISE[1] ** 2))
    if state.doubts > 3:  # a wrong clock may be why the poses missed
        forget(state, CLOCK, 1, CLOCK_PRIOR)
    put(state.mean, VELOCITY, (0.0, 0.0, 0.0))
    put(state.rotation, 0, turned(get4(state.rotation, 0), _miss(state, sighting)[:3]))
    put(state.mean, POSITION, add(get3(state.mean, POSITION), _miss(state, sighting)[3:]))
    forget(state, TURN, 3, 0.5)
    forget(state, POSITION, 3, 1.0)
    forget(state, VELOCITY, 3, 2.0)


@routine
def _miss(state: Record, sighting: Record) -> tuple[float, float, float, float, float, float]:
    position, rotation = marker_pose(state, sighting.time - state.mean[CLOCK] - state.time)
    turn = turn_between(rotation, get4(sighting.rotation, 0))
    return turn + subtract(get3(sighting.position, 0), position)


@routine
def _jacobian(state: Record, index: int) -> Array:
    row, direction = np.zeros(SIZE), axis(index % 3)
    spin, velocity = get3(state.spin, 0), get3(state.mean, VELOCITY)
    if index < 3:
        put(row, TURN, direction)
        row[CLOCK] = -dot(spin, direction) * (length(spin) > TURNING)
        return row
    rotation = get4(state.rotation, 0)
    lever = rotate(rotation, get3(state.mean, LEVER))
    put(row, TURN, cross(lever, direction))
    put(row, POSITION, direction)
    put(row, LEVER, rotate(inverse(rotation), direction))
    if length(velocity) > 10 * math.sqrt(state.covariance[VELOCITY, VELOCITY]):
        row[CLOCK] = -dot(add(velocity, cross(spin, lever)), direction)
    return row


@routine
def _is_outlier(state: Record, sighting: Record) -> bool:
    """Also measures the camera's noise, from how much its miss changes from pose to pose."""
    miss, outlier = _miss(state, sighting), False
    share = 1.0 / min(state.fixes + 3, NOISE_MEMORY)
    for part in range(2):
        variance, surprise, change = state.camera_variance[part], 0.0, 0.0
        for index in range(3 * part, 3 * part + 3):
            expected = variance + variance_along(state, _jacobian(state, index))
            surprise += miss[index] ** 2 / expected
            change += (miss[index] - state.last_miss[index]) ** 2 / 6
        outlier |= surprise > GATE**2
        variance += (min(change, 4 * variance) - variance) * share
        state.camera_variance[part] = max(variance, LEAST_NOISE[part] ** 2)
    return outlier
