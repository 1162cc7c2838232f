"""Where each page's view is: the player's on the rig, and a watcher's near the player."""

from otolith.devices.browser import wire
from otolith.devices.onlooker import Onlooker
from otolith.headset import Spectator, View
from otolith.player import PlayerMotion
from otolith.scene.transforms import SPECTATOR, WEARER
from otolith.spatial import Pose

_FURTHEST_UNASKED = 2.0  # real metres that a head is followed among walls, with no word from Python


def players_rig(motion: PlayerMotion, view: View) -> wire.Rig:
    rig, (head, facing), row = motion.rig, motion.stance.head, motion.anchors.row
    leeway = round(motion.leeway(_FURTHEST_UNASKED), 4) if motion.body.around.world else None
    dissolve = None
    if view.dissolve:
        old_head, share = view.dissolve
        dissolve = *(old_head @ Pose(head * rig.scale, facing).inverse()), share
    return wire.Rig(
        rig.origin, rig.rotation, rig.scale, rig.cuts,
        head, round(facing.euler[2], 3) if len(view.eyes) == 1 else 0.0, leeway,
        (row("head"), row("left hand"), row("right hand")),
        dissolve,
    )  # fmt: skip


class Watcher:
    """On a screen they get the spectator's camera. In a headset they are an onlooker."""

    def __init__(self) -> None:
        self._onlooker, self._camera = Onlooker(), Spectator()
        self._head: Pose | None = None
        self._jumps = 0
        self.audience = WEARER

    def hear(self, report: wire.Report) -> None:
        if not isinstance(report, wire.VrReport):
            self._head = None
        elif report.head:
            self._head = Pose(report.head.position, report.head.rotation)

    def rig(self, view: View, time: float, cuts: int, wanted: Spectator) -> wire.Rig:
        if self._head:
            before, self.audience = self._onlooker.room, SPECTATOR
            self._onlooker.follow(view, self._head)
            room = self._onlooker.room or view.world_from_head
            self._jumps += room is not before
            return wire.Rig(*room, view.scale, -self._jumps)
        camera = self._camera
        camera.camera, camera.distance = wanted.camera or "first", wanted.distance
        self.audience = WEARER if camera.camera == "first" else SPECTATOR
        return wire.Rig(*camera.follow(view, time, (1, 1)).world_from_head, view.scale, cuts)
