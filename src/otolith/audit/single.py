"""The one call."""

import os
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TypeAlias, TypedDict, Unpack

from otolith.app import App
from otolith.audit.live.session import Observation, Program, Session
from otolith.audit.recordings import is_recording, read_recording
from otolith.audit.report import Report
from otolith.audit.rules.policy import Policy
from otolith.audit.rules.rule import SEVERITIES, Severity
from otolith.audit.tables import from_motion
from otolith.audit.trace import LONGEST
from otolith.audit.verdict import judge
from otolith.devices import Headless
from otolith.spatial import number, one_of
from otolith.tracking import Convention, Motion, read_motion

File: TypeAlias = str | os.PathLike[str]
Subject: TypeAlias = App | Callable[[], App] | Motion | File


class Options(TypedDict, total=False):
    motion: Motion | File | None
    """What drives the app in place of the simulated user: a motion table or a recording."""
    seconds: float | None
    """By default 60 with the simulated user, or else all that there is."""
    seed: int
    """Of the simulated user, and of `app.random` in a script."""
    flow: bool
    """False leaves out all that needs rays, which is faster."""
    limits: Mapping[str, float]
    waive: Mapping[str, str]
    arguments: Sequence[object]
    """A script's own."""
    device: Headless | None
    """For another headset, or for tracking faults. By default it is the script's own."""
    convention: str | Convention | None
    upright: bool
    """These two are those of `read_motion`."""


def audit(subject: Subject, /, **options: Unpack[Options]) -> Report:
    """Audit an app, a function that makes one, a script, a recording or a motion table."""
    policy = policy_of(options)
    if (seconds := options.get("seconds")) is not None:
        seconds = number(seconds, "seconds", 0.1, LONGEST)
    motion, program = options.get("motion"), _as_program(subject)
    if program is None:
        if motion is not None:
            raise ValueError(f"motion drives an app, and {name_of(subject)} is not one")
        return judge(name_of(subject), _read(subject, seconds, options), policy, is_app=False)
    session = Session(
        program,
        options.get("arguments", ()),
        None if motion is None else _inputs(motion, options),
        options.get("device"),
        seconds,
        options.get("seed", 0),
        options.get("flow", True),
    )
    return judge(name_of(subject, motion), session.run(), policy, is_app=True)


def assert_comfortable(
    subject: Subject, /, *, fail_on: Severity = "warning", **options: Unpack[Options]
) -> Report:
    """For a test. It fails, with the summary, on any finding that is as grave as `fail_on`."""
    __tracebackhide__ = True
    one_of(fail_on, "fail_on", SEVERITIES)
    report = audit(subject, **options)
    if report.failure or report.at_least(fail_on):
        raise AssertionError(f"\n{report}")
    return report


def policy_of(options: Options) -> Policy:
    if unknown := options.keys() - Options.__optional_keys__:
        known = ", ".join(Options.__annotations__)
        raise TypeError(f"an audit has no option {min(unknown)!r}. It has {known}")
    return Policy(options.get("limits", {}), options.get("waive", {}))


def is_script(path: File) -> bool:
    return Path(path).suffix.lower() in (".py", ".pyw")


def name_of(subject: Subject, motion: Motion | File | None = None) -> str:
    if isinstance(subject, str | os.PathLike):
        name = os.fspath(subject)
    else:
        name = getattr(subject, "__name__", type(subject).__name__.lower())
    name = name.encode(errors="replace").decode()  # a file's name need not be text
    return f"{name_of(motion)} in {name}" if isinstance(motion, str | os.PathLike) else name


def _as_program(subject: Subject) -> Program | None:
    if isinstance(subject, str | os.PathLike):
        return Path(subject) if is_script(subject) else None
    if not (isinstance(subject, App | Motion) or callable(subject)):
        raise TypeError(f"expected an app, a script, a recording or motion, not {subject!r}")
    return None if isinstance(subject, Motion) else subject


def _inputs(source: Motion | File, options: Options) -> Motion | Path:
    if isinstance(source, Motion):
        return source
    if is_recording(path := Path(source)):
        return path
    convention, upright = options.get("convention"), options.get("upright", False)
    return read_motion(path, convention=convention, upright=upright)


def _read(source: Subject, seconds: float | None, options: Options) -> Observation:
    assert isinstance(source, Motion | str | os.PathLike)
    if isinstance(inputs := _inputs(source, options), Path):
        trace, kind = read_recording(inputs), "a recording"
    else:
        trace, kind = from_motion(inputs, name_of(source)), "a motion table"
    return Observation(trace.until(seconds) if seconds else trace, None, kind)
