"""One hand: a controller, a tracked hand, or both."""

from typing import Literal

import msgspec

from otolith.inputs.joints import HandJoints
from otolith.spatial import ORIGIN, Pose

Side = Literal["left", "right"]

BUTTONS = ("primary", "secondary", "stick", "menu")
"""Primary is A or X, secondary is B or Y, and stick is a click of the stick or the trackpad."""
CONTROLS = ("trigger", "grip", *BUTTONS)


class Hand(msgspec.Struct, frozen=True, gc=False):
    """A hand that is lost keeps its last pose, marked as not valid."""

    pose: Pose = ORIGIN
    """The grip: where a held thing belongs. Its -Z runs through the fist towards the thumb."""
    aim: Pose = ORIGIN
    """The pointing ray, along -Z."""
    position_valid: bool = False
    orientation_valid: bool = False
    stick: tuple[float, float] = (0.0, 0.0)
    """Right and forward, each from -1 to 1."""
    trigger: float = 0.0
    grip: float = 0.0
    buttons: frozenset[str] = frozenset()
    """Those of `BUTTONS` that are down."""
    joints: HandJoints | None = None

    @property
    def tracked(self) -> bool:
        return self.position_valid and self.orientation_valid


NO_HAND = Hand()
