"""A simulated person, worked by mouse and keys.

It moves a head and two controllers about the room and presses their controls, and that is all:
what a stick does is the player's business, as it is with a headset.
"""

from otolith.headset import Eye
from otolith.inputs import Hand, Head, Mouse, Side
from otolith.spatial import FORWARD, ZERO, Pose, Quat, Vec3

CONTROLS = (
    ("right-drag", "look round"),
    ("W A S D", "left stick: move, or aim a teleport and let go"),
    ("Q E", "right stick: turn"),
    ("arrows", "walk in the room"),
    ("R F", "rise, crouch"),
    ("Z X", "tilt the head"),
    ("mouse, wheel", "point the right hand, and reach"),
    ("click, G", "trigger, grip"),
    ("1 2 3 M", "primary, secondary, stick click, menu"),
    ("Shift", "work the left hand instead"),
    ("Tab", "switch the mouse between the head and the aim"),
    ("Escape, Home", "pause menu, recentre"),
    ("F1", "hide these keys"),
)

FLAT_FOV = 70
"""Degrees from top to bottom of a one-eyed view."""
DEGREES_PER_PIXEL, STEEPEST = 0.15, 89
_WALKING_SPEED, _BENDING_SPEED, _TILT = 1.4, 0.7, 15.0
_POINTING_DISTANCE = 2.0
_BUTTONS = {"1": "primary", "2": "secondary", "3": "stick", "m": "menu"}
_RESTING = {"left": Vec3(-0.22, -0.3, -0.35), "right": Vec3(0.22, -0.3, -0.35)}


class Puppet:
    def __init__(self, eye_height: float) -> None:
        self._standing = eye_height
        self._position = Vec3(0.0, eye_height, 0.0)
        self.facing = 0.0, 0.0
        """Yaw and pitch, in degrees."""
        self._reach = 0.0
        self._pointed: object = None
        self._rest: tuple[object, tuple[Head, Hand, Hand]] | None = None
        self._head_from_hand = {side: Pose(place) for side, place in _RESTING.items()}
        self._head_from_aim = self._head_from_hand.copy()

    def move(
        self, keys: frozenset[str], mouse: Mouse, cursor: tuple[float, float], eye: Eye, dt: float
    ) -> tuple[Head, Hand, Hand]:
        """`cursor` is a place in the picture of `eye`, from 0 to 1."""
        # With no key down and a mouse that is as it was, nothing moves.
        given = mouse, cursor, eye, self.facing
        if self._rest and self._rest[0] == given and not (keys or mouse.wheel):
            return self._rest[1]

        def axis(more: str, less: str) -> float:
            return float((more in keys) - (less in keys))

        yaw, pitch = self.facing
        if "right" in mouse.buttons and not mouse.aiming:
            across, up = (pixels * DEGREES_PER_PIXEL for pixels in mouse.motion)
            self.facing = yaw, pitch = yaw - across, min(max(pitch + up, -STEEPEST), STEEPEST)
        if keys:
            step = Vec3(axis("right", "left"), 0.0, axis("down", "up")).normalized()
            x, y, z = self._position + Quat.from_euler(yaw).apply(step) * (_WALKING_SPEED * dt)
            y = min(max(y + axis("r", "f") * _BENDING_SPEED * dt, 0.2), self._standing + 0.1)
            self._position = Vec3(x, y, z)
        head = Pose(self._position, Quat.from_euler(yaw, pitch, axis("z", "x") * _TILT))

        worked: Side = "left" if "shift" in keys else "right"
        self._reach = min(max(self._reach + 0.05 * mouse.wheel, 0.0), 1.0)
        if not mouse.aiming and self._pointed != (pointed := (worked, cursor, eye, self._reach)):
            self._pointed = pointed
            self._point(worked, cursor, eye)
        sticks = {"left": (axis("d", "a"), axis("w", "s")), "right": (axis("e", "q"), 0.0)}

        def hand(side: str) -> Hand:
            pose, aim = head @ self._head_from_hand[side], head @ self._head_from_aim[side]
            if side != worked:
                return Hand(pose, aim, True, True, sticks[side])
            buttons = frozenset(name for key, name in _BUTTONS.items() if key in keys)
            trigger, grip = float("left" in mouse.buttons), float("g" in keys)
            return Hand(pose, aim, True, True, sticks[side], trigger, grip, buttons)

        poses = Head(head), hand("left"), hand("right")
        self._rest = None if keys else (given, poses)
        return poses

    def _point(self, side: Side, cursor: tuple[float, float], eye: Eye) -> None:
        """The aim runs along the cursor's own ray, so it is on what the cursor is on."""
        head_from_eye, fov = eye
        across = fov.left + cursor[0] * (fov.right - fov.left)
        up = fov.bottom + cursor[1] * (fov.top - fov.bottom)
        ray = head_from_eye @ Pose(ZERO, Quat.facing((across, up, -1.0)))
        rest, target = _RESTING[side], ray.apply(FORWARD * _POINTING_DISTANCE)
        self._head_from_aim[side] = ray @ Pose(FORWARD * -rest.z)
        self._head_from_hand[side] = Pose(
            rest.lerp(target, self._reach / 2), Quat.facing(target - rest)
        )
