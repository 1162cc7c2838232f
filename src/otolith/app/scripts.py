"""Running somebody's script, unchanged, under a `Launch`."""

import runpy
import sys
import traceback
from collections.abc import Sequence
from pathlib import Path

from otolith.app.app import App
from otolith.app.launch import Launch
from otolith.errors import OtolithError


def run_script(script: Path, arguments: Sequence[object], launch: Launch) -> None:
    """As `python script` would. If it only makes an app, that is run for it."""
    if not script.is_file():
        raise OtolithError(f"There is no script {script}.")
    before = sys.argv, sys.path
    sys.argv = [str(script), *map(str, arguments)]
    sys.path = [str(script.resolve().parent), *sys.path]
    try:
        with launch.applied():
            names = runpy.run_path(str(script), run_name="__main__")
            if not launch.sessions:
                apps = {value for value in names.values() if isinstance(value, App)}
                if len(apps) != 1:
                    raise OtolithError(
                        f"{script} ran no app, and has {len(apps)} at its top level. "
                        "Call app.run()."
                    )
                apps.pop().run()
    finally:
        sys.argv, sys.path = before


def script_traceback(error: BaseException, script: Path) -> str:
    """The one that `python script` would give, without our own frames above it."""
    level = error.__traceback__
    while level and level.tb_frame.f_code.co_filename != str(script):
        level = level.tb_next
    if not (level or isinstance(error, SyntaxError)):  # it was we who called `run`
        level = error.__traceback__
    return "".join(traceback.format_exception(type(error), error, level))
