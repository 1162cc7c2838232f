"""A bottlenose dolphin's markings: a dark cape, grey flanks and a pale belly."""

import numpy as np
from numpy.typing import ArrayLike

import otolith as ot
from otolith.creatures.dolphin.form import EYE, GAPE, rings, surface
from otolith.creatures.shapes import Array, curve, ramp

_CAPE, _FLANK, _BELLY = (0.4, 0.44, 0.5), (0.62, 0.66, 0.71), (0.98, 0.95, 0.94)
_DARK = 0.1, 0.11, 0.13
# Along the body, and the height at which each colour ends.
_CAPE_EDGE = [
    (0, -0.024), (0.045, -0.014), (0.09, 0.018), (0.15, 0.03), (0.25, 0.034), (0.4, 0.016),
    (0.52, 0.012), (0.64, 0.028), (0.78, 0.012), (0.9, -0.012), (1, -0.03),
]  # fmt: skip
_BELLY_EDGE = [
    (0, -0.031), (0.05, -0.031), (0.1, -0.027), (0.16, -0.03), (0.24, -0.052), (0.36, -0.05),
    (0.5, -0.042), (0.62, -0.04), (0.72, -0.052), (0.85, -0.07), (1, -0.08),
]  # fmt: skip

# Places in the picture, for the parts that have no markings of their own.
ON_CAPE, ON_BELLY = (0.72, 0.02), (0.66, 0.98)


def paint(width: int = 768, height: int = 256) -> ot.Texture:
    """One side, from the beak at the left and the back at the top. Both sides share it."""
    along, around = rings(width), np.linspace(1, -1, height)[:, None]
    x, y, z = np.moveaxis(surface(along, around), -1, 0)
    picture = np.full((height, width, 3), _FLANK)

    def wash(color: ArrayLike, share: Array) -> None:
        picture[:] += (color - picture) * share[..., None]

    def stripe(start: ArrayLike, end: ArrayLike, half_width: float) -> Array:
        """A line between two (along, y) places, as seen from the side."""
        way, offsets = np.subtract(end, start), np.dstack([z, y]) - start
        share = np.clip(offsets @ way / (way @ way), 0, 1)
        return ramp(np.linalg.norm(offsets - share[..., None] * way, axis=2), half_width, 0)

    blur = 0.003 + 0.02 * ramp(along, 0.03, 0.3)
    wash(_CAPE, ramp(y - curve(_CAPE_EDGE, along)[0], -1.2 * blur, 1.2 * blur))
    wash(_BELLY, ramp(y - curve(_BELLY_EDGE, along)[0], blur, -blur))

    eye_x, eye_y, eye_z = surface(*EYE)
    eye = eye_z, eye_y
    wash(_CAPE, 0.4 * stripe(eye, (0.235, -0.05), 0.013))  # to the flipper
    wash(_CAPE, 0.55 * stripe(eye, (0.05, -0.011), 0.006))  # to the foot of the melon
    from_eye = np.sqrt((x - eye_x) ** 2 + (1.5 * (y - eye_y)) ** 2 + (z - eye_z) ** 2)
    wash(_CAPE, 0.7 * ramp(from_eye, 0.02, 0.006))
    wash(_DARK, 0.85 * ramp(from_eye, 0.0095, 0.006))

    from_lips = np.linalg.norm(surface(along, around) - surface(along, 0), axis=2)
    wash(_DARK, 0.9 * ramp(from_lips, 0.0016, 0.0004) * ramp(along, GAPE + 0.006, GAPE - 0.004))
    from_blowhole = np.hypot(x / 0.009, (z - 0.15 + 45 * x**2) / 0.003)
    wash(_DARK, 0.9 * ramp(from_blowhole, 1.2, 0.6) * (y > 0))

    streaks = np.sin(310 * y + 3 * np.sin(23 * z)) * np.sin(41 * z + 2 * np.sin(170 * y))
    picture *= 1 + 0.012 * streaks[..., None]
    return ot.Texture(picture.clip(0, 1), wrap="clamp")
