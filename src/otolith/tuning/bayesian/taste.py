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

# An ideal lies near the middle, to one side, or about an end. How many do which is learned.
ZONES = 0.0, 0.1, 0.42, 0.8  # their bounds, as distances from the middle
ZONE_COUNTS = 0.25, 4.0, 0.35

# A value set by hand is a hint. How many of those are about right is learned too.
GOOD_HINTS, BAD_HINTS, HINT_DOUBT = 1.5, 0.5, 0.09


class Tastes(NamedTuple):
    """Many draws of a taste. The last axis of each array runs over them."""

    curves: Array  # (4, parameters, draws)
    stars: Array  # (2, draws): those for no liking, and those added by full liking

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
    centre, sharpness = peak + (ideal - peak) * radius, 1 / radius
    dip = 0.98 * (1 - math.exp(-depth * weight))  # never 1, so that a curve can be divided out
    height = dip / bump(peak, centre, sharpness)
    area = radius * (_bump_area((1 - centre) * sharpness) - _bump_area(-centre * sharpness))
    return (centre, sharpness, 1 - dip, height), 1 - dip + height * area


@routine
def _bump_area(z: float) -> float:
    z = min(max(z, -1.0), 1.0)
    return z * (1 - z * z * (2 / 3 - z * z / 5))


@routine
def zone_of(ideal: float) -> int:
    return int(abs(ideal - 0.5) > ZONES[1]) + int(abs(ideal - 0.5) > ZONES[2])


@routine
def draw_ideal(shares: Array, hint: float, rng: Random) -> float:
    """`shares` has each zone's share of the ideals, and then the share of hints that are good."""
    if not math.isnan(hint) and rng.random() < shares[3]:
        return hint + HINT_DOUBT * rng.standard_normal()
    chance = rng.random()
    zone = int(chance > shares[0]) + int(chance > shares[0] + shares[1])
    offset = 2 * rng.random() - 1
    return 0.5 + math.copysign(ZONES[zone], offset) + offset * (ZONES[zone + 1] - ZONES[zone])


@routine
def ideal_densities(ideal: float, shares: Array, hint: float) -> tuple[float, float]:
    """The two parts of the density of `draw_ideal`: by the zones, and by the hint."""
    zone = zone_of(ideal)
    zoned = shares[zone] / (2 * (ZONES[zone + 1] - ZONES[zone])) * (abs(ideal - 0.5) <= ZONES[3])
    if math.isnan(hint):
        return zoned, 0.0
    hinted = (
        math.exp(-(((ideal - hint) / HINT_DOUBT) ** 2) / 2) / math.sqrt(2 * math.pi) / HINT_DOUBT
    )
    return (1 - shares[3]) * zoned, shares[3] * hinted


@routine
def draw_radius(rng: Random) -> float:
    return 0.8 * math.exp(0.38 * rng.standard_normal())


@routine
def draw_weight(rng: Random) -> float:
    """Gamma, with a shape of 2 and a mean of 1."""
    return (rng.standard_exponential() + rng.standard_exponential()) / 2
