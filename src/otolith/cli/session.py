"""The options of every command that shows a scene."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Parameter, validators

from otolith.errors import OtolithError

if TYPE_CHECKING:
    from otolith.app import Launch
    from otolith.devices import Device

Flag = Annotated[bool, Parameter(negative=())]
Count = Annotated[int, Parameter(validator=validators.Number(gte=1))]

_SIMULATING = "motion", "headset", "stereo", "lens", "eye_size"


@Parameter(name="*", negative=())
@dataclass(frozen=True)
class SessionOptions:
    device: Literal["openxr", "desktop", "browser", "headless"] | None = None
    """By default a headset, else a window, else a browser."""
    lan: bool = False
    """Serve browsers on the local network, with HTTPS, and not only on this machine."""
    port: int | None = None
    """The browser's port. By default 8710, or any free one if that is taken."""
    public_url: str | None = None
    """Where a reverse proxy shows the browser's site."""
    frames: Count | None = None
    """Stop after this many frames. Headless, the default is a motion file's length, or 90."""
    screenshot: Path | None = None
    """Write the last frame to this image file."""
    record: Path | None = None
    """Record the session to this new file."""
    motion: Path | None = None
    """Play a recorded head and hands, in a window or headless."""
    convention: str | None = None
    """The axes and units of the motion file, such as "unity", where the file does not say."""
    upright: bool = False
    """The motion file's marker was fixed to the head askew: make the head upright on average."""
    headset: str | None = None
    """Simulate a dk1, dk2, cv1, vive, index, quest2, pimax5k or, by default, quest3."""
    stereo: bool = False
    """In a window, show both eyes side by side, as --headset also does."""
    lens: bool = False
    """Show a dk1's or dk2's own screen, bent to cancel its lenses."""
    spectator: Literal["first", "third"] | None = None
    """Show onlookers a steadied view in the first person, or one from behind."""
    eye_size: Count | None = None
    """Headless, the pixels across each eye. By default it is the headset's own."""
    player: str | None = None
    """Whose saved profile and settings to use."""

    def launch(self) -> "Launch":
        from otolith.app.launch import UNATTENDED_FRAMES, Launch

        if self.screenshot:
            _check_screenshot(self.screenshot)
        if self.player:
            os.environ["OTOLITH_PLAYER"] = self.player
        try:
            device = self._device()
        except (ValueError, OSError) as error:
            raise OtolithError(error) from None
        endless = device is not None and not device.personal and not self.motion
        frames = self.frames or (UNATTENDED_FRAMES if endless else None)
        return Launch(device, frames, self.screenshot, self.record, spectator=self.spectator)

    def _device(self) -> "Device | None":
        from otolith.devices import OpenXR

        kind = self.device
        if self.lan or self.port is not None or self.public_url:
            if kind not in (None, "browser"):
                raise ValueError("--lan, --port and --public-url are for --device browser.")
            kind = "browser"
        given = [name.replace("_", "-") for name in _SIMULATING if getattr(self, name)]
        if kind in ("desktop", "headless") or (given and not kind):
            return self._simulated()
        if given:
            raise ValueError(f"--{given[0]} is for --device desktop or headless, and not {kind}.")
        if kind == "browser":
            from otolith.devices.browser import Browser

            return Browser(lan=self.lan, port=self.port, public_url=self.public_url)
        return OpenXR() if kind else None

    def _simulated(self) -> "Device":
        from otolith.devices import Desktop, Headless, has_screen
        from otolith.headset import Headset
        from otolith.tracking import read_motion

        headset = Headset.named(self.headset or "quest3")
        motion = self.motion and read_motion(
            self.motion, convention=self.convention, upright=self.upright
        )
        if self.lens and self.spectator:
            raise ValueError("--lens is for a headset's own screen, and not a spectator's.")
        if self.device == "desktop" or (not self.device and not self.eye_size and has_screen()):
            stereo = self.stereo or bool(self.headset)
            return Desktop(stereo=stereo, headset=headset, motion=motion, lens=self.lens)
        width, height = headset.eye_size
        size = (self.eye_size, round(self.eye_size * height / width)) if self.eye_size else None
        render: Literal[False, "on demand"] = "on demand" if self.screenshot else False
        return Headless(headset, size, render, motion=motion, lens=self.lens)


NO_OPTIONS = SessionOptions()


def _check_screenshot(path: Path) -> None:
    from PIL import Image

    if Image.registered_extensions().get(path.suffix.lower()) not in Image.SAVE:
        raise OtolithError(f"--screenshot needs a name such as shot.png, not {path}.")
    if not path.parent.is_dir():
        raise OtolithError(f"There is no folder {path.parent} for the screenshot.")
