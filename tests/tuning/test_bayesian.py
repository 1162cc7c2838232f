"""What the default method learns, and that its sampler draws from the right distribution."""

import numpy as np
import pytest
from scipy import stats

from benchmarks.raters import DIM, STANDARD, Rater, make_taste
from otolith.tuning import Parameter, Tuner
from otolith.tuning.bayesian import taste
from otolith.tuning.bayesian.evidence import Evidence
from otolith.tuning.bayesian.perception import _normal_between
from otolith.tuning.bayesian.sampler import Chain
from otolith.tuning.parameter import Space


def unit_cube(size):
    return [Parameter(f"p{index}", 0, 1) for index in range(size)]


def point(values):
    return np.array(list(values.values()))


def sit(tuner, stars, count, kind="rating", noise=0.5):
    rng = np.random.default_rng(0)
    for _ in range(count):
        shown = tuner.ask_many(4 if kind == "choice" else 1)
        seen = [stars(point(it.values)) + rng.normal(0, noise) for it in shown]
        if kind == "choice":
            tuner.tell(shown[np.argmax(seen)], over=shown)
        elif kind == "thumb":
            tuner.tell(shown[0], thumbs_up=seen[0] > 2.5)
        else:
            tuner.tell(shown[0], rating=np.clip(round(seen[0]), 0, 5))
    return point(tuner.best())


def test_a_hundred_ratings_go_as_far_as_the_genetic_algorithms_six_hundred():
    scores = []
    for seed, family in enumerate([*STANDARD] * 2):
        hidden, tuner = make_taste(family, seed), Tuner(unit_cube(DIM), seed=seed)
        rater = Rater(hidden, seed)
        for _ in range(100):
            it = tuner.ask()
            tuner.tell(it, rating=rater.rate(point(it.values)))
        scores += [hidden.score(point(tuner.best()))]
    assert np.mean(scores) > 0.65  # 0.73, less the chance in so few runs


@pytest.mark.parametrize("kind", ["rating", "thumb", "choice"])
def test_each_kind_of_judgement_finds_the_peak_and_the_parameters_that_matter(kind):
    def stars(x):
        return 5 * np.exp(-((x[1] - 0.25) ** 2 + (x[4] - 0.7) ** 2) / 0.12)

    tuner = Tuner(unit_cube(8), seed=1)
    assert stars(sit(tuner, stars, 60, kind)) > 4.2
    shares = tuner.importance()
    assert set(list(shares)[:2]) == {"p1", "p4"} and shares["p1"] + shares["p4"] > 0.85


def test_a_best_value_at_the_very_end_of_its_range_is_shown_and_found():
    tuner = Tuner(unit_cube(6), seed=1)
    best = sit(tuner, lambda x: 2 + 1.5 * (x[0] - x[1] + x[2] - x[3]), 80, noise=0.3)
    assert best[:4] == pytest.approx([1, 0, 1, 0], abs=0.03)
    assert max(it.candidate.values["p0"] for it in tuner.judgements) == 1


@pytest.mark.parametrize("family", ["corner", "middling"])
def test_ideals_that_are_all_at_ends_or_all_central_are_learned_as_one(family):
    scores = []
    for seed in range(6):
        hidden, tuner = make_taste(family, seed), Tuner(unit_cube(DIM), seed=seed)
        scores += [hidden.score(sit(tuner, lambda x, it=hidden: 1.8 + 3.2 * it.score(x)[0], 80))]
    assert np.mean(scores) > 0.75


def test_a_raters_bias_is_not_taken_for_the_effect_of_what_they_were_shown():
    def best(named):
        rng, tuner = np.random.default_rng(0), Tuner(unit_cube(1), seed=0)
        for rater, bias, low, high in ("harsh", -1.2, 0, 0.55), ("kind", 1.2, 0.45, 1):
            for x in rng.uniform(low, high, 60):
                stars = 3.3 - 2 * abs(x - 0.25) + bias + rng.normal(0, 0.2)
                tuner.tell({"p0": x}, np.clip(stars, 0, 5), rater=rater if named else None)
        return tuner.best()["p0"]

    assert best(named=True) < 0.4 < 0.55 < best(named=False)


def test_one_slip_of_the_thumb_does_not_move_the_best():
    tuner = Tuner(unit_cube(2), seed=0)
    before = sit(tuner, lambda x: 5 - 8 * abs(x[0] - 0.3), 30)
    tuner.tell(tuner.best(), rating=0)
    assert tuner.best()["p0"] == pytest.approx(before[0], abs=0.04)


def test_a_parameter_that_is_shown_to_make_no_odds_keeps_its_default():
    tuner = Tuner([*unit_cube(2), Parameter("idle", 0, 1, default=0.9)], seed=0)
    for x in np.random.default_rng(0).random((400, 3)):
        stars = 5 * np.exp(-((x[0] - 0.3) ** 2 + (x[1] - 0.6) ** 2) / 0.2)
        tuner.tell(dict(zip(("p0", "p1", "idle"), x, strict=True)), rating=round(stars))
    assert point(tuner.best())[:2] == pytest.approx([0.3, 0.6], abs=0.04)
    assert tuner.best()["idle"] == 0.9


def test_a_good_start_is_not_spoilt_by_a_few_noisy_ratings():
    losses = []
    for seed, family in enumerate(STANDARD):
        hidden, tuner = make_taste(family, seed), Tuner(unit_cube(DIM), seed=seed)
        start = (hidden.optimum + np.random.default_rng(seed).normal(0, 0.07, DIM)).clip(0, 1)
        tuner.start_from({f"p{index}": it for index, it in enumerate(start)})
        best = sit(tuner, lambda x, it=hidden: 1.8 + 3.2 * it.score(x)[0], 15, noise=0.7)
        losses += [hidden.score(start) - hidden.score(best)]
    assert np.mean(losses) < 0.05


def test_a_poor_start_is_given_up():
    tuner = Tuner(unit_cube(4), seed=0)
    tuner.start_from({"p0": 0.1, "p1": 0.1})
    best = sit(tuner, lambda x: 5 - 4 * abs(x[0] - 0.8) - 4 * abs(x[1] - 0.75), 40)
    assert best[:2] == pytest.approx([0.8, 0.75], abs=0.12)


@pytest.mark.parametrize("rating", [0, 3, 5])
def test_a_rater_who_always_says_the_same_breaks_nothing(rating):
    tuner = Tuner(unit_cube(3), seed=0)
    assert np.isfinite(sit(tuner, lambda _: rating, 30, noise=0)).all()
    assert list(tuner.importance().values()) == pytest.approx([1 / 3] * 3)


def test_asking_again_gives_another_candidate_even_with_one_parameter():
    tuner = Tuner([Parameter("size", 0, 1, 0.01)], seed=0)
    sit(tuner, lambda x: 5 * x[0], 20)
    assert len({tuner.ask().values["size"] for _ in range(8)}) == 8


def test_with_no_evidence_the_chain_draws_from_the_prior():
    space = Space(unit_cube(4))
    looks, chain = Evidence(space).looks([]), Chain(4, np.random.default_rng(0))
    tastes = chain.draw(looks, space.point({"p0": 0.3}), 20_000, settle=10, apart=12)
    centre, sharpness, _, height = tastes.curves[:, 1:].reshape(4, -1)
    matter = height > 0
    assert matter.mean() == pytest.approx(
        taste.MATTER / (taste.MATTER + 4 * taste.DO_NOT_MATTER), abs=0.02
    )
    rng, bounds = np.random.default_rng(0), (0, 0.1, 0.2, 0.3, 0.4, 0.5, np.inf)
    logs = stats.cauchy(np.log(taste.SPREAD), taste.SPREAD_DOUBT).rvs(50_000, rng)
    spreads = np.exp(logs[(np.log(taste.SPREADS[0]) < logs) & (logs < np.log(taste.SPREADS[1]))])
    offsets = np.where(
        rng.random(len(spreads)) < taste.ANYWHERE,
        rng.uniform(0, 0.8, len(spreads)),
        spreads * rng.weibull(3, len(spreads)),
    )
    for drawn, expected in (tastes.spreads, spreads), (abs(centre[matter] - 0.5), offsets):
        shares = [np.histogram(it, bounds)[0] / len(it) for it in (drawn, expected)]
        assert shares[0] == pytest.approx(shares[1], abs=0.02)
    assert np.median(1 / sharpness[matter]) == pytest.approx(0.8, abs=0.02)


@pytest.mark.parametrize("bounds", [(-0.5, 1), (2, 3), (-1, 4), (1.5, np.inf), (-np.inf, -6)])
def test_a_truncated_normal_is_as_scipy_has_it(bounds):
    rng = np.random.default_rng(0)
    draws = [_normal_between(*bounds, rng) for _ in range(2000)]
    assert stats.kstest(draws, stats.truncnorm(*bounds).cdf).pvalue > 0.001
