"""The one place where the rig is moved.

Real head motion is an input, as a stick's is. The head is a sphere that goes where tracking says
if it can. The feet trail it, and may be left a little behind, which is what leaning is. Whatever
part of a move is blocked is taken off the rig, so the world stays displaced. With `walls="fade"`
it is not: the sphere then stays behind as the last place that was in bounds.
"""

import math
from typing import NamedTuple

import numpy as np

from otolith.player.comfort import Comfort
from otolith.player.feet import Feet
from otolith.player.rig import Rig
from otolith.player.sliding import damped, slide
from otolith.player.stance import Stance
from otolith.player.surroundings import DOWN, Surface, Surroundings
from otolith.scene import Node, Scene
from otolith.spatial import FORWARD, UP, ZERO, Quat, Vec3

LEAN = 0.75
"""How far the head may be from above the feet, in real metres."""
_DAMPING_ZONE = 0.2
_FADE_ZONE = 0.08
_GRAVITY, _FASTEST_FALL = 9.81, 10.0
_LONGEST_CARRY = 2.0  # ground that goes further in a frame has been put somewhere else
_SLOWEST_RISE = 0.05
_RELEASE = 0.05  # how far the head must come away from a wall before it can bump it again


class Bump(NamedTuple):
    node: Node | None
    point: Vec3
    normal: Vec3
    speed: float
    """Into the surface, in real metres a second."""


class Body:
    def __init__(self, scene: Scene, rig: Rig, stance: Stance, comfort: Comfort) -> None:
        self._table, self._rig, self._comfort = scene.table, rig, comfort
        self.around = Surroundings(scene)
        self.feet = Feet(rig, self.around)
        self.head = Vec3(0.0, 1.6, 0.0)
        self._stance = stance
        self.bumps: list[Bump] = []
        self.carried, self.turned = ZERO, 0.0
        """Artificial motion since these were last cleared. Cuts are not part of it."""
        self.falling_for = 0.0
        self._touching = False
        self._platform: tuple[Node, tuple[float, ...]] | None = None

    @property
    def radius(self) -> float:
        return self._stance.head_radius * self._rig.scale

    @property
    def tracked(self) -> Vec3:
        """Where tracking and the rig put the head, walls or no walls."""
        return self._rig.place(self._stance.head[0])

    @property
    def outline(self) -> tuple[Vec3, float, float]:
        """The foot, the height and the radius of a column that holds the person."""
        head, ground = self.tracked, self._rig.ground
        return Vec3(head.x, ground, head.z), head.y - ground + self.radius, self.radius

    def arrive(self) -> None:
        """Start where tracking says, unless that is in a wall or off the level: the middle of the
        room is then the place to start from, since that is where apps expect the player."""
        rig, around, head = self._rig, self.around, self.tracked
        around.refresh()
        here, middle = Vec3(head.x, rig.ground, head.z), rig.anchor.position
        grounds = [
            bool(around.solid_ray(Vec3(at.x, head.y, at.z), DOWN, math.inf))
            for at in (here, middle)
        ]
        if grounds[0] >= grounds[1] and self.feet.head_above(here, head.y - here.y, self.radius):
            self.place(here, new_start=True)
        else:
            self.place(middle, rig.home, new_start=True)

    def place(self, point: Vec3, spot: Vec3 | None = None, *, new_start: bool = False) -> None:
        """Put a spot of the room, by default the head's, as near to a point as it fits."""
        rig, around, room_head = self._rig, self.around, self._stance.head.position
        around.refresh()
        height = max(room_head.y + rig.lift, 2 * self._stance.head_radius) * rig.scale
        point, head = self.feet.nearest_place(point, height, self.radius)
        spot = spot or room_head
        rig.origin += point - rig.place(Vec3(spot.x, -rig.lift, spot.z))
        rig.cuts += 1
        self.head, self.falling_for, self._platform = head, 0.0, None
        if new_start:
            around.find_ground(head, math.inf)
        self.feet.stand(point, None)
        self.feet.walk(ZERO, head.y, off_ledges=True)
        rig.origin += (0.0, self.feet.position.y - point.y, 0.0)
        self.follow("push", 0.0, grounded=True)

    def follow(self, walls: str, dt: float, *, grounded: bool) -> None:
        """Take in the head's real motion."""
        rig, feet = self._rig, self.feet
        tracked = self.tracked
        if self.around.world is None:
            self.head, feet.position = tracked, Vec3(tracked[0], feet.position[1], tracked[2])
            return
        move = tracked - self.head
        if walls == "damp":
            move = damped(self.around, self.head, move, self.radius, _DAMPING_ZONE * rig.scale)
        self._slide(move, dt)
        if grounded:
            self._bring_feet(walls)
        if walls != "fade" and self.head.distance(tracked) > 1e-9 * rig.scale:
            rig.origin += self.head - tracked

    def walk(self, move: Vec3, dt: float) -> None:
        feet, start = self.feet, self.feet.position
        feet.walk(move, self.head.y, off_ledges=True)
        self.fly((feet.position - start).flat, dt)
        if feet.blocker:
            self._bump(feet.blocker, move, dt)

    def fly(self, move: Vec3, dt: float) -> None:
        start = self.head
        self._slide(move, dt)
        self._rig.origin += self.head - start
        self.carried += self.head - start

    def hop(self, move: Vec3) -> None:
        """Fly somewhere at once."""
        carried = self.carried
        self.fly(move, 0.0)
        self.carried = carried
        self._rig.cuts += 1

    def turn(self, degrees: float, *, snap: bool) -> None:
        self._rig.turn(degrees, self._stance.head.position)
        self._rig.cuts += snap
        self.turned += 0.0 if snap else degrees

    def hover(self) -> None:
        """In place of `settle`, while the ground does not hold the feet."""
        feet = self.feet
        feet.stand(Vec3(self.head.x, self._rig.ground, self.head.z), None)
        self._platform, self.falling_for = None, 0.0
        if below := self.around.solid_ray(self.head, DOWN, max(self.head.y - feet.position.y, 0.0)):
            feet.position = below.point  # so that landing does not start under the ground

    def settle(self, dt: float) -> None:
        """Fall, or ease the eyes to their height above the ground."""
        rig, feet = self._rig, self.feet
        height = feet.position[1]
        if self.around.world is None:
            if height == 0 == rig.ground and feet.ground:
                return
            feet.ground = None
        if feet.ground is None:
            self.falling_for += dt
            feet.fall(min(_GRAVITY * self.falling_for, _FASTEST_FALL) * dt * rig.scale)
            self._rise(min(feet.position.y - height, 0.0))
        if ground := feet.ground:
            self.falling_for = 0.0
            self._stand_on(ground)
        if gap := feet.position.y - rig.ground:
            smoothing = self._comfort.stair_smoothing
            share = 1 - math.exp(-dt / smoothing) if smoothing else 1.0
            least = min(abs(gap), _SLOWEST_RISE * rig.scale * dt)
            self._rise(math.copysign(max(abs(gap) * share, least), gap))

    def ride_platform(self) -> None:
        """Go wherever the ground has gone since the feet last felt it."""
        if not self._platform or self._platform[0].removed:
            return
        node, before = self._platform
        now = self._table.current_matrix(node.row)
        if now == before:
            return
        self.around.refresh()
        self._platform = node, now
        old, new = np.reshape(before, (3, 4)), np.reshape(now, (3, 4))
        linear = new[:, :3] @ np.linalg.pinv(old[:, :3])
        feet = Vec3(*(linear @ (self.feet.position - old[:, 3]) + new[:, 3]).tolist())
        if feet.distance(self.feet.position) > _LONGEST_CARRY * self._rig.scale:
            self._platform = None
            return
        ahead = Vec3(*(linear @ FORWARD).tolist()).flat
        yaw = Quat.facing(ahead).heading if ahead.length > 0.5 else 0.0
        head = feet + Quat.from_euler(yaw).apply(self.head - self.feet.position)
        self.feet.position = feet
        self.fly(head - self.head, 0.0)
        self.turn(yaw, snap=False)

    def sit_at(self, seat: Vec3) -> None:
        """On a ride, in bounds is wherever the head can get to from the seat."""
        self.head, _ = slide(self.around, seat, self.tracked - seat, self.radius)
        self._platform = None

    def darkness(self, walls: str, vehicle: Node | None) -> float:
        """From 0 to 1. It goes by distance, so the view is black before a wall can cut into it."""
        tracked, radius, zone = self.tracked, self.radius, _FADE_ZONE * self._rig.scale
        if walls != "fade":  # only when walls close in is the head ever nearer than its radius
            radius, zone = 0.7 * radius, 0.2 * radius
        if self.head.distance(tracked) > 0.1 * radius:
            return 1.0
        if vehicle and self.around.encloses(tracked, self._rig.scale, besides=vehicle):
            return 1.0  # only a ride can carry the head through a wall
        wall = self.around.nearest(tracked, radius + zone)
        return min(max(1 - (wall.distance - radius) / zone, 0.0), 1.0) if wall else 0.0

    def is_buried(self, *, thoroughly: bool) -> bool:
        """Whether a wall has closed on the head or, looking thoroughly, has appeared round it."""
        if self.around.clearance(self.head, 0.3 * self.radius) < 0.3 * self.radius:
            return True
        return thoroughly and self.around.encloses(self.head, self._rig.scale)

    def _bring_feet(self, walls: str) -> None:
        feet, most = self.feet, LEAN * self._rig.scale
        for off_ledges in False, True:  # one can look over an edge without stepping off it
            feet.walk((self.head - feet.position).flat, self.head.y, off_ledges=off_ledges)
            lean = (self.head - feet.position).flat
            if lean.length <= most:
                return
        if walls == "fade":
            feet.position += lean
        else:
            self._slide(lean * (most / lean.length - 1), 0.0)

    def _stand_on(self, ground: Surface) -> None:
        node = ground.node
        if node is None or node.removed:
            self._platform = None
            return
        if not self._platform or self._platform[0] is not node:
            self._platform = node, self._table.current_matrix(node.row)

    def _rise(self, metres: float) -> None:
        """Straight up or down: a ceiling stops it, and does not turn it aside."""
        end, _ = slide(self.around, self.head, UP * metres, self.radius)
        moved = end - self.head
        if moved.flat.length <= 0.3 * abs(metres):
            self.head = end
            self._rig.origin += moved
            self.carried += moved
            if abs(rest := self.feet.position.y - self._rig.ground) < 1e-9:
                self._rig.origin += (0.0, rest, 0.0)

    def _slide(self, move: Vec3, dt: float) -> None:
        self.head, found = slide(self.around, self.head, move, self.radius)
        if found:
            self._bump(Surface(found.point, found.normal, found.owner), move, dt)
        elif self._touching and not self.feet.blocker:
            self._touching = bool(
                self.around.nearest(self.head, self.radius + _RELEASE * self._rig.scale)
            )

    def _bump(self, surface: Surface, move: Vec3, dt: float) -> None:
        if dt and not self._touching:
            self._touching = True
            speed = max(-move.dot(surface.normal), 0.0) / dt / self._rig.scale
            self.bumps.append(Bump(surface.node, surface.point, surface.normal, speed))
