"""A hand, as the app sees it: in the world."""

from collections.abc import Callable

from otolith.inputs import NO_HAND, Hand, Side
from otolith.player.anchors import Anchors
from otolith.player.rig import Rig
from otolith.scene import Node
from otolith.spatial import Pose, Vec3, number

_CONTROLLER_TIP = Vec3(0.0, 0.0, -0.06)


class PlayerHand:
    def __init__(self, side: Side, rig: Rig, anchors: Anchors) -> None:
        self.side = side
        self.input: Hand = NO_HAND
        """This frame's report, in the room, with the state of its controls."""
        self.motor: Callable[[Side, float, float], None] | None = None
        self._rig, self._anchors = rig, anchors

    @property
    def tracked(self) -> bool:
        """While it is not, its poses stay where they last were in the room."""
        return self.input.tracked

    @property
    def pose(self) -> Pose:
        """The grip: where a held thing belongs."""
        return self._rig.to_world(self.input.pose)

    @property
    def aim(self) -> Pose:
        """The pointing ray, along -Z."""
        return self._rig.to_world(self.input.aim)

    @property
    def tip(self) -> Vec3:
        """The index fingertip, or the front of the controller."""
        hand = self.input
        return self._rig.place(
            hand.joints["index-finger-tip"].position
            if hand.joints
            else hand.pose.apply(_CONTROLLER_TIP)
        )

    @property
    def node(self) -> Node:
        """A parent for what should move with the hand. It is hidden while the hand is lost."""
        return self._anchors.node(f"{self.side} hand", lambda: self.pose if self.tracked else None)

    def joint(self, name: str) -> Pose | None:
        """One of a tracked hand's joints, such as "index-finger-tip"."""
        return self._rig.to_world(self.input.joints[name]) if self.input.joints else None

    def vibrate(self, strength: float = 0.5, seconds: float = 0.03) -> None:
        pulse = number(strength, "strength", 0, 1), number(seconds, "seconds", 0, 10)
        if self.motor:
            self.motor(self.side, *pulse)
