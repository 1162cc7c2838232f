"""What a device reports each frame, as plain immutable data in the room's space."""

from otolith.inputs.hand import BUTTONS, NO_HAND, Hand, Side
from otolith.inputs.inputs import (
    GAMEPAD_BUTTONS,
    KEYS,
    MOUSE_BUTTONS,
    Gamepad,
    Head,
    Inputs,
    Medium,
    Mouse,
    SessionEvent,
)
from otolith.inputs.joints import JOINTS, HandJoints

__all__ = [
    "BUTTONS",
    "GAMEPAD_BUTTONS",
    "JOINTS",
    "KEYS",
    "MOUSE_BUTTONS",
    "NO_HAND",
    "Gamepad",
    "Hand",
    "HandJoints",
    "Head",
    "Inputs",
    "Medium",
    "Mouse",
    "SessionEvent",
    "Side",
]
