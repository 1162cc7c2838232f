"""What the player is wearing, and the ghost that may be acting for them."""

from typing import TYPE_CHECKING

from otolith.player.transitions import Transition
from otolith.scene import Model
from otolith.spatial import Vec3

if TYPE_CHECKING:
    from otolith.player.avatar import Avatar, Ghost
    from otolith.player.motion import PlayerMotion


class Wardrobe:
    def __init__(self, motion: "PlayerMotion") -> None:
        self._motion = motion
        self.avatar: Avatar | None = None
        self.ghost: tuple[Ghost, Transition] | None = None

    def wear(self, model: Model | None, head: str | None = None, arms: bool = True) -> None:
        from otolith.player.avatar import Avatar

        if self.ghost:
            (rejoining := self.ghost[1]).act()
            if rejoining is not self._motion.transitions.current:  # a task may be waiting for it
                rejoining.progress = 1.0
        if self.avatar:
            self.avatar.take_off()
            self.avatar = None
        if model:
            self.avatar = Avatar(model, head, arms)
            self.finish(0.0)

    def haunt(
        self, animation: str | None, to: Vec3 | None, heading: float | None, seconds: float | None
    ) -> Transition:
        from otolith.player.avatar import Ghost

        if not self.avatar or self.ghost:
            raise RuntimeError(
                "a ghost is a copy of what the player wears, and there is one at a time"
            )
        motion = self._motion
        ghost = Ghost(
            self.avatar,
            animation,
            motion.body.feet.position,
            motion.head.rotation.heading,
            to,
            motion.rig.scale,
            seconds,
        )

        def rejoin() -> None:
            ghost.vanish()
            self.ghost = None
            motion.teleport(ghost.end, ghost.heading if heading is None else heading)

        self.ghost = ghost, Transition(rejoin, "fade", None)
        return self.ghost[1]

    def relax(self) -> None:
        if self.avatar and not self.avatar.is_intact:
            self.wear(None)
        if self.avatar:
            self.avatar.relax()

    def finish(self, dt: float) -> None:
        motion, rig = self._motion, self._motion.rig
        if self.ghost and self.ghost[0].advance(dt):
            motion.transitions.begin(self.ghost[1])
        if self.avatar and self.avatar.is_intact:
            eye_height = (
                motion.stance.character or motion.stance.profile.eye_height
            ) * motion.stance.world_scale
            self.avatar.pose(
                motion.head, motion.torso.heading, rig.ground, eye_height, rig.scale, motion.hands
            )
