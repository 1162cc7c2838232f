"""Judgements as arrays, with an entry for each *look* that someone took at a candidate."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from otolith.tuning.judgement import TOP_RATING, Judgement
from otolith.tuning.parameter import Array, Space


class Looks(NamedTuple):
    points: Array  # (parameters, looks)
    low: Array  # the rater saw at least this many stars
    high: Array  # and at most this many
    answers: Array  # how many answers they could have given
    rater: NDArray[np.int64]
    chosen: NDArray[np.int64]  # in a choice, the winner's look, which comes first; else -1


class Evidence:
    def __init__(self, space: Space) -> None:
        self._space = space
        self._columns = np.empty((len(space.names) + 5, 64))
        self._ends = [0]  # how many looks there are after each judgement
        self._raters: dict[str | None, int] = {}

    def looks(self, judgements: Sequence[Judgement]) -> Looks:
        for judgement in judgements[len(self._ends) - 1 :]:
            self._add(judgement)
        columns = self._columns[:, : self._ends[-1]].copy()
        low, high, answers = columns[-5:-2]
        rater, chosen = columns[-2:].astype(np.int64)
        return Looks(columns[:-5], low, high, answers, rater, chosen)

    def forget_after(self, count: int) -> None:
        del self._ends[count + 1 :]
        raters = int(self._columns[-2, : self._ends[-1]].max(initial=-1)) + 1
        self._raters = dict(list(self._raters.items())[:raters])

    def _add(self, judgement: Judgement) -> None:
        first, shown = self._ends[-1], (judgement.candidate, *judgement.over)
        while first + len(shown) > self._columns.shape[1]:
            self._columns = np.hstack([self._columns, self._columns])
        rater = self._raters.setdefault(judgement.rater, len(self._raters))
        facts = *_meaning(judgement), rater, first if judgement.over else -1
        for look, candidate in enumerate(shown, first):
            self._columns[:-5, look] = self._space.point(candidate.values)
            self._columns[-5:, look] = facts
        self._ends.append(first + len(shown))


def _meaning(judgement: Judgement) -> tuple[float, float, int]:
    """The least and the most stars that lead to this answer, and the number of possible answers."""
    if (rating := judgement.rating) is not None:
        low = rating - 0.5 if rating > 0 else -math.inf
        return low, rating + 0.5 if rating < TOP_RATING else math.inf, TOP_RATING + 1
    if judgement.over:
        return -math.inf, math.inf, len(judgement.over) + 1
    return (TOP_RATING / 2, math.inf, 2) if judgement.thumbs_up else (-math.inf, TOP_RATING / 2, 2)
