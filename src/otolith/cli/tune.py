"""The `tune` command."""

import functools
import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from cyclopts import Parameter, validators

from otolith.cli.crowd import CrowdOptions, crowd
from otolith.cli.session import NO_OPTIONS, SessionOptions
from otolith.errors import OtolithError

if TYPE_CHECKING:
    from otolith.app import Launch
    from otolith.tuning import Tunable, Tuner

Method = Literal["bayesian", "genetic"]
Seed = Annotated[int, Parameter(validator=validators.Number(gte=0, lt=2**63))]

TUNED = "tuned by the command"
"""A recording's note that the studio was added to its app, as a replay must add it."""

_NO_CROWD = CrowdOptions()
_HOW = """Point to select, show a thumb up or down to rate, and wave to dismiss.
In a window: click to select, and press 2 for thumbs up or 1 for thumbs down."""


def tune(
    target: str,
    /,
    *arguments: str,
    method: Method | None = None,
    seed: Seed | None = None,
    sitting: Path | None = None,
    output: Path | None = None,
    options: SessionOptions = NO_OPTIONS,
    crowd_options: CrowdOptions = _NO_CROWD,
) -> None:
    """Tune the dolphins, or your own app, by your own judgement or by a crowd's.

    Parameters
    ----------
    target
        "dolphins", or a Python file that makes an otolith.tuning.Tunable.
    arguments
        The script's own. Put `--` before any that begin with a dash.
    method
        How candidates are chosen. By default it is bayesian, which needs far fewer ratings.
    seed
        For the choice of candidates.
    sitting
        Where your ratings are kept, and resumed from. By default, NAME.sitting.json.
    output
        Where the menu exports to. By default, the Tunable's file, or NAME.values.json.
    """
    if crowd_options.wanted:
        if sitting or output:
            raise OtolithError("A crowd takes --study and --report, and not --sitting or --output.")
        name, build = _find(target, arguments, dolphins=2)
        crowd(build, name, crowd_options, options, method=method, seed=seed)
        return
    name, build = _find(target, arguments)

    from otolith.tuning.studio import Studio

    launch, tunable = options.launch(), build()
    sitting = sitting or Path(f"{name}.sitting.json")
    output = output or tunable.file or Path(f"{name}.values.json")
    _check_output(output, sitting)
    tuner = _resume(tunable, sitting, method) or _begin(tunable, method, seed)
    launch.demo = target if target == "dolphins" else None
    tunable.app.recorder.notes[TUNED] = True
    with Studio(tunable, tuner, export_to=output, save_to=sitting), launch.applied():
        print(_HOW)
        tunable.app.run()
    print(f"{len(tuner.judgements)} rated so far, in {sitting}. Run this again to go on.")


def replay_sitting(target: str, arguments: Sequence[str], launch: "Launch") -> None:
    """The studio takes the tuner's answers from the recording, and writes no file."""
    from otolith.tuning import Tuner
    from otolith.tuning.studio import Studio

    with launch.applied():
        tunable = _find(target, arguments)[1]()
        with Studio(tunable, Tuner(tunable.parameters), export_to=os.devnull):
            tunable.app.run()


def _find(
    target: str, arguments: Sequence[str], dolphins: int = 3
) -> tuple[str, Callable[[], "Tunable"]]:
    """Its name, and a function that builds it afresh."""
    if target == "dolphins":
        if arguments:
            raise OtolithError(f"The dolphins take no arguments, and were given {arguments[0]}.")
        from otolith.demos.dolphins import tunable

        return target, functools.partial(tunable, dolphins)
    if not Path(target).is_file():
        raise OtolithError(f'There is no script {target}. Give a Python file, or "dolphins".')
    return Path(target).stem, functools.partial(_load, Path(target), arguments)


def _load(script: Path, arguments: Sequence[str]) -> "Tunable":
    from otolith.app import Launch
    from otolith.app.scripts import script_traceback
    from otolith.testing import load_app
    from otolith.tuning import Tunable

    try:
        tunable = Tunable.of(load_app(script, *arguments, seed=Launch.current().seed))
    except OtolithError:
        raise
    except Exception as error:
        print(script_traceback(error, script), end="", file=sys.stderr)
        raise OtolithError(f"{script} failed before it could be tuned.") from None
    if tunable is None or not tunable.subjects:
        raise OtolithError(
            f"{script} has nothing to tune. Before app.run(), add: "
            'values = otolith.tuning.Tunable(app, [Parameter("speed", 0, 5)]).add()'
        )
    return tunable


def _check_output(output: Path, sitting: Path) -> None:
    """An export replaces an earlier export, and nothing else."""
    from otolith.tuning import load_values

    if output.resolve() == sitting.resolve():
        raise OtolithError(f"The sitting and the output cannot both be {output}.")
    if output.exists():
        try:
            load_values(output)
        except OtolithError:
            raise OtolithError(f"{output} holds something else. Give another --output.") from None


def _resume(tunable: "Tunable", sitting: Path, method: Method | None) -> "Tuner | None":
    from otolith.tuning import Tuner

    if not sitting.exists():
        return None
    afresh = "To start afresh, give another file as --sitting."
    try:
        tuner = Tuner.load(sitting, tunable.parameters)
    except OtolithError as error:
        raise OtolithError(f"{str(error).rstrip('.')}. {afresh}") from None
    if method not in (None, tuner.method):
        raise OtolithError(f"{sitting} was begun with the {tuner.method} method. {afresh}")
    return tuner


def _begin(tunable: "Tunable", method: Method | None, seed: int | None) -> "Tuner":
    from otolith.tuning import Tuner

    tuner = Tuner(tunable.parameters, method or "bayesian", seed)
    if tunable.loaded:
        tuner.start_from(tunable.loaded)
    return tuner
