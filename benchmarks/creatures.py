"""Dolphins and fish against Panda3D's 1,000-object frame: python benchmarks/creatures.py

Each time is the CPU milliseconds of a whole stereo frame, with the GPU's work dropped: steering,
animation, sound sources, skinning matrices, culling, shadows and draw calls. Each case runs in its
own process, in turn, and the median of the rounds is kept.
"""

import argparse
import json
import statistics
import sys
import time
from pathlib import Path

import numpy as np
from frame_time import milliseconds

import otolith as ot
from otolith.creatures import TRAITS, Pod, Pool, School
from otolith.demos import dolphins

PANDA3D = Path(__file__).parent / "stereo" / "with_panda3d.py"


def pod(count, radius):
    """Each has random parameters of its own, and about half are in view."""
    app = ot.App(seed=0)
    for dolphin in Pod(app, count, pool=Pool(radius, 0, 12)):
        dolphin.set({it.name: app.random.uniform(it.low, it.high) for it in TRAITS.values()})
    return app


def school(count):
    app = ot.App(seed=0)
    School(app, count, pool=Pool(15, 0, 12))
    return app


CASES = {
    "200 dolphins": lambda: pod(200, 30),
    "200 dolphins, crowded": lambda: pod(200, 10),
    "2 dolphins": lambda: pod(2, 10),
    "2,000 dolphins": lambda: pod(2000, 95),
    "100 fish": lambda: school(100),
    "1,000 fish": lambda: school(1000),
    "the demo": dolphins.build,
}


def cpu_per_call(function, calls):
    start = time.process_time()
    for _ in range(calls):
        function()
    return 1000 * (time.process_time() - start) / calls


def drawn(case):
    app = CASES[case]()
    with app.start(ot.Headless(ot.Headset.symmetric(100), 64, samples=1)):
        cpu_per_call(app.step, 450)  # they settle into their usual ways
        print(json.dumps({"ms": cpu_per_call(app.step, 900)}))


def rating_scene():
    """What a crowd server pays for each visitor."""
    app = dolphins.tunable().app
    builds = [cpu_per_call(dolphins.tunable, 1) for _ in range(20)]
    with app.start(ot.Headless(render=False)):
        print(f"the rating scene: {cpu_per_call(app.step, 9000):.3f} ms a step, undrawn,", end=" ")
    print(f"and {np.median(builds):.1f} ms to build")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--case", choices=CASES, help="run one in this process")
    options = parser.parse_args()
    if options.case:
        return drawn(options.case)
    commands = {"Panda3D, 1,000 objects": (PANDA3D, 1000, "nodes")}
    commands |= {case: (__file__, "--case", case) for case in CASES}
    rounds = [[milliseconds(*it) for it in commands.values()] for _ in range(options.rounds)]
    times = [statistics.median(runs) for runs in zip(*rounds, strict=True)]
    print("case", "ms", "Panda3D's frame over it", sep="\t")
    for case, ms in zip(commands, times, strict=True):
        print(case, f"{ms:.3f}", f"{times[0] / ms:.1f}", sep="\t")
    return rating_scene()


if __name__ == "__main__":
    sys.exit(main())
