"""The crowd's side of the `tune` command."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from cyclopts import Parameter

from otolith.cli.session import NO_OPTIONS, Count, SessionOptions
from otolith.errors import FileError, OtolithError

if TYPE_CHECKING:
    from otolith.tuning import Tunable


@Parameter(name="*", negative=(), group="Crowd studies")
@dataclass(frozen=True)
class CrowdOptions:
    crowd: bool = False
    """Serve a study for visitors to rate in their browsers."""
    study: str | None = None
    """An SQLite file, or a postgresql:// URL. By default, NAME.study.sqlite."""
    minutes: float | None = None
    """How long a visitor rates in each medium. By default, 5."""
    look_seconds: float | None = None
    """How long a candidate must be watched before it is rated. By default, 3."""
    max_visitors: Count = 100
    """How many may be on this server at once."""
    report: Path | None = None
    """Serve nothing, and write the study's report to this .html file, or its ratings to a .csv."""

    @property
    def wanted(self) -> bool:
        return self != CrowdOptions()


def crowd(
    build: Callable[[], "Tunable"],
    name: str,
    options: CrowdOptions,
    session: SessionOptions,
    *,
    method: Literal["bayesian", "genetic"] | None,
    seed: int | None,
) -> None:
    location = options.study or f"{name}.study.sqlite"
    if options.report:
        _write_report(location, options.report)
        return
    if not options.crowd:
        raise OtolithError("--study, --minutes, --look-seconds and --max-visitors need --crowd.")
    rest = replace(session, lan=False, port=None, public_url=None)
    if rest not in (NO_OPTIONS, SessionOptions("browser")):
        raise OtolithError("Of the devices' options, a crowd takes --lan, --port and --public-url.")

    from otolith.tuning.crowd import CrowdServer, CrowdStudy

    parameters = build().parameters
    with ExitStack() as cleanup:
        try:
            study = cleanup.enter_context(CrowdStudy(
                location, parameters, name=name, method=method, seed=seed,
                minutes=options.minutes, look_seconds=options.look_seconds,
            ))  # fmt: skip
            server = CrowdServer(
                build, study, max_visitors=options.max_visitors,
                lan=session.lan, port=session.port, public_url=session.public_url,
            )  # fmt: skip
        except ValueError as error:
            raise OtolithError(error) from None
        server.run()


def _write_report(location: str, path: Path) -> None:
    from otolith.tuning.crowd import CrowdStudy, report

    if (kind := path.suffix.lower()) not in (".html", ".csv"):
        raise OtolithError(f"--report needs a name that ends in .html or .csv, not {path}.")
    with CrowdStudy(location) as study:
        results = study.results()
    try:
        path.write_bytes(results.csv() if kind == ".csv" else report(results).encode())
    except OSError as error:
        raise FileError(f"Cannot write {path}: {error.strerror}.") from None
    print(f"Wrote {path}, from {len(results.ratings)} ratings.")
