"""Which motion the player asked for. The same motion is far worse when it comes unasked."""

import numpy as np

from otolith.audit.measures.series import RATE, runs, size
from otolith.audit.trace import Flags, Floats, Rows

_ANSWER = round(0.12 * RATE)  # samples in which motion answers a control, if it is going to
_COAST = round(4.0 * RATE)  # and for which it may then die away
_SETTLE = round(0.4 * RATE)


def answers_to_controls(velocity: Floats, controls: Rows, least: float) -> Flags:
    """Motion answers a control if it changes as the control goes down, and was steadier before.
    It is then asked for while that is held, and while it slows down afterwards. So a button that
    sets off a long ride has asked for little of it. A change of under `least` is none."""
    asked, speed = np.zeros(len(velocity), bool), size(velocity)
    used = int(np.bitwise_or.reduce(controls)) if speed.any() else 0
    for bit in (1 << place for place in range(used.bit_length()) if used >> place & 1):
        for start, stop in runs(controls & bit > 0):
            start = max(start - 2, 0)  # a sample can hold some of the frame after it
            after = velocity[start : start + _ANSWER + 2]
            before = velocity[max(start - _ANSWER - 2, 0) : start + 1]
            change, unrest = (size(it - velocity[start]).max() for it in (after, before))
            if change > least and (change > 3 * unrest or asked[start]):
                asked[start : stop + _coasting(speed[stop : stop + _COAST], least)] = True
    return asked


def _coasting(speed: Floats, least: float) -> int:
    """For how many samples it goes on slowing down, bumps aside."""
    tops = np.maximum.reduceat(speed, range(0, len(speed), _SETTLE)) if len(speed) else speed
    slowing = (tops[1:] < 0.97 * tops[:-1]) & (tops[1:] > least)
    spells = int(np.argmin(np.r_[slowing, False]))
    return _SETTLE * (spells + 1) if spells or (speed[:_SETTLE] <= least).any() else 2
