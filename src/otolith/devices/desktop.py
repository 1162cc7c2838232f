"""A window on the desktop, where mouse and keys simulate a headset and its controllers."""

import os
import time
from contextlib import ExitStack, closing

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from otolith.devices.puppet import CONTROLS, FLAT_FOV, Puppet
from otolith.devices.simulated import Simulated
from otolith.headset import Headset, Profile, View, flat_eye
from otolith.inputs import Inputs
from otolith.scene import Scene
from otolith.spatial import number
from otolith.tracking import Faults, Motion


class Desktop(Simulated):
    """`stereo` shows the two eyes of `headset` side by side. `size` is the window's, in pixels.

    With `lens`, the window is a DK1's or DK2's own screen, bent to cancel its lenses.
    """

    def __init__(
        self,
        *,
        stereo: bool = False,
        headset: str | Headset = "quest3",
        size: tuple[int, int] = (1280, 720),
        samples: int = 4,
        motion: Motion | str | os.PathLike[str] | None = None,
        faults: Faults | None = None,
        lens: bool = False,
    ) -> None:
        super().__init__(headset, motion, samples, faults, lens)
        width, height = (int(number(side, "size", 16, 16384)) for side in size)
        if self._lenses:
            width, height = self._lenses.pixels
        elif stereo:
            fov = self.headset.fovs[0]
            height = round(width / 2 * (fov.top - fov.bottom) / (fov.right - fov.left))
        self.worn = lens
        self._stereo, self._size = stereo or lens, (width, height)

    def open(self, scene: Scene, profile: Profile, cleanup: ExitStack) -> None:
        from otolith.devices.window import Window
        from otolith.render import Context

        self._window = window = Window("Otolith", self._size)
        context = cleanup.enter_context(closing(Context(window)))
        window.wait_for_display(True)
        if self._stereo:
            window.keep_shape(*self._size)
        self._eyes = self.headset.eyes(profile) if self._stereo else flat_eye(FLAT_FOV, window.size)
        width, height = self.headset.eye_size
        size = (2 * width, height) if self._lenses else window.size
        self._display = self._open_panel(context, scene, profile, self._eyes, size, cleanup)
        self._puppet = Puppet(profile.eye_height)
        self._period = window.refresh_period
        self._start: float | None = None
        self._time = 0.0
        print(*(f"  {keys:<14}{meaning}" for keys, meaning in CONTROLS), sep="\n")

    def poll(self) -> Inputs:
        window, last = self._window, self._time
        if self._start is None:
            self._start = time.perf_counter()
        else:  # a hidden window does not wait for the display, and would spin
            time.sleep(max(0.0, self._start + last + 0.8 * self._period - time.perf_counter()))
            self._time = time.perf_counter() - self._start
        keys, mouse, gamepad = window.read()
        self.finished |= window.closed
        if all(size := window.size) and size != self._display.picture.size and not self._lenses:
            self._display.resize(size)
            self._eyes = self._eyes if self._stereo else flat_eye(FLAT_FOV, size)

        across, up = window.cursor
        eye = min(int(across * len(self._eyes)), len(self._eyes) - 1)
        cursor, dt = (across * len(self._eyes) - eye, up), min(self._time - last, 0.1)
        dragged = replace(mouse, motion=window.motion)
        head, left, right = self._puppet.move(keys, dragged, cursor, self._eyes[eye], dt)
        return self._finish(
            Inputs(self._time, self._period, head, self._eyes, left, right, mouse, keys, gamepad)
        )

    def present(self, view: View) -> None:
        display = self._display
        if shown := self._view_to_draw(view, display.picture.size):
            display.present(shown, self._facing)
        display.context.activate()
        display.facing = self._facing
        display.renderer.show(display.finished(), (0, 0, 1, 1), self._window.size)
        self.stats.end()
        self._window.swap()

    def screenshot(self) -> NDArray[np.uint8]:
        return self._display.read()
