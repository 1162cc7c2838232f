"""Puts each frame's proposals, from the sticks and the aim, to the body."""

from collections.abc import Callable

from otolith.inputs import Inputs
from otolith.player.aiming import Aiming
from otolith.player.body import Body
from otolith.player.comfort import Comfort
from otolith.player.locomotion import Steering, Turning, move_stick
from otolith.player.rig import Rig
from otolith.player.teleport import Teleporter
from otolith.scene import Scene
from otolith.spatial import ZERO, Pose, Quat, Vec3, wrap_degrees

_NECK = 60.0  # degrees that a head turns before the torso is taken to have followed


class Mover:
    def __init__(
        self,
        scene: Scene,
        rig: Rig,
        body: Body,
        comfort: Comfort,
        teleport: Callable[[Vec3], object],
    ) -> None:
        self._rig, self._body, self._comfort, self._teleport = rig, body, comfort, teleport
        self.aiming, self.teleporter = Aiming(), Teleporter(scene, rig, body)
        self._turning, self._steering = Turning(comfort), Steering(comfort)
        self._torso = 0.0
        self._busy = False

    def torso(self, room_head: Pose, seated: bool) -> Quat:
        """Straight ahead when seated. When standing it is not tracked, so the head drags it."""
        if seated or self.aiming.active:
            self._torso = self._rig.neutral
        else:
            twist = wrap_degrees(room_head.rotation.heading - self._torso)
            self._torso += twist - min(max(twist, -_NECK), _NECK)
        return self._rig.rotation * Quat.from_euler(self._torso)

    def face_ahead(self) -> None:
        self._torso = self._rig.neutral

    def aim(self, room_head: Pose, hand: Pose | None) -> Pose:
        """In the world: the mouse's or gamepad's aim, else a hand's, else the look."""
        head = self._rig.to_world(room_head)
        if not self.aiming.active:
            return self._rig.to_world(hand) if hand else head
        rotation = self.aiming.rotation(
            self._comfort.aim, head.rotation, self.torso(room_head, True)
        )
        return Pose(head.position, rotation)

    def update(self, inputs: Inputs, room_head: Pose, gait: str | None, dt: float) -> None:
        """`gait` is None while locomotion is suspended. The aim still moves."""
        (right, up), push = inputs.right.stick, 0.0
        if inputs.mouse or inputs.gamepad or self.aiming.active:
            push = self.aiming.update(inputs, self._comfort.aim, dt)
        if self._comfort.steer == "torso":  # it follows the head while the sticks rest, too
            self.torso(room_head, self._comfort.posture == "seated")
        stick = move_stick(inputs)
        asking = bool(push or right or up or stick[0] or stick[1])
        if not (asking or self._busy):
            return
        if gait is None or not inputs.focused:
            self.teleporter.cancel()
            self._steering.velocity, self._busy = ZERO, asking
            return

        if turn := self._turning.by_stick(right, dt):
            self._body.turn(turn.degrees, snap=turn.snap)
        if push and (turn := self._turning.by_aim(push)):
            self._body.turn(turn.degrees, snap=turn.snap)
            self.aiming.absorb(turn.degrees * turn.snap)

        left = inputs.left
        hand = Pose(left.pose.position, left.aim.rotation) if left.tracked else None
        if self._comfort.move != "teleport":
            self.teleporter.cancel()
        elif target := self.teleporter.update(
            stick, self._pointer(room_head, hand), gait == "walk"
        ):
            self._teleport(target)
        if self._comfort.move != "smooth":
            self._steering.velocity = ZERO
        elif any(
            velocity := self._steering.update(stick, up, self._forward(room_head, hand), gait, dt)
        ):
            go = self._body.walk if gait == "walk" else self._body.fly
            go(velocity * (dt * self._rig.scale), dt)
        self._busy = asking or any(self._steering.velocity)

    def _pointer(self, room_head: Pose, hand: Pose | None) -> Pose:
        aim = self.aim(room_head, hand)
        if self.aiming.active or not hand:  # an arc that left from between the eyes would be a blur
            return Pose(aim.apply(Vec3(0.0, -0.1, 0.0) * self._rig.scale), aim.rotation)
        return aim

    def _forward(self, room_head: Pose, hand: Pose | None) -> Quat:
        steer, seated = self._comfort.steer, self._comfort.posture == "seated"
        if self.aiming.active:
            steer = {"torso": "torso", "free_steer": "hand"}.get(self._comfort.aim, "head")
        if steer == "torso":
            return self.torso(room_head, seated)
        return (
            self.aim(room_head, hand) if steer == "hand" else self._rig.to_world(room_head)
        ).rotation
