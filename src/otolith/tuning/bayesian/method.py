"""Chooses candidates that are likely to be good, and whose ratings would teach the most."""

from collections.abc import Sequence

import numpy as np

from otolith.jit import announcing_compilation
from otolith.tuning.bayesian.evidence import Evidence, Looks
from otolith.tuning.bayesian.final import Final
from otolith.tuning.bayesian.sampler import Chain
from otolith.tuning.bayesian.search import Promise, Region, climb
from otolith.tuning.bayesian.taste import Tastes
from otolith.tuning.judgement import Candidate, Judgement
from otolith.tuning.parameter import Array, Space, Values

# These were chosen on benchmarks/raters.py. Scores change little near them.
_DARING, _DARING_SIDE_BY_SIDE = 1.5, 1.7
_NOVELTY = 2.5
_MARGIN = 0.25
_BOLD = (20, 25, 70, 100), (0, 0.15, 0.15, 0.08)  # judgements, and the chance of a bold candidate
_DRAWS, _DRAWS_IN_A_CROWD = 96, 16

_SIDE_BY_SIDE = 8  # up to so many candidates at once are taken to be for comparing
_WORK = 200  # looks. With more, a suggestion renews only some of the draws.


class Bayesian:
    def __init__(self, space: Space, seed: int) -> None:
        self._space, self._seed, self._size = space, seed, len(space.names)
        self._evidence = Evidence(space)
        self._rng = np.random.default_rng(seed)
        self._hints, self._judged = space.point({}), 0
        self._out: set[tuple[float, ...]] = set()  # proposed since the last judgement
        self.forget_after(0)
        with announcing_compilation():  # now, and not in mid-session
            looks, nothing = self._evidence.looks(()), space.point({})
            self._tastes = self._chain.draw(looks, nothing, _DRAWS, settle=10, apart=1)
            self._spread(np.zeros((1, self._size)), looks, nothing)

    def propose(
        self, judgements: Sequence[Judgement], start: Values, locked: Values, count: int
    ) -> list[Candidate]:
        looks = self._evidence.looks(judgements)
        if len(judgements) != self._judged:
            self._out.clear()
        self._hints, self._judged = self._space.point(start), len(judgements)
        self._renew_tastes(looks)
        points = self._rng.random((count, self._size))
        if 1 < count <= _SIDE_BY_SIDE:
            self._contrast(points, looks, self._space.point(locked))
        else:
            self._spread(points, looks, self._space.point(locked))
            # If the ideals are further out than it seems, one such rating all but proves it.
            bold = self._rng.random(count) < np.interp(self._judged, *_BOLD)
            points[bold] = 2 * points[bold] - 0.5
        return [Candidate(self._fresh(it, locked)) for it in points]

    def best(self, judgements: Sequence[Judgement], start: Values, locked: Values) -> Values:
        home = self._space.defaults | start | locked
        if not judgements:
            return home
        region = self._bounded(0.0, 1.0, self._space.point(locked))
        peak = self._final_for(judgements, start).peak(self._space.point(home), region)
        return self._space.values(peak) | locked

    def importance(self, judgements: Sequence[Judgement], start: Values) -> Array:
        answers = {(it.rating, it.thumbs_up) for it in judgements}
        if len(answers) < 2 and not any(it.over for it in judgements):  # nothing made a difference
            return np.full(self._size, 1 / self._size)
        return self._final_for(judgements, start).importance()

    def forget_after(self, count: int) -> None:
        self._evidence.forget_after(count)
        self._chain, self._looks_heard = Chain(self._size, self._rng), 0
        self._final: tuple[object, Final] | None = None

    def _final_for(self, judgements: Sequence[Judgement], start: Values) -> Final:
        if self._final is None or self._final[0] != (len(judgements), start):
            final = Final(self._evidence.looks(judgements), self._space.point(start), self._seed)
            self._final = (len(judgements), start), final
        return self._final[1]

    def _renew_tastes(self, looks: Looks) -> None:
        """The larger a share of the evidence is new, the more of the draws are out of date."""
        total = len(looks.low)
        news, self._looks_heard = total - self._looks_heard, total
        share = max(_WORK, 10 * news) / max(total, 1)
        count = min(max(round(_DRAWS * share), 2), _DRAWS)
        apart = 3 if total and looks.chosen[-1] >= 0 else 1  # choices make the chain move slowly
        new = self._chain.draw(looks, self._hints, count, settle=min(2 + news, 200), apart=apart)
        self._tastes = Tastes.joined([self._tastes.some(np.arange(count, _DRAWS)), new])

    def _spread(self, points: Array, looks: Looks, held: Array) -> None:
        """Each point is to be rated alone. Among many, each goes by only some of the tastes."""
        shown, tastes = looks.points[:, -_WORK:], self._tastes
        for point in points:
            if len(points) > 1:
                tastes = self._tastes.some(self._rng.permutation(_DRAWS)[:_DRAWS_IN_A_CROWD])
            promise = Promise(_DARING, np.zeros(tastes.stars.shape[1]), *_novelty(shown, held))
            climb(point, tastes, promise, self._region(held), 2, self._rng)
            shown = np.column_stack([shown, point])[:, -_WORK:]

    def _contrast(self, points: Array, looks: Looks, held: Array) -> None:
        """The points are to be compared, so each should be good and might beat the others."""
        tastes, rng, region = self._tastes, self._rng, self._region(held)
        novelty, _ = _novelty(looks.points[:, -_WORK:], held)
        plain = Promise.plain(tastes)
        stars = np.array([climb(it, tastes, plain, region, 0, rng) for it in points])
        for index in [*range(len(points))] * 2:
            others = np.arange(len(points)) != index
            rivals, centre = stars[others].mean(axis=0), points[others].mean(axis=0)
            promise = Promise(_DARING_SIDE_BY_SIDE, rivals, novelty, centre)
            stars[index] = climb(points[index], tastes, promise, self._region(held), 1, rng)

    def _fresh(self, point: Array, locked: Values) -> Values:
        """With few parameters the same point wins until more is known. So stray from it."""
        for stray in np.linspace(0, 0.5, 11):
            nudge = stray * self._rng.standard_normal(self._size) if stray else 0
            values = self._space.values(point + nudge) | locked
            if (key := tuple(values.values())) not in self._out:
                break
        self._out.add(key)
        return values

    def _region(self, held: Array) -> Region:
        """Doubt is always greatest at the ends, so go only as far as one drawn taste has reason
        to, or a hint."""
        draw = self._rng.integers(_DRAWS)
        centres, _, _, heights = self._tastes.curves[..., draw]
        ideals, reach = np.where(heights > 0, centres, 0.5), self._tastes.spreads[draw]
        low, high = np.fmin(ideals, self._hints), np.fmax(ideals, self._hints)
        margin = np.clip(0.5 - 0.9 * reach, 0, _MARGIN)
        return self._bounded(low.clip(0, margin), high.clip(1 - margin, 1), held)

    def _bounded(self, low: Array | float, high: Array | float, held: Array) -> Region:
        free = np.isnan(held)
        return Region(np.where(free, low, held), np.where(free, high, held), self._space.steps)


def _novelty(shown: Array, held: Array) -> tuple[Array, Array]:
    """Favours mixtures of values unlike those shown, as a designed experiment would.

    The model knows that those are the most doubtful, but there are too few draws to show it.
    """
    if not shown.size:
        return np.zeros((len(held),) * 2), np.zeros(len(held))
    centre, free = shown.mean(axis=1), np.isnan(held)
    offsets = (shown - centre[:, None]) * free[:, None]
    doubt = np.linalg.inv(offsets @ offsets.T + np.eye(len(held)))
    scale = _NOVELTY / np.sqrt(doubt.diagonal()[free].sum() + 1e-9)
    np.fill_diagonal(doubt, 0)
    return scale * doubt, centre
