"""One head's or hand's samples as a file has them, and how the unusable ones are dropped."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from otolith.errors import FileError
from otolith.spatial.arrays import Floats
from otolith.tracking.source import FARTHEST


class Samples(NamedTuple):
    """In seconds and metres, on the file's own clock and axes."""

    lines: NDArray[np.int_]
    times: Floats
    positions: Floats
    rotations: Floats
    trigger: Floats
    grip: Floats

    def where(self, chosen: NDArray[np.bool_] | NDArray[np.int_]) -> "Samples":
        return Samples._make(array[chosen] for array in self)


def usable(samples: Samples, path: Path, place: str = "line") -> Samples:
    """The samples with a whole pose and a time that advances, their rotations normalised."""
    lengths = np.hypot.reduce(samples.rotations, axis=1)
    whole = np.isfinite(samples.times) & (np.abs(samples.positions) < FARTHEST).all(axis=1)
    whole &= np.isfinite(lengths) & (lengths > 1e-6)
    samples, lengths = samples.where(whole), lengths[whole]
    if not len(lengths):
        return samples
    if (odd := np.abs(lengths - 1) > 0.1).mean() > 0.5:
        raise FileError(
            f"{path}, {place} {samples.lines[odd][0]}: the rotation has length "
            f"{lengths[odd][0]:.3g}, so it is not a unit quaternion. Check the columns' names."
        )
    samples = samples._replace(rotations=samples.rotations / lengths[:, None])
    samples = samples.where(~_spikes(samples.times))
    latest = np.maximum.accumulate(np.concatenate([[-np.inf], samples.times[:-1]]))
    behind, advancing = samples.times < latest, samples.times > latest
    if behind.sum() > max(0.2 * len(behind), 2):
        raise FileError(
            f"{path}, {place} {samples.lines[behind][0]}: time goes back, and {behind.sum()} "
            "samples are out of order. Sort them, or give each recording a file of its own."
        )
    if advancing.mean() < 0.2:
        raise FileError(
            f"{path}, {place} {samples.lines[~advancing][0]}: most samples repeat the time before. "
            "A spreadsheet may have rounded the times; use the original file."
        )
    return samples.where(advancing)


def _spikes(times: Floats) -> NDArray[np.bool_]:
    """Lone times that are far off. Kept, one would hide every sample up to it, or add years."""
    spikes = np.zeros(len(times), bool)
    if len(times) > 4:
        spikes[:-3] = (times[:-3] > times[1:-2]) & (times[:-3] > times[3:])
        spikes[1:] &= times[:-1] <= np.roll(times, -1)[1:]
        span = abs(times[-2] - times[1])
        spikes[0] |= times[1] - times[0] > max(100 * span, 3600)
        spikes[-1] = times[-1] - times[-2] > max(100 * span, 3600)
    return spikes
