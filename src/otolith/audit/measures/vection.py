"""What the eyes were shown less what the head really did, in Aryafar's six kinds of vection."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from otolith.audit.measures.series import blurred, slope
from otolith.audit.measures.steps import ANGULAR, LINEAR
from otolith.audit.trace import Floats

KINDS = ("lateral", "vertical", "forward", "pitch", "yaw", "roll")
"""The columns: metres to the right, up and ahead, and degrees up, to the left and to the right."""


@dataclass
class Vection:
    """Its axes are the real room's vertical, and the level directions that the head faces in."""

    times: Floats
    in_room: Floats
    """The velocity, along and about the room's own axes."""
    heading: Floats
    """The head's, in radians to the left."""

    @cached_property
    def velocity(self) -> Floats:
        return as_kinds(self.in_room, self.heading)

    @cached_property
    def acceleration(self) -> Floats:
        """Going round a bend is some. Turning the head while going straight is none."""
        return as_kinds(self.acceleration_in_room, self.heading)

    @cached_property
    def jerk(self) -> Floats:
        return as_kinds(change_of(blurred(self.acceleration_in_room), self.in_room), self.heading)

    @cached_property
    def acceleration_in_room(self) -> Floats:
        return change_of(blurred(self.in_room), self.in_room)


def change_of(values: Floats, velocity: Floats) -> Floats:
    """The rate of change of six columns, whose axes are themselves turning with `velocity`."""
    change, spin = slope(values), np.radians(velocity[:, ANGULAR])
    if spin.any():
        for part in LINEAR, ANGULAR:
            change[:, part] += np.cross(spin, values[:, part])
    return change


def as_kinds(in_room: Floats, heading: Floats) -> Floats:
    sine, cosine, kinds = np.sin(heading), np.cos(heading), in_room.copy(order="F")
    for first in range(0, in_room.shape[1], 3):
        x, z = in_room[:, first], in_room[:, first + 2]
        kinds[:, first], kinds[:, first + 2] = x * cosine - z * sine, -x * sine - z * cosine
    return kinds
