"""What OpenXR and WebXR have in common: poses that are lost or guessed, and bare hands."""

import math

from otolith.inputs import HandJoints, Side
from otolith.spatial import ORIGIN, Pose, Quat, Vec3

COASTING = 0.25
"""Seconds for which a runtime's guess at a position is believed."""

# A joint has +Y out of the back of the hand and -Z along the fingers. A grip is on the palm's skin,
# and has -Z towards the thumb and +Y up the arm.
_PALM_FROM_GRIP = {
    "left": Pose((0, -0.015, 0), (0.5, -0.5, -0.5, 0.5)),
    "right": Pose((0, -0.015, 0), (0.5, 0.5, 0.5, 0.5)),
}
_new = tuple.__new__


class Tracked:
    """A head or a hand. A part that is lost keeps its last value.

    A runtime that loses sight of a thing goes on giving a valid position for it, and only marks it
    as a guess. That soon counts as lost, except on a device that has never done more than guess.
    """

    def __init__(self, pose: Pose = ORIGIN) -> None:
        self.pose = pose
        self._measured_at = math.inf

    def update(
        self, position: Vec3 | None, rotation: Quat | None, guessed: bool, time: float
    ) -> tuple[bool, bool]:
        """Returns whether the position is valid, and whether the orientation is."""
        if position and not guessed:
            self._measured_at = time
        elif time - self._measured_at > COASTING:
            position = None
        self.pose = _new(Pose, (position or self.pose[0], rotation or self.pose[1]))
        return position is not None, rotation is not None


def bare_grip(joints: HandJoints, side: Side) -> Pose:
    """Where a hand that holds no controller would hold one."""
    return joints.palm @ _PALM_FROM_GRIP[side]
