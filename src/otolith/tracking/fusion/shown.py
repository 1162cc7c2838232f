"""The pose that is shown: the estimate, looking ahead, with its jumps spread over a moment."""

import math

import numpy as np

from otolith.jit import routine
from otolith.spatial.kernels import V3, V4, add, add_times, length, subtract, times
from otolith.tracking.fusion.camera import marker_pose
from otolith.tracking.fusion.state import VELOCITY
from otolith.tracking.vectors import Array, Record, get3, put, turn_between, turned

SHOWN = np.dtype(
    [
        ("shift", "f8", 3),  # from the estimate to what is shown
        ("turn", "f8", 3),
        ("position", "f8", 3),
        ("placed", "?"),  # whether the camera has been seen since the IMU started
    ]
)

EASING = 0.08
"""The time constant in which a correction is worked in."""
STILL = (0.02, 0.02)
"""m/s and rad/s. A speed below these is mostly noise, and looking ahead fades out."""
COAST = (1.25, 1.75)
"""Between these seconds unseen, the position shown glides to a stop."""
ACCELERATION_LASTS = 0.04
"""The time constant in which an acceleration is expected to die away."""


@routine
def hide_jump(shown: Record, state: Record, before: tuple[V3, V4]) -> None:
    """Keep what is shown where it was, now that the estimate has moved from `before`."""
    position, rotation = marker_pose(state, 0.0)
    put(shown.shift, 0, add(get3(shown.shift, 0), subtract(before[0], position)))
    put(shown.turn, 0, turn_between(rotation, turned(before[1], get3(shown.turn, 0))))


@routine
def ease(shown: Record, state: Record) -> None:
    """Follow the estimate through one step."""
    spin = length(get3(state.spin, 0))
    _shrink(shown.turn, spin, state.dt)
    _shrink(shown.shift, length(get3(state.mean, VELOCITY)) + spin / 4, state.dt)
    estimate, held = marker_pose(state, 0.0)[0], get3(shown.position, 0)
    free = add(estimate, get3(shown.shift, 0))
    put(shown.position, 0, add_times(held, subtract(free, held), _freedom(state)))
    put(shown.shift, 0, subtract(get3(shown.position, 0), estimate))


@routine
def shown_pose(shown: Record, state: Record, ahead: float) -> tuple[V3, V4]:
    future, lasts = max(ahead, 0.0), ACCELERATION_LASTS
    reach = lasts * (future + lasts * math.expm1(-future / lasts))  # about ahead² / 2 at first
    (position, rotation), (later, _) = marker_pose(state, 0.0), marker_pose(state, ahead)
    shift = add_times(subtract(later, position), get3(state.acceleration, 0), reach)
    # The spin is a mean over the last step, so it is half a step old.
    turn = times(get3(state.spin_rate, 0), reach + future * state.dt / 2)
    turn = add_times(turn, get3(state.spin, 0), ahead)
    shift = add_times(get3(shown.shift, 0), shift, _beyond_noise(shift, STILL[0] * future))
    turn = add_times(get3(shown.turn, 0), turn, _beyond_noise(turn, STILL[1] * future))
    held = get3(shown.position, 0)
    moved = add(subtract(position, held), shift)
    return add_times(held, moved, _freedom(state)), turned(rotation, turn)


@routine
def _beyond_noise(movement: V3, noise: float) -> float:
    """The share of a movement to believe."""
    size = length(movement)
    return size**2 / (size**2 + noise**2) if size else 0.0


@routine
def _freedom(state: Record) -> float:
    """The share of the estimate's movement that is shown."""
    share: float = (COAST[1] - state.unseen_for) / (COAST[1] - COAST[0])
    return min(max(share, 0.0), 1.0)


@routine
def _shrink(gap: Array, speed: float, dt: float) -> None:
    """Real movement masks a correction, so the faster that is, the sooner it is worked in."""
    size = length(get3(gap, 0))
    if size:
        left = max(size * math.exp(-dt / EASING) - speed * dt, 0.0)
        put(gap, 0, times(get3(gap, 0), left / size))
