"""Everything that enters a frame. The same inputs and seed give the same simulation."""

import string
from typing import Literal

import msgspec

from otolith.headset import Eye
from otolith.inputs.hand import BUTTONS, CONTROLS, NO_HAND, Hand
from otolith.spatial import Pose, Vec3, one_of

Medium = Literal["vr", "flat"]

KEYS = (
    *string.ascii_lowercase,
    *string.digits,
    *(f"f{index}" for index in range(1, 13)),
    *("space", "enter", "tab", "backspace", "escape", "shift", "control", "alt"),
    *("up", "down", "left", "right", "page_up", "page_down", "home", "end", "minus", "equal"),
)
"""Keys are named for their place on a US keyboard."""
MOUSE_BUTTONS = ("left", "right", "middle")
GAMEPAD_BUTTONS = (
    *("a", "b", "x", "y", "left_bumper", "right_bumper", "back", "start"),
    *("left_thumb", "right_thumb", "dpad_up", "dpad_right", "dpad_down", "dpad_left"),
)


class Head(msgspec.Struct, frozen=True, gc=False):
    """The point between the eyes. A part that is lost keeps its last value."""

    pose: Pose
    position_valid: bool = True
    orientation_valid: bool = True


class Mouse(msgspec.Struct, frozen=True, gc=False):
    motion: tuple[float, float] = (0.0, 0.0)
    """Pixels right and up since the last frame, while the mouse is aiming."""
    wheel: float = 0.0
    buttons: frozenset[str] = frozenset()
    aiming: bool = False
    """Whether the mouse moves the aim, and not a simulated head or hand."""


class Gamepad(msgspec.Struct, frozen=True, gc=False):
    left_stick: tuple[float, float] = (0.0, 0.0)
    right_stick: tuple[float, float] = (0.0, 0.0)
    left_trigger: float = 0.0
    right_trigger: float = 0.0
    buttons: frozenset[str] = frozenset()


class SessionEvent(msgspec.Struct, frozen=True, gc=False):
    """`resumed`: frames had stopped. `recentered`: the system has moved the room's origin."""

    kind: Literal["resumed", "recentered", "focus_lost", "focus_gained"]
    old_room_from_room: Pose | None = None
    """For `recentered`, where the system says so: the new origin in the old room."""


class Inputs(msgspec.Struct, frozen=True, gc=False):
    """One frame's report from a device. Poses are in the room, at the time of display."""

    time: float
    """When the frame will be shown, in seconds since the session's first."""
    period: float
    """The usual seconds between frames."""
    head: Head
    eyes: tuple[Eye, ...]
    left: Hand = NO_HAND
    right: Hand = NO_HAND
    mouse: Mouse | None = None
    keys: frozenset[str] = frozenset()
    gamepad: Gamepad | None = None
    events: tuple[SessionEvent, ...] = ()
    focused: bool = True
    """Without focus, as under a system menu, every control reads as released."""
    boundary: tuple[Vec3, ...] | None = None
    """The corners of the play area on the floor, or None when it is unknown."""

    @property
    def medium(self) -> Medium:
        """Whether the scene is seen in stereo, as in a headset, or on a flat screen."""
        return "vr" if len(self.eyes) == 2 else "flat"

    def holds(self, control: str) -> bool:
        """Whether a control is down, by a name such as "right.trigger", "space" or "mouse.left"."""
        owner, _, name = control.rpartition(".")
        if owner in ("left", "right"):
            hand: Hand = getattr(self, owner)
            one_of(name, "a hand's control", CONTROLS)
            return name in hand.buttons if name in BUTTONS else getattr(hand, name) > 0.5
        if owner in ("mouse", "gamepad"):
            one_of(
                name, f"a {owner} button", MOUSE_BUTTONS if owner == "mouse" else GAMEPAD_BUTTONS
            )
            return name in getattr(getattr(self, owner), "buttons", ())
        return one_of(control, 'a control such as "right.trigger", or a key,', KEYS) in self.keys

    def unfocused(self) -> "Inputs":
        """The same frame without focus."""
        left, right = (
            Hand(hand.pose, hand.aim, hand.position_valid, hand.orientation_valid)
            for hand in (self.left, self.right)
        )
        return msgspec.structs.replace(
            self, left=left, right=right, mouse=None, keys=frozenset(), gamepad=None, focused=False
        )
