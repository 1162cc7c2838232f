"""What was in view, ten times a second."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from otolith.audit.trace import Floats, Rows

RATE = 10

SIGHTING = np.dtype(
    [
        ("time", "f8"),
        # These five are those of `Flow`.
        ("flow", "f4"),
        ("share", "f4"),
        ("of_scene", "f4"),
        ("coherence", "f4"),
        ("implied", "f4", 6),  # but in the room's axes
        ("surrounds", "?"),  # whether what moves is round them, and not just a thing in view
        ("moved_by", "u2"),  # the line that moves the thing that flows most, in `Trace.lines`
        ("near", "f4"),  # metres to the nearest thing that the app has put before the eyes
        ("approached", "f4"),  # and to the nearest that they have gone up to
        ("hud", "f4"),  # and to the nearest that follows the head or is on the HUD
        ("clash", "f4"),  # dioptres by which an overlay is further than something that it covers
        ("hud_clash", "f4"),  # the same, for what is on the HUD
        ("flat", "f4"),  # metres to the nearest thing that an overlay at infinity covers
        ("locked", "f4"),  # the share of the field that follows the head
        ("walled", "f4"),  # and that a wall is cutting into
        # The nodes that those are about, in `Sightings.names`.
        *((f"{it}_node", "u4") for it in ("flow", "near", "approached", "hud", "clash", "flat")),
        *((f"{it}_node", "u4") for it in ("hud_clash", "walled")),
    ]
)


class FlowField(NamedTuple):
    time: float
    mean: float
    directions: Floats
    """Of each ray, in the head's axes."""
    depths: Floats
    vectors: Floats
    """In degrees a second."""
    clearness: Floats


@dataclass
class Sightings:
    rows: Rows
    names: list[str]
    worst: list[FlowField] = field(default_factory=list)
    """A few moments of the most flow, in order of time."""
