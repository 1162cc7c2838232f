"""The answer: the best values, and which parameters matter.

It comes from new chains, and so depends only on the seed and the judgements. Undoing, or saving and
loading, gives the very same answer.
"""

import numpy as np

from otolith.tuning.bayesian.evidence import Looks
from otolith.tuning.bayesian.sampler import Chain
from otolith.tuning.bayesian.search import Promise, Region, climb
from otolith.tuning.bayesian.taste import Tastes
from otolith.tuning.parameter import Array

_CHAINS, _SETTLE = 4, 100
_MOST_DRAWS, _FEWEST_DRAWS = 400, 50  # from each chain
_WORK = 80_000  # draws times looks. Where there are many looks, the draws differ little.
_NEGLIGIBLE = 0.066  # stars, shared equally among the parameters


class Final:
    def __init__(self, looks: Looks, hints: Array, seed: int) -> None:
        count = min(max(_WORK // len(looks.low), _FEWEST_DRAWS), _MOST_DRAWS)
        chains = (Chain(len(hints), np.random.default_rng([seed, 1 + it])) for it in range(_CHAINS))
        draws = [it.draw(looks, hints, count, settle=_SETTLE, apart=1) for it in chains]
        self._tastes, self._seed = Tastes.joined(draws), seed
        self._hills = [it.curves[0, :, -1] for it in draws]  # chains may have found different ones

    def peak(self, home: Array, region: Region) -> Array:
        """The point with the most stars on average. What makes no odds is left at `home`."""
        tastes, rng = self._tastes, np.random.default_rng(self._seed)
        plain = Promise.plain(tastes)
        starts = np.array([home, *self._hills])
        point: Array = max(starts, key=lambda it: climb(it, tastes, plain, region, 2, rng).mean())
        gains = climb(point, tastes, plain, region, 2, rng) - tastes.stars[0]
        losses = (1 - tastes.likings(home) / tastes.likings(point)) @ gains / len(gains)
        return np.where(losses < _NEGLIGIBLE / len(home), home, point)

    def importance(self) -> Array:
        """Shares of the variance that each parameter causes alone, over its whole range."""
        levels = np.linspace(0, 1, 21)[:, None]
        curves = np.array([self._tastes.likings(it).mean(axis=1) for it in levels])
        variances = curves.var(axis=0) / curves.mean(axis=0) ** 2 + 1e-12
        return np.asarray(variances / variances.sum())
