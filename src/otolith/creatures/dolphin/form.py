"""The shape of a bottlenose dolphin's head and trunk, as one smooth surface.

Lengths are shares of the body's. `along` runs from 0 at the tip of the beak to 1 at the notch of
the flukes. `around` runs from -1 at the belly, through 0 at the mouth's line, to 1 at the back.
"""

import numpy as np
from numpy.typing import ArrayLike

from otolith.creatures.shapes import Array, curve, ramp

GAPE = 0.118
"""Where the mouth ends."""
EYE = 0.136, 0.1
"""Along and around."""

_MELON = 0.043
# Along; then the top, the bottom and half the width, from the line in `_MIDDLE`.
_TRUNK = np.array(
    [
        (_MELON, 0.0, 0.0, 0.0),
        (0.05, 0.0265, 0.012, 0.0148),
        (0.065, 0.0465, 0.021, 0.0268),
        (0.095, 0.0625, 0.0335, 0.0405),
        (0.14, 0.0705, 0.0525, 0.0545),
        (0.2, 0.079, 0.072, 0.068),
        (0.3, 0.092, 0.091, 0.083),
        (0.4, 0.097, 0.096, 0.087),
        (0.5, 0.091, 0.089, 0.078),
        (0.6, 0.076, 0.073, 0.06),
        (0.7, 0.06, 0.056, 0.041),
        (0.8, 0.047, 0.043, 0.0245),
        (0.87, 0.0345, 0.031, 0.016),
        (0.92, 0.02, 0.0175, 0.0125),
        (0.96, 0.009, 0.008, 0.007),
        (0.995, 0.0, 0.0, 0.0),
    ]
)
_BEAK = np.array(
    [
        (0.0, 0.0, 0.0, 0.0),
        (0.004, 0.0062, 0.008, 0.0086),
        (0.015, 0.0102, 0.0128, 0.014),
        (0.045, 0.0152, 0.0195, 0.021),
        (0.08, 0.018, 0.0295, 0.032),
        (0.12, 0.017, 0.038, 0.038),
        (0.2, 0.01, 0.02, 0.02),
    ]
)
_MIDDLE = [(0, -0.031), (0.05, -0.028), (0.1, -0.0215), (0.2, -0.009), (0.35, -0.002), (1, 0)]
# Degrees above that line. The lift at the corner is the smile.
_MOUTH = [(0, 8), (0.02, 1), (0.05, -6), (0.08, -8), (0.102, -4.5), (GAPE, 3), (0.135, 5), (0.2, 0)]


def surface(along: ArrayLike, around: ArrayLike) -> Array:
    """Points on the right side, as (x, y, along)."""
    along, around = np.asarray(along, float), np.asarray(around, float)
    mouth = np.radians(curve(_MOUTH, along)[0])
    angle = mouth + around * (np.pi / 2 - np.sign(around) * mouth)
    trunk, beak = _radius(_TRUNK, along, angle), _radius(_BEAK, along, angle)
    # The melon meets the beak at a crease, and the cheeks and throat run into it with none.
    softness = (0.002 + 0.009 * ramp(angle, 0.5, -0.2)) * ramp(along, _MELON, 0.075) + 1e-9
    overlap = np.maximum(softness - np.abs(trunk - beak), 0)
    radius = np.maximum(trunk, beak * (along < 0.2)) + overlap**2 / (4 * softness) * (along < 0.2)
    underbite = 0.003 * ramp(along, 0.03, 0) * ramp(angle, 0.6, -0.4)
    x, y = radius * np.cos(angle), curve(_MIDDLE, along)[0] + radius * np.sin(angle)
    return np.asarray(np.stack([x, y, along - underbite * np.minimum(radius / 0.004, 1)], -1))


def rings(count: int) -> Array:
    """Places along the body, which are close together where its shape changes fast."""
    shares = 0, 0.03, 0.07, 0.13, 0.25, 0.34, 0.48, 0.6, 0.88, 1
    places = 0, 0.002, 0.012, 0.041, 0.054, 0.076, 0.15, 0.28, 0.84, _TRUNK[-1, 0]
    return np.asarray(np.interp(np.linspace(0, 1, count), shares, places))


def _radius(profile: Array, along: Array, angle: Array) -> Array:
    """Of a stack of ellipses. Against the root of the distance, a round nose is a straight line."""
    start = profile[0, 0]
    table = np.c_[np.sqrt(profile[:, 0] - start), profile[:, 1:]]
    top, bottom, width = np.maximum(curve(table, np.sqrt(np.maximum(along - start, 0))), 1e-9)
    height = np.where(angle > 0, top, bottom)
    return np.asarray(1 / np.hypot(np.cos(angle) / width, np.sin(angle) / height))
