"""Draws tastes that fit the evidence, by Metropolis within Gibbs.

Trying a new curve takes one pass over the looks, with no matrix and no exponential in it. So the
cost grows in line with the evidence, where a Gaussian process's grows with its cube.
"""

import math

import numpy as np

from otolith.jit import background_kernel, routine
from otolith.tuning.bayesian import taste
from otolith.tuning.bayesian.evidence import Looks
from otolith.tuning.bayesian.perception import draw_raters, draw_seen
from otolith.tuning.bayesian.regression import Line, Targets, draw_line, fit
from otolith.tuning.bayesian.state import (
    BASE,
    DEPTH,
    GAIN,
    IDEAL,
    MATTERING,
    NOISE,
    RADIUS,
    SPREAD,
    TRUST,
    WEIGHT,
    State,
    draw_shares,
    keep,
    multiply_out,
    scale,
    spread_out,
    trait,
)
from otolith.tuning.bayesian.taste import Random, Tastes, make_curve
from otolith.tuning.parameter import Array

_FLAT = 0.0, 1.0, 1.0, 0.0


class Chain:
    """It goes on from where it was when more looks come, and so needs little time to settle."""

    def __init__(self, size: int, rng: Random) -> None:
        self._state, self._rng = State.first(size, rng), rng

    def draw(self, looks: Looks, hints: Array, count: int, *, settle: int, apart: int) -> Tastes:
        """After `settle` sweeps, take `count` draws that are so many sweeps `apart`."""
        state, raters = self._state, looks.rater.max(initial=-1) + 1
        new_winners = looks.chosen[len(state.seen) :] == np.arange(len(state.seen), len(looks.low))
        self._state = state._replace(
            raters=np.hstack([state.raters, np.zeros((3, raters - state.raters.shape[1]))]),
            seen=np.append(state.seen, taste.RANDOM_STARS + new_winners),
        )
        tastes = Tastes(np.empty((4, len(hints), count)), np.empty((2, count)), np.empty(count))
        scratch = np.empty((3, len(looks.low)))
        _run(self._state, looks, hints, settle, apart, tastes, scratch, self._rng)
        return tastes


@background_kernel
def _run(
    state: State,
    looks: Looks,
    hints: Array,
    settle: int,
    apart: int,
    out: Tastes,
    scratch: Array,
    rng: Random,
) -> None:
    traits, overall, seen, biases = state.traits, state.overall, state.seen, state.raters[0]
    likings, spare, stars = scratch[0], scratch[1], scratch[2]
    mean = multiply_out(traits, overall[DEPTH], looks.points, likings)
    for sweep in range(-settle, apart * out.stars.shape[1]):
        for look in range(len(seen)):
            stars[look] = overall[BASE] + overall[GAIN] * likings[look]
        draw_seen(looks, stars, biases, overall[NOISE], seen, rng)
        overall[NOISE] = draw_raters(looks, stars, seen, state.raters, rng)
        for look in range(len(seen)):
            stars[look] = seen[look] - biases[looks.rater[look]]
        targets = Targets(stars, stars.sum(), overall[NOISE])

        line = fit(targets, likings, _FLAT, likings, mean)
        for deepens in True, False:  # two moves that change every curve at once
            factor = math.exp(0.6 * rng.random() ** 2 * rng.standard_normal())
            depth = overall[DEPTH]
            if deepens:
                depth, odds = depth * factor, taste.depth_odds(depth, factor)
            else:
                odds = spread_out(state, hints, factor)
            new_mean = multiply_out(traits, depth, looks.points, spare)
            new_line = fit(targets, spare, _FLAT, spare, new_mean)
            if _accepts(odds, line, new_line, rng):
                overall[DEPTH], mean, line = depth, new_mean, new_line
                likings, spare = spare, likings
            elif not deepens:
                spread_out(state, hints, 1 / factor)

        for index in range(len(traits)):
            x, hint = looks.points[index], hints[index]
            line, mean = _revise(state, index, x, hint, targets, line, likings, mean, rng)
        draw_shares(state, hints, rng)
        overall[BASE], overall[GAIN] = draw_line(line, mean, rng)
        if sweep >= 0 and sweep % apart == apart - 1:
            keep(state, out, sweep // apart)


@background_kernel
def _revise(
    state: State,
    index: int,
    x: Array,
    hint: float,
    targets: Targets,
    line: Line,
    likings: Array,
    mean: float,
    rng: Random,
) -> tuple[Line, float]:
    """Try new curves for one parameter. Returns the line and the mean liking as they become."""
    traits, overall = state.traits, state.overall
    depth, spread, trust = overall[DEPTH], overall[SPREAD], overall[TRUST]
    now = trait(traits, index)
    curve, own_mean = make_curve(*now, depth)
    if now[WEIGHT]:
        scale(likings, curve, x, -1)
    mean /= own_mean
    for move in range(4):
        (ideal, radius, weight), odds = now, 1.0
        if move < 2:  # a whole new curve, or none
            weight = taste.draw_weight(rng) if rng.random() < overall[MATTERING] else 0.0
            if not (weight or now[WEIGHT]):
                continue
            ideal, radius = taste.draw_ideal(spread, hint, trust, rng), taste.draw_radius(rng)
        elif not weight:
            break
        elif move == 2:  # a nudge
            ideal += 0.3 * rng.random() * rng.standard_normal()
            odds = sum(taste.ideal_densities(ideal, spread, hint, trust))
            odds /= sum(taste.ideal_densities(now[IDEAL], spread, hint, trust))
        elif rng.random() < 0.5:
            radius = taste.draw_radius(rng)
        else:
            weight = taste.draw_weight(rng)
        new_curve, new_mean = make_curve(ideal, radius, weight, depth)
        new_line = fit(targets, likings, new_curve, x, mean * new_mean)
        if _accepts(odds, line, new_line, rng):
            now, curve, own_mean, line = (ideal, radius, weight), new_curve, new_mean, new_line
    if now[WEIGHT]:
        scale(likings, curve, x, 1)
    traits[index, IDEAL], traits[index, RADIUS], traits[index, WEIGHT] = now
    return line, mean * own_mean


@routine
def _accepts(odds: float, line: Line, new_line: Line, rng: Random) -> bool:
    return rng.random() < odds * math.exp(min(new_line.log_fit - line.log_fit, 50.0))
