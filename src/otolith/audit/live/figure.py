"""The simulated user's body in the room. Each action is a generator that yields once a frame."""

import itertools
import math
from collections.abc import Callable, Iterator
from typing import TypeAlias

from otolith.devices import Headless
from otolith.inputs import Side
from otolith.spatial import ZERO, Pose, Quat, Vec3
from otolith.tracking import NECK_TO_EYES

Action: TypeAlias = Iterator[None]

_RESTING: dict[Side, Vec3] = {"left": Vec3(-0.2, -0.4, -0.25), "right": Vec3(0.2, -0.4, -0.25)}
_AT_EASE = Quat.from_euler(pitch=-50)


def together(*actions: Action) -> Action:
    for _ in itertools.zip_longest(*actions):
        yield


class Figure:
    """Its body always faces down the room, and its head turns on its neck."""

    def __init__(self, device: Headless, eye_height: float) -> None:
        self.device, self.time = device, 0.0
        self._eyes = Vec3(0.0, eye_height, 0.0)
        self.place = ZERO
        """From where it started."""
        self.gaze = ZERO
        """Yaw, pitch and roll."""
        self.aims: dict[Side, Quat] = dict.fromkeys(_RESTING, _AT_EASE)
        self._hands: object = None

    def hand_at(self, side: Side) -> Vec3:
        return self._eyes + self.place + _RESTING[side]

    def take_pose(self) -> None:
        """Nobody keeps still, and a head that did would show no fault of tracking."""
        time, (yaw, pitch, roll) = self.time, self.gaze
        facing = Quat.from_euler(
            yaw + 5 * math.sin(2.7 * time) + 2 * math.sin(1.1 * time),
            pitch + 2 * math.sin(1.9 * time),
            roll,
        )
        sway = 0.003 * math.sin(0.9 * time), 0.0, 0.004 * math.sin(1.4 * time)
        eyes = self._eyes + self.place + sway + facing.apply(NECK_TO_EYES) - NECK_TO_EYES
        self.device.head = Pose(eyes, facing)
        if self._hands != (hands := (self.place, *self.aims.values())):
            self._hands = hands
            for side, aim in self.aims.items():
                getattr(self.device, side).pose = Pose(self.hand_at(side), aim)

    def wait(self, seconds: float, until: Callable[[], object] = lambda: False) -> Action:
        end = self.time + seconds
        while self.time < end and not until():
            yield

    def look(self, yaw: float, pitch: float = 0.0, roll: float = 0.0) -> Action:
        start, end = self.gaze, Vec3(yaw, pitch, roll)
        for share in self._ease(0.3 + start.distance(end) / 130):
            self.gaze = start.lerp(end, share)
            yield

    def walk(self, to: Vec3, until: Callable[[], object] = lambda: False) -> Action:
        start = self.place
        for share in self._ease(0.5 + start.distance(to) / 0.9):
            if until():
                return
            self.place = start.lerp(to, share)
            yield

    def hold(self, control: str, seconds: float) -> Action:
        """A hand's control or a key, named as for `frame.pressed`."""
        side, _, name = control.rpartition(".")
        for down in True, False:
            if not side:
                self.device.keys = frozenset([name] * down)
            elif name in ("trigger", "grip"):
                setattr(getattr(self.device, side), name, float(down))
            else:
                getattr(self.device, side).buttons = [name] * down
            yield from self.wait(seconds if down else 0.25)

    def push(
        self,
        side: Side,
        way: tuple[float, float],
        seconds: float,
        until: Callable[[], object] = bool,
    ) -> Action:
        getattr(self.device, side).stick = way
        yield from self.wait(seconds, until)
        getattr(self.device, side).stick = 0, 0

    def relax(self) -> None:
        self.aims = dict.fromkeys(_RESTING, _AT_EASE)

    def _ease(self, seconds: float) -> Iterator[float]:
        """From 0 to 1 with the least jerk, as people move."""
        start, share = self.time, 0.0
        while share < 1:
            share = min((self.time - start) / seconds, 1)
            yield share**3 * (10 - 15 * share + 6 * share**2)
