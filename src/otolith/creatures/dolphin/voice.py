"""Whistles and click trains, synthesised once.

They are pitched below a real bottlenose's, much of whose voice is shrill or beyond hearing.
"""

import functools

import numpy as np

import otolith as ot
from otolith.creatures.shapes import Array, curve, ramp

_RATE = 24_000
# Seconds, and the kilohertz that each passes through.
_WHISTLES = (
    (0.7, (2.4, 3.0, 4.6, 5.8, 4.4)),
    (0.9, (2.8, 5.0, 3.2, 5.3, 3.3, 5.6)),
    (0.55, (4.8, 3.2, 2.9, 4.0, 6.0)),
    (1.0, (2.2, 3.8, 4.4, 4.2, 5.4, 5.0, 3.0)),
)
# Seconds, the clicks in a second that each passes through, and how many syllables it has.
_CLICKS = (
    (0.9, (18, 30, 70, 190), 1),
    (0.8, (420, 520, 480, 380), 6),
    (0.6, (240, 600, 760, 520), 1),
    (1.0, (520, 640, 560, 440), 9),
)

KINDS = len(_WHISTLES)
"""There are as many of each. The whistles come first."""
SECONDS = tuple(call[0] for call in (*_WHISTLES, *_CLICKS))


@functools.cache
def calls() -> tuple[ot.Sound, ...]:
    waves = [_whistle(*it) for it in _WHISTLES] + [_clicks(*it) for it in _CLICKS]
    return tuple(ot.Sound(wave, rate=_RATE) for wave in waves)


def _whistle(seconds: float, contour: tuple[float, ...]) -> Array:
    share, cycles = _sweep(seconds, 1000 * np.array(contour))
    tone = np.sin(2 * np.pi * cycles) + 0.15 * np.sin(4 * np.pi * cycles)
    return np.asarray(0.22 * tone * ramp(share, 0, 0.12) * ramp(share, 1, 0.8))


def _clicks(seconds: float, rates: tuple[float, ...], syllables: int) -> Array:
    share, cycles = _sweep(seconds, np.array(rates))
    time = np.arange(72) / _RATE
    click = np.exp(-1800 * time) * (
        np.sin(2 * np.pi * 2900 * time) + np.sin(2 * np.pi * 5200 * time)
    )
    train = np.convolve(np.diff(np.floor(cycles), prepend=0), click, "same")
    syllable = share * syllables % 1
    return np.asarray(0.4 * train * ramp(syllable, 0, 0.1) * ramp(syllable, 0.95, 0.55))


def _sweep(seconds: float, hertz: Array) -> tuple[Array, Array]:
    """For each sample: the share of the call that has gone, and the cycles."""
    share = np.linspace(0, 1, round(seconds * _RATE))
    return share, curve(np.c_[np.linspace(0, 1, len(hertz)), hertz], share)[0].cumsum() / _RATE
