"""What every side of the comparison is given."""

import sys
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).parent.parent / "stereo"))
import workload

PHASES = range(workload.PHASES)
RANDOM = np.random.default_rng(0)


def places(count):
    """For each phase. Half are in view."""
    return workload.tuples(workload.scene(count)[2])


def colors(count):
    return workload.tuples(RANDOM.random((len(PHASES), count, 3)))


def prose(characters):
    """A text for each phase."""
    words = [
        "the",
        "head",
        "turns",
        "quickly",
        "towards",
        "a",
        "bright",
        "sound,",
        "at",
        "1.5",
        "m",
    ]
    return [" ".join(RANDOM.choice(words, characters))[:characters] for _ in PHASES]


def rows(count, kind="f4", width=3):
    """An array for each phase."""
    return list(RANDOM.random((len(PHASES), count, width)).astype(kind))
