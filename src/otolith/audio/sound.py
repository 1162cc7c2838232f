"""Sounds as plain samples, decoded once."""

import os
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from otolith.assets.asset import read_only
from otolith.audio.binding import decoded
from otolith.errors import FileError
from otolith.spatial import number

LOWEST_RATE, HIGHEST_RATE = 1000, 384_000
MAX_PEAK = 16
"""Float files and noise overshoot 1. Far past it, the numbers are surely on an integer's scale."""


class Sound:
    """A WAV, OGG, FLAC or MP3 file, or an array of samples with its `rate` in hertz.

    An array has the shape (frames,) or (frames, 1 or 2). Floats run from -1 to 1, and integers
    over the range of their type. A sound never changes, and any number of sources can share it.
    """

    __slots__ = ("__weakref__", "_rate", "_samples", "name")

    def __init__(self, source: ArrayLike | os.PathLike[str], *, rate: float | None = None) -> None:
        if not isinstance(source, str | os.PathLike):
            if rate is None:
                raise TypeError("an array needs its sample rate: ot.Sound(samples, rate=48000)")
            self.name = "array"
            self._samples, self._rate = _checked(source, rate)
        elif rate is not None:
            raise TypeError(f"{source} has a rate of its own. To play it faster, use pitch=")
        else:
            self.name = Path(source).name
            self._samples, self._rate = _decoded(Path(source))

    @property
    def samples(self) -> NDArray[np.float32]:
        """Read-only, with the shape (frames, 1 or 2)."""
        return self._samples

    @property
    def rate(self) -> float:
        return self._rate

    @property
    def duration(self) -> float:
        """In seconds."""
        return len(self._samples) / self._rate

    def __repr__(self) -> str:
        return f"<Sound {self.name!r}, {self.duration:.3g} s>"


def _decoded(path: Path) -> tuple[NDArray[np.float32], float]:
    try:
        with decoded(path) as (samples, rate):
            return _checked(samples, rate)
    except ValueError as error:
        raise FileError(f"{path} cannot be read as a sound: {error}") from None


def _checked(values: ArrayLike, rate: float) -> tuple[NDArray[np.float32], float]:
    """A copy as floats, and the rate."""
    rate = number(rate, "the sample rate", LOWEST_RATE, HIGHEST_RATE)
    array = np.asarray(values)
    if array.ndim == 1:
        array = array[:, None]
    if array.ndim != 2 or array.shape[1] not in (1, 2):
        raise ValueError(
            "a sound must be mono or stereo, with the shape (frames,) or (frames, 1 or 2), "
            f"not {np.shape(values)}"
        )
    if not array.size:
        raise ValueError("a sound needs at least one sample")
    if array.dtype.kind != "f" and array.dtype.name not in ("uint8", "int16", "int32"):
        raise ValueError(f"samples must be floats, uint8, int16 or int32, not {array.dtype}")
    if array.dtype.kind == "f" and not (array.min() >= -MAX_PEAK and array.max() <= MAX_PEAK):
        raise ValueError(
            f"float samples should run from -1 to 1, not from {array.min():g} to {array.max():g}"
        )
    samples = np.array(array, np.float32, order="C")
    if array.dtype.kind != "f":
        samples /= 2 ** (8 * array.itemsize - 1)
        samples -= array.dtype.kind == "u"
    return read_only(samples), rate
