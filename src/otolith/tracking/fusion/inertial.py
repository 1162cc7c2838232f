"""Moving the estimate forward with the IMU."""

import math

import numpy as np

from otolith.jit import kernel, routine
from otolith.spatial.kernels import (
    V3,
    V4,
    add,
    add_times,
    cross,
    dot,
    length,
    rotate,
    subtract,
    times,
)
from otolith.tracking.fusion.state import (
    ACCEL_BIAS,
    ACCEL_MATRIX,
    CLOCK,
    GRAVITY,
    GYRO_BIAS,
    GYRO_MATRIX,
    LEVER,
    POSITION,
    SIZE,
    TURN,
    VELOCITY,
    forget,
    loosen,
)
from otolith.tracking.vectors import Array, Record, axis, get3, get4, put, turned

# How far off an uncalibrated consumer IMU may be at the start.
GYRO_BIAS_PRIOR = 0.02  # rad/s
ACCEL_BIAS_PRIOR = 0.1  # m/s²
CLOCK_PRIOR = 0.05  # s
LEVER_PRIOR = 0.03  # m
GYRO_MATRIX_PRIOR = 0.005
ACCEL_MATRIX_PRIOR = 0.005
GRAVITY_PRIOR = 0.03  # m/s²

# How fast each error grows, in its own unit per √s. Noise grows with the motion, which stands for
# vibration, flexing and all else that the model leaves out.
GYRO_NOISE = 3e-4
GYRO_NOISE_PER_SPIN = 1e-3
ACCEL_NOISE = 0.01
ACCEL_NOISE_PER_ACCEL = 3e-3
GYRO_BIAS_WALK = 1e-4
ACCEL_BIAS_WALK = 2e-3
CLOCK_WALK = 5e-5

BLIND_AFTER = 1.25
"""Seconds unseen. Until then, the IMU alone is better than the rough facts in `blind`."""
SMOOTHING = 0.006
"""Seconds over which accelerations are averaged for looking ahead."""


@kernel
def begin(state: Record) -> None:
    state.rotation[3] = 1.0
    state.unseen_for = math.inf
    forget(state, GYRO_BIAS, 3, GYRO_BIAS_PRIOR)
    forget(state, ACCEL_BIAS, 3, ACCEL_BIAS_PRIOR)
    forget(state, CLOCK, 1, CLOCK_PRIOR)
    forget(state, LEVER, 3, LEVER_PRIOR)
    forget(state, GYRO_MATRIX, 9, GYRO_MATRIX_PRIOR)
    forget(state, ACCEL_MATRIX, 9, ACCEL_MATRIX_PRIOR)
    forget(state, GRAVITY, 3, GRAVITY_PRIOR)


@routine
def propagate(state: Record, step: Record) -> None:
    mean, dt = state.mean, step.dt
    gyro = subtract(get3(step.gyro, 0), get3(mean, GYRO_BIAS))
    accel = subtract(get3(step.accel, 0), get3(mean, ACCEL_BIAS))
    before = get4(state.rotation, 0)
    spin = rotate(before, _calibrated(mean, GYRO_MATRIX, gyro))
    midway = turned(before, times(spin, dt / 2))
    force = rotate(midway, _calibrated(mean, ACCEL_MATRIX, accel))
    acceleration = add(add(force, get3(state.gravity, 0)), get3(mean, GRAVITY))

    velocity = get3(mean, VELOCITY)
    put(state.rotation, 0, turned(before, times(spin, dt)))
    put(
        mean,
        POSITION,
        add_times(get3(mean, POSITION), add_times(velocity, acceleration, dt / 2), dt),
    )
    put(mean, VELOCITY, add_times(velocity, acceleration, dt))
    if state.unseen_for > BLIND_AFTER:
        # Or else the heading would be bent to explain away real movement.
        force = times(get3(state.gravity, 0), -1.0)
    _spread(state.covariance, _error_rates(midway, gyro, accel, force), dt)
    _add_noise(state, length(spin), length(acceleration), dt)
    _doubt_missed_samples(state, spin, acceleration, max(dt - 2 * state.dt, 0.0))

    share = dt / (dt + SMOOTHING)
    spin_rate = times(subtract(spin, get3(state.spin, 0)), 2 / (dt + state.dt))
    approach(state.spin_rate, spin_rate, share)
    approach(state.acceleration, acceleration, share)
    put(state.spin, 0, spin)
    state.time, state.dt = step.time, dt
    state.unseen_for += dt


@routine
def approach(average: Array, value: V3, share: float) -> None:
    for index in range(3):
        average[index] += (value[index] - average[index]) * share


@routine
def _calibrated(mean: Array, matrix: int, raw: V3) -> V3:
    x, y, z = get3(mean, matrix), get3(mean, matrix + 3), get3(mean, matrix + 6)
    return add(raw, (dot(x, raw), dot(y, raw), dot(z, raw)))


@routine
def _error_rates(rotation: V4, gyro: V3, accel: V3, force: V3) -> Array:
    """How fast each error feeds those of turn, position and velocity. The rest stay as they are."""
    rates = np.zeros((GYRO_BIAS, SIZE))
    for j in range(3):
        in_room, tipped = rotate(rotation, axis(j)), cross(axis(j), force)
        rates[POSITION + j, VELOCITY + j] = rates[VELOCITY + j, GRAVITY + j] = 1.0
        for i in range(3):
            rates[TURN + i, GYRO_BIAS + j] = -in_room[i]
            rates[VELOCITY + i, ACCEL_BIAS + j] = -in_room[i]
            rates[VELOCITY + i, TURN + j] = tipped[i]
            for k in range(3):
                rates[TURN + i, GYRO_MATRIX + 3 * j + k] = in_room[i] * gyro[k]
                rates[VELOCITY + i, ACCEL_MATRIX + 3 * j + k] = in_room[i] * accel[k]
    return rates


@routine
def _spread(covariance: Array, rates: Array, dt: float) -> None:
    """P becomes F P Fᵀ, where F = I + A dt and A is zero below its first rows."""
    moving = len(rates)
    change = np.zeros((moving, SIZE))
    for i in range(moving):
        for k in range(SIZE):
            rate = rates[i, k] * dt
            if rate:
                for j in range(SIZE):
                    change[i, j] += rate * covariance[k, j]
    for i in range(moving):
        for j in range(i, SIZE):
            total = covariance[i, j] + change[i, j]
            if j < moving:
                total += change[j, i]
                for k in range(SIZE):
                    total += change[i, k] * rates[j, k] * dt
            covariance[i, j] = covariance[j, i] = total


@routine
def _add_noise(state: Record, spin: float, acceleration: float, dt: float) -> None:
    loosen(state, TURN, 3, (GYRO_NOISE**2 + (GYRO_NOISE_PER_SPIN * spin) ** 2) * dt)
    loosen(state, VELOCITY, 3, (ACCEL_NOISE**2 + (ACCEL_NOISE_PER_ACCEL * acceleration) ** 2) * dt)
    loosen(state, GYRO_BIAS, 3, GYRO_BIAS_WALK**2 * dt)
    loosen(state, ACCEL_BIAS, 3, ACCEL_BIAS_WALK**2 * dt)
    loosen(state, CLOCK, 1, CLOCK_WALK**2 * dt)


@routine
def _doubt_missed_samples(state: Record, spin: V3, acceleration: V3, missed: float) -> None:
    """Whatever changed while no samples came may have changed at any moment."""
    before = get3(state.spin, 0)
    # Over a long stretch, the spin may also have changed and changed back.
    turn = (length(subtract(spin, before)) + length(before) * min(missed / 0.1, 1.0)) * missed
    push = length(subtract(acceleration, get3(state.acceleration, 0)))
    push += turn * length(get3(state.gravity, 0))
    loosen(state, TURN, 3, turn**2)
    loosen(state, VELOCITY, 3, (push * missed) ** 2)
    loosen(state, POSITION, 3, (push * missed**2) ** 2)
