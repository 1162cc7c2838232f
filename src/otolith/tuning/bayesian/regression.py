"""Stars against liking: a line through the stars of a random candidate and of the best one.

The line is integrated out while curves are tried, so a new curve is not held back by an old line.
"""

import math
from typing import NamedTuple

from otolith.jit import background_kernel, routine
from otolith.tuning.bayesian import taste
from otolith.tuning.bayesian.taste import Curve, Random, liking
from otolith.tuning.parameter import Array


class Targets(NamedTuple):
    """The stars that were seen at each look, without the rater's bias."""

    stars: Array
    total: float
    noise: float


class Line(NamedTuple):
    """A Gaussian belief about the two ends. `log_fit` is the log likelihood, less a constant."""

    log_fit: float
    top: float
    random: float
    top_precision: float
    cross_precision: float
    random_precision: float


@background_kernel
def fit(targets: Targets, others: Array, curve: Curve, x: Array, mean_liking: float) -> Line:
    """With liking as `others` times a curve of `x`, and `mean_liking` for a random candidate."""
    stars, count = targets.stars, len(x)
    plain = squared = crossed = 0.0
    for look in range(count):
        above = others[look] * liking(curve, x[look]) - mean_liking
        plain += above
        squared += above * above
        crossed += above * stars[look]

    # A score is 0 for a random candidate, and 1 for the best.
    to_score, weight = 1 / max(1 - mean_liking, 1e-6), targets.noise**-2
    plain, squared, crossed = plain * to_score, squared * to_score**2, crossed * to_score
    top_prior, random_prior = taste.TOP_DOUBT**-2, taste.RANDOM_DOUBT**-2
    a = weight * squared + top_prior
    b = weight * (plain - squared)
    c = weight * (count - 2 * plain + squared) + random_prior
    u = weight * crossed + top_prior * taste.TOP_STARS
    v = weight * (targets.total - crossed) + random_prior * taste.RANDOM_STARS
    determinant = a * c - b * b
    top, random = (c * u - b * v) / determinant, (a * v - b * u) / determinant
    return Line((u * top + v * random - math.log(determinant)) / 2, top, random, a, b, c)


@routine
def draw_line(line: Line, mean_liking: float, rng: Random) -> tuple[float, float]:
    """The stars for no liking, and those that full liking adds."""
    lean = line.cross_precision / line.top_precision
    shift = rng.standard_normal() / math.sqrt(line.random_precision - lean * line.cross_precision)
    top = line.top - lean * shift + rng.standard_normal() / math.sqrt(line.top_precision)
    gain = (top - line.random - shift) / max(1 - mean_liking, 1e-6)
    return top - gain, gain
