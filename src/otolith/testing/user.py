"""A scripted person. They act only through a device's inputs, as a real one does."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, TypeAlias, TypeVar

import otolith as ot
from otolith.spatial.checks import one_of

if TYPE_CHECKING:
    from otolith.devices.script import ScriptedHand
    from otolith.inputs import Side
    from otolith.spatial import VectorLike
    from otolith.ui.widget import Widget

    Target: TypeAlias = VectorLike | ot.Node | Widget

T = TypeVar("T")

_RESTING = {"left": (-0.2, -0.35, -0.25), "right": (0.2, -0.35, -0.25)}
_ARM = 0.8  # real metres from the eyes
_GRABS = 90  # tries, since a thing may be falling
_TURN_SPEED, _HAND_SPEED = 180.0, 1.5  # degrees and real metres a second
# A controller's control; and a bare hand's shape, with the degrees by which it is rolled.
_GESTURES = {
    "point": ("grip", "point", 0),
    "pinch": ("trigger", "pinch", 0),
    "thumbs_up": ("secondary", "thumb", 0),
    "thumbs_down": ("primary", "thumb", 180),
    "wave": (None, "open", 0),
}


class User:
    """Each call runs frames until its action is over. A target is a point in the world, a node, or
    a widget. What cannot be done raises `AssertionError`."""

    def __init__(self, app: ot.App, device: ot.Headless) -> None:
        self.app, self.device = app, device
        self.running = True
        """False once the app has quit."""
        for side, place in _RESTING.items():
            getattr(device, side).pose = device.head @ ot.Pose(place)
        self.step()

    def step(self, frames: int = 1) -> None:
        """Once the app has quit, nothing more happens."""
        for _ in range(frames):
            self.running = self.running and self.app.step()

    def wait(self, seconds: float) -> None:
        self.step(self._frames_in(seconds))

    def wait_until(self, test: Callable[[], T], timeout: float = 10.0) -> T:
        """Until a function gives something true, which is returned."""
        for _ in range(self._frames_in(timeout) + 1):
            if result := test():
                return result
            self.step()
        raise AssertionError(f"it did not happen within {timeout:g} s of the app's time")

    def look_at(self, target: Target) -> None:
        """Turn the head. The hands stay where they are."""
        position, start = self.device.head
        end = ot.Quat.facing(self._in_room(target) - position)
        for share in self._shares(start.angle_to(end) / _TURN_SPEED):
            self.device.head = ot.Pose(position, start.slerp(end, share))

    def walk_to(self, target: Target, *, speed: float = 1.4, short_by: float = 0.0) -> None:
        """Face a place and really walk straight to it, or until `short_by` metres away. Walls
        stop the player as they would anyone, so check where they end up."""
        start, rotation = self.device.head
        way = (self._in_room(target) - start).flat
        if way.length <= short_by + 1e-6:
            return
        facing = ot.Quat.facing(way)
        for share in self._shares(rotation.angle_to(facing) / _TURN_SPEED):
            self._carry(ot.Pose(start, rotation.slerp(facing, share)))
        way -= way.normalized() * short_by
        for share in self._shares(way.length / speed):
            self._carry(ot.Pose(start + way * share, facing))

    def point_at(self, target: Target, hand: Side = "right") -> None:
        position = self._pose_of(hand).position
        self._hand(hand).pose = ot.Pose(position, ot.Quat.facing(self._in_room(target) - position))
        self.step()

    def reach(self, target: Target, hand: Side = "right", *, speed: float = _HAND_SPEED) -> None:
        """Move a hand, with whatever it holds, to a place."""
        (start, rotation), end = self._pose_of(hand), self._in_room(target)
        for share in self._shares(start.distance(end) / speed):
            self._hand(hand).pose = ot.Pose(start.lerp(end, share), rotation)

    def grab(self, node: ot.Node, hand: Side = "right") -> None:
        """Take hold of a node: by reaching, or by pointing if it is beyond an arm's length."""
        if self._hand(hand).grip:
            self.release(hand)
        for _ in range(_GRABS):
            near = self._in_room(node).distance(self.device.head.position) < _ARM
            self.reach(node, hand) if near else self.point_at(node, hand)
            self._hand(hand).grip = 1
            self.step()
            if held := getattr(self.app.hands, hand).held:
                break
            self.release(hand)
        if held is not node:
            raise AssertionError(f"the {hand} hand tried to grab {node}, and holds {held}")

    def release(self, hand: Side = "right") -> None:
        """Straight after `reach`, this is a throw."""
        self._hand(hand).grip = 0
        self.step()

    def press(self, control: str = "right.trigger", seconds: float = 0.0) -> None:
        """Hold a hand's control or a key, named as for `frame.pressed`, and let it go."""
        assert self.app.frame
        self.app.frame.held(control)  # refuses a name that is not one
        for down in True, False:
            self._set(control, down)
            self.step(max(self._frames_in(seconds * down), 1))

    def gesture(
        self, name: str, at: Target | None = None, hand: Side = "right", *, bare: bool = False
    ) -> None:
        """Make one of the gestures, with a controller or with a `bare` tracked hand.

        The hand follows `at` meanwhile, if that is given.
        """
        control, shape, roll = _GESTURES[one_of(name, "a gesture", _GESTURES)]
        scripted, rest, waving = self._hand(hand), self._pose_of(hand), name == "wave"
        if control and not bare:
            self._set(f"{hand}.{control}", True)
        for share in self._shares(1.2 if waving else 0.5):
            position, rotation = rest
            if waving:
                across = 0.1 * math.sin(6 * math.pi * share)
                position, rotation = self.device.head @ ot.Pose((across, -0.1, -0.4))
            elif at is not None:
                rotation = ot.Quat.facing(self._in_room(at) - position)
            scripted.pose = ot.Pose(position, rotation * ot.Quat.from_euler(roll=roll * bare))
            scripted.joints = ot.HandJoints.posed(scripted.pose, hand, shape) if bare else None
        if control and not bare:
            self._set(f"{hand}.{control}", False)
        scripted.pose, scripted.joints = rest, None
        self.step()

    def push(self, stick: tuple[float, float], seconds: float, hand: Side = "left") -> None:
        """Hold a stick, right and forward, and let it go."""
        self._hand(hand).stick = stick
        self.wait(seconds)
        self._hand(hand).stick = 0, 0
        self.step()

    def click(self, widget: Widget | str, value: float | None = None, hand: Side = "right") -> None:
        """Point at a widget, or at the one with some wording, and pull the trigger. A slider takes
        the `value` to point at, and a toggle is left at that value."""
        from otolith.testing import widgets

        widget = widgets.find(self.app, widget) if isinstance(widget, str) else widget
        self.point_at(widgets.place_of(widget, value), hand)
        if self.running and not widget._hovered:
            raise AssertionError(f"the {hand} hand's ray cannot reach {widgets.wording(widget)!r}")
        if not widgets.is_set_to(widget, value):
            self.press(f"{hand}.trigger")

    def sees(self, wording: str) -> bool:
        """Whether any text, on a panel, the HUD or a sign, says just this and is not greyed out."""
        from otolith.testing import widgets

        return wording in widgets.legible(self.app)

    def _frames_in(self, seconds: float) -> int:
        assert self.app.frame
        return math.ceil(seconds / self.app.frame.inputs.period - 1e-6)

    def _shares(self, seconds: float) -> Iterator[float]:
        """Rises to 1 over some time, with a frame after each value."""
        frames = max(self._frames_in(seconds), 1)
        for frame in range(1, frames + 1):
            yield frame / frames
            self.step()

    def _hand(self, side: str) -> ScriptedHand:
        return self.device.left if one_of(side, "hand", _RESTING) == "left" else self.device.right

    def _pose_of(self, side: Side) -> ot.Pose:
        return self._hand(side).pose or self.device.head @ ot.Pose(_RESTING[side])

    def _in_room(self, target: Target) -> ot.Vec3:
        from otolith.testing import widgets
        from otolith.ui.widget import Widget

        if isinstance(target, ot.Node):
            target = target.world_position
        elif isinstance(target, Widget):
            target = widgets.place_of(target)
        player = self.app.player
        return player.rig.inverse().apply(ot.Pose(target).position) / player.scale

    def _carry(self, head: ot.Pose) -> None:
        """Move the head, and the hands with the body under it."""
        step = head.upright() @ self.device.head.upright().inverse()
        self.device.head = head
        for hand in self.device.left, self.device.right:
            hand.pose = hand.pose and step @ hand.pose

    def _set(self, control: str, down: bool) -> None:
        owner, _, name = control.rpartition(".")
        changed = {name} if down else set()
        if not owner:
            self.device.keys = self.device.keys - {name} | changed
        elif owner not in _RESTING:
            raise ValueError(f"the user has hands and keys. For {control!r}, set device.{owner}")
        elif name in ("trigger", "grip"):
            setattr(self._hand(owner), name, float(down))
        else:
            self._hand(owner).buttons = self._hand(owner).buttons - {name} | changed
