"""The `otolith` command. Each subcommand imports the engine only when it runs."""

import importlib
import io
import sys
from collections.abc import Sequence

from otolith.errors import OtolithError

_ABOUT = "A VR engine for Python."

# Each command's module and summary. Importing cyclopts and rich takes five times as long as NumPy,
# so the overview is printed from here.
COMMANDS = {
    "demo": ("show", "Show one of the built-in scenes."),
    "run": ("show", "Run a script on the device that you choose."),
    "view": ("show", "Look at a model, or stand in it if it is a level."),
    "replay": ("recordings", "Run an app again from its recorded inputs."),
    "export": ("recordings", "Write a recording's tables as CSV or Parquet files."),
    "audit": ("audit", "Measure how comfortable an app or a recording is."),
    "tune": ("tune", "Tune parameters by people's ratings."),
    "doctor": ("doctor", "Check OpenGL, the screen, the OpenXR runtime and the headset."),
    "profile": ("profile", "Show your measurements, or change and save them."),
}


def main(arguments: Sequence[str] | None = None) -> None:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    if arguments in ([], ["--help"], ["-h"]):
        print(_overview())
        return

    import cyclopts

    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.errors == "strict":
        sys.stdout.reconfigure(errors="replace")  # redirected, on Windows, it lacks most letters
    command = cyclopts.App(name="otolith", help=_ABOUT, result_action="return_value")
    for name in [arguments[0]] if arguments[0] in COMMANDS else COMMANDS:
        module = importlib.import_module(f"otolith.cli.{COMMANDS[name][0]}")
        command.command(getattr(module, name))
    try:
        command(arguments)
    except OtolithError as error:
        sys.exit(f"otolith: {error}")


def _overview() -> str:
    rows = "".join(f"  {name:<10}{summary}\n" for name, (_, summary) in COMMANDS.items())
    return (
        f"Usage: otolith COMMAND\n\n{_ABOUT}\n\n{rows}\n"
        "`otolith COMMAND --help` gives its options, and `otolith --version` the version."
    )
