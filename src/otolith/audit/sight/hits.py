"""What a ray of the field has met. All is in the head's axes, in real metres."""

from typing import NamedTuple

import numpy as np

from otolith.audit.trace import Rows

HIT = np.dtype(
    [
        ("depth", "f8"),  # infinite if it met nothing
        ("now", "f8", 3),
        ("before", "f8", 3),
        ("area", "f8"),  # of all the specks in the cell, in steradians
        ("size", "f8"),  # the radius of the thing
        ("row", "i4"),  # of the node, or else -1
        ("inside", "?"),  # the eye is within something that is no thicker than a wall
        # The census fills these in.
        ("kind", "u1"),
        ("follows", "?"),  # it goes with the head
        ("put_there", "?"),  # it was about as near when the app last placed it or the player
    ],
    align=True,
)


class Glance(NamedTuple):
    """Each has a hit for each ray."""

    seen: Rows
    """What fills its cell."""
    nearest: Rows
    """Of anything in its cell, however small, but for overlays."""
    overlays: Rows
    front: Rows
    """The nearer of those two."""
