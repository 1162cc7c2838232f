"""The published dolphin study, with simulated raters: python benchmarks/crowd_protocol.py

Visitors come five at a time to a real study of the dolphin's 33 parameters, and rate for five
minutes in each medium, in random order, until each medium has had six generations of 100 ratings.
In VR they like faster, chattier dolphins that roll less, as the paper's raters did. The clock is
simulated. The paper's two figures and the owner's report are written to a folder.
"""

import argparse
import itertools
import tempfile
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from raters import Rater, Taste

from otolith.demos.dolphins import PARAMETERS
from otolith.tuning.crowd import CrowdStudy, figures, report
from otolith.tuning.parameter import Space

SPACE = Space(PARAMETERS)
RATINGS, LOOK_SECONDS, AT_ONCE = 600, 15, 5
IDEALS = {  # as shares of the range: in VR, and on a desktop
    "default_speed": (0.7, 0.3),
    "barrel_roll_chance": (0.8, 0.25),
    "chattiness": (0.75, 0.3),
}


def make_taste(medium, rng):
    """Those three parameters matter, and five others whose ideals are the same in both media."""
    ideal = rng.uniform(0.15, 0.85, len(SPACE.names))
    named = [SPACE.names.index(it) for it in IDEALS]
    ideal[named] = [it[medium == "flat"] for it in IDEALS.values()]
    weights = np.zeros(len(ideal))
    weights[rng.choice(np.delete(np.arange(len(ideal)), named), 5, replace=False)] = 1 / 11
    weights[named] = 2 / 11

    def utility(x):
        return np.exp(-0.5 * ((x - ideal) / 0.25) ** 2) @ weights

    return Taste(utility, ideal, utility(rng.random((4096, len(ideal)))).mean())


def run(method, seed, tastes_differ):
    """Returns the study's results, and each medium's taste."""
    tastes = {
        it: make_taste(it if tastes_differ else "vr", np.random.default_rng(seed))
        for it in ("vr", "flat")
    }
    now, given, arrivals = [0.0], dict.fromkeys(tastes, 0), itertools.count(1000 * seed)
    with (
        tempfile.TemporaryDirectory() as folder,
        CrowdStudy(
            Path(folder, "study"), PARAMETERS,
            name="simulated raters", method=method, seed=seed, clock=lambda: now[0],
        ) as study,
    ):  # fmt: skip
        study.owner_token = str(seed)  # from which each visitor's order of media follows

        def visit(number):
            """Pauses while it watches."""
            key = f"visitor {number}"
            while medium := study.turn(key, can_vr=True):
                rater = Rater(tastes[medium], number)  # the same bias in both media
                while given[medium] < RATINGS and (ticket := study.issue(key, medium)):
                    given[medium] += 1
                    yield True
                    study.rate(key, ticket.id, rater.rate(SPACE.point(ticket.values)))
                study.end_turn(key, medium)

        present = []
        while present or min(given.values()) < RATINGS:
            if len(present) < AT_ONCE and min(given.values()) < RATINGS:
                present.append(visit(next(arrivals)))
            present = [it for it in present if next(it, False)]
            now[0] += LOOK_SECONDS
        return study.results(), tastes


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, default=Path("protocol"))
    parser.add_argument("--method", choices=("genetic", "bayesian"), default="genetic")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    options.folder.mkdir(exist_ok=True)
    print("| tastes | raters | distance | by generation |\n|---|---|---|---|")
    for differ in False, True:
        results, tastes = run(options.method, options.seed, differ)
        raters = len({it.rater for it in results.ratings})
        for name, distances in results.distances().items():
            cells = " ".join(f"{it:.2f}" for it in distances)
            print(f"| {'differ' if differ else 'alike'} | {raters} | {name} | {cells} |")

    print("\n| medium | parameter | true ideal | last generation | best |\n|---|---|---|---|---|")
    for medium, taste in tastes.items():
        last = SPACE.values(results.points(medium)[-1].mean(axis=0))
        rows = SPACE.values(taste.optimum), last, results.tuner(medium).best()
        for name in IDEALS:
            print(f"| {medium} | {name} | {' | '.join(f'{it[name]:g}' for it in rows)} |")

    figure = Figure((9, 5.2), layout="constrained")
    above, below = figure.subfigures(2)
    figures.draw_parameters(above, results, list(IDEALS))
    figures.draw_distances(below, results)
    figure.savefig(options.folder / "figures.png", dpi=90)
    (options.folder / "report.html").write_text(report(results), "utf-8")
    print(f"\nWrote figures.png and report.html to {options.folder}.")


if __name__ == "__main__":
    main()
