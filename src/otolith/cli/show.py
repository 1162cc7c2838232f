"""The commands that show a scene."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from otolith import demos
from otolith.cli.session import NO_OPTIONS, SessionOptions
from otolith.errors import OtolithError

if TYPE_CHECKING:
    from otolith.app import Launch


def demo(name: demos.Name = "garden", /, *, options: SessionOptions = NO_OPTIONS) -> None:
    """Show one of the built-in scenes."""
    launch_demo(name, options.launch())


def run(script: Path, /, *arguments: str, options: SessionOptions = NO_OPTIONS) -> None:
    """Run a script on the device that you choose. It needs no change, and need not call run().

    Parameters
    ----------
    script
        A Python file that makes an ot.App.
    arguments
        The script's own. Put `--` before any that begin with a dash.
    """
    launch_script(script, arguments, options.launch())


def view(
    model: Path,
    /,
    *,
    level: bool | None = None,
    animation: str | None = None,
    options: SessionOptions = NO_OPTIONS,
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


def launch_demo(name: demos.Name, launch: "Launch") -> None:
    launch.demo = name
    with launch.applied():
        demos.build(name).run()


def launch_script(script: Path, arguments: Sequence[str], launch: "Launch") -> None:
    from otolith.app.scripts import run_script, script_traceback

    try:
        run_script(script, arguments, launch)
    except OtolithError:
        raise
    except Exception as error:
        print(script_traceback(error, script), end="", file=sys.stderr)
        sys.exit(1)
