"""Measures share one steady clock, whatever the frames did."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d, uniform_filter1d

from otolith.audit.trace import Flags, Floats

RATE = 50
"""Samples a second."""
_BLUR = 1.5  # samples: enough to hide the beat between frames and samples from the derivatives


class Clock:
    """Takes a value a frame to a value a sample."""

    def __init__(self, frame_times: Floats) -> None:
        self._frames = np.ascontiguousarray(frame_times)
        count = max(int((frame_times[-1] - frame_times[0]) * RATE), 2)
        self._edges = frame_times[0] + np.arange(count + 1) / RATE
        self.times: Floats = self._edges[1:] - 0.5 / RATE
        self._latest = np.minimum(np.searchsorted(self._frames, self.times), len(frame_times) - 1)

    def rate(self, steps: NDArray[Any]) -> Floats:
        """From what each frame added, in columns, to how much is added a second."""
        rates = np.empty((len(self.times), steps.shape[1]), order="F")
        for column, step in enumerate(steps.T):
            total = np.interp(self._edges, self._frames, np.cumsum(step, dtype=np.float64))
            rates[:, column] = np.diff(total) * RATE
        return rates

    def held(self, values: NDArray[Any]) -> NDArray[Any]:
        """The value of the frame that each sample falls in."""
        return np.asarray(values[self._latest])


def blurred(values: Floats) -> Floats:
    return gaussian_filter1d(values, _BLUR, axis=0, mode="nearest")


def slope(values: Floats) -> Floats:
    return np.gradient(values, 1 / RATE, axis=0)


def mean_over(seconds: float, values: NDArray[Any]) -> Floats:
    return uniform_filter1d(values, round(seconds * RATE), 0, np.float64, "nearest")


def size(vectors: Floats) -> Floats:
    return np.asarray(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)))


def runs(flags: Flags, gap: int = 0) -> list[tuple[int, int]]:
    """Where each run of true values starts and stops. Up to `gap` false ones do not end it."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    starts, stops = edges[::2], edges[1::2]
    apart = np.flatnonzero(starts[1:] - stops[:-1] > gap)
    firsts, lasts = np.r_[starts[:1], starts[apart + 1]], np.r_[stops[apart], stops[-1:]]
    return list(zip(firsts.tolist(), lasts.tolist(), strict=True))
