"""A single rotation."""

import math
import reprlib
from typing import NamedTuple

from otolith.spatial.vec3 import Vec3, VectorLike, direction

_new = tuple.__new__  # half the cost of the generated constructor


class Quat(NamedTuple):
    """A rotation as a unit quaternion (x, y, z, w).

    Angles are degrees. Positive yaw turns left, positive pitch looks up and positive roll tips the
    top to the left. Yaw comes first, then pitch, then roll, each about the axes as already turned.
    """

    x: float = 0.0
    y: float = 0.0
    z: float = 0.0
    w: float = 1.0

    @staticmethod
    def from_euler(yaw: float = 0.0, pitch: float = 0.0, roll: float = 0.0) -> "Quat":
        half = math.pi / 360
        sy, cy = math.sin(yaw * half), math.cos(yaw * half)
        if not (pitch or roll):
            return _new(Quat, (0.0, sy, 0.0, cy))
        sp, cp = math.sin(pitch * half), math.cos(pitch * half)
        turned = Quat(cy * sp, sy * cp, -sy * sp, cy * cp)
        return turned * (0.0, 0.0, math.sin(roll * half), math.cos(roll * half))

    @staticmethod
    def from_axis_angle(axis: VectorLike, degrees: float) -> "Quat":
        half = math.radians(degrees) / 2
        return Quat(*direction(axis, "axis") * math.sin(half), math.cos(half))

    @staticmethod
    def facing(towards: VectorLike) -> "Quat":
        """The rotation with no roll that points forward (-Z) along a direction."""
        x, y, z = direction(towards)
        yaw = math.atan2(-x, -z) if x or z else 0.0
        return Quat.from_euler(math.degrees(yaw), math.degrees(math.atan2(y, math.hypot(x, z))))

    def __mul__(self, other: VectorLike) -> "Quat":  # type: ignore[override]
        """`a_from_b * b_from_c` is `a_from_c`."""
        try:
            (x, y, z, w), (a, b, c, d) = self, other
        except (TypeError, ValueError):
            raise TypeError(
                f"a rotation is multiplied by another, not by {reprlib.repr(other)}. "
                "To turn a vector, use rotation.apply(vector)."
            ) from None
        return _new(
            Quat,
            (
                w * a + x * d + y * c - z * b,
                w * b - x * c + y * d + z * a,
                w * c + x * b - y * a + z * d,
                w * d - x * a - y * b - z * c,
            ),
        )

    def apply(self, vector: VectorLike) -> Vec3:
        """The vector, rotated."""
        (x, y, z, w), (a, b, c) = self, vector
        i, j, k = 2.0 * (y * c - z * b), 2.0 * (z * a - x * c), 2.0 * (x * b - y * a)
        return _new(
            Vec3, (a + w * i + y * k - z * j, b + w * j + z * i - x * k, c + w * k + x * j - y * i)
        )

    def inverse(self) -> "Quat":
        x, y, z, w = self
        return _new(Quat, (-x, -y, -z, w))

    def normalized(self) -> "Quat":
        """The same rotation with length 1. A zero quaternion stays zero."""
        x, y, z, w = self
        length = math.hypot(x, y, z, w)
        if not length or abs(length - 1.0) < 1e-15:
            return self
        return _new(Quat, (x / length, y / length, z / length, w / length))

    @property
    def is_rotation(self) -> bool:
        """False for zero, NaN and infinity."""
        return 1e-12 < math.hypot(*self) < math.inf

    @property
    def euler(self) -> tuple[float, float, float]:
        """Yaw, pitch and roll, as `from_euler` takes them."""
        x, y, z, w = self
        sine = 2 * (w * x - y * z)
        if abs(sine) > 1 - 1e-12:  # straight up or down, where yaw and roll are one axis
            return self.heading, math.copysign(90.0, sine), 0.0
        return (
            math.degrees(math.atan2(2 * (x * z + w * y), 1 - 2 * (x * x + y * y))),
            math.degrees(math.asin(sine)),
            math.degrees(math.atan2(2 * (x * y + w * z), 1 - 2 * (x * x + z * z))),
        )

    @property
    def heading(self) -> float:
        """The level direction that it faces. Unlike yaw, it holds when looking straight down."""
        x, y, z, w = self
        yaw = math.atan2(2 * (x * z + w * y), 1 - 2 * (x * x + y * y))
        steepness = (abs(2 * (w * x - y * z)) - 0.94) / 0.04  # from 0 at 70° to 1 at 79°
        if steepness > 0:  # where yaw and roll become one, use the twist about the vertical
            yaw += min(steepness, 1.0) * math.remainder(2 * math.atan2(y, w) - yaw, math.tau)
        return wrap_degrees(math.degrees(yaw))

    def angle_to(self, other: "Quat") -> float:
        x, y, z, w = self.inverse() * other
        return 2 * math.degrees(math.atan2(math.hypot(x, y, z), abs(w)))

    def slerp(self, other: "Quat", share: float) -> "Quat":
        """The rotation that is `share` of the shorter way to `other`."""
        x, y, z, w = self.inverse() * other
        sine = math.hypot(x, y, z)
        if not sine:
            return self
        half = share * math.copysign(math.atan2(sine, abs(w)), w)
        factor = math.sin(half) / sine
        return self * (x * factor, y * factor, z * factor, math.cos(half))


IDENTITY = Quat()


def wrap_degrees(angle: float) -> float:
    """The same direction, from -180 to 180."""
    return math.remainder(angle, 360.0)


def any_quat(value: VectorLike, what: str) -> Quat:
    """Four numbers, normalised unless they are zero or NaN."""
    try:
        x, y, z, w = value
        return Quat(float(+x), float(+y), float(+z), float(+w)).normalized()
    except (TypeError, ValueError):
        raise ValueError(
            f"{what} must be a quaternion (x, y, z, w), not {reprlib.repr(value)}. "
            "For angles in degrees, use ot.Quat.from_euler(yaw, pitch, roll)."
        ) from None


def quat(value: VectorLike, what: str = "a rotation") -> Quat:
    """A unit quaternion. `what` names the value in the error."""
    rotation = any_quat(value, what)
    if not rotation.is_rotation:
        raise ValueError(
            f"{what} must be a non-zero quaternion with no NaN or infinity, not {tuple(rotation)}. "
            "No rotation is (0, 0, 0, 1)."
        )
    return rotation
