"""What `app.player` is."""

import sys
from collections.abc import Callable, Sequence
from typing import Literal

from otolith.headset import Profile
from otolith.player.alignment import two_points
from otolith.player.body import Bump
from otolith.player.boundary import Fence
from otolith.player.motion import PlayerMotion
from otolith.player.transitions import Transition
from otolith.scene import Model, Node, Scene
from otolith.signals import Signal, callback
from otolith.spatial import Pose, Vec3, VectorLike, number, one_of, positive, vec3

Kind = Literal["cut", "blink", "fade", "dissolve"]


class Player:
    """The app moves the room that the person stands in. It cannot move their head within it."""

    __slots__ = ("_motion", "_scene", "comfort", "left", "moved_by", "right")

    def __init__(self, scene: Scene, motion: PlayerMotion) -> None:
        self._scene, self._motion = scene, motion
        self.comfort = motion.comfort
        self.left, self.right = motion.hands
        self.moved_by: tuple[str, int] | None = None
        """The file and line that last teleported, seated or resized them."""

    def __repr__(self) -> str:
        return "<Player>"

    @property
    def on_bump(self) -> Signal[Bump]:
        """The head or the body has run into something solid."""
        return self._motion.on_bump

    @property
    def head(self) -> Pose:
        """The point between the eyes, in the world."""
        return self._motion.head

    @property
    def feet(self) -> Vec3:
        """The point that they stand on. When they lean, it is not below the head."""
        return self._motion.body.feet.position

    @property
    def torso(self) -> Pose:
        """At the head, level, and facing the way that the body does."""
        return Pose(self._motion.body.tracked, self._motion.torso)

    @property
    def aim(self) -> Pose:
        """A mouse's or gamepad's aim, else the right hand's, else the look."""
        return self._motion.aim

    @property
    def rig(self) -> Pose:
        """The room's origin in the world."""
        return Pose(self._motion.rig.origin, self._motion.rig.rotation)

    @property
    def head_node(self) -> Node:
        """A parent for what should move with the head. Its children's lengths are real metres."""
        return self._motion.head_node()

    @property
    def room_node(self) -> Node:
        """A parent for what should stay put in the real room."""
        return self._motion.room_node()

    @property
    def profile(self) -> Profile:
        return self._motion.stance.profile

    @property
    def velocity(self) -> Vec3:
        """Of artificial motion. Real walking, teleports and snap turns are not part of it."""
        return self._motion.velocity

    @property
    def turn_rate(self) -> float:
        """Of artificial turning, in degrees a second to the left."""
        return self._motion.turn_rate

    @property
    def cuts(self) -> int:
        """Rises at each jump of the rig, such as a teleport, a snap turn or a change of size."""
        return self._motion.rig.cuts

    @property
    def teleport_target(self) -> Vec3 | None:
        """Where letting go of the stick would put them, while it aims at somewhere that it may."""
        return self._motion.mover.teleporter.target

    @property
    def vignette(self) -> float:
        """How far it has closed, from 0 to 1."""
        return self._motion.veils.vignette

    @property
    def darkness(self) -> float:
        """From 0 to 1, for being out of bounds or for a transition."""
        return self._motion.veils.fade

    @property
    def world_scale(self) -> float:
        """World metres in a real metre. At 10 the player is a giant; their feet stay put."""
        return self._motion.stance.world_scale

    @world_scale.setter
    def world_scale(self, scale: float) -> None:
        self._motion.stance.world_scale = number(scale, "world_scale", 1e-6, 1e9)
        self._motion.refit()
        self.moved_by = _caller()

    @property
    def scale(self) -> float:
        """The scale in force: `world_scale`, times that of any remedy for sitting."""
        return self._motion.rig.scale

    @property
    def eye_height(self) -> float | None:
        """A character's, reached without scaling. None is the player's own."""
        return self._motion.stance.character

    @eye_height.setter
    def eye_height(self, metres: float | None) -> None:
        self._motion.stance.character = (
            None if metres is None else number(metres, "eye_height", 0.3, 10)
        )
        self._motion.refit()
        self.moved_by = _caller()

    @property
    def height_offset(self) -> float:
        """The real metres that sitting or a character's height adds to the head's."""
        return self._motion.rig.lift

    @property
    def gait(self) -> str:
        """One of "walk", "fly" and "swim". The last two have no gravity."""
        return self._motion.gait

    @gait.setter
    def gait(self, gait: Literal["walk", "fly", "swim"]) -> None:
        self._motion.gait = one_of(gait, "gait", ("walk", "fly", "swim"))

    @property
    def vehicle(self) -> Node | None:
        return self._motion.ride.node if self._motion.ride else None

    @property
    def worn(self) -> Model | None:
        avatar = self._motion.wardrobe.avatar
        return avatar.model if avatar else None

    def limit(
        self,
        *,
        step_height: float | None = None,
        slope: float | None = None,
        teleport_distance: float | None = None,
        teleport_where: Callable[[Vec3], bool] | None = None,
    ) -> None:
        """Set what can be climbed, and where the stick may teleport to. Lengths are real metres.

        They start as 0.3, 45°, 8 and anywhere. What is not given stays as it is.
        """
        feet, teleporter = self._motion.body.feet, self._motion.mover.teleporter
        if step_height is not None:
            feet.step_height = number(step_height, "step_height", 0.05, 1)
        if slope is not None:
            feet.max_slope = number(slope, "slope", 0, 65)
        if teleport_distance is not None:
            teleporter.reach = positive(teleport_distance, "teleport_distance")
        if teleport_where is not None:
            teleporter.allows = callback(teleport_where)

    def teleport(
        self, floor_point: VectorLike, *, heading: float | None = None, transition: Kind = "cut"
    ) -> Transition:
        """Stand them at a point, or as near as there is room. `heading` is the way to face."""
        point = vec3(floor_point, "floor_point")
        heading = None if heading is None else number(heading, "heading")
        self.moved_by = _caller()
        return self.transition(
            lambda: self._motion.teleport(point, heading, new_start=True), transition
        )

    def transition(
        self, action: Callable[[], object], kind: Kind = "fade", seconds: float | None = None
    ) -> Transition:
        """Hide a change of place or of scene. The head is tracked throughout."""
        return self._motion.transitions.begin(Transition(action, kind, seconds))

    def ride(self, node: Node, tilt: bool = False) -> None:
        """Seat them above a node's origin, facing its -Z, and follow it until they leave.

        The horizon stays level unless `tilt` is set. The sticks are then the app's to use.
        """
        if not isinstance(node, Node):
            raise TypeError(f"ride takes a node, not {node!r}. To get off, call dismount()")
        self._scene.check_member(node)
        self._motion.mount(node, tilt)
        self.moved_by = _caller()

    def dismount(self) -> None:
        """Get off, where the vehicle now is. Teleporting gets off too."""
        self._motion.dismount()

    def wear(self, model: Model | None, *, head: str | None = None, arms: bool = True) -> None:
        """Give them a body, scaled to their height. Play its animations as usual. None takes it
        off.

        `head` names the head bone, where that is not recognised. With `arms`, the model's hands
        reach for tracked ones.
        """
        if not isinstance(model, Model | None):
            raise TypeError(f"wear takes a model from scene.load, not {model!r}")
        self._scene.check_member(model)
        self._motion.wardrobe.wear(model, head, arms)

    def ghost(
        self,
        animation: str | None = None,
        *,
        to: VectorLike | None = None,
        heading: float | None = None,
        seconds: float | None = None,
    ) -> Transition:
        """A see-through copy of their body plays an animation and goes to a floor point, while they
        watch. They then fade to where it is. With `seconds`, the animation loops for that long."""
        heading = None if heading is None else number(heading, "heading")
        return self._motion.wardrobe.haunt(
            animation, None if to is None else vec3(to, "to"), heading, seconds
        )

    def recenter(self) -> None:
        """Take the head's present place and direction as the middle and as straight ahead."""
        self._motion.recenter()

    def add_obstacle(self, center: VectorLike, size: float | VectorLike, yaw: float = 0.0) -> Fence:
        """Register a real box in the room, such as a desk, to be shown when they come near it."""
        return self._motion.boundary.add_obstacle(center, size, yaw)

    def align(self, world: Sequence[VectorLike], room: Sequence[VectorLike] | None = None) -> None:
        """Line two points of the real room up with two of the world, until the next teleport.

        Without `room`, the player touches them in turn with the right controller and pulls its
        trigger. Once aligned, only real walking moves them, and walls fade.
        """
        motion, targets = self._motion, two_points(world, "the world's points")
        if room is None:
            motion.alignment.await_touches(targets)
        else:
            motion.alignment.align(two_points(room, "the room's points"), targets)
            motion.body.head = motion.body.tracked
        motion.ride = None

    @property
    def alignment_error(self) -> float | None:
        """How far each aligned point is from its match, or None while the room is not aligned."""
        return self._motion.alignment.error


def _caller() -> tuple[str, int]:
    frame = sys._getframe(2)
    return frame.f_code.co_filename, frame.f_lineno
