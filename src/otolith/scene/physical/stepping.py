"""One fixed step of the bodies: forces, the nodes that the app moves, and what comes to touch."""

import math
from collections.abc import Callable
from functools import partial

from otolith.physics.shapes import pillar
from otolith.physics.touches import Overlap, Touch
from otolith.scene.physical.bodies import TELEPORT_SPEED, Bodies
from otolith.scene.physical.body import Body, Contact
from otolith.signals import Signal
from otolith.spatial import ZERO, Pose, Vec3

FASTEST_RATE = 1000
_THINNEST = 0.04


class Stepper:
    def __init__(self, bodies: Bodies, on_contact: Signal[Contact]) -> None:
        self._bodies, self._on_contact = bodies, on_contact
        self._owed: dict[Body, tuple[Vec3, Vec3]] = {}  # impulses, from the forces of frames
        self._forced: list[Body] = []
        self._news: list[tuple[Body, object, Callable[[], None]]] = []

    @property
    def needed(self) -> bool:
        return bool(self._bodies.kinds["dynamic"] or self._bodies.kinds["trigger"])

    def begin_frame(self, dt: float) -> None:
        """A frame's forces become impulses, so that they do the same however many steps it has."""
        self._bodies.begin_frame(dt)
        for body, (force, torque) in self._take_forces().items():
            impulse, twist = self._owed.get(body, (ZERO, ZERO))
            self._owed[body] = impulse + force * dt, twist + torque * dt

    def step(self, dt: float, steps_left: int, frame_share: float) -> None:
        bodies = self._bodies
        bodies.sync()
        self._apply_forces(dt, steps_left)
        paths = self._paths(dt, frame_share)
        splits = self._splits(paths, dt)
        for split in range(1, splits + 1):
            for body, (start, end) in paths.items():
                body.rigid.head_for(start.lerp(end, split / splits))
            for news in bodies.world.step(dt / splits):
                if isinstance(news, Touch):
                    self._note_touch(news)
                else:
                    self._note_overlap(news)
        if steps_left <= 2:  # only the last two poses are drawn between
            bodies.take_poses()

    def end_frame(self, share: float) -> None:
        bodies = self._bodies
        for body in list(bodies.carried):
            stepped, last, now = body.track or (body.rigid.pose,) * 3
            body.track = (
                None
                if last == now and (stepped == now or not self.needed)
                else (stepped if self.needed else now, now, now)
            )
            if stepped != now:
                body.rigid.pose = now  # queries should find it where it is drawn
                bodies.moved()
            if not body.track:
                del bodies.carried[body]
        for body in bodies.fresh:
            body.stepped = True
        bodies.fresh.clear()
        if bodies.kinds["dynamic"]:
            bodies.show_poses(share)
        self._tell()

    def visit(self, visitor: object, feet: Vec3, height: float, radius: float) -> None:
        """Let the triggers notice someone who is not a body."""
        bodies = self._bodies
        parts = bodies.ready().overlapping(pillar(radius, height), Pose(feet), sensors=True)
        around = {bodies.holding[part] for part in parts}
        for trigger in bodies.kinds["trigger"]:
            self._place(visitor, trigger, trigger in around)
        self._tell()

    def _take_forces(self) -> dict[Body, tuple[Vec3, Vec3]]:
        forces = {body: (body.force, body.torque) for body in self._bodies.pushed}
        self._bodies.pushed.clear()
        for body in forces:
            body.force = body.torque = ZERO
        return forces

    def _apply_forces(self, dt: float, steps_left: int) -> None:
        forces = self._take_forces()
        for body, (impulse, twist) in self._owed.items():
            force, torque = forces.get(body, (ZERO, ZERO))
            forces[body] = force + impulse / (steps_left * dt), torque + twist / (steps_left * dt)
            self._owed[body] = impulse * (1 - 1 / steps_left), twist * (1 - 1 / steps_left)
        if steps_left == 1:
            self._owed.clear()
        for body in (*self._forced, *forces):
            if not body.removed:
                body.rigid.set_force(*forces.get(body, (ZERO, ZERO)))
        self._forced = list(forces)

    def _paths(self, dt: float, frame_share: float) -> dict[Body, tuple[Pose, Pose]]:
        """Where each carried body starts and ends this step."""
        paths = {}
        for body in self._bodies.carried:
            if body.track:
                start, last, now = body.track
                end = last.lerp(now, frame_share) if last != now and frame_share != 1 else now
                if start.position.distance(end.position) > TELEPORT_SPEED * dt:
                    start = end = last = now
                body.rigid.pose, body.track = start, (end, last, now)
                paths[body] = start, end
        return paths

    @staticmethod
    def _splits(paths: dict[Body, tuple[Pose, Pose]], dt: float) -> int:
        """Continuous collision skips a carried body, so a fast thin one needs short steps."""
        splits = 1.0
        for body, (start, end) in paths.items():
            swing = math.radians(start.rotation.angle_to(end.rotation)) * body.reach
            travel = start.position.distance(end.position) + swing
            splits = max(splits, 2 * travel / max(body.thickness, _THINNEST))
        return math.ceil(min(splits, dt * FASTEST_RATE))

    def _note_touch(self, touch: Touch) -> None:
        first, second, point, normal, impulse = touch
        told = False
        for body, other, push in (first.tag, second.tag, -normal), (second.tag, first.tag, normal):
            if isinstance(body, Body) and isinstance(other, Body | None):
                source = other.plan.source if other else None
                contact = Contact(body.plan.source, source, point, push, impulse)
                self._news.append((body, other, partial(body.on_contact.emit, contact)))
                if body.dynamic and not told:
                    told = True
                    self._news.append((body, other, partial(self._on_contact.emit, contact)))

    def _note_overlap(self, overlap: Overlap) -> None:
        first, second = overlap.first.tag, overlap.second.tag
        if isinstance(first, Body) and isinstance(second, Body):
            self._place(first, second, overlap.began and "trigger" in second.kinds)
            self._place(second, first, overlap.began and "trigger" in first.kinds)

    def _place(self, visitor: object, trigger: Body, is_inside: bool) -> None:
        if is_inside == (visitor in trigger.visitors):
            return
        if is_inside:
            trigger.visitors[visitor] = None
        else:
            del trigger.visitors[visitor]
        signal = trigger.on_enter if is_inside else trigger.on_exit
        told_of = visitor.node if isinstance(visitor, Body) else visitor
        self._news.append((trigger, visitor, partial(signal.emit, told_of)))

    def _tell(self) -> None:
        """Listeners run when the scene is whole, and may remove what later news is about."""
        news, self._news = self._news, []
        for body, other, tell in news:
            if not (body.removed or (isinstance(other, Body) and other.removed)):
                tell()
