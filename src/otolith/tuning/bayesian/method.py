"""Chooses candidates from what has been judged."""

from collections.abc import Sequence

import numpy as np

from otolith.tuning.bayesian.evidence import Evidence
from otolith.tuning.judgement import Candidate, Judgement
from otolith.tuning.parameter import Array, Space, Values


class Bayesian:
    """Bayesian regression on each parameter and its square, with Thompson sampling."""

    def __init__(self, space: Space, seed: int) -> None:
        self._space = space
        self._evidence = Evidence(space)
        self._rng = np.random.default_rng(seed)

    def propose(
        self, judgements: Sequence[Judgement], start: Values, locked: Values, count: int
    ) -> list[Candidate]:
        mean, covariance = self._fit(judgements)
        draws = self._rng.multivariate_normal(mean, covariance, count, method="cholesky")
        return [Candidate(self._peak(it) | locked) for it in draws]

    def best(self, judgements: Sequence[Judgement], start: Values, locked: Values) -> Values:
        return self._peak(self._fit(judgements)[0]) | ({} if judgements else start) | locked

    def importance(self, judgements: Sequence[Judgement], start: Values) -> Array:
        effect = np.abs(self._fit(judgements)[0][1:].reshape(2, -1)).sum(axis=0)
        return np.asarray(effect / effect.sum())

    def forget_after(self, count: int) -> None:
        self._evidence.forget_after(count)

    def _fit(self, judgements: Sequence[Judgement]) -> tuple[Array, Array]:
        looks = self._evidence.looks(judgements)
        x = looks.points - 0.5
        stars = (looks.low.clip(0, 5) + looks.high.clip(0, 5)) / 2
        stars += looks.chosen == np.arange(len(stars))
        features = np.vstack([np.full(len(stars), 10), x, x * x])
        prior = np.concatenate([[0.3], np.zeros(len(x)), np.full(len(x), -0.5)])
        covariance = np.linalg.inv(features @ features.T + 4 * np.eye(len(prior)))
        return covariance @ (features @ stars + 4 * prior), covariance

    def _peak(self, weights: Array) -> Values:
        slope, curve = weights[1:].reshape(2, -1)
        return self._space.values(0.5 - slope / (2 * np.minimum(curve, -1e-3)))
