"""A gamepad, from a window's report or a page's."""

from collections.abc import Iterable, Sequence

from otolith.inputs import Gamepad

_DEAD_ZONE = 0.15


def read_gamepad(axes: Sequence[float], triggers: Iterable[float], down: Iterable[str]) -> Gamepad:
    """The axes are the left stick's and then the right's, each to the right and then backward."""
    left_x, left_y, right_x, right_y = (it if abs(it) > _DEAD_ZONE else 0.0 for it in axes)
    left, right = triggers
    return Gamepad((left_x, 0.0 - left_y), (right_x, 0.0 - right_y), left, right, frozenset(down))
