"""From a page's reports to `Inputs`."""

import string
from collections.abc import Iterable

import numpy as np
from msgspec.structs import replace

from otolith.devices.browser import wire
from otolith.devices.gamepad import read_gamepad
from otolith.devices.puppet import Puppet
from otolith.devices.tracked import Tracked, bare_grip
from otolith.headset import Eye, Fov
from otolith.inputs import (
    NO_HAND,
    Gamepad,
    Hand,
    HandJoints,
    Head,
    Inputs,
    Mouse,
    SessionEvent,
    Side,
)
from otolith.spatial import ORIGIN, Pose, Quat, Vec3

KEY_CODES = {
    **{f"Key{it.upper()}": it for it in string.ascii_lowercase},
    **{f"{row}{it}": it for row in ("Digit", "Numpad") for it in string.digits},
    **{f"F{it}": f"f{it}" for it in range(1, 13)},
    **{f"Arrow{it.title()}": it for it in ("up", "down", "left", "right")},
    **{it.title() + side: it for it in ("shift", "control", "alt") for side in ("Left", "Right")},
    **{it.title(): it for it in ("space", "enter", "tab", "backspace", "escape", "home", "end")},
    "PageUp": "page_up",
    "PageDown": "page_down",
    "Minus": "minus",
    "Equal": "equal",
}
_new = tuple.__new__
_MOUSE_CODES = {"Mouse0": "left", "Mouse1": "middle", "Mouse2": "right"}
_TRIGGER, _SQUEEZE, _TOUCHPAD = range(3)
_RELEASED = (0.0,) * wire.MOST_BUTTONS
_BUTTONS = {_TOUCHPAD: "stick", 3: "stick", 4: "primary", 5: "secondary", 7: "menu"}
_GAMEPAD_BUTTONS = {
    **dict(enumerate(("a", "b", "x", "y", "left_bumper", "right_bumper"))),
    **dict(enumerate(("back", "start", "left_thumb", "right_thumb"), 8)),
    **dict(enumerate(("dpad_up", "dpad_down", "dpad_left", "dpad_right"), 12)),
}
_GAMEPAD_TRIGGERS = slice(6, 8)
_Pressable = wire.Controller | wire.Controls


class Senses:
    def __init__(self, eye_height: float) -> None:
        self._puppet = Puppet(eye_height)
        self._head, self._hands = Tracked(Pose((0, eye_height, 0))), (_Hand("left"), _Hand("right"))
        self._room: wire.Room | None = None
        self._eyes: tuple[Eye, ...] = ()
        self._boundary: tuple[Vec3, ...] | None = None

    def read(
        self, reports: list[tuple[wire.Room, wire.Report]], time: float, period: float, dt: float
    ) -> Inputs:
        """The last report counts, and a control that was down in any of them is down."""
        room, last = reports[-1]
        if room != self._room:
            self._room = room
            self._eyes = tuple(Eye(_pose(it.head_from_eye), Fov(*it.fov)) for it in room.eyes)
            corners = tuple(Vec3(x, 0.0, z) for x, z in room.boundary)
            self._boundary = corners if len(corners) > 2 else None
        flat = [it for _, it in reports if isinstance(it, wire.FlatReport)]
        if isinstance(last, wire.FlatReport):
            return self._from_flat(flat, time, period, dt)
        return self._from_vr(
            [it for _, it in reports if isinstance(it, wire.VrReport)], time, period
        )

    def _from_flat(
        self, reports: list[wire.FlatReport], time: float, period: float, dt: float
    ) -> Inputs:
        last, held = reports[-1], frozenset[str]().union(*(it.held for it in reports))
        keys = frozenset(KEY_CODES[it] for it in held if it in KEY_CODES)
        buttons = frozenset(_MOUSE_CODES[it] for it in held if it in _MOUSE_CODES)
        across = up = wheel = 0.0
        for it in reports:
            across, up, wheel = across + it.motion[0], up + it.motion[1], wheel + it.wheel
        mouse = Mouse((across, up) if last.aiming else (0.0, 0.0), wheel, buttons, last.aiming)
        self._puppet.facing = last.facing
        head, left, right = self._puppet.move(keys, mouse, last.cursor, self._eyes[0], dt)
        gamepad = _gamepad(last.gamepad, reports[:-1]) if last.gamepad else None
        return Inputs(time, period, head, self._eyes, left, right, mouse, keys, gamepad)

    def _from_vr(self, reports: list[wire.VrReport], time: float, period: float) -> Inputs:
        valid = _follow(self._head, reports[-1].head, time)
        left = self._hands[0].read([it.left for it in reports], time)
        right = self._hands[1].read([it.right for it in reports], time)
        if "secondary" in left.buttons & right.buttons:  # most browsers keep the menu button
            left = replace(left, buttons=left.buttons | {"menu"})
        events = tuple(
            SessionEvent(
                "recentered", _pose(it.old_room_from_room) if it.old_room_from_room else None
            )
            for it in reports
            if it.recentered
        )
        head = Head(self._head.pose, *valid)
        return Inputs(
            time, period, head, self._eyes, left, right, events=events, boundary=self._boundary
        )


class _Hand:
    def __init__(self, side: Side) -> None:
        self._side, self._grip, self._aim = side, Tracked(), ORIGIN
        self._present, self._delayed = False, list[wire.Controller | None]()

    def read(self, reports: list[wire.Controller | None], time: float) -> Hand:
        last, grip = reports[-1], self._grip
        arrives, self._present = not self._present, last is not None
        earlier, self._delayed = self._delayed + reports[:-1], []
        if last is None:
            return Hand(grip.pose, self._aim)
        joints = HandJoints(last.joints) if last.joints else None
        if joints and not last.grip:
            placed, turned = grip.update(*bare_grip(joints, self._side), False, time)
        else:  # a gaze has only its ray
            placed, turned = _follow(grip, last.grip or last.aim, time)
        if placed:
            self._aim = _pose(last.aim) if last.aim else joints.palm if joints else grip.pose
        values = _most_pressed(last, earlier)
        if arrives and not (last.axes or joints):
            # A pinch's ray comes with its press, and what is held down on arrival presses nothing.
            self._delayed, values = reports, _RELEASED
        pad_x, pad_y, x, y = (*last.axes, 0.0, 0.0, 0.0, 0.0)[:4]
        if values[_TOUCHPAD] > 0.5 and not (x or y):  # a thumb that only rests there moves nobody
            x, y = pad_x, pad_y
        buttons = NO_HAND.buttons
        if any(values[_TOUCHPAD:]) and not joints:  # a bare hand's are a vendor's gestures
            buttons = frozenset(name for at, name in _BUTTONS.items() if values[at] > 0.5)
        return Hand(
            grip.pose, self._aim, placed, turned, (x, 0.0 - y),
            values[_TRIGGER], values[_SQUEEZE], buttons, joints,
        )  # fmt: skip


def check_joints(report: wire.Report) -> None:
    """They come as bytes, into which the decoder does not look."""
    if isinstance(report, wire.VrReport):
        for hand in report.left, report.right:
            if hand and hand.joints:
                rows = HandJoints(hand.joints).array
                if not (np.abs(rows).max() < 1e4 and np.abs(rows[:, :4]).max(axis=1).min() > 0.4):
                    raise ValueError("a hand's joints must be poses")


def _pose(placed: wire.Placed) -> Pose:
    return Pose(_new(Vec3, placed.position), _new(Quat, placed.rotation).normalized())


def _follow(tracked: Tracked, placed: wire.Placed | None, time: float) -> tuple[bool, bool]:
    return tracked.update(*_pose(placed), placed.guessed, time) if placed else (False, False)


def _gamepad(last: wire.Controls, earlier: list[wire.FlatReport]) -> Gamepad:
    values = _most_pressed(last, (it.gamepad for it in earlier))
    down = (name for at, name in _GAMEPAD_BUTTONS.items() if values[at] > 0.5)
    return read_gamepad((*last.axes, 0.0, 0.0, 0.0, 0.0)[:4], values[_GAMEPAD_TRIGGERS], down)


def _most_pressed(last: _Pressable, earlier: Iterable[_Pressable | None]) -> tuple[float, ...]:
    values = last.buttons + _RELEASED
    for each in filter(None, earlier):
        values = tuple(map(max, values, each.buttons + _RELEASED))
    return values
