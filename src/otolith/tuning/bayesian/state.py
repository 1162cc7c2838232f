"""Where a chain stands: one taste, and one account of what the raters saw."""

import math
from typing import NamedTuple

import numpy as np

from otolith.jit import background_kernel, routine
from otolith.tuning.bayesian import perception, taste
from otolith.tuning.bayesian.taste import Curve, Random, Tastes, liking, make_curve
from otolith.tuning.parameter import Array

IDEAL, RADIUS, WEIGHT = range(3)
DEPTH, MATTERING, NOISE, BASE, GAIN = range(5)


class State(NamedTuple):
    """Stars are BASE + GAIN * liking. DEPTH scales every weight, and MATTERING is the share of
    parameters that have one."""

    traits: Array  # for each parameter, IDEAL to WEIGHT
    overall: Array  # DEPTH to GAIN
    shares: Array  # as `draw_ideal` takes them
    raters: Array  # (3, raters): biases, and room to work
    seen: Array  # stars, at each look

    @staticmethod
    def first(size: int, rng: Random) -> "State":
        return State(
            np.column_stack([rng.random(size), np.ones(size), rng.random(size)]),
            np.array([math.exp(taste.LOG_DEPTH), 0.5, perception.NOISE, taste.TOP_STARS / 2, 0.0]),
            np.append(np.divide(taste.ZONE_COUNTS, sum(taste.ZONE_COUNTS)), 0.5),
            np.zeros((3, 0)),
            np.zeros(0),
        )


@routine
def trait(traits: Array, index: int) -> tuple[float, float, float]:
    return traits[index, IDEAL], traits[index, RADIUS], traits[index, WEIGHT]


@background_kernel
def scale(likings: Array, curve: Curve, x: Array, power: int) -> None:
    if power > 0:
        for look in range(len(x)):
            likings[look] *= liking(curve, x[look])
    else:
        for look in range(len(x)):
            likings[look] /= liking(curve, x[look])


@background_kernel
def multiply_out(traits: Array, depth: float, points: Array, likings: Array) -> float:
    """Fill in each look's liking, and return a random candidate's."""
    likings.fill(1.0)
    mean = 1.0
    for index in range(len(traits)):
        if traits[index, WEIGHT]:
            curve, own = make_curve(*trait(traits, index), depth)
            scale(likings, curve, points[index], 1)
            mean *= own
    return mean


@routine
def draw_shares(state: State, hints: Array, rng: Random) -> None:
    """Of the parameters that matter, and among those, of each zone and of good hints."""
    traits, shares = state.traits, state.shares
    middle, side, end = taste.ZONE_COUNTS
    good, bad, matter = taste.GOOD_HINTS, taste.BAD_HINTS, 0
    for index in range(len(traits)):
        if traits[index, WEIGHT]:
            matter += 1
            zoned, hinted = taste.ideal_densities(traits[index, IDEAL], shares, hints[index])
            if hinted and rng.random() * (zoned + hinted) < hinted:
                good += 1
            else:
                zone = taste.zone_of(traits[index, IDEAL])
                middle, side, end = middle + (zone == 0), side + (zone == 1), end + (zone == 2)
                bad += not math.isnan(hints[index])
    shares[0] = rng.beta(middle, side + end)
    shares[1] = rng.beta(side, end) * (1 - shares[0])
    shares[2], shares[3] = 1 - shares[0] - shares[1], rng.beta(good, bad)
    idle = (1 + taste.DO_NOT_MATTER) * len(traits) - matter
    state.overall[MATTERING] = rng.beta(taste.MATTER + matter, idle)


@routine
def keep(state: State, out: Tastes, draw: int) -> None:
    traits, overall = state.traits, state.overall
    for index in range(len(traits)):
        curve, _ = make_curve(*trait(traits, index), overall[DEPTH])
        for part in range(4):
            out.curves[part, index, draw] = curve[part]
    out.stars[0, draw], out.stars[1, draw] = overall[BASE], overall[GAIN]
