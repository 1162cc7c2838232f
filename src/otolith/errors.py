"""The errors that are not mistakes in a program: the `otolith` command prints them as one line."""

import importlib
from types import ModuleType


class OtolithError(Exception):
    """Something outside the program is wrong. The message says what, and what to do about it."""


class FileError(OtolithError, ValueError):
    """A file is corrupt, ambiguous or past a limit."""


class DeviceError(OtolithError, RuntimeError):
    """A headset, a window or OpenGL is missing or has failed."""


class MissingExtraError(OtolithError, ImportError):
    """A feature needs a package that is not installed."""


def import_extra(module: str, *, extra: str, needed_for: str) -> ModuleType:
    """Import an optional dependency, or name the command that installs it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        command = " ".join(f'"{it}"' for it in _requirements(extra))
        raise MissingExtraError(
            f"{needed_for} needs the package {error.name}, of Otolith's {extra} extra. "
            f"Run: pip install {command}"
        ) from None


def _requirements(extra: str) -> list[str]:
    """Named one by one, they install wherever Otolith came from."""
    from importlib.metadata import requires

    lines = (it.replace("'", '"').partition(";") for it in requires("otolith") or ())
    return [it.strip() for it, _, marker in lines if f'extra == "{extra}"' in marker]
