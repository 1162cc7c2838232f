"""The audit's vestibular model against people's sickness.

    python validation/audit_sickness.py [--data DIR]

The first two parts are of real vertical oscillation (O'Hanlon and McCauley 1974; McCauley et al.
1976, appendix B), as transcribed in M-Colley/embodied-human. The third needs DIR/sickness/fms-2025:
ratings from 0 to 20, given all through a virtual ride. Nothing in the model is fitted to any of it.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

from otolith.audit.measures.series import RATE
from otolith.audit.measures.vestibular import GRAVITY, conflict_of

# Hertz: {mean absolute acceleration in g: per cent who vomited within two hours}
TWO_HOURS = {
    0.083: {0.025: 0, 0.05: 5},
    0.167: {0.025: 0, 0.05: 10, 0.1: 30, 0.2: 60},
    0.333: {0.05: 5, 0.1: 15, 0.2: 52, 0.3: 52},
    0.5: {0.1: 0, 0.2: 15, 0.3: 25, 0.4: 30},
}
# (hertz, RMS acceleration in g): {minutes: per cent}
OVER_TIME = {
    (0.18, 0.17): {5: 8, 15: 28, 25: 40, 35: 47, 45: 55, 85: 60},
    (0.2, 0.234): {5: 11, 15: 37, 25: 43, 35: 57, 45: 60, 55: 69, 85: 71},
    (0.25, 0.111): {5: 3, 15: 7, 25: 17, 55: 24, 65: 28, 115: 31},
    (0.25, 0.222): {5: 6, 15: 17, 25: 32, 35: 39, 45: 41, 55: 54, 65: 56, 85: 57, 115: 63},
    (0.25, 0.333): {5: 2, 15: 40, 25: 51, 35: 56, 65: 58, 75: 67, 115: 69},
    (0.417, 0.444): {15: 20, 65: 33, 115: 40},
    (0.6, 0.444): {65: 4, 115: 8},
    (0.6, 0.555): {15: 9, 115: 18},
    (0.7, 0.555): {115: 4},
}
WILDEST = 20.0  # m/s². The ride's files have spikes past this.


def heaved(hertz: float, peak_in_g: float, minutes: list[int]) -> np.ndarray:
    """The model's per cent and ISO 2631's, a row for each of some times."""
    times = np.arange(max(minutes) * 60 * RATE) / RATE
    up = np.tile((0.0, 1.0, 0.0), (len(times), 1))
    heave = peak_in_g * GRAVITY * np.sin(2 * np.pi * hertz * times)
    result, at = (
        conflict_of(up * heave[:, None], 0 * up, up, RATE),
        np.array(minutes) * 60 * RATE - 1,
    )
    return np.c_[result.incidence["typical"][at], np.minimum(result.msdv[at] / 3, 100)]


def report_oscillation(name: str, predicted: np.ndarray, observed: list[int]) -> None:
    for column, model in enumerate(("the conflict model", "ISO 2631, MSDV / 3")):
        error = predicted[:, column] - observed
        r = np.corrcoef(predicted[:, column], observed)[0, 1]
        figures = f"{np.sqrt(np.mean(error**2)):.1f} | {error.mean():+.1f} | {r:.2f}"
        print(f"| {name}, {len(observed)} points | {model} | {figures} |")


def ride(path: Path) -> pd.DataFrame:
    table = pd.read_csv(path, header=None, usecols=range(8)).apply(pd.to_numeric, errors="coerce")
    rows = table.dropna().to_numpy()
    rows = rows[np.r_[True, np.diff(rows[:, 0]) > 0]]
    times = np.arange(0, rows[-1, 0], 1 / RATE)
    motion = np.column_stack([np.interp(times, rows[:, 0], it) for it in rows[:, 2:].T])
    spin = motion[:, 3:]
    if np.quantile(np.abs(spin), 0.9) < 5:  # all ride one track, so these are radians
        spin = np.degrees(spin)
    up = np.tile((0.0, 1.0, 0.0), (len(times), 1))  # the files do not have the tilt
    result = conflict_of(motion[:, :3].clip(-WILDEST, WILDEST), spin, up, RATE)
    over_time = {
        "elapsed time": times,
        "its square root": np.sqrt(times),
        "the model's dose": result.incidence["typical"],
        "the model's conflict, summed": np.cumsum(result.conflict) / RATE,
        "MSDV": result.msdv,
    }
    sampled = {name: np.interp(rows[:, 0], times, it) for name, it in over_time.items()}
    person = path.stem.partition("_")[0]
    return pd.DataFrame({"run": path.stem, "person": person, "rating": rows[:, 1], **sampled})


def report_ratings(folder: Path) -> None:
    """Each person's ratings are predicted by a straight line that was fitted to the others'."""
    table = pd.concat(map(ride, sorted(folder.glob("*.csv"))), ignore_index=True)
    print(f"\n{table.run.nunique()} runs by {table.person.nunique()} people, {len(table)} ratings")
    print("| predictor | RMSE | R² | median r within a run |\n|---|---|---|---|")
    for name in table.columns[3:]:
        errors = []
        for person, own in table.groupby("person"):
            others = table[table.person != person]
            line = np.polyfit(others[name], others.rating, 1)
            errors.append(np.polyval(line, own[name]) - own.rating)
        square = np.mean(np.concatenate(errors) ** 2)
        runs = [run for _, run in table.groupby("run") if run.rating.nunique() > 1]
        within = np.median([run[name].corr(run.rating) for run in runs])
        print(
            f"| {name} | {square**0.5:.2f} | {1 - square / table.rating.var():.2f} | {within:.2f} |"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path)
    data = parser.parse_args().data
    print("| data | model | RMSE, points | bias | r |\n|---|---|---|---|---|")
    cases = [(hertz, g, seen) for hertz, row in TWO_HOURS.items() for g, seen in row.items()]
    predicted = np.vstack([heaved(hertz, g * np.pi / 2, [120]) for hertz, g, _ in cases])
    report_oscillation("two hours", predicted, [seen for *_, seen in cases])
    predicted = np.vstack([heaved(hz, g * 2**0.5, list(row)) for (hz, g), row in OVER_TIME.items()])
    report_oscillation(
        "over time", predicted, [it for row in OVER_TIME.values() for it in row.values()]
    )
    if data:
        report_ratings(data / "sickness/fms-2025")


if __name__ == "__main__":
    main()
