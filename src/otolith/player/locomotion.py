"""What the sticks ask for. Nothing here moves the player."""

import math
from typing import NamedTuple

from otolith.inputs import Inputs
from otolith.player.comfort import Comfort
from otolith.spatial import ZERO, Quat, Vec3

Stick = tuple[float, float]

PUSHED, RELEASED = 0.6, 0.3
"""A stick must come back below the second before it counts as pushed again."""
_DEAD_ZONE = 0.15
_GLIDE = 0.5  # the seconds in which a swimmer gains or loses most of their speed
_SWIMMING_PACE = 0.7


class Turn(NamedTuple):
    degrees: float
    """To the left."""
    snap: bool


def move_stick(inputs: Inputs) -> Stick:
    """The left controller's stick, or a gamepad's, or W, A, S and D beside a mouse that aims."""
    x, y = inputs.left.stick
    if not (x or y) and inputs.gamepad:
        x, y = inputs.gamepad.left_stick
    if not (x or y) and inputs.keys and inputs.mouse and inputs.mouse.aiming:
        keys = inputs.keys
        x, y = float(("d" in keys) - ("a" in keys)), float(("w" in keys) - ("s" in keys))
    return (x, y) if abs(x) + abs(y) < math.inf else (0.0, 0.0)


def _beyond_dead_zone(amount: float) -> float:
    share = (abs(amount) - _DEAD_ZONE) / (1 - _DEAD_ZONE)
    return math.copysign(min(share, 1.0), amount) if share > 0 else 0.0


class Turning:
    def __init__(self, comfort: Comfort) -> None:
        self._comfort = comfort
        self._armed = True
        self._pushed = 0.0

    def by_stick(self, right: float, dt: float) -> Turn | None:
        comfort = self._comfort
        self._armed |= abs(right) < RELEASED
        if comfort.turn == "smooth" and (amount := _beyond_dead_zone(right)):
            return Turn(-amount * comfort.turn_speed * dt, False)
        if comfort.turn == "snap" and self._armed and abs(right) >= PUSHED:
            self._armed = False
            return Turn(math.copysign(comfort.snap_angle, -right), True)
        return None

    def by_aim(self, degrees: float) -> Turn | None:
        """When snapping, the push builds up until it is worth half a snap."""
        comfort = self._comfort
        if comfort.turn != "snap":
            return Turn(degrees, False) if comfort.turn == "smooth" else None
        self._pushed = degrees + (self._pushed if self._pushed * degrees > 0 else 0.0)
        if abs(self._pushed) < comfort.snap_angle / 2:
            return None
        self._pushed = 0.0
        return Turn(math.copysign(comfort.snap_angle, degrees), True)


class Steering:
    def __init__(self, comfort: Comfort) -> None:
        self._comfort = comfort
        self.velocity = ZERO
        """In real metres a second, along the world's axes."""

    def update(self, stick: Stick, climb: float, facing: Quat, gait: str, dt: float) -> Vec3:
        """A walker's speed changes at once, since it is acceleration that makes people ill."""
        right, forward = stick[0] * self._comfort.strafe, stick[1]
        push = _beyond_dead_zone(math.hypot(right, forward))
        if gait == "walk":
            facing, climb = Quat.from_euler(facing.heading), 0.0
        along = facing.apply((right, 0.0, -forward)).normalized() * push
        wanted = along + (0.0, _beyond_dead_zone(climb), 0.0)
        wanted *= self._comfort.speed / max(wanted.length, 1.0)
        if gait == "swim":
            wanted = self.velocity.lerp(wanted * _SWIMMING_PACE, 1 - math.exp(-dt / _GLIDE))
        self.velocity = wanted if wanted.length > 1e-3 else ZERO
        return self.velocity
