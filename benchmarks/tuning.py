"""How many judgements each method needs, from simulated raters: python benchmarks/tuning.py

A run has one hidden taste in 33 parameters, and one noisy rater who is sometimes careless. A score
is 0 for a random candidate and 1 for the best possible. The Bayesian method is scored on `best()`.
The genetic algorithm and CMA-ES are scored on the mean of their population: for the former, that
of the generation which has just been rated. The constants were chosen on other seeds.
"""

import argparse
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
from raters import DIM, OTHERS, STANDARD, Rater, make_taste

from otolith.tuning import BackgroundTuner, Parameter, Tuner

PARAMETERS = [Parameter(f"p{index}", 0, 1) for index in range(DIM)]


def point(values):
    return np.array(list(values.values()))


def rate(tuner, rater):
    candidate = tuner.ask()
    tuner.tell(candidate, rating=rater.rate(point(candidate.values)))


def thumb(tuner, rater):
    candidate = tuner.ask()
    tuner.tell(candidate, thumbs_up=rater.thumbs_up(point(candidate.values)))


def choose(tuner, rater):
    four = tuner.ask_many(4)
    tuner.tell(four[rater.choose(np.array([point(it.values) for it in four]))], over=four)


def rate_twenty(tuner, rater):
    """As in a crowd study, where a generation is out all at once."""
    for it in tuner.ask_many(20):
        tuner.tell(it, rating=rater.rate(point(it.values)))


def bayesian(judge, marks, rater, seed):
    tuner = Tuner(PARAMETERS, seed=seed)
    for count in marks:
        while len(tuner.judgements) < count:
            judge(tuner, rater)
        yield count, point(tuner.best())


def genetic(rater, seed):
    tuner = Tuner(PARAMETERS, "genetic", seed)
    for count in range(100, 601, 100):
        generation = tuner.ask_many(100)
        for it in generation:
            tuner.tell(it, rating=rater.rate(point(it.values)))
        if count in (300, 600):
            yield count, np.mean([point(it.values) for it in generation], axis=0)


def cma_es(rater, seed):
    import cma

    options = {"bounds": [0, 1], "popsize": 25, "seed": seed, "verbose": -9}
    strategy = cma.CMAEvolutionStrategy([0.5] * DIM, 0.25, options)
    for count in range(25, 601, 25):
        points = strategy.ask()
        strategy.tell(points, [-rater.rate(it) for it in points])
        if count in (100, 300, 600):
            yield count, strategy.result.xfavorite


METHODS = {
    "genetic": ("Genetic, {} ratings", genetic),
    "cma": ("CMA-ES, {} ratings", cma_es),
    "ratings": ("Bayesian, {} ratings", partial(bayesian, rate, (50, 75, 85, 100, 150))),
    "choices": ("Bayesian, {} choices of four", partial(bayesian, choose, (50,))),
    "crowd": ("Bayesian, {} ratings, 20 at a time", partial(bayesian, rate_twenty, (100, 200))),
    "thumbs": ("Bayesian, {} thumbs", partial(bayesian, thumb, (100,))),
}


def run(method, family, seed):
    label, optimise = METHODS[method]
    taste = make_taste(family, seed)
    return {label.format(n): taste.score(x)[0] for n, x in optimise(Rater(taste, seed), seed)}


def print_scores(families, options):
    runs = [(it, options.seed + 1000 * index + seed)
            for index, it in enumerate(families) for seed in range(options.runs)]  # fmt: skip
    print(f"\n| {len(runs)} runs | mean ± s.e. | {' | '.join(families)} |")
    print("|---" * (len(families) + 2) + "|")
    with ProcessPoolExecutor(options.jobs) as pool:
        for method in options.methods:
            rows = defaultdict(list)
            for scores in pool.map(partial(run, method), *zip(*runs, strict=True)):
                for label, score in scores.items():
                    rows[label].append(score)
            for label, scores in rows.items():
                error = np.std(scores, ddof=1) / np.sqrt(len(scores))
                each = np.reshape(scores, (len(families), -1)).mean(axis=1)
                cells = " | ".join(f"{it:.2f}" for it in each)
                print(f"| {label} | {np.mean(scores):.3f} ± {error:.3f} | {cells} |", flush=True)


def milliseconds(function):
    start = time.thread_time()
    function()
    return 1000 * (time.thread_time() - start)


def print_times():
    """The earlier ratings come twenty at a time, as in a crowd study."""
    print("\n| ratings so far | ask and tell, ms | best, ms | score |\n|---|---|---|---|")
    taste = make_taste("deal_breakers", 1000)
    tuner, rater = Tuner(PARAMETERS, seed=0), Rater(taste, 0)
    for count in 60, 200, 1000, 5000:
        while len(tuner.judgements) < count:
            rate_twenty(tuner, rater)
        asking = np.median([milliseconds(lambda: rate(tuner, rater)) for _ in range(20)])
        best, score = milliseconds(tuner.best), taste.score(point(tuner.best()))[0]
        print(f"| {count} | {asking:.1f} | {best:.0f} | {score:.2f} |", flush=True)


def print_delays():
    """How late a thread that wakes every millisecond is, while a tuner works and saves without
    pause. This one is timed by the wall clock, so it needs an idle core."""
    print("\n| beside a frame | lateness, ms: 99th percentile | worst |\n|---|---|---|")
    rater = Rater(make_taste("sparse", 1000), 0)
    for method in None, "bayesian", "genetic":
        tuner, late = Tuner(PARAMETERS, method or "bayesian", 0), []
        with (
            tempfile.TemporaryDirectory() as folder,
            BackgroundTuner(tuner, save_to=f"{folder}/sitting.json") as later,
        ):
            for _ in range(300 if method else 0):
                done = later.submit(lambda it: rate(it, rater), saves=True)
            while not done.done() if method else len(late) < 1000:
                start = time.perf_counter()
                time.sleep(0.001)
                late.append(1000 * (time.perf_counter() - start) - 1)
        label = f"{method}, 300 ratings" if method else "nothing"
        print(f"| {label} | {np.quantile(late, 0.99):.2f} | {max(late):.2f} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=60, help="for each family of tastes")
    parser.add_argument("--seed", type=int, default=40_000)
    parser.add_argument("--jobs", type=int, help="processes; by default, one for each core")
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=list(METHODS))
    parser.add_argument("--only", choices=("times", "standard", "others"))
    options = parser.parse_args()
    if options.only in (None, "times"):
        print_times()
        print_delays()
    for name, families in ("standard", STANDARD), ("others", OTHERS):
        if options.only in (None, name):
            print_scores(families, options)


if __name__ == "__main__":
    main()
