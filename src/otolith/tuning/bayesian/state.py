"""Where a chain stands: one taste, and one account of what the raters saw."""

import math
from typing import NamedTuple

import numpy as np

from otolith.jit import background_kernel, routine
from otolith.tuning.bayesian import perception, taste
from otolith.tuning.bayesian.taste import Curve, Random, Tastes, liking, make_curve
from otolith.tuning.parameter import Array

IDEAL, RADIUS, WEIGHT = range(3)
DEPTH, SPREAD, MATTERING, TRUST, NOISE, BASE, GAIN = range(7)


class State(NamedTuple):
    """Stars are BASE + GAIN * liking. DEPTH scales every weight, and MATTERING is the share of
    parameters that have one. SPREAD and TRUST are as `draw_ideal` takes them."""

    traits: Array  # for each parameter, IDEAL to WEIGHT
    overall: Array  # DEPTH to GAIN
    raters: Array  # (3, raters): biases, and room to work
    seen: Array  # stars, at each look

    @staticmethod
    def first(size: int, rng: Random) -> "State":
        depth, base = math.exp(taste.LOG_DEPTH), taste.TOP_STARS / 2
        return State(
            np.column_stack([rng.random(size), np.ones(size), rng.random(size)]),
            np.array([depth, taste.SPREAD, 0.5, 0.5, perception.NOISE, base, 0.0]),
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
    """Of the parameters that matter, and among those, of hints that are good."""
    traits, overall = state.traits, state.overall
    good, bad, matter = taste.GOOD_HINTS, taste.BAD_HINTS, 0
    for index in range(len(traits)):
        matter += traits[index, WEIGHT] > 0
        if traits[index, WEIGHT] and not math.isnan(hints[index]):
            ideal, hint = traits[index, IDEAL], hints[index]
            free, hinted = taste.ideal_densities(ideal, overall[SPREAD], hint, overall[TRUST])
            is_good = rng.random() * (free + hinted) < hinted
            good, bad = good + is_good, bad + (not is_good)
    overall[TRUST] = rng.beta(good, bad)
    idle = (1 + taste.DO_NOT_MATTER) * len(traits) - matter
    overall[MATTERING] = rng.beta(taste.MATTER + matter, idle)


@routine
def spread_out(state: State, hints: Array, factor: float) -> float:
    """Move the spread, and with it the ideals that have no hint. Returns how many times as likely
    that is before any evidence. One by one, they would never all get to the ends."""
    traits, spread, trust = state.traits, state.overall[SPREAD], state.overall[TRUST]
    state.overall[SPREAD] = spread * factor
    odds = taste.spread_density(spread * factor) / taste.spread_density(spread)
    for index in range(len(traits)):
        if traits[index, WEIGHT]:
            ideal, hint = traits[index, IDEAL], hints[index]
            stretch = factor if math.isnan(hint) else 1.0
            moved = traits[index, IDEAL] = 0.5 + stretch * (ideal - 0.5)
            odds *= stretch * sum(taste.ideal_densities(moved, spread * factor, hint, trust))
            odds /= sum(taste.ideal_densities(ideal, spread, hint, trust))
    return odds


@routine
def keep(state: State, out: Tastes, draw: int) -> None:
    traits, overall = state.traits, state.overall
    for index in range(len(traits)):
        curve, _ = make_curve(*trait(traits, index), overall[DEPTH])
        for part in range(4):
            out.curves[part, index, draw] = curve[part]
    out.stars[0, draw], out.stars[1, draw] = overall[BASE], overall[GAIN]
    out.spreads[draw] = overall[SPREAD]
