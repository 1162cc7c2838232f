"""The recent past, kept so that a late pose can be applied where it belongs.

Step number n and the state at its end are in slot n % STEPS of their rings.
"""

import numpy as np

from otolith.jit import kernel, routine
from otolith.spatial.kernels import V3, V4, length
from otolith.tracking.fusion.blind import aid, level
from otolith.tracking.fusion.camera import marker_pose, sight
from otolith.tracking.fusion.inertial import approach, propagate
from otolith.tracking.fusion.shown import SHOWN, ease, hide_jump, shown_pose
from otolith.tracking.fusion.state import CLOCK, SIGHTING, STATE, STEP
from otolith.tracking.source import FARTHEST_AHEAD
from otolith.tracking.vectors import Array, Record, put

SHORTEST_STEP = 0.0024
"""Faster samples are averaged into steps this long, which bounds the cost and the memory."""
STEPS = 256
SIGHTINGS = 256
LONGEST_HINDSIGHT = 0.04
"""Further back in one step, IMU samples were missed and there is nothing to compare a pose with."""

HISTORY = np.dtype(
    [
        ("oldest", "i8"),
        ("newest", "i8"),
        ("sighted", "i8"),  # how many poses have come
        ("rejected", "i8"),
        ("mag_for", "f8"),
        ("shown", SHOWN),
        ("steps", STEP, STEPS),
        ("states", STATE, STEPS),
        ("sightings", SIGHTING, SIGHTINGS),
    ]
)


@kernel
def add_imu(memory: Array, time: float, dt: float, gyro: V3, accel: V3, mag: V3) -> None:
    """Add a sample that covers the last `dt` seconds. A `dt` of zero starts afresh."""
    history = memory[0]
    step = history.steps[(history.newest + 1) % STEPS]
    step.time = time
    step.dt += dt
    approach(step.gyro, gyro, dt / step.dt if dt else 1.0)
    approach(step.accel, accel, dt / step.dt if dt else 1.0)
    if length(mag) or not dt:
        history.mag_for += dt
        approach(step.mag, mag, dt / history.mag_for if dt else 1.0)
    if not dt:
        _restart(history, step)
    elif step.dt >= SHORTEST_STEP:
        _advance(history)
    else:
        return
    coming = history.steps[(history.newest + 1) % STEPS]
    coming.dt = history.mag_for = 0.0
    put(coming.mag, 0, (0.0, 0.0, 0.0))


@kernel
def add_sighting(memory: Array, time: float, position: V3, rotation: V4) -> bool:
    """Add a camera's pose, unless it is a repeat or is older than the history."""
    history = memory[0]
    latest = history.states[history.newest % STEPS]
    due = time - latest.mean[CLOCK]
    if due <= history.states[history.oldest % STEPS].time:
        return False
    for slot in range(min(history.sighted, SIGHTINGS)):
        if history.sightings[slot].time == time:
            return False
    sighting = history.sightings[history.sighted % SIGHTINGS]
    sighting.time, sighting.due, sighting.rejected = time, due, 0
    put(sighting.position, 0, position)
    put(sighting.rotation, 0, rotation)
    history.sighted += 1
    if due <= latest.time:
        before, fixes = marker_pose(latest, 0.0), latest.fixes
        for number in range(_step_at(history, due), history.newest + 1):
            _correct(history, _predict(history, number), number)
        _show(history, before, fixes)
    return True


@kernel
def pose_at(memory: Array, time: float) -> tuple[V3, V4]:
    """The pose to show for a time on the IMU's clock."""
    history = memory[0]
    state = history.states[_step_at(history, time) % STEPS]
    return shown_pose(history.shown, state, min(max(time - state.time, -state.dt), FARTHEST_AHEAD))


@routine
def _restart(history: Record, step: Record) -> None:
    last, state = history.newest % STEPS, (history.newest + 1) % STEPS
    history.states[state] = history.states[last]
    history.oldest = history.newest = history.newest + 1
    history.sighted, history.shown.placed = 0, False
    level(history.states[state], step)


@routine
def _advance(history: Record) -> None:
    history.newest += 1
    history.oldest = max(history.oldest, history.newest - STEPS + 2)
    state = _predict(history, history.newest)
    before, fixes = marker_pose(state, 0.0), state.fixes
    _correct(history, state, history.newest)
    _show(history, before, fixes)
    ease(history.shown, state)


@routine
def _predict(history: Record, number: int) -> Record:
    history.states[number % STEPS] = history.states[(number - 1) % STEPS]
    state = history.states[number % STEPS]
    propagate(state, history.steps[number % STEPS])
    return state


@routine
def _correct(history: Record, state: Record, number: int) -> None:
    began = max(history.states[(number - 1) % STEPS].time, state.time - LONGEST_HINDSIGHT)
    for count in range(max(history.sighted - SIGHTINGS, 0), history.sighted):
        sighting = history.sightings[count % SIGHTINGS]
        if began < sighting.due <= state.time:
            history.rejected -= sighting.rejected
            sight(state, sighting)
            history.rejected += sighting.rejected
    aid(state, history.steps[number % STEPS])


@routine
def _show(history: Record, before: tuple[V3, V4], fixes_before: int) -> None:
    """Hide a correction, except the camera's first, before which there was no position to keep."""
    state, shown = history.states[history.newest % STEPS], history.shown
    if state.fixes > fixes_before and not shown.placed:
        shown.placed = True
        put(shown.shift, 0, (0.0, 0.0, 0.0))
        put(shown.turn, 0, (0.0, 0.0, 0.0))
        put(shown.position, 0, marker_pose(state, 0.0)[0])
    else:
        hide_jump(shown, state, before)


@routine
def _step_at(history: Record, time: float) -> int:
    """The number of the step that holds a time, or of the nearest one."""
    number: int = history.newest
    while number > history.oldest and history.states[(number - 1) % STEPS].time >= time:
        number -= 1
    return number
