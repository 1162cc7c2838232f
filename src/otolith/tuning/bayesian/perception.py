"""The model of a rater: they see a taste's stars, plus their own bias and noise, and then answer.

Given the stars that were seen, every kind of judgement is plain regression. So they are drawn.
"""

import math

from otolith.jit import background_kernel, routine
from otolith.tuning.bayesian.evidence import Looks
from otolith.tuning.bayesian.taste import Random
from otolith.tuning.parameter import Array

CARELESS = 0.04  # the share of answers that are random
BIAS_DOUBT = 0.5
NOISE, NOISE_LOOKS = 0.7, 8  # as if so many looks had shown so much
LEAST_NOISE = 0.25  # the model's own error, however steady the rater


@background_kernel
def draw_seen(
    looks: Looks, stars: Array, biases: Array, noise: float, seen: Array, rng: Random
) -> None:
    """For each look, what was seen: within what the answer implies, unless that was careless."""
    for look in range(len(seen)):
        low, high, winner = looks.low[look], looks.high[look], looks.chosen[look]
        if winner >= 0:
            rival = -math.inf
            for other in range(winner + 1, winner + int(looks.answers[look])):
                rival = rival if other == look else max(rival, seen[other])
            if look == winner:
                low = rival
            else:  # no value explains the choice, if another loser is above the winner
                high = seen[winner] if rival <= seen[winner] else -math.inf
        mean = stars[look] + biases[looks.rater[look]]
        low, high = (low - mean) / noise, (high - mean) / noise
        meant = (1 - CARELESS) * (_normal_below(high) - _normal_below(low))
        careful = rng.random() * (meant + CARELESS / looks.answers[look]) < meant
        error = _normal_between(low, high, rng) if careful else rng.standard_normal()
        seen[look] = mean + noise * error


@background_kernel
def draw_raters(looks: Looks, stars: Array, seen: Array, raters: Array, rng: Random) -> float:
    """Draw the biases, which are the first row of `raters`, and return the noise."""
    biases, counts, sums = raters[0], raters[1], raters[2]
    counts.fill(0.0)
    sums.fill(0.0)
    squares = NOISE_LOOKS * NOISE**2
    for look in range(len(seen)):
        rater, error = looks.rater[look], seen[look] - stars[look]
        counts[rater] += 1
        sums[rater] += error
        squares += (error - biases[rater]) ** 2
    variance = squares / (2 * rng.standard_gamma((len(seen) + NOISE_LOOKS) / 2))
    variance = max(variance, LEAST_NOISE**2)
    for rater in range(len(biases)):
        precision = counts[rater] / variance + BIAS_DOUBT**-2
        biases[rater] = sums[rater] / variance / precision
        biases[rater] += rng.standard_normal() / math.sqrt(precision)
    return math.sqrt(variance)


@routine
def _normal_below(z: float) -> float:
    return math.erfc(-z / math.sqrt(2)) / 2


@routine
def _normal_between(low: float, high: float, rng: Random) -> float:
    """By rejection: from a uniform in a narrow interval, and from an exponential in a tail."""
    sign = -1.0 if high < -low else 1.0
    low, high = (-high, -low) if sign < 0 else (low, high)
    while True:
        if high - low < 2:
            z = low + (high - low) * rng.random()
            excess = z * z - max(low, 0.0) ** 2
        elif low < 0:
            z, excess = rng.standard_normal(), 0.0
        else:
            rate = (low + math.sqrt(low * low + 4)) / 2
            z = low + rng.standard_exponential() / rate
            excess = (z - rate) ** 2
        if low <= z <= high and 2 * rng.standard_exponential() >= excess:
            return sign * z
