"""What `app.hands` is."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from otolith.inputs import NO_HAND, Inputs
from otolith.interaction.gestures import Gestures
from otolith.interaction.speed import Speed
from otolith.player import PlayerHand, PlayerMotion
from otolith.scene import Node, Scene
from otolith.settings import Spelt
from otolith.signals import Signal
from otolith.spatial import ZERO, Vec3

if TYPE_CHECKING:
    from otolith.interaction.grip import Grip
    from otolith.interaction.looks import HandLooks
    from otolith.interaction.reach import Target

_SQUEEZED, _RELAXED = 0.6, 0.4
_PATIENCE = 2.0  # seconds for which a lost hand keeps hold


class Grab(NamedTuple):
    hand: "WorkingHand"
    node: Node


class Gesture(NamedTuple):
    hand: "WorkingHand"
    name: str


class WorkingHand:
    """What one hand is doing. `player.left` and `player.right` say where it is."""

    def __init__(self, hands: "Hands", place: PlayerHand) -> None:
        self.side, self.place = place.side, place
        self.hovered: Node | None = None
        """What it would pick up."""
        self.pointed_at: Vec3 | None = None
        self.on_panel = False
        """Whether its ray or fingertip is on a panel, so that a press belongs to that. A mouse's
        or a gamepad's aim counts as the right hand's."""
        self._hands, self._player = hands, hands._player
        self._gestures, self._speed = Gestures(), Speed()
        self._grip: Grip | None = None
        self._looks: HandLooks | None = None
        self._squeezing = False
        self._lost_for = 0.0

    @property
    def held(self) -> Node | None:
        return self._grip.body.node if self._grip and not self._grip.body.removed else None

    @property
    def gesture(self) -> str | None:
        """One of "pinch", "point", "thumbs_up", "thumbs_down" and "wave"."""
        return self._gestures.current

    @property
    def pressing(self) -> bool:
        """By the trigger, or by a pinch."""
        return self.place.input.trigger > 0.5 or self._gestures.pinching

    @property
    def velocity(self) -> Vec3:
        """In the world. Teleports, snaps and jumps in tracking are not part of it."""
        rig = self._player.rig
        return rig.rotation.apply(self._speed.measure()[0]) * rig.scale + self._player.velocity

    @property
    def angular_velocity(self) -> Vec3:
        """Degrees a second about each of the world's axes."""
        return self._player.rig.rotation.apply(self._speed.measure()[1]) * math.degrees(1)

    def drop(self) -> None:
        """Let go, without throwing."""
        self._let_go(ZERO, ZERO)

    def _sense(self, inputs: Inputs, dt: float) -> None:
        hand, gestures = self.place.input, self._gestures
        self._lost_for = 0.0 if hand.tracked else self._lost_for + dt
        if self._lost_for or inputs.events:
            self._speed.forget()
        if hand.tracked:
            self._speed.add(inputs.time, hand.pose)
        before = gestures.current
        gestures.update(hand, inputs.head.pose, inputs.time)
        self.pointed_at, self.on_panel = None, False
        if gestures.current and gestures.current != before and not self._grip:
            self._hands.on_gesture.emit(Gesture(self, gestures.current))

    def _work(self, focused: bool, dt: float) -> None:
        hand, was_squeezing = self.place.input, self._squeezing
        if not self._lost_for:  # a lost hand's controls read as released, though they may not be
            self._squeezing = self._gestures.pinching or hand.grip > (
                _RELAXED if was_squeezing else _SQUEEZED
            )
        if self._grip and (self._grip.is_lost or not focused or self._lost_for > _PATIENCE):
            self.drop()
        elif self._grip and not self._squeezing:
            self._let_go(self.velocity, self.angular_velocity * math.radians(1))
        target = None if self._grip or self._lost_for else self._find_target()
        self._hover(target)
        if target and self._squeezing and not was_squeezing and not target.body.removed:
            self._take(target)
        if self._grip:
            self._grip.aim(dt)

    def _find_target(self) -> "Target | None":
        bodies, place = self._hands._scene.physics.registry.bodies, self.place
        if not (bodies and bodies.kinds["handy"]):
            return None
        from otolith.interaction.reach import find_target

        touching = place.tip if place.input.joints and not place.input.grip else place.pose.position
        return find_target(
            bodies,
            self._player.body.head,
            touching,
            None if self.on_panel else place.aim,
            self._player.rig.scale,
        )

    def _hover(self, target: "Target | None") -> None:
        node, before = target.body.node if target else None, self.hovered
        self.hovered = node
        if target and target.by_ray:
            self.pointed_at = target.point
        if target and node and node is not before:
            if not target.by_ray:
                self.place.vibrate(0.15, 0.01)
            self._hands.on_hover.emit(Grab(self, node))

    def _take(self, target: "Target") -> None:
        from otolith.interaction.grip import Grip

        hands, node = self._hands, target.body.node
        for other in hands:
            if other.held is node:
                other.drop()
        if node.removed:  # by a listener, when the other hand let go
            return
        physics = hands._scene.physics
        self._grip = Grip(
            target.body,
            self.place,
            target.point,
            target.by_ray,
            self._player,
            physics.registry.start().world,
        )
        physics.on_step(self._step)
        self.hovered = self.pointed_at = None
        self.place.vibrate(0.4, 0.02)
        hands.on_grab.emit(Grab(self, node))

    def _step(self, dt: float) -> None:
        if self._grip:
            self._grip.step(dt, self._hands._scene.physics.frame_share)

    def _let_go(self, velocity: Vec3, spin: Vec3) -> None:
        grip, self._grip = self._grip, None
        if grip:
            self._hands._scene.physics.on_step.remove(self._step)
            grip.release(velocity, spin)
            self._hands.on_release.emit(Grab(self, grip.body.node))

    def _finish(self) -> None:
        if self._grip:
            self._grip.go_with_rig()
        if self._looks is None and self.place.tracked and self._hands.visible:
            self.prepare()
        if self._looks:
            self._looks.show(
                self._hands.visible and self.place.tracked, bool(self._grip), self.pointed_at
            )

    def prepare(self) -> None:
        from otolith.interaction.looks import HandLooks

        self._looks = self._looks or HandLooks(self._hands._scene, self.place, self._player)


class Hands(Spelt):
    """Squeeze the grip, or pinch, to pick up what is `grabbable`: near by, or by pointing at it."""

    def __init__(self, scene: Scene, player: PlayerMotion) -> None:
        self._scene, self._player = scene, player
        self.left, self.right = (WorkingHand(self, place) for place in player.hands)
        self.visible = True
        self.on_hover = Signal[Grab]()
        self.on_grab = Signal[Grab]()
        self.on_release = Signal[Grab]()
        self.on_gesture = Signal[Gesture]()
        """A hand that holds nothing has begun a gesture."""
        self._present: list[WorkingHand] = []

    def __iter__(self) -> Iterator[WorkingHand]:
        return iter((self.left, self.right))

    # The rest is for the engine.

    def sense(self, inputs: Inputs, dt: float) -> None:
        if len(self._present) < 2 and (inputs.left is not NO_HAND or inputs.right is not NO_HAND):
            self._present = list(self)
        for hand in self._present:
            hand._sense(inputs, dt)

    def work(self, inputs: Inputs, dt: float) -> None:
        for hand in self._present:
            hand._work(inputs.focused, dt)

    def finish(self) -> None:
        for hand in self._present:
            hand._finish()
