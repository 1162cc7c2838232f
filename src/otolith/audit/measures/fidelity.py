"""How faithfully the view followed the head: how late, and by how much of its motion."""

from typing import NamedTuple

import numpy as np

from otolith.audit.measures.series import RATE, mean_over, size
from otolith.audit.trace import Flags, Floats

WINDOW = 3.0
"""Seconds. Each estimate is from so long a stretch."""

_BLOCK, _MOST_LAG = round(WINDOW * RATE), RATE * 2
_TURNING = 3.0  # degrees a second, RMS: a head that does less shows nothing


class Lag(NamedTuple):
    seconds: Floats
    """NaN where the head gave nothing to go by, or the view did not follow it."""
    unrelated: Flags
    """Whether the view turned with no regard to the head at all."""


def lag_of(shown: Floats, real: Floats) -> Lag:
    """From two angular velocities. It is the delay that makes one most like the other."""
    lag = Lag(np.full(len(real), np.nan), np.zeros(len(real), bool))
    for start in range(0, len(real), _BLOCK):
        block = slice(start, start + _BLOCK)
        seen, done = (it[block] - it[block].mean(axis=0) for it in (shown, real))
        energy, error = np.vdot(seen, seen), np.vdot(seen - done, seen - done)
        if energy < _TURNING**2 * len(seen) or len(seen) < RATE:
            continue
        if error < 1e-4 * energy:
            lag.seconds[block] = 0
            continue
        likeness = _likeness(seen, real, start)
        best = int(np.argmax(likeness))
        lag.unrelated[block] = likeness[best] < 0.5
        # A view that turns by itself can look a little like a late one. A delay explains it all.
        if likeness[best] > 0.95 and 1 - likeness[best] < 0.3 * (1 - likeness[1]):
            lag.seconds[block] = max(best - 1 + _vertex(likeness, best), 0) / RATE
        elif likeness[best] > 0.95 and best == 1:
            lag.seconds[block] = max(_vertex(likeness, best), 0) / RATE
    return lag


def delayed(values: Floats, seconds: Floats) -> Floats:
    """Where the delay is not known, it is the usual one."""
    known, samples = ~np.isnan(seconds), np.arange(len(values))
    if not seconds[known].any():
        return values
    then = samples - RATE * np.where(known, seconds, np.median(seconds[known]))
    return np.column_stack([np.interp(then, samples, column) for column in values.T])


def gain_of(shown: Floats, real: Floats, least: float) -> Floats:
    """How much is shown of the head's velocity. It is NaN unless the head moves by more than
    `least`, and its moving accounts for nearly all of the difference between the two."""
    error = shown - real
    if not error.any():
        return np.where(mean_over(WINDOW, size(real)) > least, 1.0, np.nan)

    def covariance(first: Floats, second: Floats) -> Floats:
        steady = np.einsum("ij,ij->i", mean_over(WINDOW, first), mean_over(WINDOW, second))
        return np.asarray(mean_over(WINDOW, np.einsum("ij,ij->i", first, second)) - steady)

    moved, shared, wrong = covariance(real, real), covariance(error, real), covariance(error, error)
    explained = (shared**2 > 0.9 * moved * wrong) | (wrong < 1e-4 * moved)
    return np.where((moved > least**2) & explained, 1 + shared / np.maximum(moved, 1e-12), np.nan)


def _likeness(seen: Floats, real: Floats, start: int) -> Floats:
    """The correlation at each delay, from one sample early."""
    count, places = len(seen), np.arange(start - _MOST_LAG, start + len(seen) + 1)
    past, ones = real.take(places, axis=0, mode="clip"), np.ones(count)
    shared = sum(np.correlate(past[:, axis], seen[:, axis]) for axis in range(3))
    energy = sum(np.correlate(it**2, ones) - np.correlate(it, ones) ** 2 / count for it in past.T)
    return np.asarray(shared / np.sqrt(np.maximum(energy, 1e-9) * np.vdot(seen, seen)))[::-1]


def _vertex(values: Floats, top: int) -> float:
    """Of the parabola through a peak and its neighbours."""
    if not 0 < top < len(values) - 1:
        return 0.0
    before, at, after = values[top - 1 : top + 2]
    return float((before - after) / min(2 * (before - 2 * at + after), -1e-12))
