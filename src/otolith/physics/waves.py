"""The wave equation on a grid of heights, y = f(x, z), whose edges reflect."""

import math

import numpy as np
from numpy.typing import NDArray

from otolith.jit import borrowing_kernel, inlined

Grid = NDArray[np.float64]

_STABLE = 0.5  # of a cell, that a wave may cross in one step; the scheme's limit is 0.707


@borrowing_kernel
def advance_waves(
    heights: Grid, rates: Grid, spacing: float, speed: float, damping: float, dt: float
) -> float:
    """Leapfrog steps, as many as are needed. Returns the fastest that the surface now moves."""
    rows, columns = heights.shape
    steps = math.ceil(speed * dt / (_STABLE * spacing))
    dt /= steps
    pull, keep, fastest = (speed / spacing) ** 2 * dt, math.exp(-damping * dt), 0.0
    for _ in range(steps):
        fastest = 0.0
        for row in range(rows):
            near, far = max(row - 1, 0), min(row + 1, rows - 1)
            for column in range(columns):
                round_about = heights[near, column] + heights[far, column]
                round_about += (
                    heights[row, max(column - 1, 0)] + heights[row, min(column + 1, columns - 1)]
                )
                rates[row, column] = keep * (
                    rates[row, column] + pull * (round_about - 4 * heights[row, column])
                )
        for row in range(rows):
            for column in range(columns):
                heights[row, column] += rates[row, column] * dt
                fastest = max(fastest, abs(rates[row, column]))
    return fastest


@borrowing_kernel
def push_surface(rates: Grid, row: float, column: float, radius: float, speed: float) -> None:
    """A hump in a ring that goes the other way, so that the level never drifts. Places and the
    radius are in cells."""
    top, bottom = _within(row, 3 * radius, rates.shape[0])
    left, right = _within(column, 3 * radius, rates.shape[1])
    total = 0.0
    for down in range(top, bottom):
        for across in range(left, right):
            away = ((down - row) ** 2 + (across - column) ** 2) / radius**2
            push = speed * (1 - away) * math.exp(-away)
            rates[down, across] += push
            total += push
    for down in range(top, bottom):
        for across in range(left, right):
            rates[down, across] -= total / ((bottom - top) * (right - left))


@inlined
def _within(place: float, reach: float, count: int) -> tuple[int, int]:
    return int(min(max(place - reach, 0), count)), int(min(max(place + reach + 2, 0), count))
