"""Which bodies have begun or ceased to touch.

Rapier reports a pair as soon as it foresees a contact, which a near miss also gives. A touch
begins here only when the pair pushes on each other or has no gap left. It lasts while any
of the two bodies' pieces touch, and so outlasts a change of shape.
"""

from collections import Counter
from typing import NamedTuple

import rapier3d as rapier

from otolith.physics.convert import to_pose, to_vec3
from otolith.physics.rigid import Rigid
from otolith.spatial import Vec3

_NO_GAP = 1e-3

Pair = tuple[rapier.ColliderHandle, rapier.ColliderHandle]
"""The lower index first, since Rapier keeps to no order."""


class Touch(NamedTuple):
    """Two solid bodies have met."""

    first: Rigid
    second: Rigid
    point: Vec3
    normal: Vec3
    """From the first towards the second."""
    impulse: float


class Overlap(NamedTuple):
    """Two bodies, of which one is a sensor, have met or parted."""

    first: Rigid
    second: Rigid
    began: bool


class _Meeting(NamedTuple):
    first: Rigid
    second: Rigid
    sensed: bool


class Touches:
    def __init__(
        self, world: rapier.PhysicsWorld, owners: dict[int, tuple[Rigid, object]], ground: Rigid
    ) -> None:
        self._world, self._owners, self._ground = world, owners, ground
        self._events = rapier.ChannelEventCollector()
        world.event_handler = self._events  # type: ignore[assignment]
        self._foreseen: dict[Pair, None] = {}
        self._meetings: dict[Pair, _Meeting] = {}
        self._pairs_in = Counter[_Meeting]()

    def after_step(self) -> list[Touch | Overlap]:
        news, ended = list[Touch | Overlap](), list[_Meeting]()
        for event in self._events.drain_collision_events():
            one, other = event.collider1, event.collider2
            pair = (one, other) if one.index < other.index else (other, one)
            if not event.started:
                self._foreseen.pop(pair, None)
                if pair in self._meetings:
                    ended.append(self._meetings.pop(pair))
            elif not event.sensor:
                self._foreseen[pair] = None
            elif self._meet(pair, True):
                news.append(Overlap(*self._bodies(pair), True))
        for pair in list(self._foreseen):
            if touch := self._made(pair):
                del self._foreseen[pair]
                if self._meet(pair, False):
                    news.append(touch)
        for meeting in ended:
            self._pairs_in[meeting] -= 1
            if not self._pairs_in[meeting]:
                del self._pairs_in[meeting]
                if meeting.sensed:
                    news.append(Overlap(meeting.first, meeting.second, False))
        return news

    def _meet(self, pair: Pair, sensed: bool) -> bool:
        """Returns whether their bodies had been apart."""
        first, second = sorted(self._bodies(pair), key=lambda it: it.handle.index)
        self._meetings[pair] = meeting = _Meeting(first, second, sensed)
        self._pairs_in[meeting] += 1
        return self._pairs_in[meeting] == 1

    def _made(self, pair: Pair) -> Touch | None:
        contact = self._world.narrow_phase.contact_pair(*pair)
        if contact is None:
            return None
        impulse = contact.total_impulse_magnitude()
        found = [(point, manifold) for manifold in contact.manifolds for point in manifold.points]
        if not found:
            return None
        nearest, manifold = min(found, key=lambda each: each[0].dist)
        if not impulse and nearest.dist > _NO_GAP:
            return None
        place = to_pose(self._world.colliders[contact.collider1].position)
        point, normal = (
            place.apply(to_vec3(nearest.local_p1)),
            place.rotation.apply(to_vec3(manifold.local_n1)),
        )
        return Touch(*self._bodies((contact.collider1, contact.collider2)), point, normal, impulse)

    def _bodies(self, pair: Pair) -> tuple[Rigid, Rigid]:
        first, second = (self._owners.get(it.index, (self._ground, None))[0] for it in pair)
        return first, second
