"""The `audit` command."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, get_args

from cyclopts import Parameter

from otolith import demos
from otolith.cli.recordings import Flag
from otolith.cli.session import Count
from otolith.errors import OtolithError

if TYPE_CHECKING:
    from otolith.audit import Result

Texts = Annotated[Sequence[str], Parameter(negative=(), allow_leading_hyphen=True)]
_FOUND, _FAILED = 1, 2
_DATA = {".sqlite", ".db", ".csv", ".tsv", ".json"}  # what is taken from a folder


def audit(
    *inputs: str,
    motion: Path | None = None,
    seconds: float | None = None,
    seed: int = 0,
    json: Path | None = None,
    html: Path | None = None,
    compare: Path | None = None,
    limit: Texts = (),
    waive: Texts = (),
    fail_on: Literal["error", "warning", "note"] = "error",
    flow: bool = True,
    convention: str | None = None,
    upright: Flag = False,
    headset: str | None = None,
    argument: Texts = (),
    workers: Count | None = None,
    dask: str | None = None,
) -> None:
    """Find what will make people ill, with no headset. The exit status is 1 if there is an error,
    and 2 if something could not be audited.

    Parameters
    ----------
    inputs
        Scripts, demos' names, recordings, motion tables, or folders of those. Files that are
        given with one app drive that app.
    motion
        A motion table or a recording, to drive the app in place of the simulated user.
    seconds
        How long. By default it is 60 with the simulated user, or else all that there is.
    seed
        Of the simulated user, and of app.random.
    json
        Write the findings to this file.
    html
        Write a page with a timeline, plots, a map and flow fields.
    compare
        An earlier run's JSON file, to show what has changed.
    limit
        Tune a rule, as in speed=4 or speed.error=8.
    waive
        Set a rule aside, with the reason, as in "speed=It is a race".
    fail_on
        The least severity that gives exit status 1.
    flow
        Cast rays into the scene, as optic-flow, near-content and hud-depth need.
    convention
        The axes and units of a motion table, such as "unity", where the file does not say.
    upright
        The motion table's marker was fixed to the head askew.
    headset
        The simulated headset. By default it is the script's own, or else a quest3.
    argument
        One of the script's own.
    workers
        For many inputs, how many to audit at once. By default it is one for each core.
    dask
        For many inputs, the address of a Dask scheduler.
    """
    from otolith.audit.rules.policy import Policy
    from otolith.devices import Headless

    try:
        limits = {name: _number(name, text) for name, text in _pairs(limit, "--limit speed=4")}
        waivers = dict(_pairs(waive, '--waive "speed=It is a race"'))
        Policy(limits, waivers)
        options: dict[str, Any] = {
            "motion": motion, "seconds": seconds, "seed": seed, "flow": flow, "limits": limits,
            "waive": waivers, "arguments": argument, "convention": convention, "upright": upright,
            "device": Headless(headset) if headset else None,
        }  # fmt: skip
        subjects, app = _sorted_out(inputs)
        _check_outputs([json, html], [*subjects, app, motion])
        if app and motion:
            raise OtolithError("The files already drive the app. Leave out --motion.")
        if len(subjects) == 1 and not (dask or Path(inputs[0]).is_dir()):
            options["motion"] = subjects[0] if app else motion
            results = [_one(app or subjects[0], options, json, html, compare)]
        elif compare:
            raise OtolithError("--compare takes one input, and not many.")
        else:
            options |= {"app": app, "workers": workers, "dask": dask}
            results = _many(subjects, options, json, html)
    except (OtolithError, ValueError, OSError) as error:
        print(f"otolith: {error}", file=sys.stderr)
        sys.exit(_FAILED)
    if any(result.failure for result in results):
        sys.exit(_FAILED)
    if any(result.at_least(fail_on) for result in results):
        sys.exit(_FOUND)


def _one(
    subject: Any, options: dict[str, Any], json: Path | None, html: Path | None, old: Path | None
) -> "Result":
    from otolith.audit import Result, audit, compare, read_result
    from otolith.audit.single import name_of

    before = read_result(old) if old else None
    try:
        report = audit(subject, **options)
    except OtolithError as error:
        if json and json != old:  # or an earlier run's would pass for this one's
            Result(name=name_of(subject, options["motion"]), failure=str(error)).write_json(json)
        raise
    if json:
        report.write_json(json)
    _show(str(report))
    if before:
        _show(f"\n{compare(before, report)}")
    if html:
        report.write_html(html, before)
    return report


def _many(
    subjects: list[Any], options: dict[str, Any], json: Path | None, html: Path | None
) -> list["Result"]:
    from rich.console import Console
    from rich.progress import Progress

    from otolith.audit import audit_many
    from otolith.audit.output import page, text
    from otolith.audit.report import write_results

    with Progress(console=Console(stderr=True)) as progress:
        bar = progress.add_task("Auditing", total=len(subjects))
        results = audit_many(subjects, on_done=lambda _: progress.advance(bar), **options)
    if json:
        write_results(results, json)
    _show(text.table(results))
    if html:
        html.write_text(page.table(results), "utf-8")
    return results


@dataclass
class _Demo:
    __name__: demos.Name

    def __call__(self) -> Any:
        return demos.build(self.__name__)


def _sorted_out(inputs: Sequence[Any]) -> tuple[list[Any], Any]:
    """What is to be audited, and the one app that those are to drive, if they are."""
    from otolith.audit.single import is_script

    named: list[Any] = []
    for name in inputs:
        if name in get_args(demos.Name) and not Path(name).exists():
            named.append(_Demo(name))
        elif Path(name).is_dir():
            named += _in_folder(Path(name))
        else:
            named.append(Path(name))
    if not named:
        raise OtolithError("Name a script, a recording or a motion table to audit.")
    apps = [it for it in named if isinstance(it, _Demo) or is_script(it)]
    files = [it for it in named if it not in apps]
    return (files, apps[0]) if files and len(apps) == 1 else (named, None)


def _in_folder(folder: Path) -> list[Path]:
    """Its recordings and tables or, if it has none, the scripts at its top."""
    files = sorted(it for it in folder.rglob("*") if it.is_file() and it.suffix != ".pyc")
    scripts = [it for it in files if it.parent == folder and it.suffix == ".py"]
    taken = [it for it in files if it.suffix.lower() in _DATA] or scripts
    if not taken:
        raise OtolithError(f"{folder} has no script, recording or motion table.")
    if others := [it.name for it in sorted({*files} - {*taken})]:
        listed = ", ".join(others[:5]) + f" and {len(others) - 5} more" * (len(others) > 5)
        print(f"Passed over in {folder}: {listed}. Name any that is wanted.", file=sys.stderr)
    return taken


def _check_outputs(outputs: list[Path | None], inputs: list[Any]) -> None:
    taken = {it.resolve() for it in inputs if isinstance(it, Path)}
    for path in filter(None, outputs):
        if not path.parent.is_dir():
            raise OtolithError(f"There is no folder {path.parent} for {path.name}.")
        if path.resolve() in taken or path.suffix == ".py":
            raise OtolithError(f"{path} would be written over. Give the report a name of its own.")
        taken.add(path.resolve())


def _pairs(texts: Sequence[str], example: str) -> list[tuple[str, str]]:
    for text in texts:
        if "=" not in text:
            raise OtolithError(f"{text!r} has no equals sign. Write it as in {example}.")
    return [(name.strip(), value) for name, _, value in (text.partition("=") for text in texts)]


def _number(name: str, text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise OtolithError(f"The limit {name} must be a number, not {text!r}.") from None


def _show(text: str) -> None:
    """A redirected stream on Windows cannot take every name."""
    encoding = sys.stdout.encoding or "utf-8"
    print(text.encode(encoding, "replace").decode(encoding))
