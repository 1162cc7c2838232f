"""ISO 2631-1's frequency weighting for motion sickness, Wf, and the dose that is built on it."""

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import fft

from otolith.audit.trace import Floats

_RINGS_FOR = 40.0  # seconds, after which under a millionth of a jolt is left


def response(hertz: ArrayLike) -> NDArray[np.complex128]:
    s = 2j * np.pi * np.asarray(hertz, np.float64)

    def pair(corner: float, quality: float) -> NDArray[np.complex128]:
        omega = 2 * np.pi * corner
        return np.asarray(s**2 + s * omega / quality + omega**2)

    band = s**2 / pair(0.08, 0.5**0.5) * (2 * np.pi * 0.63) ** 2 / pair(0.63, 0.5**0.5)
    transition = (2 * np.pi * 0.25) ** 2 / pair(0.25, 0.86)
    return np.asarray(band * transition * pair(0.0625, 0.8) / pair(0.1, 0.8))


def weighted(acceleration: Floats, rate: float) -> Floats:
    """Filtered in the frequency domain, where the weighting is exact at any sampling rate."""
    length = fft.next_fast_len(len(acceleration) + round(_RINGS_FOR * rate), real=True)
    spectrum = fft.rfft(acceleration, length) * response(fft.rfftfreq(length, 1 / rate))
    return np.asarray(fft.irfft(spectrum, length)[: len(acceleration)])


def dose_value(accelerations: Floats, rate: float) -> Floats:
    """The motion sickness dose value so far, in m/s^1.5, over all the columns."""
    squares = np.zeros(len(accelerations))
    for column in accelerations.T:
        if column.any():
            squares += weighted(column, rate) ** 2
    return np.sqrt(np.cumsum(squares) / rate)
