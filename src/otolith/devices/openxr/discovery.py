"""Which runtime is active, found as the OpenXR loader finds it, so that errors can name it."""

import os
import platform
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from otolith.errors import DeviceError, import_extra

if TYPE_CHECKING:
    from otolith.devices.openxr.runtime import Runtime


def find_runtime() -> Path:
    """The active runtime's manifest. Raises a `DeviceError` that says why there is none."""
    if sys.platform == "darwin":
        raise DeviceError("macOS has no OpenXR. A Quest can join by its browser: use --lan.")
    manifest = _active_manifest()
    if manifest is None:
        raise DeviceError(
            "No OpenXR runtime is active. Install SteamVR, Meta Quest Link or Monado, and make it "
            "the OpenXR runtime in its settings."
        )
    if not manifest.is_file():
        raise DeviceError(
            f"The active OpenXR runtime is {manifest}, which does not exist. Choose a runtime "
            "again in its settings, or unset XR_RUNTIME_JSON."
        )
    return manifest.resolve()


def connect(cleanup: ExitStack) -> "Runtime":
    """The active runtime, with a headset. Raises an `OtolithError` that says why not."""
    manifest = find_runtime()
    os.environ.setdefault("XR_LOADER_DEBUG", "none")  # its complaints repeat ours, less clearly
    import_extra("xr", extra="openxr", needed_for="A headset")
    from otolith.devices.openxr.runtime import Runtime

    return Runtime(manifest, cleanup)


def find_headset() -> str:
    """The headset and its runtime. Raises an `OtolithError` that says why there is none."""
    with ExitStack() as cleanup:
        runtime = connect(cleanup)
        return f"{runtime.headset_name} on {runtime.name}"


def _active_manifest() -> Path | None:
    if chosen := os.environ.get("XR_RUNTIME_JSON"):
        return Path(chosen)
    if sys.platform == "win32":
        import winreg

        try:
            with winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, r"SOFTWARE\Khronos\OpenXR\1") as key:
                return Path(os.path.expandvars(winreg.QueryValueEx(key, "ActiveRuntime")[0]))
        except OSError:
            return None
    folders = (
        os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config",
        *(os.environ.get("XDG_CONFIG_DIRS") or "/etc/xdg").split(":"),
        *("/usr/local/etc", "/etc"),
    )
    names = f"active_runtime.{platform.machine()}.json", "active_runtime.json"
    paths = (Path(folder, "openxr", "1", name) for folder in folders for name in names)
    return next((path for path in paths if path.exists()), None)
