"""A place and a rotation together."""

from typing import NamedTuple

from otolith.spatial.quat import IDENTITY, Quat, any_quat
from otolith.spatial.vec3 import FORWARD, ZERO, Vec3, VectorLike, any_vec3


class _Fields(NamedTuple):
    position: Vec3
    rotation: Quat


class Pose(_Fields):
    """A rigid transform, named for what it does: `room_from_head`.

    Trackers report NaN and zero quaternions, so a pose can hold them. Whatever takes a pose
    either refuses those or counts them as lost tracking.
    """

    __slots__ = ()

    def __new__(cls, position: VectorLike = ZERO, rotation: VectorLike = IDENTITY) -> "Pose":
        if type(position) is not Vec3:
            position = any_vec3(position, "a pose's position")
        if type(rotation) is not Quat:
            rotation = any_quat(rotation, "a pose's rotation")
        return tuple.__new__(cls, (position, rotation))

    def __matmul__(self, other: "Pose") -> "Pose":
        """`a_from_b @ b_from_c` is `a_from_c`."""
        if not isinstance(other, Pose):
            raise TypeError(f"@ joins two poses. For a point, use pose.apply(point), not {other!r}")
        return Pose(self.apply(other.position), self.rotation * other.rotation)

    def apply(self, point: VectorLike) -> Vec3:
        """The point, rotated and then moved."""
        return self.rotation.apply(point) + self.position

    def upright(self) -> "Pose":
        """The same place and heading, with no pitch or roll."""
        return Pose(self.position, Quat.from_euler(self.rotation.heading))

    def inverse(self) -> "Pose":
        rotation = self.rotation.inverse()
        return Pose(-rotation.apply(self.position), rotation)

    def lerp(self, other: "Pose", share: float) -> "Pose":
        """The pose that is `share` of the way to `other`."""
        position = self.position.lerp(other.position, share)
        return Pose(position, self.rotation.slerp(other.rotation, share))

    @property
    def is_valid(self) -> bool:
        return self.position.is_finite and self.rotation.is_rotation

    @property
    def forward(self) -> Vec3:
        """The direction that it faces."""
        return self.rotation.apply(FORWARD)


ORIGIN = Pose()
