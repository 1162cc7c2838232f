"""Finds the point with the most promise under many tastes, one coordinate at a time."""

import math
from typing import NamedTuple

import numpy as np

from otolith.jit import background_kernel, inlined
from otolith.tuning.bayesian.taste import Random, Tastes, bump
from otolith.tuning.parameter import Array

_COARSE, _FINE = 6, 2  # how many values are tried across a coordinate's range, and near its best


class Region(NamedTuple):
    """A locked coordinate has equal bounds. A step of 0 is none."""

    low: Array
    high: Array
    steps: Array


class Promise(NamedTuple):
    """Mean stars, plus `daring` times the doubt in how far they are above `rivals`, plus a bonus
    of (x - centre) @ `novelty` @ (x - centre). That matrix has no diagonal."""

    daring: float
    rivals: Array
    novelty: Array
    centre: Array

    @staticmethod
    def plain(tastes: Tastes) -> "Promise":
        """Mean stars alone."""
        _, size, draws = tastes.curves.shape
        return Promise(0.0, np.zeros(draws), np.zeros((size, size)), np.zeros(size))


def climb(
    point: Array, tastes: Tastes, promise: Promise, region: Region, passes: int, rng: Random
) -> Array:
    """Move the point in place, and return its stars under each taste."""
    base, gains = tastes.stars.copy()
    _climb(point, tastes.curves, base, gains, promise, region, passes, rng)
    return np.asarray(base + gains)


@background_kernel
def _climb(
    point: Array,
    curves: Array,
    base: Array,
    gains: Array,
    promise: Promise,
    region: Region,
    passes: int,
    rng: Random,
) -> None:
    """`gains` is multiplied by the point's liking."""
    size, draws = len(point), len(base)
    for index in range(size):
        point[index] = _legal(point[index], region, index)
        for draw in range(draws):
            gains[draw] *= _liking(curves, index, draw, point[index])
    first = int(rng.random() * size)
    for turn in range(first, first + passes * size):
        index = turn % size
        low, span = region.low[index], region.high[index] - region.low[index]
        if not span:
            continue
        for draw in range(draws):
            gains[draw] /= _liking(curves, index, draw, point[index])
        pull = 0.0
        for other in range(size):
            pull += 2 * promise.novelty[index, other] * (point[other] - promise.centre[other])
        most, offset = -math.inf, rng.random()
        for attempt in range(-1, _COARSE + 2 + _FINE):
            x = point[index]
            if attempt >= _COARSE + 2:
                x += (2 * rng.random() - 1) * span / _COARSE
            elif attempt >= 0:  # the first and the last are the bounds
                x = low + span * (attempt - offset) / _COARSE
            x = _legal(x, region, index)
            total = leads = squares = 0.0
            for draw in range(draws):
                stars = base[draw] + gains[draw] * _liking(curves, index, draw, x)
                lead = stars - promise.rivals[draw]
                total, leads, squares = total + stars, leads + lead, squares + lead * lead
            doubt = math.sqrt(max(squares / draws - (leads / draws) ** 2, 0.0))
            value = total / draws + promise.daring * doubt + pull * x
            if value > most + 1e-9:
                most, point[index] = value, x
        for draw in range(draws):
            gains[draw] *= _liking(curves, index, draw, point[index])


@inlined
def _liking(curves: Array, index: int, draw: int, x: float) -> float:
    shape = bump(x, curves[0, index, draw], curves[1, index, draw])
    return float(curves[2, index, draw] + curves[3, index, draw] * shape)


@inlined
def _legal(x: float, region: Region, index: int) -> float:
    x, step = min(max(x, region.low[index]), region.high[index]), region.steps[index]
    return float(step * min(np.rint(x / step), np.floor(1 / step + 1e-9)) if step else x)
