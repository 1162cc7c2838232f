"""The `audit` command."""

from otolith.errors import OtolithError


def audit() -> None:
    """Not built yet."""
    raise OtolithError("`otolith audit` is not built yet.")
