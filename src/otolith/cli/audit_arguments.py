"""What the words given to the `audit` command stand for."""

import glob
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast, get_args

from otolith import demos
from otolith.errors import OtolithError

_DATA = {".sqlite", ".db", ".csv", ".tsv", ".json"}  # what is taken from a folder


@dataclass
class _Demo:
    __name__: demos.Name

    def __call__(self) -> Any:
        return demos.build(self.__name__)


def sorted_out(inputs: Sequence[str]) -> tuple[list[Any], Any]:
    """What is to be audited, and the one app that those are to drive, if they are."""
    from otolith.audit.single import is_script

    named: list[Any] = []
    for name in (match for it in inputs for match in _matches(it)):
        if name in get_args(demos.Name) and not Path(name).exists():
            named.append(_Demo(cast(demos.Name, name)))
        elif Path(name).is_dir():
            named += _in_folder(Path(name))
        else:
            named.append(Path(name))
    if not named:
        raise OtolithError("Name a script, a recording or a motion table to audit.")
    apps = [it for it in named if isinstance(it, _Demo) or is_script(it)]
    files = [it for it in named if it not in apps]
    return (files, apps[0]) if files and len(apps) == 1 else (named, None)


def _matches(name: str) -> list[str]:
    """The shells of Windows leave wildcards to the program."""
    return [name] if Path(name).exists() else sorted(glob.glob(name)) or [name]  # noqa: PTH207


def _in_folder(folder: Path) -> list[Path]:
    """Its recordings and tables or, if it has none, the scripts at its top."""
    files = sorted(
        it for it in folder.rglob("*") if _is_own(it.relative_to(folder)) and it.is_file()
    )
    scripts = [it for it in files if it.parent == folder and it.suffix == ".py"]
    data = (it for it in files if it.suffix.lower() in _DATA)
    taken = [it for it in data if it.name != "scene_setting.csv"] or scripts  # EyeNavGS's own
    if not taken:
        raise OtolithError(f"{folder} has no script, recording or motion table.")
    if others := [it.name for it in sorted({*files} - {*taken})]:
        listed = ", ".join(others[:5]) + f" and {len(others) - 5} more" * (len(others) > 5)
        print(f"Passed over in {folder}: {listed}. Name any that is wanted.", file=sys.stderr)
    return taken


def _is_own(path: Path) -> bool:
    """Not a tool's, as are those in .git, or the ._ file that macOS puts beside each other one."""
    return path.suffix != ".pyc" and not any(part.startswith(".") for part in path.parts)


def check_outputs(outputs: list[Path | None], inputs: list[Any]) -> None:
    taken = {it.resolve() for it in inputs if isinstance(it, Path)}
    for path in filter(None, outputs):
        if not path.parent.is_dir():
            raise OtolithError(f"There is no folder {path.parent} for {path.name}.")
        if path.resolve() in taken or path.suffix == ".py":
            raise OtolithError(f"{path} would be written over. Give the report a name of its own.")
        taken.add(path.resolve())


def pairs(texts: Sequence[str], example: str) -> list[tuple[str, str]]:
    for text in texts:
        if "=" not in text:
            raise OtolithError(f"{text!r} has no equals sign. Write it as in {example}.")
    return [(name.strip(), value) for name, _, value in (text.partition("=") for text in texts)]


def limit_value(name: str, text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise OtolithError(f"The limit {name} must be a number, not {text!r}.") from None
