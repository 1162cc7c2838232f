"""The canals, the otoliths, and the conflict between what they sense and what is expected.

This is the six-degree-of-freedom subjective vertical conflict model, with the parameters that
Inoue, Liu and Wada (2023) call In1. It was made for real motion. The audit gives it the motion that
is seen and not felt, on the assumption that this upsets as much as motion that is felt and not
foreseen.
"""

import math
from typing import NamedTuple

import numpy as np

from otolith.audit.measures.weighting import dose_value
from otolith.audit.trace import Floats
from otolith.jit import kernel, routine
from otolith.spatial.kernels import V3, add, length, normalized, rotate, subtract, times

GRAVITY = 9.81
SENSITIVITIES = {"low": 0.5, "typical": 1.0, "high": 2.0}
"""What the conflict is multiplied by. People's thresholds spread about this much (Terenzi and Zaal
2020, whose standard deviations were 55 to 80% of the means), but the factors are our own."""

_K_A, _K_W, _K_WC, _K_VC, _K_AC = 0.1, 0.1, 10.0, 5.0, 0.5
_VERTICAL, _CANAL, _ADAPTATION, _BUILD_UP = 2.0, 7.0, 190.0, 720.0  # seconds
_OUTLOOK = 1800.0
_HALF_EFFECT, _MOST = 0.5, 85.0  # m/s² and per cent
_YAW_WEIGHT = 0.25 / math.radians(27)
"""Ours. Turning about the vertical is no conflict to the model, and yet on a screen it sickens. So
the canals' signal for the 27°/s at which people first mind it counts as half of `_HALF_EFFECT`."""


class Conflict(NamedTuple):
    """Each over time."""

    canals: Floats
    """What they should have signalled, in degrees a second. A steady spin fades from it."""
    otoliths: Floats
    """What they should have signalled beyond standing upright, in m/s²."""
    conflict: Floats
    """In m/s²."""
    msdv: Floats
    """ISO 2631's dose value so far, in m/s^1.5."""
    incidence: dict[str, Floats]
    """For each sensitivity, the per cent of people whom real motion like this would make vomit."""
    outlook: dict[str, float]
    """The same, if it went on like this for half an hour."""


def conflict_of(acceleration: Floats, spin: Floats, up: Floats, rate: float) -> Conflict:
    """In the head's axes, with a row a sample: m/s², degrees a second, and a unit vector."""
    force = acceleration + GRAVITY * up
    a, f, w = map(np.ascontiguousarray, (acceleration, force, np.radians(spin)))
    sensed, conflict = _observe(a, f, w, 1 / rate)
    conflict = np.hypot(conflict, _YAW_WEIGHT * np.einsum("ij,ij->i", sensed, up))
    unusual = force - (0, GRAVITY, 0)
    # The harm that conflict does levels off.
    harms = {
        name: 1 - 1 / (1 + (conflict * (factor / _HALF_EFFECT)) ** 2)
        for name, factor in SENSITIVITIES.items()
    }
    built_up = 1 - (1 + _OUTLOOK / _BUILD_UP) * math.exp(-_OUTLOOK / _BUILD_UP)
    return Conflict(
        np.degrees(np.linalg.norm(sensed, axis=1)),
        np.linalg.norm(unusual, axis=1),
        conflict,
        dose_value(unusual, rate),
        {name: _incidence(harm, 1 / rate) for name, harm in harms.items()},
        {name: _MOST * built_up * float(harm.mean()) for name, harm in harms.items()},
    )


@kernel
def _observe(acceleration: Floats, force: Floats, spin: Floats, dt: float) -> tuple[Floats, Floats]:
    """The canals' signal, and the distance between the sensed and the expected vertical."""
    sensed_spins, conflict = np.zeros_like(spin), np.zeros(len(spin))
    faded = adapted = expected_faded = 0.0, 0.0, 0.0
    vertical = expected = gravity = subtract(_row(force, 0), _row(acceleration, 0))
    for sample in range(len(spin)):
        a, f, w = _row(acceleration, sample), _row(force, sample), _row(spin, sample)
        faded = _follow(faded, w, dt / _CANAL)
        adapted = _follow(adapted, subtract(w, faded), dt / _ADAPTATION)
        sensed = subtract(subtract(w, faded), adapted)
        vertical = _follow(_turned_back(vertical, sensed, dt), f, dt / _VERTICAL)

        # The internal model feeds on its own outputs. These are those loops, solved.
        guess = add(times(w, _K_W), times(add(sensed, expected_faded), _K_WC))
        guess = times(guess, 1 / (1 + _K_WC))
        expected_faded = _follow(expected_faded, guess, dt / _CANAL)
        felt = times(add(subtract(f, vertical), expected), _K_AC)
        guessed_force = times(add(add(gravity, times(a, _K_A)), felt), 1 / (1 + _K_AC))
        expected = _turned_back(expected, subtract(guess, expected_faded), dt)
        expected = _follow(expected, guessed_force, dt / _VERTICAL)

        difference = subtract(vertical, expected)
        gravity = add(gravity, times(difference, _K_VC * dt))
        sensed_spins[sample], conflict[sample] = sensed, length(difference)
    return sensed_spins, conflict


@kernel
def _incidence(harm: Floats, dt: float) -> Floats:
    result, first, second = np.zeros(len(harm)), 0.0, 0.0
    for sample in range(len(harm)):
        first += (harm[sample] - first) * dt / _BUILD_UP
        second += (first - second) * dt / _BUILD_UP
        result[sample] = _MOST * second
    return result


@routine
def _row(rows: Floats, index: int) -> V3:
    return rows[index, 0], rows[index, 1], rows[index, 2]


@routine
def _follow(value: V3, target: V3, share: float) -> V3:
    return add(value, times(subtract(target, value), share))


@routine
def _turned_back(vector: V3, spin: V3, dt: float) -> V3:
    """A fixed direction, as a head that is turning finds it a moment later."""
    x, y, z = times(spin, -dt / 2)
    return rotate(normalized((x, y, z, 1.0)), vector)
