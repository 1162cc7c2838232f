"""Riding a vehicle: the rig goes where a node goes."""

import math

from otolith.player.body import Body
from otolith.player.rig import Rig
from otolith.scene import Node
from otolith.spatial import UP, Pose, Quat, wrap_degrees

_SNAP = 10.0  # degrees in a frame


class Ride:
    """The node's origin is the floor below the seat, and its -Z is straight ahead."""

    def __init__(self, node: Node, tilt: bool, rig: Rig, body: Body) -> None:
        self.node, self.tilt, self._rig, self._body = node, tilt, rig, body
        self._seat_height = 0.0
        self._last: Quat | None = None  # the vehicle's rotation

    def board(self, room_eyes: float) -> None:
        """Take the seat at once, with the eyes at this height in the room."""
        self._seat_height, self._last = room_eyes, None
        self._rig.anchor = self._pose()
        self._rig.cuts += 1

    def follow(self) -> None:
        rig, body = self._rig, self._body
        was_upright = self.tilt or not self._last or _is_upright(self._last)
        before, yaw, pose = body.tracked, rig.yaw, self._pose()
        rig.anchor = pose
        body.carried += body.tracked - before
        turn = wrap_degrees(rig.yaw - yaw)
        if was_upright or abs(turn) < _SNAP:
            body.turned += turn
        else:  # it has come upright facing another way
            rig.cuts += 1
        body.around.refresh()
        body.sit_at(pose.apply((0.0, (self._seat_height + rig.lift) * rig.scale, 0.0)))
        body.feet.position = pose.position

    def _pose(self) -> Pose:
        position, rotation = pose = self.node.world_pose
        if not pose.is_valid:
            self.node.refuse()
        last, self._last = self._last, rotation
        if self.tilt:
            return pose
        if last is None or _is_upright(rotation):
            return pose.upright()
        # In a loop its heading flips over, so take only how it has turned about the vertical.
        _, y, _, w = rotation * last.inverse()
        return Pose(position, Quat.from_euler(self._rig.yaw + 2 * math.degrees(math.atan2(y, w))))


class Tow(Ride):
    """A ride on which the room itself, and not a seat, is put at a pose."""

    def __init__(self, room: Node, pose: Pose, rig: Rig, body: Body) -> None:
        super().__init__(room, True, rig, body)
        self._at = pose

    def board(self, room_eyes: float) -> None:
        self.follow()

    def follow(self) -> None:
        rig, body = self._rig, self._body
        (rig.origin, rig.rotation), rig.yaw = self._at, self._at.rotation.heading
        rig.cuts += 1  # whoever reads the poses has to tell a jump from motion
        body.around.refresh()
        body.sit_at(body.tracked)


def _is_upright(rotation: Quat) -> bool:
    return rotation.apply(UP).y > 0.35
