"""Where the room is in the world: a translation, a yaw and one scale."""

from otolith.spatial import IDENTITY, ZERO, Pose, Quat, Vec3, wrap_degrees

_UNMOVED = ZERO, IDENTITY, 1.0  # as it stays for someone who only walks and looks about


class Rig:
    def __init__(self) -> None:
        self.origin = ZERO
        self.rotation = IDENTITY
        """A yaw, except on a ride that tilts."""
        self.yaw = 0.0
        self.scale = 1.0
        self.lift = 0.0
        """Real metres by which the room's floor is above the ground."""
        self.home, self.neutral = ZERO, 0.0
        """The place and direction in the room that count as the middle and as straight ahead."""
        self.cuts = 0
        """Rises at each jump, such as a teleport or a snap, which is no velocity."""

    @property
    def ground(self) -> float:
        """The height that the person seems to stand at."""
        return self.origin[1] - self.lift * self.scale

    @property
    def ahead(self) -> Quat:
        """`neutral` in the world."""
        return self.rotation * Quat.from_euler(self.neutral)

    @property
    def anchor(self) -> Pose:
        """`home` and `neutral` in the world, on the ground."""
        home = Vec3(self.home.x, -self.lift, self.home.z)
        return Pose(self.place(home), self.ahead)

    @anchor.setter
    def anchor(self, pose: Pose) -> None:
        self.rotation = pose.rotation * Quat.from_euler(-self.neutral)
        self.yaw = self.rotation.heading
        self.origin += pose.position - self.anchor.position

    def place(self, point: Vec3) -> Vec3:
        """A point of the room, in the world."""
        if (self.origin, self.rotation, self.scale) == _UNMOVED:
            return point
        (x, y, z), (a, b, c), scale = self.rotation.apply(point), self.origin, self.scale
        return tuple.__new__(Vec3, (a + x * scale, b + y * scale, c + z * scale))

    def to_world(self, pose: Pose) -> Pose:
        if (self.origin, self.rotation, self.scale) == _UNMOVED:
            return pose
        return Pose(self.place(pose[0]), self.rotation * pose[1])

    def turn(self, degrees: float, pivot: Vec3) -> None:
        """Turn left, keeping a point of the room where it is. This also levels a tilted rig."""
        before = self.place(pivot)
        self.yaw = wrap_degrees(self.yaw + degrees)
        self.rotation = Quat.from_euler(self.yaw)
        self.origin += before - self.place(pivot)

    def resize(self, scale: float, lift: float, pivot: Vec3) -> None:
        """Keep the ground below a point of the room where it is."""
        before = self.place(Vec3(pivot.x, -self.lift, pivot.z))
        self.scale, self.lift = scale, lift
        self.origin += before - self.place(Vec3(pivot.x, -lift, pivot.z))
        self.cuts += 1
