"""The `audit` command."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from cyclopts import Parameter

from otolith.cli.audit_arguments import check_outputs, limit_value, pairs, sorted_out
from otolith.cli.session import Count, Flag
from otolith.errors import OtolithError

if TYPE_CHECKING:
    from otolith.audit import Result

Texts = Annotated[Sequence[str], Parameter(negative=(), allow_leading_hyphen=True)]
_FOUND, _FAILED = 1, 2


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
        limits = {name: limit_value(name, text) for name, text in pairs(limit, "--limit speed=4")}
        waivers = dict(pairs(waive, '--waive "speed=It is a race"'))
        Policy(limits, waivers)
        options: dict[str, Any] = {
            "motion": motion, "seconds": seconds, "seed": seed, "flow": flow, "limits": limits,
            "waive": waivers, "arguments": argument, "convention": convention, "upright": upright,
            "device": Headless(headset) if headset else None,
        }  # fmt: skip
        subjects, app = sorted_out(inputs)
        check_outputs([json, html], [*subjects, app, motion])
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
    if html:  # before printing, which a closed pipe can cut short
        report.write_html(html, before)
    print(report)
    if before:
        print(f"\n{compare(before, report)}")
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
    if html:
        html.write_text(page.table(results), "utf-8")
    print(text.table(results))
    return results
