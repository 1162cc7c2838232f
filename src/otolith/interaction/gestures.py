"""Gestures, from a hand's joints or their equivalents on a controller. Lengths are real metres.

| gesture | hand | controller |
|---|---|---|
| pinch | thumb and index tips together | the trigger |
| point | only the index out | the grip, without the trigger |
| thumbs_up, thumbs_down | a fist with the thumb out, up or down | the upper or the lower button |
| wave | raised, and from side to side | the same |
"""

import math
from collections import deque

from otolith.inputs import JOINTS, Hand, HandJoints
from otolith.spatial import RIGHT, Pose, Vec3

_PINCHED, _PARTED = 0.02, 0.035
_STEADY = 0.12  # seconds that a shape must last, since a hand passes through some on its way
_SWING, _SWINGS, _WAVE_TIME = 0.06, 4, 1.5
_TIPS = 0.0, 0.0, -0.15  # of a hand that holds a controller
_RAISED = 0.45  # the furthest below the eyes
_THUMB = JOINTS.index("thumb-metacarpal")
_FINGERS = [
    JOINTS.index(f"{name}-finger-metacarpal") for name in ("index", "middle", "ring", "pinky")
]


class Gestures:
    def __init__(self) -> None:
        self.current: str | None = None
        self.pinching = False
        """By the fingers themselves."""
        self._shape: str | None = None
        self._shape_since = 0.0
        self._extreme: Vec3 | None = None
        self._heading = 0.0
        self._swings = deque[float](maxlen=_SWINGS)

    def update(self, hand: Hand, head: Pose, time: float) -> None:
        shape = self._from_joints(hand.joints) if hand.joints else None
        self.pinching &= hand.joints is not None
        if shape != self._shape:
            self._shape, self._shape_since = shape, time
        steady = shape if shape == "pinch" or time - self._shape_since >= _STEADY else None
        waving = hand.tracked and self._is_waving(hand, head, time)
        self.current = _from_controller(hand) or steady or ("wave" if waving else None)

    def _from_joints(self, joints: HandJoints) -> str | None:
        points = joints.array[:, 4:7].tolist()
        index, *others = (_straightness(points, at, at + 4) for at in _FINGERS)
        gap = math.dist(points[_THUMB + 3], points[_FINGERS[0] + 4])
        self.pinching = gap < (_PARTED if self.pinching else _PINCHED)
        folded = max(others) < 0.1
        if self.pinching and not (folded and index < -0.5):  # the tips also meet in a fist
            return "pinch"
        if folded and index > 0.7:
            return "point"
        if folded and index < 0.1 and _straightness(points, _THUMB, _THUMB + 3) > 0.5:
            up = (Vec3(*points[_THUMB + 3]) - points[_THUMB + 1]).normalized().y
            if abs(up) > 0.6:
                return "thumbs_up" if up > 0 else "thumbs_down"
        return None

    def _is_waving(self, hand: Hand, head: Pose, time: float) -> bool:
        """A wave can come from the wrist, so it is judged at the fingertips. Only their own motion
        counts: the head says which way is sideways, and shaking it is no wave."""
        if hand.pose.position.y < head.position.y - _RAISED:
            self._extreme, self._heading = None, 0.0
            self._swings.clear()
            return False
        # A bare hand's grip points along its thumb, and not its fingers.
        tips = hand.joints["middle-finger-tip"].position if hand.joints else hand.pose.apply(_TIPS)
        gone = (tips - (self._extreme or tips)).dot(head.rotation.apply(RIGHT))
        if gone * self._heading > 0 or self._extreme is None:
            self._extreme = tips
        elif abs(gone) > _SWING:
            self._extreme, self._heading = tips, gone
            self._swings.append(time)
        return len(self._swings) == _SWINGS and time - self._swings[0] < _WAVE_TIME


def _straightness(points: list[list[float]], base: int, tip: int) -> float:
    """1 for a straight finger, and below 0 for one that is folded back."""
    (a, b, c), (d, e, f), (g, h, i) = first, second, third = points[base : base + 3]
    x, y, z = points[tip]
    lengths = math.dist(first, second) * math.dist(third, points[tip])
    return ((d - a) * (x - g) + (e - b) * (y - h) + (f - c) * (z - i)) / (lengths or 1)


def _from_controller(hand: Hand) -> str | None:
    if hand.trigger > 0.5:
        return "pinch"
    if "primary" in hand.buttons or "secondary" in hand.buttons:
        return "thumbs_up" if "secondary" in hand.buttons else "thumbs_down"
    return "point" if hand.grip > 0.5 else None
