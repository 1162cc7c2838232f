"""Where rays and fingertips meet a panel."""

from typing import TYPE_CHECKING, NamedTuple

from otolith.spatial import Vec3

if TYPE_CHECKING:
    from otolith.ui.panel import Panel


class Spot(NamedTuple):
    panel: "Panel"
    x: float
    y: float
    point: Vec3
    distance: float


class Face:
    """A panel's plane, for as long as the panel stays where it is."""

    __slots__ = ("_normal", "_origin", "_rows", "panel", "world_from_ems")

    def __init__(self, panel: "Panel", world_from_ems: tuple[float, ...]) -> None:
        self.panel, self.world_from_ems = panel, world_from_ems
        right, up, _, origin = (Vec3(*world_from_ems[column::4]) for column in range(4))
        self._normal = right.cross(up).normalized()
        self._rows = (*right / (right.dot(right) or 1), *up / (up.dot(up) or 1), *self._normal)
        self._origin = self._measure(origin)

    def touched(self, tip: Vec3, near: float) -> Spot | None:
        """The place under a fingertip that is within `near` of it, in front or behind."""
        (x, y, height), (a, b, c) = self._measure(tip), self._origin
        x, y, height = x - a, y - b, height - c
        if abs(height) < near and self.panel.covers(x, y):
            return Spot(self.panel, x, y, tip - self._normal * height, height)
        return None

    def met(self, start: Vec3, direction: Vec3) -> Spot | None:
        """Where a ray meets the front of the plane, which goes on past the panel's edges."""
        (x, y, height), (a, b, c) = self._measure(start), self._origin
        across, up, rise = self._measure(direction)
        if height <= c or rise > -1e-6:
            return None
        distance = (c - height) / rise
        x, y = x - a + across * distance, y - b + up * distance
        return Spot(self.panel, x, y, start + direction * distance, distance)

    def _measure(self, vector: Vec3) -> tuple[float, float, float]:
        """Ems rightward and upward, and the world's metres outward."""
        (x, y, z), (a, b, c, d, e, f, g, h, i) = vector, self._rows
        return a * x + b * y + c * z, d * x + e * y + f * z, g * x + h * y + i * z
