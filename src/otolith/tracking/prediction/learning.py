"""Fitting the clues' weights as poses come, with a Kalman filter whose state is the weights."""

import numpy as np

from otolith.jit import kernel, routine
from otolith.spatial.kernels import V3, V4, add, add_times, length, rotate, subtract, times
from otolith.tracking.kalman import update
from otolith.tracking.prediction.clues import (
    CLUES,
    POSES,
    PRIOR,
    TAPS,
    clues,
    movement,
    time_of,
    to_body,
    trends,
)
from otolith.tracking.source import FARTHEST_AHEAD
from otolith.tracking.vectors import Array, Record, get3, get4, put, turned

HORIZONS = (0.02, 0.04, 0.08)
"""Each has weights of its own. Between them, the movements are blended."""
TAP_SPACING = 0.009
LONGEST_STRIDE = 40
"""A fast source is read every few poses, so that the taps reach far enough back."""
LONGEST_STEP = 0.3
JUMP = (1.0, 0.3)
"""Radians and metres. A longer step is a jump, and what came before it says nothing."""

FORGETTING = 3e-4
"""The share of each weight's first uncertainty that returns with each lesson."""
LEAST_MISS = 1e-4
"""m/s or rad/s. Without a floor, a source with no noise would make one lesson final."""

FIT = np.dtype(
    [
        ("weights", "f8", CLUES),
        ("covariance", "f8", (CLUES, CLUES)),
        ("usual_miss", "f8"),
        ("lessons", "i8"),
    ]
)

MODEL = np.dtype(
    [
        ("first", "i8"),  # the first pose since a gap or a jump
        ("count", "i8"),
        ("stride", "i8"),
        ("poses", "f8", POSES * 8),
        ("learned", "i8", len(HORIZONS)),  # the last pose whose outcome each horizon has seen
        ("fits", FIT, 2 * len(HORIZONS)),
    ]
)


def new_model() -> Array:
    """A model that starts as constant velocity."""
    memory = np.zeros(1, MODEL)
    memory["fits"]["weights"][..., 0] = 1.0
    memory["fits"]["covariance"] = np.diag(PRIOR)
    return memory


@kernel
def add_pose(memory: Array, time: float, dt: float, position: V3, rotation: V4) -> None:
    model = memory[0]
    poses, newest = model.poses, model.count
    put(poses, newest % POSES * 8, (time, *position, *rotation))
    model.count += 1
    model.first = max(model.first, model.count - POSES)
    if dt > LONGEST_STEP or _jumped(poses, newest):
        model.first = newest
        return
    steps = min(newest - model.first, 64)
    usual_step = (time - time_of(poses, newest - steps)) / steps
    model.stride = int(min(max(TAP_SPACING / usual_step + 0.5, 1.0), LONGEST_STRIDE))
    for horizon in range(len(HORIZONS)):
        number = max(model.learned[horizon], model.first + (TAPS - 1) * model.stride) + model.stride
        while number < newest and time_of(poses, number) + HORIZONS[horizon] <= time:
            _review(model, horizon, number)
            model.learned[horizon] = number
            number += model.stride


@kernel
def pose_at(memory: Array, time: float) -> tuple[V3, V4]:
    model = memory[0]
    poses, number = model.poses, model.count - 1
    ahead = min(time - time_of(poses, number), FARTHEST_AHEAD)
    if ahead > 0.0 and number > model.first:
        turn, shift = _expected(model, ahead)
    else:
        while number > model.first and time_of(poses, number) > time:
            number -= 1
        turn, shift = _outcome(model, number, time, 0), _outcome(model, number, time, 1)
    row = number % POSES * 8
    return add(get3(poses, row + 1), shift), turned(get4(poses, row + 4), turn)


@routine
def _jumped(poses: Array, number: int) -> bool:
    turn, shift = movement(poses, number - 1, number, 0), movement(poses, number - 1, number, 1)
    return length(turn) > JUMP[0] or length(shift) > JUMP[1]


@routine
def _expected(model: Record, ahead: float) -> tuple[V3, V3]:
    newest = model.count - 1
    stride = min(model.stride, newest - model.first)
    found = trends(model.poses, newest, stride, min((newest - model.first) // stride, TAPS))
    rotation = get4(model.poses, newest % POSES * 8 + 4)
    turn = _blend(model, clues(found, 0), 0, ahead)
    return rotate(rotation, turn), rotate(rotation, _blend(model, clues(found, 1), 1, ahead))


@routine
def _blend(model: Record, rows: Array, channel: int, ahead: float) -> V3:
    """The movement, on a path through no movement now and each horizon's prediction."""
    then, moved = 0.0, (0.0, 0.0, 0.0)
    for horizon in range(len(HORIZONS)):
        reach = HORIZONS[horizon]
        goal = times(_weigh(rows, model.fits[2 * horizon + channel].weights), reach)
        if ahead <= reach:
            return add_times(moved, subtract(goal, moved), (ahead - then) / (reach - then))
        then, moved = reach, goal
    return times(moved, ahead / then)


@routine
def _outcome(model: Record, start: int, time: float, channel: int) -> V3:
    """The movement that took place from a pose until a time, as far as it is known."""
    poses, end = model.poses, start
    while end < model.count - 1 and time_of(poses, end) < time:
        end += 1
    moved = movement(poses, start, end, channel)
    if end == start:
        return moved
    excess = (time_of(poses, end) - time) / (time_of(poses, end) - time_of(poses, end - 1))
    return add_times(moved, movement(poses, end - 1, end, channel), -excess)


@routine
def _review(model: Record, horizon: int, number: int) -> None:
    """Learn from a pose whose future has arrived."""
    found, reach = trends(model.poses, number, model.stride, TAPS), HORIZONS[horizon]
    for channel in range(2):
        moved = _outcome(model, number, time_of(model.poses, number) + reach, channel)
        velocity = times(to_body(model.poses, number, moved), 1 / reach)
        _learn(model.fits[2 * horizon + channel], clues(found, channel), velocity)


@routine
def _learn(fit: Record, rows: Array, answer: V3) -> None:
    """A lesson counts for less the more it missed. That minimises the miss, not its square."""
    miss = length(subtract(answer, _weigh(rows, fit.weights)))
    fit.lessons += 1
    fit.usual_miss += (miss + LEAST_MISS - fit.usual_miss) / min(fit.lessons, 200)
    noise = fit.usual_miss * (miss + 0.2 * fit.usual_miss) / 2
    weights, covariance = fit.weights, fit.covariance
    for index in range(3):
        left = answer[index] - _weigh(rows, weights)[index]
        update(weights, covariance, rows[index], left, noise, CLUES)
    for i in range(CLUES):
        for j in range(CLUES):
            covariance[i, j] *= 1 - FORGETTING
        covariance[i, i] += PRIOR[i] * FORGETTING


@routine
def _weigh(rows: Array, weights: Array) -> V3:
    total = (0.0, 0.0, 0.0)
    for column in range(CLUES):
        total = add_times(
            total, (rows[0, column], rows[1, column], rows[2, column]), weights[column]
        )
    return total
