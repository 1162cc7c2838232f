"""Draws tastes that fit the evidence, by Metropolis within Gibbs.

Trying a new curve takes one pass over the looks, with no matrix and no exponential in it. So the
cost grows in line with the evidence, where a Gaussian process's grows with its cube.
"""

import math
from typing import NamedTuple

import numpy as np

from otolith.jit import background_kernel, routine
from otolith.tuning.bayesian import taste
from otolith.tuning.bayesian.evidence import Looks
from otolith.tuning.bayesian.perception import NOISE, draw_raters, draw_seen
from otolith.tuning.bayesian.regression import Line, Targets, draw_line, fit
from otolith.tuning.bayesian.taste import Curve, Random, Tastes, liking, make_curve
from otolith.tuning.parameter import Array

_FLAT = 0.0, 1.0, 1.0, 0.0


class _State(NamedTuple):
    traits: Array  # (parameters, 3): ideal, radius and weight
    shares: Array  # as `draw_ideal` takes them
    overall: Array  # depth, the share of parameters that matter, noise, and the line's two numbers
    raters: Array  # (3, raters): biases, and room to work
    seen: Array


class Chain:
    """It goes on from where it was when more looks come, and so needs little time to settle."""

    def __init__(self, size: int, rng: Random) -> None:
        traits = np.column_stack([rng.random(size), np.ones(size), rng.random(size)])
        shares = np.append(np.divide(taste.ZONE_COUNTS, sum(taste.ZONE_COUNTS)), 0.5)
        overall = np.array([math.exp(taste.LOG_DEPTH), 0.5, NOISE, taste.TOP_STARS / 2, 0.0])
        self._state, self._rng = (
            _State(traits, shares, overall, np.zeros((3, 0)), np.zeros(0)),
            rng,
        )

    def draw(self, looks: Looks, hints: Array, count: int, *, settle: int, apart: int) -> Tastes:
        """After `settle` sweeps, take `count` draws that are so many sweeps `apart`."""
        state, raters = self._state, looks.rater.max(initial=-1) + 1
        new_winners = looks.chosen[len(state.seen) :] == np.arange(len(state.seen), len(looks.low))
        self._state = state._replace(
            raters=np.hstack([state.raters, np.zeros((3, raters - state.raters.shape[1]))]),
            seen=np.append(state.seen, taste.RANDOM_STARS + new_winners),
        )
        tastes = Tastes(np.empty((4, len(hints), count)), np.empty((2, count)))
        scratch = np.empty((3, len(looks.low)))
        _run(self._state, looks, hints, settle, apart, tastes, scratch, self._rng)
        return tastes


@background_kernel
def _run(
    state: _State,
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
    mean = _multiply_out(traits, overall[0], looks.points, likings)
    for sweep in range(-settle, apart * out.stars.shape[1]):
        for look in range(len(seen)):
            stars[look] = overall[3] + overall[4] * likings[look]
        draw_seen(looks, stars, biases, overall[2], seen, rng)
        overall[2] = draw_raters(looks, stars, seen, state.raters, rng)
        for look in range(len(seen)):
            stars[look] = seen[look] - biases[looks.rater[look]]
        targets = Targets(stars, stars.sum(), overall[2])

        line = fit(targets, likings, _FLAT, likings, mean)
        depth = overall[0] * math.exp(0.6 * rng.random() ** 2 * rng.standard_normal())
        new_mean = _multiply_out(traits, depth, looks.points, spare)
        new_line = fit(targets, spare, _FLAT, spare, new_mean)
        gain = new_line.log_fit - line.log_fit + _depth_prior(depth) - _depth_prior(overall[0])
        if gain > -rng.standard_exponential():
            overall[0], mean, line, likings, spare = depth, new_mean, new_line, spare, likings

        for index in range(len(traits)):
            x, hint = looks.points[index], hints[index]
            line, mean = _revise(state, index, x, hint, targets, line, likings, mean, rng)
        _draw_shares(state, hints, rng)
        overall[3], overall[4] = draw_line(line, mean, rng)
        if sweep >= 0 and sweep % apart == apart - 1:
            _keep(state, out, sweep // apart)


@background_kernel
def _revise(
    state: _State,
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
    traits, shares, depth = state.traits, state.shares, state.overall[0]
    now = traits[index, 0], traits[index, 1], traits[index, 2]
    curve, own_mean = make_curve(*now, depth)
    if now[2]:
        _scale(likings, curve, x, -1)
    mean /= own_mean
    for move in range(4):
        (ideal, radius, weight), odds = now, 1.0
        if move < 2:
            weight = taste.draw_weight(rng) if rng.random() < state.overall[1] else 0.0
            if not (weight or now[2]):
                continue
            ideal, radius = taste.draw_ideal(shares, hint, rng), taste.draw_radius(rng)
        elif not weight:
            break
        elif move == 2:
            ideal += 0.3 * rng.random() * rng.standard_normal()
            odds = sum(taste.ideal_densities(ideal, shares, hint))
            odds /= sum(taste.ideal_densities(now[0], shares, hint))
        elif rng.random() < 0.5:
            radius = taste.draw_radius(rng)
        else:
            weight = taste.draw_weight(rng)
        new_curve, new_mean = make_curve(ideal, radius, weight, depth)
        new_line = fit(targets, likings, new_curve, x, mean * new_mean)
        if rng.random() < odds * math.exp(min(new_line.log_fit - line.log_fit, 50.0)):
            now, curve, own_mean, line = (ideal, radius, weight), new_curve, new_mean, new_line
    if now[2]:
        _scale(likings, curve, x, 1)
    else:
        now = taste.draw_ideal(shares, hint, rng), now[1], 0.0
    traits[index, 0], traits[index, 1], traits[index, 2] = now
    return line, mean * own_mean


@background_kernel
def _scale(likings: Array, curve: Curve, x: Array, power: int) -> None:
    if power > 0:
        for look in range(len(x)):
            likings[look] *= liking(curve, x[look])
    else:
        for look in range(len(x)):
            likings[look] /= liking(curve, x[look])


@background_kernel
def _multiply_out(traits: Array, depth: float, points: Array, likings: Array) -> float:
    """Fill in each look's liking, and return a random candidate's."""
    likings.fill(1.0)
    mean = 1.0
    for index in range(len(traits)):
        if traits[index, 2]:
            curve, own = make_curve(traits[index, 0], traits[index, 1], traits[index, 2], depth)
            _scale(likings, curve, points[index], 1)
            mean *= own
    return mean


@routine
def _depth_prior(depth: float) -> float:
    return -(((math.log(depth) - taste.LOG_DEPTH) / taste.LOG_DEPTH_DOUBT) ** 2) / 2


@routine
def _draw_shares(state: _State, hints: Array, rng: Random) -> None:
    """Of the parameters that matter, and among those, of each zone and of good hints."""
    traits, shares = state.traits, state.shares
    middle, side, end = taste.ZONE_COUNTS
    good, bad, matter = taste.GOOD_HINTS, taste.BAD_HINTS, 0
    for index in range(len(traits)):
        if traits[index, 2]:
            matter += 1
            zoned, hinted = taste.ideal_densities(traits[index, 0], shares, hints[index])
            if hinted and rng.random() * (zoned + hinted) < hinted:
                good += 1
            else:
                zone = taste.zone_of(traits[index, 0])
                middle, side, end = middle + (zone == 0), side + (zone == 1), end + (zone == 2)
                bad += not math.isnan(hints[index])
    shares[0] = rng.beta(middle, side + end)
    shares[1] = rng.beta(side, end) * (1 - shares[0])
    shares[2], shares[3] = 1 - shares[0] - shares[1], rng.beta(good, bad)
    idle = (1 + taste.DO_NOT_MATTER) * len(traits) - matter
    state.overall[1] = rng.beta(taste.MATTER + matter, idle)


@routine
def _keep(state: _State, out: Tastes, draw: int) -> None:
    traits, overall = state.traits, state.overall
    for index in range(len(traits)):
        curve, _ = make_curve(traits[index, 0], traits[index, 1], traits[index, 2], overall[0])
        for part in range(4):
            out.curves[part, index, draw] = curve[part]
    out.stars[0, draw], out.stars[1, draw] = overall[3], overall[4]
