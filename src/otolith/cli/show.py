"""The commands that show a scene."""

import dataclasses
import sys
from pathlib import Path

from otolith import demos
from otolith.cli.session import SessionOptions
from otolith.errors import OtolithError

_DEFAULTS = SessionOptions()


def demo(name: demos.Name = "garden", /, *, options: SessionOptions = _DEFAULTS) -> None:
    """Show one of the built-in scenes."""
    with dataclasses.replace(options.launch(), demo=name).applied():
        demos.build(name).run()


def run(script: Path, /, *arguments: str, options: SessionOptions = _DEFAULTS) -> None:
    """Run a script on the device that you choose. It needs no change, and need not call run().

    Parameters
    ----------
    script
        A Python file that makes an ot.App.
    arguments
        The script's own. Put `--` before any that begin with a dash.
    """
    from otolith.app.scripts import run_script, script_traceback

    launch = options.launch()
    try:
        run_script(script, arguments, launch)
    except OtolithError:
        raise
    except Exception as error:
        print(script_traceback(error, script), end="", file=sys.stderr)
        sys.exit(1)


def view(
    model: Path,
    /,
    *,
    level: bool | None = None,
    animation: str | None = None,
    options: SessionOptions = _DEFAULTS,
) -> None:
    """Look at a glTF, VRM, OBJ, STL or PLY model, or stand in it if it is a level.

    Parameters
    ----------
    model
        The model's file.
    level
        Stand in it at its true size. By default, one does if it is large and has a floor.
    animation
        The one to play. By default, the first.
    """
    from otolith.demos import viewer

    if not model.is_file():
        raise OtolithError(f"There is no model file {model}.")
    with options.launch().applied():
        viewer.build(model, level=level, animation=animation).run()
