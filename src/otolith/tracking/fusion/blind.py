"""What stands in for the camera when there is none.

People and what they hold do not keep accelerating, so a velocity that grows is a tilt in the
estimate: "the velocity is roughly zero" levels it, even in hard motion. A gyro at rest reads its
own bias. An undisturbed magnetic field points north.
"""

import math

from otolith.jit import routine
from otolith.spatial.kernels import V3, add_times, cross, dot, length, rotate, subtract, times
from otolith.tracking.fusion.inertial import BLIND_AFTER, approach
from otolith.tracking.fusion.state import (
    ACCEL_BIAS,
    GYRO_BIAS,
    POSITION,
    SIZE,
    TURN,
    VELOCITY,
    forget,
    observe,
    row_of,
    variance_along,
)
from otolith.tracking.vectors import Array, Record, axis, get3, get4, put, turned

INTERVAL = 0.05

# The noise of each fact, in its own unit times √s.
SPEED_NOISE = 0.7
REST_SPEED_NOISE = 0.02
REST_GYRO_NOISE = 5e-4
COMPASS_NOISE = 0.05

# Rest is this long with each sensor this close to its average.
REST_AFTER = 1.5
REST_GYRO = 0.035
REST_ACCEL = 0.5

TOLERATED_DISTURBANCE = 0.04
"""The change in the field, as a share of it, that halves the trust in the compass."""
DISTURBANCE_MEMORY = 3.0
RECENT = 5.0
NEW_FIELD_AFTER = 10.0
MOVING = 0.1
"""A field that is steady for that many seconds of turning at this rate becomes the usual one."""


@routine
def level(state: Record, step: Record) -> None:
    """Start from one sample, as at first and after a gap. It may have been taken in motion."""
    rotation, up = get4(state.rotation, 0), _up(state)
    felt = rotate(rotation, get3(step.accel, 0))
    about = cross(felt, up)
    angle = math.atan2(length(about), dot(felt, up))
    if not length(about):
        about = _east(up)
    put(state.rotation, 0, turned(rotation, times(about, angle / length(about))))
    if not state.fixes:
        field = rotate(get4(state.rotation, 0), get3(step.mag, 0))
        put(state.rotation, 0, turned(get4(state.rotation, 0), times(up, _bearing(field, up))))
    put(state.mean, VELOCITY, (0.0, 0.0, 0.0))
    put(state.spin, 0, rotate(get4(state.rotation, 0), get3(step.gyro, 0)))
    put(state.calm_gyro, 0, get3(step.gyro, 0))
    put(state.calm_accel, 0, get3(step.accel, 0))
    forget(state, TURN, 3, 0.5)
    forget(state, POSITION, 3, 1.0)
    forget(state, VELOCITY, 3, 1.0)
    state.time, state.dt, state.still_for = step.time, INTERVAL, 0.0
    state.unseen_for = math.inf


@routine
def aid(state: Record, step: Record) -> None:
    _watch_for_rest(state, step)
    if state.unseen_for < BLIND_AFTER:
        return
    # A camera's room has no known north, so after a camera the compass is of no use.
    if not state.fixes and length(get3(step.mag, 0)):
        field = rotate(get4(state.rotation, 0), get3(step.mag, 0))
        put(state.field_sum, 0, add_times(get3(state.field_sum, 0), field, step.dt))
        state.field_for += step.dt
    state.unaided_for += step.dt
    if state.unaided_for < INTERVAL:
        return
    if not state.field_for:
        _leave_heading_alone(state)
    resting, span = state.still_for > REST_AFTER, state.unaided_for
    speed_noise = REST_SPEED_NOISE if resting else SPEED_NOISE
    for index in range(3):
        _expect(state, VELOCITY, index, 0.0, speed_noise**2 / span)
        if resting:
            _expect(state, GYRO_BIAS, index, state.calm_gyro[index], REST_GYRO_NOISE**2 / span)
    if state.field_for:
        _face_north(state, times(get3(state.field_sum, 0), 1 / state.field_for), span)
    put(state.field_sum, 0, (0.0, 0.0, 0.0))
    state.unaided_for = state.field_for = 0.0


@routine
def _leave_heading_alone(state: Record) -> None:
    """Cut the heading's ties to all else, so that no update can move it.

    On learning its bias, the filter would undo all past drift at once, and swing the view.
    """
    up, covariance = _up(state), state.covariance
    variance = variance_along(state, row_of(TURN, up))
    for other in range(SIZE):
        ties = get3(covariance[other], TURN)
        put(covariance[other], TURN, add_times(ties, up, -dot(ties, up)))
    for other in range(SIZE):
        ties = get3(covariance[:, other], TURN)
        put(covariance[:, other], TURN, add_times(ties, up, -dot(ties, up)))
    _doubt_heading(state, variance)


@routine
def _doubt_heading(state: Record, variance: float) -> None:
    up = _up(state)
    for i in range(3):
        for j in range(3):
            state.covariance[TURN + i, TURN + j] += up[i] * up[j] * variance


@routine
def _expect(state: Record, start: int, index: int, value: float, variance: float) -> None:
    miss = value - state.mean[start + index]
    observe(state, row_of(start, axis(index)), miss, variance, ACCEL_BIAS)


@routine
def _watch_for_rest(state: Record, step: Record) -> None:
    gyro, accel, share = get3(step.gyro, 0), get3(step.accel, 0), step.dt / (step.dt + 0.5)
    approach(state.calm_gyro, gyro, share)
    approach(state.calm_accel, accel, share)
    # A steady turn is as calm as rest. Only a rate that the bias could explain counts.
    unexplained = length(subtract(get3(state.calm_gyro, 0), get3(state.mean, GYRO_BIAS)))
    bias_variance = 0.0
    for index in range(GYRO_BIAS, GYRO_BIAS + 3):
        bias_variance += state.covariance[index, index]
    still = (
        length(subtract(gyro, get3(state.calm_gyro, 0))) < REST_GYRO
        and length(subtract(accel, get3(state.calm_accel, 0))) < REST_ACCEL
        and unexplained < REST_GYRO / 2 + 3 * math.sqrt(bias_variance)
    )
    state.still_for = state.still_for + step.dt if still else 0.0


@routine
def _disturbance(state: Record, across: float, upward: float, span: float) -> float:
    """How far the field's strength and dip have lately been from their usual values."""
    state.field_age += span
    share = span / min(state.field_age, RECENT)
    recent_change = _follow(state.recent_field, across, upward, share)
    # A magnet's field changes as the sensor moves, so one that holds steady is the Earth's.
    if recent_change > 2 * TOLERATED_DISTURBANCE:
        state.steady_for = 0.0
    elif length(get3(state.calm_gyro, 0)) > MOVING:
        state.steady_for += span
    learning = state.field_age < 1.0 or state.steady_for > NEW_FIELD_AFTER
    change = _follow(state.usual_field, across, upward, share if learning else 0.0)
    if learning and change > TOLERATED_DISTURBANCE:  # then the old north was wrong too
        _doubt_heading(state, change**2 * span)
    state.disturbance = max(change, state.disturbance * math.exp(-span / DISTURBANCE_MEMORY))
    return float(state.disturbance)


@routine
def _follow(average: Array, across: float, upward: float, share: float) -> float:
    """Move an average toward a field. Returns what is left between them, as a share of it."""
    average[0] += (across - average[0]) * share
    average[1] += (upward - average[1]) * share
    return math.hypot(across - average[0], upward - average[1]) / math.hypot(across, upward)


@routine
def _face_north(state: Record, field: V3, span: float) -> None:
    up = _up(state)
    across, upward = length(cross(field, up)), dot(field, up)
    if not across:
        return
    distrust = 1 + (_disturbance(state, across, upward, span) / TOLERATED_DISTURBANCE) ** 4
    variance = COMPASS_NOISE**2 * distrust / span
    # Where the field dips, a tilt about north also swings its bearing.
    level_part = add_times(field, up, -upward)
    row = row_of(TURN, add_times(up, level_part, -upward / across**2))
    observe(state, row, _bearing(field, up), variance, ACCEL_BIAS)


@routine
def _bearing(field: V3, up: V3) -> float:
    """The turn about the vertical that points the field north."""
    east = _east(up)
    return math.atan2(dot(field, east), dot(field, cross(up, east))) if length(field) else 0.0


@routine
def _up(state: Record) -> V3:
    gravity = get3(state.gravity, 0)
    return times(gravity, -1 / length(gravity))


@routine
def _east(up: V3) -> V3:
    """+X made level, or +Y in a room where X is the vertical."""
    east = axis(0) if abs(up[0]) < 0.9 else axis(1)
    east = add_times(east, up, -dot(east, up))
    return times(east, 1 / length(east))
