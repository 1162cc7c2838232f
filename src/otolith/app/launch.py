"""How the `otolith` command steers a script that knows nothing of it."""

import itertools
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from otolith.devices import Device

if TYPE_CHECKING:
    from otolith.app.app import App


@dataclass
class Launch:
    """Choices that win over a script's own, for any app that starts inside `applied`."""

    device: Device | None = None
    frames: int | None = None
    screenshot: Path | None = None
    record: Path | None = None
    seed: int | None = None
    demo: str | None = None
    """The built-in scene that is being shown, for a recording to name."""
    before_start: Callable[["App"], object] | None = None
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
        return self.device or own

    def ending_in_a_picture(self) -> "Launch":
        names = (Path(f"otolith{f'-{count}' * (count > 1)}.png") for count in itertools.count(1))
        screenshot = self.screenshot or next(name for name in names if not name.exists())
        return replace(self, frames=self.frames or 90, screenshot=screenshot)

    def take_screenshot(self, device: Device) -> None:
        if self.screenshot:
            from PIL import Image

            Image.fromarray(device.screenshot()).save(self.screenshot)
            print(f"Wrote the last frame to {self.screenshot}.")

    @staticmethod
    def current() -> "Launch":
        return _current.get() or Launch()


_current = ContextVar[Launch | None]("launch", default=None)
