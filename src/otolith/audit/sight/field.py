"""The field of view, as a grid of rays from between the eyes."""

from collections.abc import Sequence

import numpy as np

from otolith.audit.trace import Flags, Floats
from otolith.headset import Eye
from otolith.player import openness

COLUMNS, ROWS = 24, 20
_WIDEST = 1.75  # the tangent of 60°
_CENTRAL = 40.0  # degrees from the middle, within which the eyes may well look


class Field:
    """The rays are evenly spaced across a flat picture, so each is weighted by its solid angle."""

    def __init__(self, eyes: Sequence[Eye]) -> None:
        fovs = np.clip([eye.fov for eye in eyes], -_WIDEST, _WIDEST)
        (left, _, bottom, _), (_, right, _, top) = fovs.min(axis=0), fovs.max(axis=0)
        across, up = (right - left) / COLUMNS, (top - bottom) / ROWS
        self.grid = float(left), float(across), float(bottom), float(up)
        """Where the picture begins and the size of a cell, across and then up, as tangents."""
        x, y = np.meshgrid(
            left + across * (np.arange(COLUMNS) + 0.5), bottom + up * (np.arange(ROWS) + 0.5)
        )
        ends = np.c_[x.ravel(), y.ravel(), -np.ones(x.size)]
        self.directions: Floats = ends / np.linalg.norm(ends, axis=1, keepdims=True)
        ahead = -self.directions[:, 2]
        self.areas: Floats = across * up * ahead**3
        self.weights: Floats = self.areas / self.areas.sum()
        self.central: Flags = ahead > np.cos(np.radians(_CENTRAL))
        self._tangents = np.hypot(x, y).ravel()

    def clearness(self, vignette: float, darkness: float) -> Floats:
        """How much of the scene gets through along each ray."""
        return openness(self._tangents, vignette) * (1 - darkness)
