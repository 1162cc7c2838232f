"""A watcher in a headset, who keeps their own tracking and is never carried along."""

from otolith.headset import View
from otolith.spatial import Pose, Quat

_BEHIND, _FARTHEST = 1.0, 4.0  # real metres from the player


class Onlooker:
    def __init__(self) -> None:
        self.room: Pose | None = None
        """In the world. It stands still and level, and jumps to behind the player when left."""

    def follow(self, view: View, head: Pose) -> Pose:
        """Takes the player's view and their own head in their room, and gives it in the world."""
        (place, facing), scale = view.world_from_head, view.scale
        own, room = Pose(head.position * scale, head.rotation), self.room
        if room is None or (room @ own).position.distance(place) > _FARTHEST * scale:
            behind = Pose(place, Quat.from_euler(facing.heading)) @ Pose((0, 0, _BEHIND * scale))
            level = Pose(own.position, Quat.from_euler(head.rotation.heading))
            self.room = room = behind @ level.inverse()
        return room @ own
