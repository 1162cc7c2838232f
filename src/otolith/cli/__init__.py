"""The `otolith` command. Each subcommand imports the engine only when it runs."""

import sys
from collections.abc import Sequence

import cyclopts

from otolith.cli import audit, doctor, profile, recordings, show, tune
from otolith.errors import OtolithError


def main(arguments: Sequence[str] | None = None) -> None:
    command = cyclopts.App(
        name="otolith", help="A VR engine for Python.", result_action="return_value"
    )
    for function in (
        *(show.demo, show.run, show.view),
        *(recordings.replay, recordings.export),
        *(audit.audit, tune.tune),
        *(doctor.doctor, profile.profile),
    ):
        command.command(function)
    try:
        command(arguments)
    except OtolithError as error:
        sys.exit(f"otolith: {error}")
