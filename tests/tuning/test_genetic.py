"""The paper's algorithm, step by step."""

import numpy as np

from benchmarks.raters import DIM, STANDARD, Rater, make_taste
from otolith.tuning import Parameter, Tuner

PARAMETERS = [Parameter(f"p{index}", 0, 1) for index in range(DIM)]


def genes(candidates):
    return np.array([list(it.values.values()) for it in candidates])


def parents_of(children, ancestors):
    """For each gene of each child, the ancestor that it came from, or -1 for a mutation."""
    same = np.isclose(genes(children)[:, None], genes(ancestors), rtol=0, atol=1e-12)
    return np.where(same.any(axis=1), same.argmax(axis=1), -1)


def test_a_hundred_ratings_breed_the_top_twenty_by_roulette_one_cut_and_mutation():
    tuner = Tuner(PARAMETERS, "genetic", seed=0)
    first = [tuner.ask() for _ in range(100)]
    for index, it in enumerate(first):
        assert tuner.ask().generation == 0
        tuner.tell(it, rating=5 if index < 10 else 1 if index < 20 else 0)
    second = tuner.ask_many(100)
    assert {it.generation for it in second} == {1}
    parents = parents_of(second, first)
    assert parents.max() < 20
    assert 0.005 < np.mean(parents < 0) < 0.04
    assert 0.7 < np.mean(parents[parents >= 0] < 10) < 0.92
    cuts = [np.count_nonzero(np.diff(it[it >= 0])) for it in parents]
    assert max(cuts) == 1 and sum(cuts) > 95


def test_a_generous_raters_candidates_do_not_take_over():
    tuner = Tuner(PARAMETERS, "genetic", seed=0)
    first = tuner.ask_many(100)
    for index, it in enumerate(first):
        generous, good = index < 50, index % 5 == 0
        tuner.tell(it, rating=3 * generous + 2 * good, rater=int(generous))
    parents = parents_of(tuner.ask_many(100), first)
    assert not (parents[parents >= 0] % 5).any()


def test_six_hundred_ratings_go_most_of_the_way():
    scores = []
    for family in STANDARD:
        taste, tuner = make_taste(family, 0), Tuner(PARAMETERS, "genetic", seed=0)
        rater = Rater(taste, 0)
        for _ in range(6):
            for it in tuner.ask_many(100):
                tuner.tell(it, rating=rater.rate(genes([it])[0]))
        scores += [taste.score(np.array(list(tuner.best().values())))]
    assert np.mean(scores) > 0.65
