"""The model of a taste, and what is believed of it before anything is judged.

Each parameter has an ideal value. A curve is 1 there, and sinks toward a floor away from it. Liking
is the product of the curves: shallow ones add up like separate virtues, a deep one is a
deal-breaker, and a parameter that does not matter has none. Stars are linear in liking.

An ideal past an end of the range, measured there in radii, gives a curve that rises all the way.
"""

import math
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from otolith.jit import inlined, routine
from otolith.tuning.parameter import Array

Random: TypeAlias = np.random.Generator
Curve: TypeAlias = tuple[float, float, float, float]  # centre, 1 / radius, floor, height

TOP_STARS, TOP_DOUBT = 4.9, 0.5  # for the best candidate there is: a mean and a standard deviation
RANDOM_STARS, RANDOM_DOUBT = 2.0, 0.8  # for a random one
LOG_DEPTH, LOG_DEPTH_DOUBT = -1.0, 0.7
# A beta distribution's counts, for the share of parameters that matter. The second is for each
# parameter that there is: of a few, most matter, and of hundreds, a dozen or so.
MATTER, DO_NOT_MATTER = 2.0, 5 / 33

# How far the ideals are from the middle is learned: that is their *spread*. Its logarithm has a
# Cauchy distribution, so a few judgements can show that they are mostly central, or mostly at ends.
SPREAD, SPREAD_DOUBT, SPREADS = 0.28, 0.1, (0.05, 0.8)
ANYWHERE = 0.08  # the share of ideals that take no notice of it
_BEYOND = 0.3  # radii past an end, at most

# A value set by hand is a hint. How many of those are about right is learned too.
GOOD_HINTS, BAD_HINTS, HINT_DOUBT = 1.5, 0.5, 0.09


class Tastes(NamedTuple):
    """Many draws of a taste. The last axis of each array runs over them."""

    curves: Array  # (4, parameters, draws)
    stars: Array  # (2, draws): those for no liking, and those added by full liking
    spreads: Array

    @staticmethod
    def joined(parts: "list[Tastes]") -> "Tastes":
        return Tastes(*(np.concatenate(it, axis=-1) for it in zip(*parts, strict=True)))

    def some(self, draws: NDArray[np.int64]) -> "Tastes":
        return Tastes(*(it.take(draws, axis=-1) for it in self))

    def likings(self, point: Array) -> Array:
        """Each curve's value at a point, by parameter and draw."""
        centre, sharpness, floor, height = self.curves
        inside = np.maximum(1 - ((point[:, None] - centre) * sharpness) ** 2, 0)
        return np.asarray(floor + height * inside**2)


@inlined
def bump(x: float, centre: float, sharpness: float) -> float:
    """Much like a Gaussian, and many times quicker."""
    inside = max(1.0 - ((x - centre) * sharpness) ** 2, 0.0)
    return inside * inside


@inlined
def liking(curve: Curve, x: float) -> float:
    return curve[2] + curve[3] * bump(x, curve[0], curve[1])


@routine
def make_curve(ideal: float, radius: float, weight: float, depth: float) -> tuple[Curve, float]:
    """A curve, and its mean over the range. A weight of 0 makes it flat."""
    peak = min(max(ideal, 0.0), 1.0)
    centre, sharpness = peak + min(max(ideal - peak, -_BEYOND), _BEYOND) * radius, 1 / radius
    dip = 0.98 * (1 - math.exp(-depth * weight))  # never 1, so that a curve can be divided out
    height = dip / bump(peak, centre, sharpness)
    area = radius * (_bump_area((1 - centre) * sharpness) - _bump_area(-centre * sharpness))
    return (centre, sharpness, 1 - dip, height), 1 - dip + height * area


@routine
def _bump_area(z: float) -> float:
    z = min(max(z, -1.0), 1.0)
    return z * (1 - z * z * (2 / 3 - z * z / 5))


@routine
def draw_ideal(spread: float, hint: float, trust: float, rng: Random) -> float:
    """`trust` is the share of hints that are good."""
    if not math.isnan(hint) and rng.random() < trust:
        return hint + HINT_DOUBT * rng.standard_normal()
    offset = 2 * rng.random() - 1
    if rng.random() < ANYWHERE:
        return 0.5 + (0.5 + _BEYOND) * offset
    return 0.5 + math.copysign(spread * np.cbrt(rng.standard_exponential()), offset)  # Weibull


@routine
def ideal_densities(ideal: float, spread: float, hint: float, trust: float) -> tuple[float, float]:
    """The two parts of the density of `draw_ideal`: without the hint, and by it."""
    off, reach = abs(ideal - 0.5), 0.5 + _BEYOND
    weibull = 3 * off**2 / spread**3 * math.exp(-((off / spread) ** 3))
    free = ((1 - ANYWHERE) * weibull + ANYWHERE * (off <= reach) / reach) / 2
    if math.isnan(hint):
        return free, 0.0
    hinted = math.exp(-(((ideal - hint) / HINT_DOUBT) ** 2) / 2) / math.sqrt(math.tau) / HINT_DOUBT
    return (1 - trust) * free, trust * hinted


@routine
def spread_density(spread: float) -> float:
    """Of its logarithm, less a constant factor."""
    within = SPREADS[0] < spread < SPREADS[1]
    return within / (1 + (math.log(spread / SPREAD) / SPREAD_DOUBT) ** 2)


@routine
def depth_odds(depth: float, factor: float) -> float:
    """How many times as likely it would be, if it were multiplied so."""
    off, step = math.log(depth) - LOG_DEPTH, math.log(factor)
    return math.exp((off**2 - (off + step) ** 2) / (2 * LOG_DEPTH_DOUBT**2))


@routine
def draw_radius(rng: Random) -> float:
    return 0.8 * math.exp(0.38 * rng.standard_normal())


@routine
def draw_weight(rng: Random) -> float:
    """Gamma, with a shape of 2 and a mean of 1."""
    return (rng.standard_exponential() + rng.standard_exponential()) / 2
