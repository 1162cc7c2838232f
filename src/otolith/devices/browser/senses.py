"""From a page's reports to `Inputs`."""

import string

import numpy as np
from msgspec.structs import replace

from otolith.devices.browser import wire
from otolith.devices.puppet import Puppet
from otolith.headset import Eye, Fov
from otolith.inputs import NO_HAND, Hand, HandJoints, Head, Inputs, Mouse, SessionEvent
from otolith.spatial import Pose, Quat, Vec3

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
_RELEASED = (0.0,) * 8
_BUTTONS = {_TOUCHPAD: "stick", 3: "stick", 4: "primary", 5: "secondary", 7: "menu"}


class Senses:
    def __init__(self, eye_height: float) -> None:
        self._puppet = Puppet(eye_height)
        self._head, self._hands = Head(Pose((0, eye_height, 0))), (NO_HAND, NO_HAND)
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
        return Inputs(time, period, head, self._eyes, left, right, mouse, keys)

    def _from_vr(self, reports: list[wire.VrReport], time: float, period: float) -> Inputs:
        last = reports[-1]
        if last.head:
            self._head = Head(_pose(last.head))
        else:
            self._head = Head(self._head.pose, False, False)
        self._hands = left, right = (
            _hand([it.left for it in reports], self._hands[0]),
            _hand([it.right for it in reports], self._hands[1]),
        )
        if "secondary" in left.buttons & right.buttons:  # most browsers keep the menu button
            left = replace(left, buttons=left.buttons | {"menu"})
        events = tuple(
            SessionEvent(
                "recentered", _pose(it.old_room_from_room) if it.old_room_from_room else None
            )
            for it in reports
            if it.recentered
        )
        return Inputs(
            time,
            period,
            self._head,
            self._eyes,
            left,
            right,
            events=events,
            boundary=self._boundary,
        )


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


def _hand(reports: list[wire.Controller | None], before: Hand) -> Hand:
    last = reports[-1]
    if last is None:
        return Hand(before.pose, before.aim)
    joints = HandJoints(last.joints) if last.joints else None
    grip = _pose(last.grip) if last.grip else joints.palm if joints else None
    aim = _pose(last.aim) if last.aim else grip or before.aim
    values = last.buttons + _RELEASED
    for each in filter(None, reports[:-1]):
        values = tuple(map(max, values, each.buttons + _RELEASED))
    pad_x, pad_y, x, y = (*last.axes, 0.0, 0.0, 0.0, 0.0)[:4]
    if values[_TOUCHPAD] > 0.5 and not (x or y):  # a thumb that only rests on a pad moves nobody
        x, y = pad_x, pad_y
    return Hand(
        grip or before.pose,
        aim,
        bool(grip),
        bool(grip),
        (x, 0.0 - y),
        values[_TRIGGER],
        values[_SQUEEZE],
        # A bare hand's further buttons are a vendor's gestures.
        frozenset(name for at, name in _BUTTONS.items() if values[at] > 0.5)
        if any(values[_TOUCHPAD:]) and not joints
        else NO_HAND.buttons,
        joints,
    )
