"""The devices that an audited app is given in place of its own."""

import math
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from otolith.audit.live.probe import Probe
from otolith.audit.live.visitor import Visitor
from otolith.audit.tables import rig_at
from otolith.devices import Headless
from otolith.devices.replay import Replay
from otolith.headset import Profile, View
from otolith.inputs import Inputs
from otolith.player import PlayerMotion
from otolith.scene import Scene


class Enough(BaseException):
    """Leaves a script that would go on past the end of the audit."""


class Bench(Headless):
    """Headless, with a probe in it. `choose` gives the device that it is to be a second name for.

    The two share all their state. So a script that made its own with faults or motion, or that
    goes on scripting it, is audited as it was written.
    """

    __slots__ = ("_choose", "_device", "_player_motion", "_real", "probe", "seconds", "visitor")
    probe: Probe
    visitor: Visitor | None
    seconds: float

    def __init__(self, choose: Callable[[], Headless]) -> None:
        super().__init__(render=False)
        self._choose = choose

    def follow(self, motion: PlayerMotion) -> None:
        self._player_motion = motion

    def open(self, scene: Scene, profile: Profile, cleanup: ExitStack) -> None:
        self._device = self._choose()
        self.__dict__ = self._device.__dict__
        cleanup.callback(setattr, self, "render", self.render)
        self.render = False
        self._device.open(scene, profile, cleanup)

    def poll(self) -> Inputs:
        if self.finished:
            raise Enough
        self.probe.pause()
        if self.visitor:
            self.visitor.act()
        faults, self.faults = self.faults, None
        inputs = self._device.poll()
        self.faults, self._real = faults, inputs.head
        inputs = faults.apply(inputs) if faults else inputs
        if self.visitor:
            inputs = replace(inputs, keys=self.visitor.overhear(inputs.keys))
        if self.motion and self.motion.rig:
            self._player_motion.tow(rig_at(self.motion.rig, inputs.time))
        self.finished |= inputs.time >= self.seconds
        self.probe.resume(inputs.time)
        return inputs

    def present(self, view: View) -> None:
        self._device.present(view)
        self.probe.present(view, self._real, self.stats.missed)
        # An app that is slow for good gets the longer steps that a headset would give it.
        period = self.stats.period
        if missed := math.floor(self.probe.usual_cost / period):
            self.stall(missed * period)

    def screenshot(self) -> NDArray[np.uint8]:
        return np.zeros((self.eye_size[1], 2 * self.eye_size[0], 3), np.uint8)


class Rerun(Replay):
    """A replay with a probe in it."""

    probe: Probe

    def __init__(self, path: Path, seconds: float) -> None:
        super().__init__(path)
        self._seconds = seconds

    def poll(self) -> Inputs | None:
        self.probe.pause()
        if inputs := super().poll():
            self.finished |= inputs.time >= self._seconds
            self.probe.resume(inputs.time)
        return inputs

    def present(self, view: View) -> None:
        self.probe.present(view, self.frame.inputs.head, 0)
