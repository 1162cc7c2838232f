"""The player's part of a frame. `Player` is the app's way in; this is the loop's."""

from functools import partial

from otolith.headset import Profile, View
from otolith.inputs import Inputs
from otolith.player.alignment import Alignment
from otolith.player.anchors import Anchors
from otolith.player.body import Body, Bump
from otolith.player.boundary import Boundary
from otolith.player.comfort import Comfort
from otolith.player.hand import PlayerHand
from otolith.player.mover import Mover
from otolith.player.ride import Ride, Tow
from otolith.player.rig import Rig
from otolith.player.safety import SafePlaces
from otolith.player.stance import Stance
from otolith.player.transitions import Transition, Transitions
from otolith.player.veils import Veils
from otolith.player.wardrobe import Wardrobe
from otolith.scene import Node, Scene
from otolith.signals import Signal
from otolith.spatial import ZERO, Pose, Quat, Vec3


class PlayerMotion:
    def __init__(self, scene: Scene, comfort: Comfort) -> None:
        self.comfort = comfort
        self.rig = rig = Rig()
        self.stance = Stance(rig, comfort)
        self.body = Body(scene, rig, self.stance, comfort)
        self.mover = Mover(scene, rig, self.body, comfort, self._teleport_by_stick)
        self.anchors = Anchors(scene, rig)
        self.hands = PlayerHand("left", rig, self.anchors), PlayerHand("right", rig, self.anchors)
        self.veils, self.boundary = Veils(scene, self.head_node), Boundary(scene, self.room_node)
        self.transitions, self.alignment = Transitions(rig), Alignment(rig)
        self.wardrobe = Wardrobe(self)
        self.ride: Ride | None = None
        self.gait = "walk"
        self.sticks_ignored = False
        self.on_bump = Signal[Bump]()
        self.velocity, self.turn_rate = ZERO, 0.0
        self._anchored: object = None
        self._safe = SafePlaces(self.body)
        self._tracking = self._recentre_held = False
        self._arrival: tuple[Vec3, float | None] | None = None

    @property
    def head(self) -> Pose:
        return self.rig.to_world(self.stance.head)

    @property
    def torso(self) -> Quat:
        return self.mover.torso(
            self.stance.head, bool(self.ride) or self.comfort.posture == "seated"
        )

    @property
    def aim(self) -> Pose:
        hand = self.hands[1].input
        return self.mover.aim(self.stance.head, hand.aim if hand.tracked else None)

    @property
    def walls(self) -> str:
        """A rig that is tied to a vehicle or to the real room cannot be pushed."""
        return "fade" if self.ride or self.alignment.error is not None else self.comfort.walls

    def head_node(self) -> Node:
        return self.anchors.node("head", lambda: self.head)

    def room_node(self) -> Node:
        return self.anchors.node("room", lambda: Pose(self.rig.origin, self.rig.rotation))

    def begin(self, profile: Profile) -> None:
        """A session is starting. Where the head is will be known on its first frame."""
        self.stance.begin(profile)
        self.body.around.refresh()  # which builds the level's colliders, too slowly for a frame
        self._tracking = False

    def update(self, inputs: Inputs, dt: float) -> None:
        """Before the app's updates."""
        body, stance = self.body, self.stance
        self.hands[0].input, self.hands[1].input = inputs.left, inputs.right
        if self.wardrobe.avatar:
            self.wardrobe.relax()
        recentred = bool(inputs.events) and self._take_events(inputs)
        stance.track(inputs, dt)
        if not self._tracking:
            self._arrive()
        if self._recentre_pressed(inputs) or recentred:
            self.recenter()
        if self.alignment.waiting and self.alignment.touch(inputs.right):
            self.hands[1].vibrate()
            body.head = body.tracked
        self.transitions.advance(dt)

        if self.ride and self.ride.node.removed:
            self.dismount()
        free = not self.ride and self.alignment.error is None
        if self.ride:
            self.ride.follow()
        else:
            self._move_with_head(free, dt)
        sticks = free and not (self.sticks_ignored or self.wardrobe.ghost)
        self.mover.update(inputs, stance.head, self.gait if sticks else None, dt)
        if free:
            self._meet_ground(dt)

        if inputs.boundary or self.boundary.fences:
            self.boundary.update(inputs, stance.head.position, dt)
        self.anchors.update()
        self._anchored = self._placing
        while body.bumps:
            self.on_bump.emit(body.bumps.pop(0))

    def finish(self, dt: float) -> None:
        """After the app's updates and physics, which may have moved what the player is on."""
        body, transitions = self.body, self.transitions
        if not self.ride:
            body.ride_platform()
        elif not self.ride.node.removed:
            self.ride.follow()
        if body.carried is not ZERO or body.turned or self.velocity is not ZERO or self.turn_rate:
            self.velocity, self.turn_rate = (
                body.carried / dt if any(body.carried) else ZERO,
                body.turned / dt,
            )
            body.carried, body.turned = ZERO, 0.0
        if self.wardrobe.avatar:
            self.wardrobe.finish(dt)
        vehicle = self.ride.node if self.ride else None
        fade = body.darkness(self.walls, vehicle) if body.around.world else 0.0
        self.veils.update(
            self.velocity.length / self.rig.scale,
            self.turn_rate,
            self.comfort.vignette,
            transitions.cover("blink"),
            max(fade, transitions.cover("fade")),
            dt,
        )

    def view(self, fresh: Pose | None) -> View:
        """`fresh` is a later pose of the head in the room. It changes only what is seen, and comes
        no nearer to a wall than the head's clearance."""
        rig, polled = self.rig, self.stance.head
        if fresh:
            shift = fresh.position - polled.position
            allowed = self.leeway(shift.length)
            self.stance.head = Pose(
                polled.position + shift.normalized() * min(allowed, shift.length), fresh.rotation
            )
        if self._anchored != self._placing:
            self.anchors.update()
        view = View(
            self.head, rig.scale, self.stance.eyes, self.transitions.dissolve(self.stance.head),
            None, self.body.around.free_share,
        )  # fmt: skip
        self.stance.head = polled
        return view

    def leeway(self, at_most: float) -> float:
        """The real metres that the head can go in any direction, without meeting a wall."""
        body, scale = self.body, self.rig.scale
        room = body.around.clearance(body.tracked, body.radius + at_most * scale)
        return max(room - body.radius, 0.0) / scale

    def teleport(
        self, point: Vec3, heading: float | None = None, *, new_start: bool = False
    ) -> None:
        rig, head = self.rig, self.stance.head
        self.ride, self.alignment.error = None, None
        rig.turn(0.0 if heading is None else heading - self.head.rotation.heading, head.position)
        if heading is not None:
            rig.neutral = head.rotation.heading
            self.mover.face_ahead()
        rig.home = head.position.flat
        self.mover.teleporter.cancel()
        if self._tracking:
            self.body.place(point, new_start=new_start)
        else:  # the level may not be there yet, and the head may not be in the middle of the room
            self._arrival = point, heading
            rig.origin += point - rig.anchor.position

    def refit(self) -> None:
        """The body takes a new size at once. Left behind, it would count as in a wall."""
        self.stance.fit()
        if self._tracking and not self.ride:
            self.body.around.refresh()
            self.body.follow(self.walls, 0.0, grounded=False)

    def mount(self, node: Node, tilt: bool) -> None:
        self.ride, self.alignment.error = Ride(node, tilt, self.rig, self.body), None
        self.mover.teleporter.cancel()
        self.rig.home = self.stance.head.position.flat
        self.ride.board(self.stance.head.position.y)

    def tow(self, world_from_room: Pose) -> None:
        """For a device that plays another engine's log. It ends any ride of the app's own."""
        self.ride = Tow(self.room_node(), world_from_room, self.rig, self.body)

    def dismount(self) -> None:
        if self.ride:
            self.teleport(Vec3(self.body.head.x, self.body.feet.position.y, self.body.head.z))

    def recenter(self) -> None:
        if self.alignment.error is not None:
            return
        anchor = self.rig.anchor
        self.stance.take_as_neutral()
        self.mover.face_ahead()
        self.rig.cuts += 1
        if self.ride:
            self.ride.board(self.stance.head.position.y)
        else:
            self.rig.anchor = anchor
            self.body.follow("push", 0.0, grounded=self.gait == "walk")

    @property
    def _placing(self) -> object:
        """All that can move the anchors in the course of a frame."""
        return self.stance.head, self.rig.origin, self.rig.rotation, self.rig.scale

    def _arrive(self) -> None:
        self._tracking = True
        if self.ride and self.ride.node.removed:
            self.ride = None
        if self.ride:
            self.mount(self.ride.node, self.ride.tilt)
        elif self._arrival:
            self.teleport(*self._arrival, new_start=True)
        elif self.alignment.error is None:
            self.body.arrive()
        else:
            self.body.head = self.body.tracked
        self._arrival = None

    def _move_with_head(self, free: bool, dt: float) -> None:
        body = self.body
        if free:
            body.ride_platform()
        walls_changed = body.around.refresh()
        if walls_changed:
            body.around.find_ground(body.head, 0.01)
        if free and body.around.world and body.is_buried(thoroughly=walls_changed):
            body.place(body.feet.position)
        body.follow(self.walls, dt, grounded=free and self.gait == "walk")

    def _meet_ground(self, dt: float) -> None:
        if self.gait != "walk":
            self.body.hover()
            return
        self.body.settle(dt)
        if (
            self.body.around.world
            and not self.transitions.current
            and (place := self._safe.update(self.rig.scale))
        ):
            self.transitions.begin(Transition(partial(self.teleport, place), "fade", None))

    def _take_events(self, inputs: Inputs) -> bool:
        """Returns whether the system has recentred."""
        moves = [event.old_room_from_room for event in inputs.events if event.kind == "recentered"]
        for old_from_new in moves:
            self.stance.restart_tracking()
            if old_from_new:
                self.boundary.move_room(old_from_new.inverse())
                if self.alignment.error is not None:
                    self.alignment.move_room(old_from_new)
            else:  # the real plank may now be anywhere
                self.alignment.error = None
        return bool(moves)

    def _recentre_pressed(self, inputs: Inputs) -> bool:
        left, right, gamepad = inputs.left, inputs.right, inputs.gamepad
        both_clicked = (
            "stick" in left.buttons
            and "stick" in right.buttons
            and max(map(abs, (*left.stick, *right.stick))) < 0.5
        )
        held = both_clicked or "home" in inputs.keys or bool(gamepad and "back" in gamepad.buttons)
        was_held, self._recentre_held = self._recentre_held, held
        return held and not was_held

    def _teleport_by_stick(self, point: Vec3) -> None:
        action = (
            partial(self.teleport, point)
            if self.gait == "walk"
            else partial(self.body.hop, point - self.body.head)
        )
        self.transitions.begin(Transition(action, self.comfort.transition, None))
