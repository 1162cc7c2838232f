"""Running somebody's script, unchanged, under a `Launch`."""

import contextlib
import sys
import traceback
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

from otolith.app.app import App
from otolith.app.launch import Launch
from otolith.errors import OtolithError


def run_script(
    script: Path,
    arguments: Sequence[object],
    launch: Launch,
    names: dict[str, object] | None = None,
) -> None:
    """As `python script` would, starting with any `names`. If it only makes an app, that is run
    for it. It leaves nothing behind to change what the next script does."""
    if not script.is_file():
        raise OtolithError(f"There is no script {script}.")
    modules, folder = set(sys.modules), script.resolve().parent
    before = sys.argv, sys.path, sys.modules["__main__"]
    sys.argv = [str(script), *map(str, arguments)]
    sys.path = [str(folder), *sys.path]
    # It stays __main__ while its app runs, since pickle and worker processes look for it there.
    sys.modules["__main__"] = main = ModuleType("__main__")
    vars(main).update(names or {}, __file__=str(script.absolute()))
    try:
        with launch.applied(), contextlib.chdir(Path.cwd()):
            exec(compile(script.read_bytes(), str(script), "exec", dont_inherit=True), vars(main))
            if not launch.sessions:
                apps = {value for value in vars(main).values() if isinstance(value, App)}
                if len(apps) != 1:
                    raise OtolithError(
                        f"{script} ran no app, and has {len(apps)} at its top level. "
                        "Call app.run()."
                    )
                apps.pop().run()
    finally:
        sys.argv, sys.path, sys.modules["__main__"] = before
        for name in sys.modules.keys() - modules:
            if (top := name.partition(".")[0]) not in modules and _is_in(folder, top, name):
                del sys.modules[name]


def _is_in(folder: Path, top: str, module: str) -> bool:
    file = Path(getattr(sys.modules[module], "__file__", None) or "")
    return file == folder / f"{top}.py" or file.is_relative_to(folder / top)


def script_traceback(error: BaseException, script: Path) -> str:
    """The one that `python script` would give, without our own frames above it."""
    level = error.__traceback__
    while level and level.tb_frame.f_code.co_filename != str(script):
        level = level.tb_next
    if not (level or isinstance(error, SyntaxError)):  # it was we who called `run`
        level = error.__traceback__
    return "".join(traceback.format_exception(type(error), error, level))
