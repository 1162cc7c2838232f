"""Chooses candidates, and the best values, from draws of the taste."""

from collections.abc import Sequence

import numpy as np

from otolith.jit import announcing_compilation
from otolith.tuning.bayesian.evidence import Evidence, Looks
from otolith.tuning.bayesian.sampler import Chain
from otolith.tuning.bayesian.search import Promise, Region, climb
from otolith.tuning.bayesian.taste import Tastes
from otolith.tuning.judgement import Candidate, Judgement
from otolith.tuning.parameter import Array, Space, Values

_DRAWS = 96
_APART = 1
_WORK = 200  # looks. With more, a suggestion renews only some of the draws.
_DARING, _DARING_SIDE_BY_SIDE = 1.4, 1.7
_NOVELTY = 3.0
_MARGIN = 0.22
_SIDE_BY_SIDE = 8
_SUB = 16
_CHAINS, _FINAL_DRAWS = 4, 400


class Bayesian:
    def __init__(self, space: Space, seed: int) -> None:
        self._space, self._seed, self._size = space, seed, len(space.names)
        self._evidence = Evidence(space)
        self._rng = np.random.default_rng(seed)
        self._chain = Chain(self._size, self._rng)
        self._final: tuple[object, Tastes] | None = None
        with announcing_compilation():  # now, and not in mid-session
            looks, hints = self._evidence.looks(()), space.point({})
            self._tastes = self._chain.draw(looks, hints, _DRAWS, settle=10, apart=1)
            self._looks_heard = 0
            self._peak(self._tastes, {}, {})

    def propose(
        self, judgements: Sequence[Judgement], start: Values, locked: Values, count: int
    ) -> list[Candidate]:
        looks = self._evidence.looks(judgements)
        self._renew_tastes(looks, self._space.point(start))
        points, held = self._rng.random((count, self._size)), self._space.point(locked)
        if 1 < count <= _SIDE_BY_SIDE:
            self._contrast(points, looks, held)
        else:
            self._spread(points, looks, held)
        return [Candidate(self._space.values(it) | locked) for it in points]

    def best(self, judgements: Sequence[Judgement], start: Values, locked: Values) -> Values:
        if not judgements:
            return self._space.defaults | start | locked
        return self._peak(self._final_tastes(judgements, start), start, locked)

    def importance(self, judgements: Sequence[Judgement], start: Values) -> Array:
        """Shares of the variance that each parameter causes alone, over its whole range."""
        if not judgements:
            return np.full(self._size, 1 / self._size)
        variances = self._final_tastes(judgements, start).variances() + 1e-12
        return np.asarray(variances / variances.sum())

    def forget_after(self, count: int) -> None:
        self._evidence.forget_after(count)
        self._chain, self._looks_heard, self._final = Chain(self._size, self._rng), 0, None

    def _renew_tastes(self, looks: Looks, hints: Array) -> None:
        total = len(looks.low)
        news, self._looks_heard = total - self._looks_heard, total
        share = max(_WORK, 10 * news) / max(total, 1)
        count = min(max(round(_DRAWS * share), 2), _DRAWS)
        new = self._chain.draw(looks, hints, count, settle=min(2 + news, 200), apart=_APART)
        old = Tastes(*(it[..., count:] for it in self._tastes))
        self._tastes = Tastes.joined([old, new])

    def _spread(self, points: Array, looks: Looks, held: Array) -> None:
        """Each point is to be rated alone. Among many, each goes by only some of the tastes."""
        shown = looks.points[:, -_WORK:]
        for point in points:
            tastes = self._tastes
            if len(points) > 1:
                some = self._rng.choice(_DRAWS, _SUB, replace=False)
                tastes = Tastes(*(it.take(some, axis=-1) for it in tastes))
            novelty, centre = _novelty(shown, held)
            promise = Promise(_DARING, np.zeros(tastes.stars.shape[1]), novelty, centre)
            climb(point, tastes, promise, self._region(held), 2, self._rng)
            shown = np.column_stack([shown, point])[:, -_WORK:]

    def _contrast(self, points: Array, looks: Looks, held: Array) -> None:
        """The points are to be compared, so each should be good and might beat the others."""
        region, (novelty, _) = self._region(held), _novelty(looks.points[:, -_WORK:], held)
        plain = self._plain_promise(_DRAWS)
        stars = np.array([climb(it, self._tastes, plain, region, 0, self._rng) for it in points])
        for index in [*range(len(points))] * 2:
            others = np.arange(len(points)) != index
            rivals, centre = stars[others].mean(axis=0), points[others].mean(axis=0)
            promise = Promise(_DARING_SIDE_BY_SIDE, rivals, novelty, centre)
            stars[index] = climb(points[index], self._tastes, promise, region, 1, self._rng)

    def _region(self, held: Array) -> Region:
        """Doubt is always greatest at the ends. So go there only as often as the ideal may be."""
        ideals = self._tastes.curves[
            0, range(self._size), self._rng.integers(_DRAWS, size=self._size)
        ]
        return self._bounded(ideals.clip(0, _MARGIN), ideals.clip(1 - _MARGIN, 1), held)

    def _bounded(self, low: Array | float, high: Array | float, held: Array) -> Region:
        free = np.isnan(held)
        return Region(np.where(free, low, held), np.where(free, high, held), self._space.steps)

    def _plain_promise(self, draws: int) -> Promise:
        return Promise(0.0, np.zeros(draws), np.zeros((self._size,) * 2), np.zeros(self._size))

    def _peak(self, tastes: Tastes, start: Values, locked: Values) -> Values:
        point = self._space.point(self._space.defaults | start)
        region = self._bounded(0.0, 1.0, self._space.point(locked))
        promise, rng = self._plain_promise(tastes.stars.shape[1]), np.random.default_rng(self._seed)
        climb(point, tastes, promise, region, 4, rng)
        return self._space.values(point) | locked

    def _final_tastes(self, judgements: Sequence[Judgement], start: Values) -> Tastes:
        """From new chains, so that undoing, or saving and loading, gives the very same answer."""
        key = len(judgements), start
        if self._final is None or self._final[0] != key:
            looks, hints = self._evidence.looks(judgements), self._space.point(start)
            count = max(_FINAL_DRAWS * _WORK // max(len(looks.low), _WORK), 50)
            chains = [
                Chain(self._size, np.random.default_rng([self._seed, it + 1]))
                for it in range(_CHAINS)
            ]
            draws = [it.draw(looks, hints, count, settle=100, apart=1) for it in chains]
            self._final = key, Tastes.joined(draws)
        return self._final[1]


def _novelty(shown: Array, held: Array) -> tuple[Array, Array]:
    """Favours mixtures of values unlike those shown, as a designed experiment would.

    The draws know that those are the most doubtful, but there are too few of them to show it.
    """
    if not shown.size:
        return np.zeros((len(held),) * 2), np.zeros(len(held))
    centre, free = shown.mean(axis=1), np.isnan(held)
    offsets = (shown - centre[:, None]) * free[:, None]
    doubt = np.linalg.inv(offsets @ offsets.T + np.eye(len(held)))
    scale = _NOVELTY / np.sqrt(doubt.diagonal()[free].sum() + 1e-9)
    np.fill_diagonal(doubt, 0)
    return scale * doubt, centre
