"""The device itself, which turns the runtime's failures into errors that say what to do."""

import sys
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from otolith.devices.device import Device, check_samples
from otolith.devices.openxr.discovery import connect
from otolith.errors import DeviceError
from otolith.headset import Profile, View
from otolith.inputs import Inputs, Side
from otolith.scene import Scene
from otolith.spatial import Pose


class OpenXR(Device):
    """The headset of the active OpenXR runtime. `mirror` opens a window for onlookers, which
    shows the wearer's view, or else that of `spectator`."""

    worn = True

    def __init__(self, mirror: bool = True, *, samples: int = 4) -> None:
        self._mirror, self._samples = mirror, check_samples(samples)
        self._view: View | None = None

    @property
    def state(self) -> str:
        """The session's state, as OpenXR names it: "IDLE", "FOCUSED", "EXITING" and so on."""
        return str(self._link.session.state.name)

    def open(self, scene: Scene, profile: Profile, cleanup: ExitStack) -> None:
        self._runtime = connect(cleanup)
        from xr import GraphicsDeviceInvalidError, XrException

        from otolith.devices.openxr.link import Link

        self._runtime_error: type[Exception] = XrException
        try:
            self._link = Link(
                self, self._runtime, scene, profile, self._mirror, self._samples, cleanup
            )
        except GraphicsDeviceInvalidError as error:
            raise self._failure("cannot use this GPU", error, _choose_a_gpu()) from None
        except XrException as error:
            raise self._failure("could not start a session", error) from None

    def poll(self) -> Inputs | None:
        try:
            inputs = self._link.poll()
        except self._runtime_error as error:
            raise self._failure("was lost", error) from None
        self.finished |= self._link.over
        return inputs

    def fresh_head(self) -> Pose | None:
        try:
            return self._link.fresh_head()
        except self._runtime_error as error:
            raise self._failure("was lost", error) from None

    def present(self, view: View) -> None:
        self._view = view
        try:
            self._link.present(view)
        except self._runtime_error as error:
            raise self._failure("was lost", error) from None

    def screenshot(self) -> NDArray[np.uint8]:
        if self._view:  # the image that was shown now belongs to the runtime
            self._link.display.draw(self._view)
        return self._link.display.read()

    def vibrate(self, side: Side, strength: float, seconds: float) -> None:
        try:
            getattr(self._link.controllers, side).vibrate(strength, seconds)
        except self._runtime_error as error:
            raise self._failure("was lost", error) from None

    def _failure(
        self, what: str, error: Exception, remedy: str = "Check the headset's connection."
    ) -> DeviceError:
        return DeviceError(
            f"The OpenXR runtime {self._runtime.name} {what} ({type(error).__name__}: {error}) "
            + remedy
        )


def _choose_a_gpu() -> str:
    """OpenGL cannot choose one itself, and a laptop gives it the weaker."""
    if sys.platform == "win32":  # a virtual environment's python.exe only starts this one
        python = Path(sys.base_prefix, "python.exe")
        return f"In Settings, under Display and Graphics, set {python} to High performance."
    return "Run Python on the headset's GPU, as with DRI_PRIME=1 or prime-run."
