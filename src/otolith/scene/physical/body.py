"""What `node.body` is."""

import math
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from otolith.physics.groups import HANDY, LOOSE, WALL
from otolith.physics.rigid import FASTEST, Piece, Rigid, Surface
from otolith.scene.node import Node
from otolith.scene.physical.assembly import Plan
from otolith.settings import Spelt
from otolith.signals import Signal
from otolith.spatial import ZERO, Pose, Vec3, VectorLike, vec3

if TYPE_CHECKING:
    from otolith.scene.physical.bodies import Bodies
    from otolith.scene.physical.joint import Joint

_STRONGEST = 1e12  # float32 overflows on the way to a position well before its own limit
_HELD_MASS = 0.5  # for what has none of its own, while a hand holds it against walls


class Contact(NamedTuple):
    node: Node
    other: Node | None
    """None for the floor of a scene that has no ground."""
    point: Vec3
    normal: Vec3
    """The way that `node` is pushed."""
    impulse: float
    """Newton seconds: its mass times its change of speed."""


class Body(Spelt):
    """Vectors are in the world. Set a node's position to put its body somewhere else."""

    def __init__(self, bodies: "Bodies", node: Node, pose: Pose) -> None:
        self.node = node
        self.on_contact = Signal[Contact](self._reshape)
        """Another body has begun to touch it."""
        self.on_enter, self.on_exit = Signal[object](), Signal[object]()
        """For a trigger. They are given a node, or the player."""

        # The rest is the engine's.
        self.rigid: Rigid = bodies.world.add(pose, self)
        self.slot = self.rigid.handle.index
        self.plan = Plan(node, ())
        self.kinds: tuple[str, ...] = ()
        self.dynamic = self.removed = False
        self.joints: list[Joint] = []
        self.visitors: dict[object, None] = {}
        self.force = self.torque = ZERO
        self.track: tuple[Pose, Pose, Pose] | None = None
        """While the app moves it: where the last step left it, and its last two frames' poses."""
        self.stepped = False
        self.parent_moving = -math.inf, -math.inf
        """When what it hangs from began to move, and when it last did."""
        self._bodies, self._held = bodies, False

    @property
    def pose(self) -> Pose:
        """As of the last step. The node's own is between steps, for drawing."""
        return self._live().pose

    @property
    def velocity(self) -> Vec3:
        return self._live().velocity

    @velocity.setter
    def velocity(self, velocity: VectorLike) -> None:
        self._free("given a velocity").velocity = _bounded(velocity, "velocity", FASTEST)

    @property
    def angular_velocity(self) -> Vec3:
        """Degrees a second about each axis."""
        return self._live().spin * math.degrees(1)

    @angular_velocity.setter
    def angular_velocity(self, degrees: VectorLike) -> None:
        self._free("given a spin").spin = _bounded(degrees, "angular_velocity") * math.radians(1)

    @property
    def center_of_mass(self) -> Vec3:
        return self.pose.apply(self.rigid.local_centre)

    @property
    def asleep(self) -> bool:
        return self._live().asleep

    @property
    def inside(self) -> list[object]:
        """For a trigger: the nodes that are in it, and perhaps the player."""
        return [it.node if isinstance(it, Body) else it for it in self.visitors]

    def apply_force(self, force: VectorLike, at: VectorLike | None = None) -> None:
        """Newtons, for this frame or, inside `physics.on_step`, for this step."""
        force = _bounded(force, "force")
        self.apply_torque(self._moment(force, at))
        self.force += force

    def apply_torque(self, torque: VectorLike) -> None:
        """Newton metres, for as long as `apply_force` lasts."""
        self._free("pushed")
        self.torque += _bounded(torque, "torque")
        self._bodies.pushed[self] = None

    def apply_impulse(self, impulse: VectorLike, at: VectorLike | None = None) -> None:
        """Newton seconds, all at once."""
        impulse = _bounded(impulse, "impulse")
        self._free("pushed").kick(impulse, self._moment(impulse, at))

    def __repr__(self) -> str:
        return f"<Body of {self.node.name!r}>"

    @property
    def in_hand(self) -> bool:
        """Held, and free to go wherever the hand does."""
        return self._held and not self.joints

    @property
    def drawn_pose(self) -> Pose:
        self._live()
        return self.node.world_pose

    def put(self, pose: Pose) -> None:
        self._bodies.put(self, pose)

    def build(self, plan: Plan, pieces: list[Piece], stretch: NDArray[np.float64]) -> None:
        source = plan.source
        self.plan, self.stretch = plan, stretch
        self.dynamic = self._held or (source.mass is not None and not source.kinematic)
        # What the player carries about must not be able to push or lift the player.
        carried = self.in_hand or self.node._scene.goes_with_player(self.node)
        wall = source.solid and not source.trigger and not carried
        kinds = {
            "dynamic": self.dynamic,
            "trigger": source.trigger,
            "wall": wall,
            "handy": source.grabbable,
        }
        self.kinds = tuple(kind for kind, applies in kinds.items() if applies)
        self.volume = sum(piece.shape.volume for piece in pieces) if self.dynamic else 0.0
        self.thickness = min((piece.shape.thickness for piece in pieces), default=math.inf)
        self.reach = max(
            (it.shape.reach + it.body_from_piece.position.length for it in pieces), default=0.0
        )
        reports = self._held or bool(self.on_contact.listeners) or self._bodies.all_report
        group = (WALL if wall else LOOSE) | HANDY * source.grabbable
        surface = Surface(source.friction, source.bounce, group, source.trigger, reports)
        self.rigid.set_motion(
            "dynamic"
            if self.dynamic
            else "kinematic"
            if self.track or source.kinematic
            else "fixed"
        )
        self.rigid.shape(pieces, surface, source.mass or _HELD_MASS * source.grabbable)
        self.rigid.set_air(0.0 if self.in_hand else 1.0, source.damping)
        if self.dynamic:
            self.track = None
            self._bodies.carried.pop(self, None)

    def place(self, pose: Pose) -> None:
        """Its node has been moved."""
        if self.dynamic:
            self.rigid.wake()
        elif self.stepped:
            start = self.rigid.pose
            self.track = (*self.track[:2], pose) if self.track else (start, start, pose)
            self.rigid.set_motion("kinematic")
            self._bodies.carried[self] = None
        self.rigid.pose = pose

    def hold(self, held: bool) -> None:
        """A hand has taken it or let it go."""
        self._held = held
        self._reshape()
        self._bodies.sync()

    def destroy(self) -> None:
        for joint in list(self.joints):
            joint.remove()
        for trigger in self._bodies.kinds["trigger"]:
            trigger.visitors.pop(self, None)
        self.removed = True
        self.rigid.remove()

    def _reshape(self) -> None:
        self.node._shape_changed()

    def _live(self) -> Rigid:
        self.node.check_present()
        self._bodies.sync(self.node)
        if self.removed:
            raise ValueError(f"{self.node} is no longer physical")
        return self.rigid

    def _free(self, what: str) -> Rigid:
        rigid = self._live()
        if not self.dynamic:
            raise ValueError(
                f"{self.node} cannot be {what}: it needs mass, and not to be kinematic"
            )
        return rigid

    def _moment(self, push: Vec3, at: VectorLike | None) -> Vec3:
        return ZERO if at is None else (vec3(at, "at") - self.center_of_mass).cross(push)


def _bounded(value: VectorLike, what: str, limit: float = _STRONGEST) -> Vec3:
    vector = vec3(value, what)
    if vector.length > limit:
        raise ValueError(f"{what} of {vector.length:g} is past the limit of {limit:g}")
    return vector
