"""The filter's data, and the operations on it that every measurement shares."""

import numpy as np

from otolith.jit import routine
from otolith.spatial.kernels import V3
from otolith.tracking.kalman import update
from otolith.tracking.vectors import Array, Record, get3, get4, put, turned

# Where each quantity starts in the mean and the covariance. The body's axes are the camera's
# marker's; the matrices turn and scale the IMU's axes into them, less the identity.
TURN = 0  # a correction to `rotation`, in the room; zero between updates
POSITION = 3  # of the IMU
VELOCITY = 6
GYRO_BIAS = 9
ACCEL_BIAS = 12
CLOCK = 15  # the camera's clock less the IMU's
LEVER = 16  # from the IMU to the marker, in the body's axes
GYRO_MATRIX = 19
ACCEL_MATRIX = 28
GRAVITY = 37  # what the room's true gravity adds to the one given
SIZE = 40

STEP = np.dtype(
    [
        ("time", "f8"),  # of its end, on the IMU's clock
        ("dt", "f8"),
        ("gyro", "f8", 3),  # each sensor's mean over the step
        ("accel", "f8", 3),
        ("mag", "f8", 3),  # zero when there was none
    ]
)

SIGHTING = np.dtype(
    [
        ("time", "f8"),  # on the camera's clock
        ("due", "f8"),  # on the IMU's; fixed on arrival, so that it falls in exactly one step
        ("position", "f8", 3),
        ("rotation", "f8", 4),
        ("rejected", "i8"),
    ]
)

STATE = np.dtype(
    [
        ("time", "f8"),
        ("dt", "f8"),
        ("gravity", "f8", 3),
        ("rotation", "f8", 4),
        ("mean", "f8", SIZE),
        ("covariance", "f8", (SIZE, SIZE)),
        # Motion in the room, for looking ahead.
        ("spin", "f8", 3),
        ("spin_rate", "f8", 3),
        ("acceleration", "f8", 3),
        # The camera. Pairs are rotation, then position.
        ("unseen_for", "f8"),
        ("doubts", "i8"),  # outliers in a row
        ("doubt_ends", "f8"),
        ("fixes", "i8"),
        ("camera_variance", "f8", 2),
        ("last_miss", "f8", 6),
        # Without one.
        ("unaided_for", "f8"),
        ("still_for", "f8"),
        ("calm_gyro", "f8", 3),
        ("calm_accel", "f8", 3),
        ("field_sum", "f8", 3),
        ("field_for", "f8"),
        ("field_age", "f8"),
        ("usual_field", "f8", 2),  # across and up
        ("recent_field", "f8", 2),
        ("steady_for", "f8"),
        ("disturbance", "f8"),
    ]
)


@routine
def forget(state: Record, start: int, count: int, deviation: float) -> None:
    """Know nothing of some quantities except how far off they may be."""
    for index in range(start, start + count):
        for other in range(SIZE):
            state.covariance[index, other] = state.covariance[other, index] = 0.0
        state.covariance[index, index] = deviation**2


@routine
def loosen(state: Record, start: int, count: int, variance: float) -> None:
    for index in range(start, start + count):
        state.covariance[index, index] += variance


@routine
def row_of(start: int, direction: V3) -> Array:
    """The Jacobian of one quantity's part along a direction."""
    row = np.zeros(SIZE)
    put(row, start, direction)
    return row


@routine
def variance_along(state: Record, row: Array) -> float:
    total = 0.0
    for i in range(SIZE):
        if row[i]:
            for j in range(SIZE):
                total += row[i] * state.covariance[i, j] * row[j]
    return total


@routine
def observe(state: Record, row: Array, miss: float, variance: float, learn: int) -> None:
    update(state.mean, state.covariance, row, miss, variance, learn)
    put(state.rotation, 0, turned(get4(state.rotation, 0), get3(state.mean, TURN)))
    put(state.mean, TURN, (0.0, 0.0, 0.0))
