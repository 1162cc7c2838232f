"""How the `otolith` command steers a script that knows nothing of it."""

import gc
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from otolith.devices import Device, choose_device

if TYPE_CHECKING:
    from otolith.app.app import App
    from otolith.devices.browser.link import Visitor

UNATTENDED_FRAMES = 90


@dataclass
class Launch:
    """Choices that win over a script's own, for any app that starts inside `applied`."""

    device: Device | None = None
    frames: int | None = None
    screenshot: Path | None = None
    record: Path | None = None
    spectator: Literal["first", "third"] | None = None
    records: bool = True
    """Whether the script's own recordings are made."""
    must_finish: bool = False
    """Whether Ctrl-C is an interruption to raise, as in a check, and not a way to quit."""
    seed: int | None = None
    demo: str | None = None
    """The built-in scene that is being shown, for a recording to name."""
    before_start: Callable[["App"], object] | None = None
    visitor: "Visitor | None" = None
    """Whom a server has made the app for."""
    sessions: int = 0
    """How many have started."""
    passed_over: Device | None = None
    """The script's own device, in whose place `device` was used."""

    @contextmanager
    def applied(self) -> Iterator[None]:
        token = _current.set(self)
        try:
            yield
        finally:
            _current.reset(token)

    def device_for(self, own: Device | None) -> Device | None:
        if self.device and own is not self.device:
            self.passed_over = own
        device = self.device or own
        if self.spectator and isinstance(device, Device):
            device.spectator.camera = self.spectator
        return device

    def choose_device(self) -> Device:
        device, message = choose_device(unattended=bool(self.frames or self.screenshot))
        print(message)
        if not device.personal:  # nobody could stop it
            self.frames = self.frames or UNATTENDED_FRAMES
        return device

    def take_screenshot(self, device: Device) -> None:
        if self.screenshot:
            from PIL import Image

            Image.fromarray(device.screenshot()).save(self.screenshot)
            print(f"Wrote the last frame to {self.screenshot}.")

    @staticmethod
    def current() -> "Launch":
        return _current.get() or Launch()


def spare_from_collection(cleanup: ExitStack) -> None:
    """A full collection would drop several frames, so all that exists now is left out of it."""
    gc.freeze()
    cleanup.callback(gc.unfreeze)


_current = ContextVar[Launch | None]("launch", default=None)
