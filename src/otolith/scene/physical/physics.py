"""What `app.physics` is: the fixed clock, joints and queries."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, Literal

from numpy.typing import ArrayLike

from otolith.physics.steppers import Derivative, State
from otolith.scene.physical.dynamics import Dynamics
from otolith.scene.physical.queries import Queries
from otolith.scene.physical.registry import Registry
from otolith.scene.table import NodeTable
from otolith.settings import Spelt
from otolith.signals import Signal
from otolith.spatial import RIGHT, UP, Pose, Quat, Vec3, VectorLike, direction, number, vec3

if TYPE_CHECKING:
    from otolith.physics.constraint import Kind
    from otolith.scene.node import Node
    from otolith.scene.physical.body import Body, Contact
    from otolith.scene.physical.joint import Joint
    from otolith.scene.physical.stepping import Stepper

Limits = tuple[float, float] | None


class Physics(Queries, Spelt):
    """Steps are of one length, whatever the display does, so a run repeats exactly.

    The clock runs up to one step ahead of the frame, and nodes are drawn between the last two
    steps. So they move smoothly, and are not late.
    """

    def __init__(self, table: NodeTable) -> None:
        self.registry = Registry(table)
        self.on_step = Signal[float]()
        """Before each step, with its length."""
        self.on_shown = Signal[float]()
        """After a frame's steps, with the share of the last one that the frame has reached."""
        self.on_contact: Signal[Contact] = Signal(self._report_all)
        """Any body has begun to touch another."""
        self.time = 0.0
        """The seconds that have been stepped."""
        self.frame_share = 1.0
        """How far through the frame the present step ends. The last may end a little past it."""
        self._rate, self._catch_up, self._gravity = 90.0, 0.1, Vec3(0.0, -9.81, 0.0)
        self._ahead = 0.0
        self._stepper: Stepper | None = None

    @property
    def rate(self) -> float:
        """Steps a second, up to 1,000."""
        return self._rate

    @rate.setter
    def rate(self, rate: float) -> None:
        self._rate = number(rate, "rate", 10, 1000)

    @property
    def catch_up(self) -> float:
        """The most seconds that one frame simulates. After a longer stall, the rest is dropped."""
        return self._catch_up

    @catch_up.setter
    def catch_up(self, seconds: float) -> None:
        self._catch_up = number(seconds, "catch_up", 0.001, 0.1)

    @property
    def gravity(self) -> Vec3:
        """For bodies. The player always falls as on Earth."""
        return self._gravity

    @gravity.setter
    def gravity(self, gravity: VectorLike) -> None:
        self._gravity = vec3(gravity, "gravity")
        if self._stepper:
            self.registry.start().world.set_gravity(self._gravity)

    def hinge(
        self,
        node: "Node",
        base: "Node | None" = None,
        *,
        at: VectorLike | None = None,
        axis: VectorLike = UP,
        limits: Limits = None,
    ) -> "Joint":
        """Let a node turn about an axis, on `base` or else on the world.

        `at` and `axis` are in the world, as things now stand. `at` is the node's origin by default.
        """
        return self._join("hinge", node, base, at, axis, limits)

    def slider(
        self, node: "Node", base: "Node | None" = None, *, axis: VectorLike, limits: Limits = None
    ) -> "Joint":
        """Let a node slide along an axis."""
        return self._join("slider", node, base, None, axis, limits)

    def ball(
        self,
        node: "Node",
        base: "Node | None" = None,
        *,
        at: VectorLike | None = None,
        limits: Limits = None,
    ) -> "Joint":
        """Let a node turn any way about a point."""
        return self._join("ball", node, base, at, RIGHT, limits)

    def fixed(self, node: "Node", base: "Node | None" = None) -> "Joint":
        """Hold a node where it is on its base, until the joint is removed."""
        return self._join("fixed", node, base, None, RIGHT, None)

    def integrate(
        self,
        derivative: Derivative,
        state: ArrayLike,
        *,
        method: Literal["rk4", "euler"] = "rk4",
        show: Callable[[State], object] | None = None,
    ) -> Dynamics:
        """Advance y' = derivative(t, y) on every step. `show` is given the state for each frame."""
        return Dynamics(derivative, state, method, show, self.on_step, self.on_shown)

    # The rest is for the engine.

    def body_of(self, node: "Node") -> "Body":
        node.check_present()
        bodies = self.registry.start()
        bodies.sync(node)
        if body := bodies.of.get(node) or bodies.holding.get(node):
            return body
        raise ValueError(
            f"{node} has no body of its own. Give it mass, or make it solid, grabbable or a "
            "trigger. A batch's bodies are those of its children."
        )

    def advance(self, dt: float) -> None:
        stepper = self._stepper or (self.registry.bodies and self._start())
        if not (stepper or self.on_step.listeners):
            return
        length, simulated = 1 / self._rate, min(dt, self._catch_up)
        behind = simulated - self._ahead
        steps = max(math.ceil(behind / length - 1e-6), 0)
        self._ahead = steps * length - behind
        if abs(self._ahead) < 1e-6 * length:
            self._ahead = 0.0
        if stepper:
            stepper.begin_frame(simulated)
        for left in range(steps, 0, -1):
            self.frame_share = 1 + (self._ahead - (left - 1) * length) / simulated
            self.on_step.emit(length)
            if stepper and stepper.needed:
                stepper.step(length, left, self.frame_share)
            self.time += length
        share = min(max(1 - self._ahead / length, 0.0), 1.0)
        if stepper:
            stepper.end_frame(share)
        self.on_shown.emit(share)

    def visit(self, visitor: object, feet: Vec3, height: float, radius: float) -> None:
        if self._stepper and self.registry.start().kinds["trigger"]:
            self._stepper.visit(visitor, feet, height, radius)

    def _start(self) -> "Stepper":
        from otolith.scene.physical.stepping import Stepper

        bodies = self.registry.start()
        bodies.world.set_gravity(self._gravity)
        self._stepper = Stepper(bodies, self.on_contact)
        return self._stepper

    def _report_all(self) -> None:
        bodies = self.registry.start()
        bodies.all_report = True
        for body in bodies.kinds["dynamic"]:
            self.registry.touch(body.node)

    def _join(
        self,
        kind: "Kind",
        node: "Node",
        base: "Node | None",
        at: VectorLike | None,
        axis: VectorLike,
        limits: Limits,
    ) -> "Joint":
        from otolith.scene.physical.joint import Joint, checked_limits

        node._scene.check_member(base)
        limits, bodies = checked_limits(kind, limits), self.registry.start()
        if node.mass is None or node._scene.physics is not self:
            raise ValueError(f"{node} needs mass, and to be in this scene, to move on a joint")
        part, holder = self.body_of(node), bodies.anchor(base) if base else None
        if part is holder:
            raise ValueError(f"{node} cannot be joined to itself")
        place = part.pose.position if at is None else vec3(at, "at")
        along_x = Quat.facing(direction(axis, "axis")) * Quat.from_euler(90)
        joint = Joint(bodies.world, kind, part, holder, Pose(place, along_x))
        if limits:
            joint.limits = limits
        return joint
