"""Taking an app's player where another engine's rig went."""

from otolith.player import PlayerMotion
from otolith.player.ride import Ride
from otolith.scene import Node
from otolith.spatial import Pose
from otolith.tracking import Track

_JUMP, _SNAP = 0.5, 10.0  # metres and degrees between two rows, which are not smoothed over


class Tow(Ride):
    """A ride on which the room itself, and not the seat, is put at the logged pose."""

    def __init__(self, motion: PlayerMotion, marker: Node, track: Track) -> None:
        super().__init__(marker, True, motion.rig, motion.body)
        self._motion, self._track = motion, track
        self._at = self._row(0)

    def go_to(self, time: float) -> None:
        """It also takes the player back from any ride or teleport of the app's own."""
        times = self._track.times
        row = min(max(int(times.searchsorted(time, "right")) - 1, 0), len(times) - 1)
        before, after = self._row(row), self._row(min(row + 1, len(times) - 1))
        jumps = (
            before.position.distance(after.position) > _JUMP
            or before.rotation.angle_to(after.rotation) > _SNAP
        )
        self._at, self._motion.ride = before if jumps else self._track.at(time)[0], self

    def board(self, room_eyes: float) -> None:
        self.follow()

    def follow(self) -> None:
        rig, body = self._rig, self._body
        (rig.origin, rig.rotation), rig.yaw = self._at, self._at.rotation.heading
        rig.cuts += 1  # as in a table, it is left to the audit to tell a jump from motion
        body.around.refresh()
        body.sit_at(body.tracked)

    def _row(self, row: int) -> Pose:
        return Pose(self._track.positions[row], self._track.rotations[row])
