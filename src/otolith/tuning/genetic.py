"""The genetic algorithm of Henshall, Teahan and ap Cenydd.

A generation is a function of the seed and of the 100 judgements before it, whichever generations
those were of. So a late rating still counts, and there is nothing else to save or to undo.
"""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from otolith.tuning.judgement import TOP_RATING, Candidate, Judgement
from otolith.tuning.parameter import Array, Space, Values

POPULATION = 100
PARENTS = 20
MUTATION_CHANCE = 0.02  # for each gene. The paper says only that it is small.
_HINTED = 0.4  # the share of the first generation that has each value set by hand
_DOUBT = 4  # a rater's bias is found as if they had also given this many average ratings


class Genetic:
    def __init__(self, space: Space, seed: int) -> None:
        self._space, self._seed = space, seed
        self._generation = -1
        self._queue: Iterator[Values] = iter(())
        self._start: Values = {}

    def propose(
        self, judgements: Sequence[Judgement], start: Values, locked: Values, count: int
    ) -> list[Candidate]:
        """The population is in random order, and each is handed out before any is again."""
        generation = len(judgements) // POPULATION
        if (generation, start) != (self._generation, self._start):
            bred = map(self._space.values, self._breed(judgements, generation, start))
            judged = [_genes(it) for it in _shown(judgements[generation * POPULATION :])]
            self._queue = itertools.cycle(sorted(bred, key=judged.__contains__))
            self._generation, self._start = generation, start
        return [
            Candidate(genes | locked, generation, {name: genes[name] for name in locked})
            for genes in itertools.islice(self._queue, count)
        ]

    def best(self, judgements: Sequence[Judgement], start: Values, locked: Values) -> Values:
        """The mean of the fittest: one rating is too noisy to pick a single winner by."""
        if not judgements:
            return self._space.defaults | start | locked
        parents, fitness = self._fittest(
            judgements[-POPULATION:], np.random.default_rng(self._seed)
        )
        return self._space.values(np.average(parents, 0, fitness)) | locked

    def forget_after(self, count: int) -> None:
        if count // POPULATION != self._generation:
            self._generation = -1

    def _breed(self, judgements: Sequence[Judgement], generation: int, start: Values) -> Array:
        rng = np.random.default_rng([self._seed, generation])
        shape = POPULATION, len(self._space.names)
        if generation == 0:
            genes, hints = self._random_genes(rng, shape), self._space.point(start)
            return np.where(np.isnan(hints) | (rng.random(shape) > _HINTED), genes, hints)
        last = judgements[(generation - 1) * POPULATION : generation * POPULATION]
        parents, fitness = self._fittest(last, rng)
        wheel = fitness / fitness.sum()
        pairs = [
            rng.choice(len(parents), 2, replace=False, p=wheel) for _ in range(POPULATION // 2)
        ]
        mothers, fathers = parents[np.transpose(pairs)]
        before_cut = np.arange(shape[1]) < rng.integers(1, max(shape[1], 2), (len(pairs), 1))
        children = np.concatenate(
            [np.where(before_cut, mothers, fathers), np.where(before_cut, fathers, mothers)]
        )
        mutated = rng.random(shape) < MUTATION_CHANCE
        return rng.permutation(np.where(mutated, self._random_genes(rng, shape), children))

    def _random_genes(self, rng: np.random.Generator, shape: tuple[int, int]) -> Array:
        """Half a step past each end, so that the end steps are as likely as the others."""
        return rng.uniform(-self._space.steps / 2, 1 + self._space.steps / 2, shape)

    def _fittest(
        self, judgements: Sequence[Judgement], rng: np.random.Generator
    ) -> tuple[Array, Array]:
        """The top fifth's genes and their mean ratings. Ties are broken at random."""
        shown = _shown(judgements)
        stars = np.zeros(len(shown))
        stars[: len(judgements)] = _without_bias(judgements)
        points = [self._space.point(_genes(it)) for it in shown]
        genes, which = np.unique(points, axis=0, return_inverse=True)
        fitness = np.bincount(which, stars) / np.bincount(which)
        count = max(len(judgements) * PARENTS // POPULATION, 1)
        ranked = np.lexsort((rng.random(len(genes)), -fitness))
        top = np.resize(ranked[:count], count)
        return genes[top], np.maximum(fitness[top], 0.01)


def _shown(judgements: Sequence[Judgement]) -> list[Candidate]:
    """The judged candidates in order, and then the losers of choices."""
    return [it.candidate for it in judgements] + [loser for it in judgements for loser in it.over]


def _genes(candidate: Candidate) -> Values:
    return candidate.values | candidate.genes


def _without_bias(judgements: Sequence[Judgement]) -> Array:
    """A thumb up or a win is a top rating, and a thumb down is 0."""
    stars = np.array(
        [
            TOP_RATING * (it.thumbs_up is not False) if it.rating is None else it.rating
            for it in judgements
        ],
        float,
    )
    _, rater = np.unique([it.rater or "" for it in judgements], return_inverse=True)
    bias = np.bincount(rater, stars - stars.mean()) / (np.bincount(rater) + _DOUBT)
    return np.asarray(stars - bias[rater])
