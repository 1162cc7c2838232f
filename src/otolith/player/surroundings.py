"""The walls and the ground, as the player meets them."""

import math
from typing import TYPE_CHECKING, NamedTuple

from otolith.physics.groups import WALL
from otolith.scene import Node, Scene
from otolith.spatial import UP, Vec3

if TYPE_CHECKING:
    from otolith.physics.world import Found, World

DOWN = -UP
_AXES = (Vec3(1.0, 0.0, 0.0), Vec3(-1.0, 0.0, 0.0), UP, Vec3(0.0, 0.0, 1.0), Vec3(0.0, 0.0, -1.0))


class Surface(NamedTuple):
    point: Vec3
    normal: Vec3
    node: Node | None
    """None for the floor of a scene that has no ground."""


class Surroundings:
    def __init__(self, scene: Scene) -> None:
        self._registry = scene.physics.registry
        self._revision = 0
        self._floor_told = True
        self.world: World | None = None
        """None while nothing is solid."""
        self.has_floor = True
        """Whether there is a floor at y = 0."""

    def refresh(self) -> bool:
        """Catch up with the scene. Returns whether walls have come, gone or changed shape."""
        bodies = self._registry.bodies
        if bodies is None:
            return False
        world = bodies.ready()
        self.world = world if bodies.kinds["wall"] else None
        self.has_floor |= self.world is None
        if self._floor_told != self.has_floor:
            self._floor_told = self.has_floor
            world.set_floor(self.has_floor)
        changed, self._revision = self._revision != bodies.revision, bodies.revision
        return changed

    def find_ground(self, head: Vec3, highest: float) -> None:
        """Solid ground below a player who has just been put there takes the floor's place.

        Merely walking onto something does not, or stepping off a ramp would be a fall for ever.
        """
        ground = self.solid_ray(head, DOWN, math.inf)
        self.has_floor &= not (ground and ground.point.y <= highest)

    def nearest(self, point: Vec3, within: float) -> "Found | None":
        return self.world.nearest(point, within, WALL) if self.world else None

    def clearance(self, point: Vec3, at_most: float) -> float:
        found = self.nearest(point, at_most)
        return found.distance if found else at_most

    def solid_ray(self, origin: Vec3, direction: Vec3, length: float) -> Surface | None:
        found = self.world.ray(origin, direction, length, WALL) if self.world else None
        return found and Surface(found.point, found.normal, found.owner)

    def ray(self, origin: Vec3, direction: Vec3, length: float) -> Surface | None:
        """The first solid surface, or the floor."""
        surface = self.solid_ray(origin, direction, length)
        if self.has_floor and direction.y < 0 and not (surface and surface.point.y > -1e-4):
            distance = max(origin.y, 0.0) / -direction.y
            if distance <= length:
                return Surface((origin + direction * distance).flat, UP, None)
        return surface

    def is_clear(self, start: Vec3, end: Vec3) -> bool:
        return start == end or not self.solid_ray(
            start, (end - start).normalized(), start.distance(end)
        )

    def free_share(self, start: Vec3, end: Vec3, margin: float) -> float:
        """How much of a straight line can be gone, staying a margin from the wall that it meets."""
        way, length = (end - start).normalized(), start.distance(end)
        wall = self.solid_ray(start, way, length + 4 * margin) if length else None
        if not wall:
            return 1.0
        free = start.distance(wall.point) - margin / max(abs(way.dot(wall.normal)), 0.25)
        return min(max(free / length, 0.0), 1.0)

    def encloses(self, point: Vec3, scale: float, besides: Node | None = None) -> bool:
        """Whether a point is inside something solid, other than a node and what hangs from it.

        A mesh has only a skin. It counts when every way out is through the back of a triangle and
        one of them is near: a room that was modelled as a plain box is further across.
        """
        if not self.world:
            return False
        if owner := self.world.around(point, WALL):
            return not _hangs_from(owner, besides)
        nearest = math.inf
        for axis in _AXES:
            found = self.world.ray(point, axis, 1e4 * scale, WALL)
            if not (found and found.from_behind) or _hangs_from(found.owner, besides):
                return False
            nearest = min(nearest, found.distance)
        return nearest < scale


def _hangs_from(node: Node | None, top: Node | None) -> bool:
    while node and node is not top:
        node = node.parent
    return node is not None
