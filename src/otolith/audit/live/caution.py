"""What a sensible person sees before they move. One who blundered about would be at fault, and
the app would get the blame."""

import math

from otolith.app import App
from otolith.scene import Node
from otolith.spatial import UP, Quat, Vec3

ROOM = 1.2
"""Real metres that they like to have round them."""

_AROUND = [Quat.from_euler(yaw).apply((0, 0, -1)) for yaw in range(0, 360, 45)]
_DROP, _UNEVEN = 0.6, 0.1
_WALL = 1.8  # metres high and wide, at least


class Caution:
    """Points and directions are in the world, and lengths are real metres."""

    def __init__(self, app: App) -> None:
        self._app, self._player = app, app.player
        app.scene.pick(UP, UP)  # the first one loads its kernels

    def ground_at(self, point: Vec3) -> tuple[Node | None, float]:
        """What is underfoot there, and how far above the point."""
        scale = self._player.scale
        hit = self._app.physics.raycast(point + UP * scale, -UP, 2 * scale)
        return (hit.node, 1 - hit.distance / scale) if hit else (None, 0.0)

    def likes(self, spot: Vec3) -> bool:
        """Whether a place to teleport to is in sight, level and roomy."""
        player, pick = self._player, self._app.scene.pick
        eyes, room = spot + UP * (player.head.position.y - player.feet.y), ROOM * player.scale
        way = eyes - player.head.position
        if not way.length or pick(player.head.position, way, way.length):
            return False
        has_ground = self.ground_at(spot)[0] is not None
        for side in _AROUND:
            ground, rise = self.ground_at(spot + side * room)
            if pick(eyes, side, room) or abs(rise) > _UNEVEN or has_ground != (ground is not None):
                return False
        return True

    def free_way(self, way: Vec3, most: float, *, heeds_walls: bool = True) -> float:
        """How far they can go without falling, or putting their head through something."""
        player, scale = self._player, self._player.scale
        eyes, reach = player.head.position, (most + 0.5) * scale
        seen = self._app.scene.pick(eyes, way, reach)
        if seen and (heeds_walls or not self._is_wall(seen.node)):
            felt = self._app.physics.raycast(eyes, way, seen.distance + 0.05 * scale)
            most = most if felt else max(seen.distance / scale - 0.5, 0.0)
        if self.ground_at(player.feet)[0] is None or player.gait != "walk":
            return most
        spot = player.feet
        for pace in range(math.ceil(most / 0.3)):
            spot += way * (0.3 * scale)
            ground, rise = self.ground_at(spot)
            if ground is None or rise < -_DROP:
                return max(0.3 * pace - 0.15, 0.0)
            spot += UP * (rise * scale * (rise < _DROP))
        return most

    def _is_wall(self, node: Node) -> bool:
        low, high = node.bounds
        return type(node) is Node and sorted(high - low)[1] > _WALL * self._player.scale
