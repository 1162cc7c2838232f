"""What works on this machine, and how to mend what does not."""

import platform
import sys
from collections.abc import Callable
from contextlib import closing
from importlib.metadata import version
from typing import TYPE_CHECKING

from otolith.errors import OtolithError

if TYPE_CHECKING:
    from otolith.render import Context


def doctor() -> None:
    """Check OpenGL, the screen, the OpenXR runtime and the headset, and say how to mend them."""
    print(
        f"Otolith {version('otolith')}, Python {platform.python_version()}, {platform.platform()}"
    )
    checks: dict[str, Callable[[], str]] = {
        "Drawing": _drawing,
        "Window": _window,
        "Runtime": _runtime,
        "Headset": _headset,
        "Profile": _profile,
    }
    working = set()
    for name, check in checks.items():
        if name == "Headset" and "Runtime" not in working:
            continue
        try:
            print(f"  ok  {name:<9}{check()}")
            working.add(name)
        except OtolithError as error:
            print(f"  no  {name:<9}{error}")
    if not working & {"Drawing", "Window"}:
        sys.exit(1)


def _drawing() -> str:
    from otolith.render import Context

    with closing(Context()) as context:
        return _described(context)


def _window() -> str:
    from otolith.devices.window import Window
    from otolith.render import Context

    with closing(Context(Window("Otolith", (64, 64), visible=False))) as context:
        return _described(context)


def _described(context: "Context") -> str:
    slow = ". This draws on the CPU: fine for tests, too slow for a headset."
    return context.description + slow * context.is_software


def _runtime() -> str:
    from otolith.devices.openxr.discovery import find_runtime

    return str(find_runtime())


def _headset() -> str:
    from otolith.devices.openxr import find_headset

    return find_headset()


def _profile() -> str:
    from otolith.headset import Profile

    profile = Profile.load()
    return (
        f"IPD {profile.ipd * 1000:.1f} mm, eye height {profile.eye_height:.2f} m (otolith profile)"
    )
