"""Getting the app out of a script, without running it."""

from __future__ import annotations

import os
from contextlib import suppress
from pathlib import Path

import otolith as ot


class _Started(BaseException):
    """Leaves the script where it starts its app."""


def load_app(script: str | os.PathLike[str], *arguments: object, seed: int | None = None) -> ot.App:
    """Run a script as far as `app.run()`, and return the app. `seed` wins over the script's."""
    from otolith.app import Launch
    from otolith.app.scripts import run_script

    found: list[ot.App] = []

    def stop(app: ot.App) -> None:
        found.append(app)
        raise _Started

    with suppress(_Started):
        launch = Launch(ot.Headless(render=False), seed=seed, before_start=stop)
        run_script(Path(script), arguments, launch)
    return found[0]
