"""A device for tests: a fixed clock, scripted input and screenshots."""

import os
from collections import deque
from contextlib import ExitStack, closing
from typing import TYPE_CHECKING, Literal, NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from otolith.devices.script import ScriptedHand, pose_or_none
from otolith.devices.simulated import Simulated
from otolith.headset import Headset, Profile, View
from otolith.inputs import Gamepad, Head, Inputs, Mouse, SessionEvent, Side
from otolith.scene import Scene
from otolith.settings import Spelt
from otolith.spatial import Pose, Quat, Vec3, number, one_of
from otolith.tracking import Faults, Motion

if TYPE_CHECKING:
    from otolith.devices.panel import Panel

RATE = 90


class Vibration(NamedTuple):
    time: float
    side: Side
    strength: float
    seconds: float


class Headless(Simulated, Spelt):
    """Assign `head`, the fields of `left` and `right`, and the rest; the next step sees them.

    `eye_size` is one eye's pixels, as a number or as width and height; by default it is the
    headset's own. With `render=False` nothing is drawn, and OpenGL is not needed. With
    "on demand", a frame is drawn only when its screenshot is taken. With `lens`, screenshots
    are of a DK1's or DK2's own screen, bent to cancel its lenses.
    """

    personal = False

    def __init__(
        self,
        headset: str | Headset = "quest3",
        eye_size: int | tuple[int, int] | None = None,
        render: bool | Literal["on demand"] = True,
        samples: int = 4,
        *,
        motion: Motion | str | os.PathLike[str] | None = None,
        faults: Faults | None = None,
        lens: bool = False,
    ) -> None:
        super().__init__(headset, motion, samples, faults, lens)
        sides = np.ravel(self.headset.eye_size if eye_size is None else eye_size).tolist()
        if len(sides) not in (1, 2):
            raise ValueError(f"eye_size must be one number, or width and height, not {eye_size!r}")
        width, height = (int(number(sides[i], "eye_size", 1, 8192)) for i in (0, -1))
        self.eye_size, self._size = (width, height), (2 * width, height)
        self.late_head: Pose | None = None
        """Where the head is found to be just before drawing, if it has moved on from `head`."""
        self.left, self.right = ScriptedHand(), ScriptedHand()
        self.keys: frozenset[str] | set[str] = frozenset()
        self.mouse: Mouse | None = None
        self.gamepad: Gamepad | None = None
        self.boundary: tuple[Vec3, ...] | None = None
        self.vibrations = deque[Vibration](maxlen=1000)
        self.render = one_of(render, "render", (True, False, "on demand"))
        self._undrawn: tuple[View, Quat] | None = None
        self._display: Panel | None = None
        self._head = Head(Pose((0, 1.6, 0)))
        self._focused = True
        self._events: tuple[SessionEvent, ...] = ()
        self._frames, self._stalled = 0, 0.0

    @property
    def head(self) -> Pose:
        """In the room. None, NaN or a zero quaternion means that tracking of that part is lost."""
        return self._head.pose

    @head.setter
    def head(self, pose: Pose | None) -> None:
        last, pose = self._head.pose, pose_or_none(pose, "head")
        position = pose.position if pose and pose.position.is_finite else None
        rotation = pose.rotation if pose and pose.rotation.is_rotation else None
        kept = Pose(position or last.position, rotation or last.rotation)
        self._head = Head(kept, bool(position), bool(rotation))

    @property
    def focused(self) -> bool:
        """False is a system menu over the app."""
        return self._focused

    @focused.setter
    def focused(self, focused: bool) -> None:
        if focused != self._focused:
            self._events += (SessionEvent("focus_gained" if focused else "focus_lost"),)
        self._focused = focused

    def stall(self, seconds: float) -> None:
        """Make the next frame late."""
        self._stalled += number(seconds, "seconds", 0)

    def recenter(self) -> None:
        """The system's recentring: the room's origin moves to below the head, and faces its way."""
        old_from_new = Pose(self.head.position.flat, Quat.from_euler(self.head.rotation.heading))
        new_from_old = old_from_new.inverse()
        self._head = replace(self._head, pose=new_from_old @ self.head)
        for hand in self.left, self.right:
            hand.pose, hand.aim = (it and new_from_old @ it for it in (hand.pose, hand.aim))
        self.boundary = self.boundary and tuple(map(new_from_old.apply, self.boundary))
        self._events += (SessionEvent("recentered", old_from_new),)

    def open(self, scene: Scene, profile: Profile, cleanup: ExitStack) -> None:
        self._eyes = self.headset.eyes(profile)
        self._frames, self._stalled = 0, 0.0
        if self.render:
            from otolith.render import Context

            context = cleanup.enter_context(closing(Context()))
            self._display = self._open_panel(
                context, scene, profile, self._eyes, self._size, cleanup
            )

    def poll(self) -> Inputs:
        inputs = Inputs(
            self._frames / RATE + self._stalled,
            1 / RATE,
            self._head,
            self._eyes,
            self.left.report(),
            self.right.report(),
            self.mouse,
            frozenset(self.keys),
            self.gamepad,
            self._events,
            True,
            self.boundary and tuple(map(Vec3._make, self.boundary)),
        )
        self._frames += 1
        self._events = ()
        inputs = self._finish(inputs)
        return inputs if self._focused else inputs.unfocused()

    def fresh_head(self) -> Pose | None:
        if late := self.late_head and pose_or_none(self.late_head, "late_head"):
            self._facing = late.rotation
        return late

    def present(self, view: View) -> None:
        if shown := self._view_to_draw(view, self._size):
            if self.render == "on demand":
                self._undrawn = shown, self._facing
            elif self._display:
                self._display.present(shown, self._facing)
                self._display.context.gl.Flush()
        self.stats.end()

    def screenshot(self) -> NDArray[np.uint8]:
        if not self._display:
            why = "the app has not started" if self.render else "it has render=False"
            raise RuntimeError(f"this device has no picture: {why}")
        if self._undrawn:
            self._display.present(*self._undrawn)
            self._undrawn = None
        self._display.facing = self._facing
        return self._display.read()

    def vibrate(self, side: Side, strength: float, seconds: float) -> None:
        time = (self._frames - 1) / RATE + self._stalled
        self.vibrations.append(Vibration(time, side, strength, seconds))
