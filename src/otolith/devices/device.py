"""What every device does."""

from abc import ABC, abstractmethod
from contextlib import ExitStack
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from otolith.devices.pacing import FrameStats, Governor, Resolution
from otolith.headset import Profile, Spectator, View
from otolith.inputs import Inputs, Medium, Side
from otolith.scene import Scene
from otolith.spatial import Pose, one_of

if TYPE_CHECKING:
    from otolith.audio.cues import CueTable
    from otolith.player import PlayerMotion


class Device(ABC):
    """The app calls `open`, and then `poll` and `present` in turn."""

    personal = True
    """Whether a person is using it, so that their saved profile and settings apply."""
    worn = False
    """Whether a late frame would make someone ill, and so is worse than a blurred one."""
    remote = False
    """Whether the person is elsewhere, so that sound goes to `hear` and not to the sound card."""
    reopening = False
    """Set when another session is to follow this one at once, so that visitors stay."""
    finished = False
    """Set when the person, the runtime or a motion file has ended the session."""

    @cached_property
    def stats(self) -> FrameStats:
        return FrameStats()

    @cached_property
    def resolution(self) -> Resolution:
        return Resolution(dynamic=self.worn)

    @cached_property
    def governor(self) -> Governor:
        return Governor(self.resolution)

    @cached_property
    def spectator(self) -> Spectator:
        """What a headset's mirror window shows, or a simulated device's whole picture."""
        return Spectator()

    def expect_load(self, load: float, frames: int = 1) -> None:
        """Say that the next frames will be `load` times heavier to draw, as in an explosion, so
        that dynamic resolution drops in time and not after the first is missed."""
        self.governor.expect(load, frames)

    def fresh_head(self) -> Pose | None:
        """The head in the room, if more is known than at `poll`. Ask just before `present`, and
        make the view from the answer: the runtime is told that the picture was seen from it."""
        return None

    @abstractmethod
    def open(self, scene: Scene, profile: Profile, cleanup: ExitStack) -> None:
        """Do all that is slow, and leave on `cleanup` whatever must be undone at the end.

        Raises `DeviceError` if the device cannot be used.
        """

    @abstractmethod
    def poll(self) -> Inputs | None:
        """Wait for the next frame's inputs. None means no frame, as when a headset is off."""

    @abstractmethod
    def present(self, view: View) -> None:
        """Show the scene."""

    @abstractmethod
    def screenshot(self) -> NDArray[np.uint8]:
        """The last frame as RGB, top row first, with the left eye and then the right."""

    def vibrate(self, side: Side, strength: float, seconds: float) -> None:  # noqa: B027
        """Shake a controller, if the device can."""

    def ask_for(self, medium: Medium | None) -> None:  # noqa: B027
        """Prompt the person to put on their headset or to take it off, if they have the choice."""

    def follow(self, motion: "PlayerMotion") -> None:  # noqa: B027
        """Called before `open`, for a device that finishes the view elsewhere."""

    def hear(self, cues: "CueTable") -> None:  # noqa: B027
        """A `remote` device is given each frame's sounds, before `present`."""


def check_samples(samples: int) -> int:
    """The samples in each pixel, for anti-aliasing. Zero and one both mean none."""
    return one_of(samples, "samples", (0, 1, 2, 4, 8, 16))
