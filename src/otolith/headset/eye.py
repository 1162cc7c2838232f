"""What an eye sees, and from where."""

import math
from collections.abc import Callable
from typing import Literal, NamedTuple

import msgspec

from otolith.spatial import ORIGIN, Pose, Vec3

NEAR = 0.03
"""The near plane's distance from the eye, in real metres. There is no far plane."""


class Fov(NamedTuple):
    """Tangents of the angles to the four edges of a picture; left and bottom are negative."""

    left: float
    right: float
    bottom: float
    top: float

    def mirrored(self) -> "Fov":
        return Fov(-self.right, -self.left, self.bottom, self.top)


class Eye(NamedTuple):
    """One eye, relative to the head: the point midway between the pupils."""

    head_from_eye: Pose
    fov: Fov


def flat_eye(degrees: float, size: tuple[int, int]) -> tuple[Eye, ...]:
    """The one eye of a flat picture that is so many degrees high."""
    up = math.tan(math.radians(degrees / 2))
    across = up * size[0] / size[1]
    return (Eye(ORIGIN, Fov(-across, across, -up, up)),)


class View(msgspec.Struct, frozen=True):
    """All that a device needs, besides the scene, to show a frame."""

    world_from_head: Pose
    scale: float
    """World metres in a real metre. It stretches the eyes' offsets and the near plane."""
    eyes: tuple[Eye, ...]
    """Left then right, or one for a flat screen."""
    dissolve: tuple[Pose, float] | None = None
    """A second place for the head, and the share of the picture that is seen from there."""
    spectator: Literal["first", "third"] | None = None
    """Set when this is an onlooker's camera, in the first or third person, and not the wearer."""
    free_share: Callable[[Vec3, Vec3, float], float] | None = None
    """How much of the line between two points is clear of walls, by a margin."""
