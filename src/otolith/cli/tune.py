"""The `tune` command."""

from otolith.errors import OtolithError


def tune() -> None:
    """Not built yet."""
    raise OtolithError("`otolith tune` is not built yet.")
