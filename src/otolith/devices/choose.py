"""The best device that this machine has."""

from otolith.devices.desktop import Desktop
from otolith.devices.device import Device
from otolith.devices.headless import Headless
from otolith.devices.openxr import OpenXR, find_headset
from otolith.errors import DeviceError, OtolithError


def choose_device(unattended: bool = False) -> tuple[Device, str]:
    """A headset, else a window, else a browser; and a message that says which and why.

    A run that is to end by itself does not wait for a visitor.
    """
    try:
        return OpenXR(), f"Running in the headset: {find_headset()}."
    except OtolithError as error:
        no_headset = error

    if has_screen():
        return Desktop(), f"Running in a window, because there is no headset. {no_headset}"
    why = f"because there is no screen and no headset. {no_headset}"
    if unattended:
        return Headless(eye_size=(960, 1040), render="on demand"), f"Running headless, {why}"
    from otolith.devices.browser import Browser

    return Browser(), f"Running for a browser, {why}"


def has_screen() -> bool:
    from otolith.devices.window import start_glfw

    try:
        start_glfw()
    except DeviceError:
        return False
    return True
