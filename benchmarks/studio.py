"""Whether a suggestion delays a frame: python benchmarks/studio.py

A scripted user selects and rates dolphins, with frames paced at 90 Hz and the GPU's work dropped.
Times are milliseconds by the clock, so they include any wait for the tuner. Use a quiet machine.
"""

import argparse
import os
import tempfile
import time
from pathlib import Path

import numpy as np
from frame_time import DROP_GPU_WORK

import otolith as ot
from otolith.demos import dolphins
from otolith.tuning import Tuner
from otolith.tuning.studio import Studio


class Watched(ot.Headless):
    """The studio waits for its tuner in a headless run, and never for a person."""

    personal = True


def sitting(folder, earlier, ratings):
    tunable, random = dolphins.tunable(3), np.random.default_rng(0)
    app, tuner = tunable.app, Tuner(tunable.parameters, seed=0)
    for _ in range(earlier):
        values = {it.name: random.uniform(it.low, it.high) for it in tunable.parameters}
        tuner.tell(values, thumbs_up=values["default_speed"] + random.normal() > 2.5)
    times = {"quiet": [], "acting": [], "thinking": []}
    waits, due = [], 0.0

    def frame(kind, action=None):
        """It is timed from when it was due, since waking up also needs the interpreter's lock."""
        nonlocal due
        start = due or time.perf_counter()
        time.sleep(max(start - time.perf_counter(), 0))
        if action:
            action()
        app.step()
        times[kind].append(time.perf_counter() - start)
        due = max(start + 1 / 90, time.perf_counter())

    files = {"export_to": folder / "values.json", "save_to": folder / "sitting.json"}
    with Studio(tunable, tuner, **files) as studio, app.start(Watched(eye_size=64, samples=1)):
        for rating in range(ratings):
            subject = tunable.subjects[rating % 3]
            frame("acting", lambda: studio.select(rating % 3))  # noqa: B023
            for _ in range(50):
                frame("quiet")
            before, start = dict(subject), time.perf_counter()
            frame("acting", lambda: studio.rate(before["default_speed"] > 2.5))  # noqa: B023
            while subject == before:
                frame("thinking")
            waits.append(time.perf_counter() - start)
    cells = (f"{1000 * np.median(it):.2f} / {1000 * max(it):.2f}" for it in times.values())
    print(earlier, *cells, f"{1000 * np.median(waits):.0f}", sep="\t")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ratings", type=int, default=20)
    options = parser.parse_args()
    print("The median and the slowest frame.")
    print("earlier ratings", "quiet", "on an action", "while it thinks", "next candidate", sep="\t")
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(DROP_GPU_WORK, OTOLITH_HOME=folder)
        for earlier in 0, 100, 500:
            sitting(Path(folder), earlier, options.ratings)


if __name__ == "__main__":
    main()
