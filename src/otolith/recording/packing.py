"""A frame as the file holds it, and back again, with no bit lost."""

import math
from collections.abc import Sequence
from struct import Struct
from typing import Any, NamedTuple, Protocol, TypedDict

import msgspec

from otolith.headset import Eye
from otolith.inputs import NO_HAND, Gamepad, Hand, HandJoints, Head, Inputs, Mouse, SessionEvent
from otolith.player import PlayerMotion
from otolith.recording.schema import BUTTONS, HEAD, LEFT, STATE, TIMING
from otolith.spatial import Pose, Quat, Vec3

_HEAD, _HAND, _STATE = (Struct(part.layout) for part in (HEAD, LEFT, STATE))
_BEFORE_RIG = list(STATE.units).index("rig_x")
_RIG = Struct(f"<{len(STATE.units) - _BEFORE_RIG}d")
_FRAME = Struct(f"{HEAD.layout}{2 * _HAND.size}s{_BEFORE_RIG}d{_RIG.size}s{len(TIMING.units)}d")
_LEFT_AT = _HEAD.size
_RIGHT_AT = _LEFT_AT + _HAND.size
_STATE_AT = _RIGHT_AT + _HAND.size


class Changes(TypedDict, total=False):
    """The inputs that seldom change, or have no fixed size. Each holds until it is given again."""

    eyes: tuple[Eye, ...]
    mouse: Mouse | None
    keys: frozenset[str]
    gamepad: Gamepad | None
    events: tuple[SessionEvent, ...]
    boundary: tuple[Vec3, ...] | None
    trackers: tuple[Head, ...]
    """What each of the app's own trackers of a node gave."""
    loads: int
    """How many background readings of models have been taken up."""


class Timing(Protocol):
    cpu: float
    gpu: float | None
    missed: int
    scale: float


_CHANGES = tuple(Changes.__annotations__)
_encode = msgspec.json.Encoder(order="deterministic").encode
decode_changes = msgspec.json.Decoder(Changes).decode


class Packer:
    """Makes the `numbers` and the `changes` of each frame in turn. The hands and the rig are
    packed again only when they have changed."""

    def __init__(self, motion: PlayerMotion, timing: Timing) -> None:
        self._motion, self._timing = motion, timing
        self._left = self._right = NO_HAND
        self._hands, self._rig = 2 * _ABSENT, b""
        self._rig_from: object = None
        self._rest: tuple[object, ...] = (object(),) * len(_CHANGES)

    def numbers(self, inputs: Inputs, app_time: float, dt: float) -> bytearray:
        """sqlite3 binds a bytearray far faster than bytes."""
        motion, timing = self._motion, self._timing
        head, left, right, gpu = inputs.head, inputs.left, inputs.right, timing.gpu
        if left is not self._left or right is not self._right:
            self._left, self._right = left, right
            self._hands = _pack_hand(left) + _pack_hand(right)
        rig, veils = motion.rig, motion.veils
        now = (
            rig.origin, rig.rotation, rig.scale, rig.lift, rig.cuts,
            motion.velocity, motion.turn_rate, veils.vignette, veils.blink, veils.fade,
        )  # fmt: skip
        if now != self._rig_from:
            self._rig_from = now
            self._rig = _RIG.pack(*now[0], *now[1], *now[2:5], *now[5], *now[6:])
        (x, y, z), (i, j, k, w) = head.pose
        (a, b, c), (p, q, r, s) = motion.head
        return bytearray(_FRAME.pack(
            inputs.time, inputs.period, inputs.focused,
            x, y, z, i, j, k, w, head.position_valid, head.orientation_valid, self._hands,
            app_time, dt, motion.sticks_ignored, a, b, c, p, q, r, s, self._rig,
            timing.cpu, math.nan if gpu is None else gpu, timing.missed, timing.scale,
        ))  # fmt: skip

    def changes(self, inputs: Inputs, trackers: tuple[Head, ...], loads: int) -> str:
        """Only what differs from the frame before."""
        rest = (
            inputs.eyes, inputs.mouse, inputs.keys, inputs.gamepad,
            inputs.events, inputs.boundary, trackers, loads,
        )  # fmt: skip
        if rest == self._rest:
            return ""
        pairs, self._rest = zip(_CHANGES, rest, self._rest, strict=True), rest
        return _encode({name: now for name, now, before in pairs if now != before}).decode()


def state_in(numbers: bytes | bytearray) -> tuple[float, ...]:
    """The clock and the player, which a replay must arrive at again. `STATE` names them."""
    return _STATE.unpack_from(numbers, _STATE_AT)


class RecordedFrame(NamedTuple):
    number: int
    inputs: Inputs
    trackers: tuple[Head, ...]
    state: tuple[float, ...]
    digest: int
    loads: int


def unpack_frame(
    number: int, numbers: bytes, rest: Changes, joints: dict[str, bytes], digest: int
) -> RecordedFrame:
    """`rest` is all the changes so far."""
    time, period, focused, *head = _HEAD.unpack_from(numbers)
    inputs = Inputs(
        time,
        period,
        Head(_pose_at(head, 0), bool(head[7]), bool(head[8])),
        rest["eyes"],
        _unpack_hand(numbers[_LEFT_AT:_RIGHT_AT], joints.get("left")),
        _unpack_hand(numbers[_RIGHT_AT:_STATE_AT], joints.get("right")),
        rest["mouse"],
        rest["keys"],
        rest["gamepad"],
        rest["events"],
        bool(focused),
        rest["boundary"],
    )
    state = state_in(numbers)
    return RecordedFrame(number, inputs, rest["trackers"], state, digest, rest.get("loads", 0))


def _pose_at(numbers: Sequence[Any], start: int) -> Pose:
    return Pose(Vec3._make(numbers[start : start + 3]), Quat._make(numbers[start + 3 : start + 7]))


def _pack_hand(hand: Hand) -> bytes:
    pose, aim = hand.pose, hand.aim
    return _HAND.pack(
        *pose[0], *pose[1], *aim[0], *aim[1], hand.position_valid, hand.orientation_valid,
        *hand.stick, hand.trigger, hand.grip, *map(hand.buttons.__contains__, BUTTONS),
    )  # fmt: skip


_ABSENT = _pack_hand(NO_HAND)


def _unpack_hand(packed: bytes, joints: bytes | None) -> Hand:
    if packed == _ABSENT and not joints:
        return NO_HAND
    numbers = _HAND.unpack(packed)
    placed, turned, right, forward, trigger, grip, *down = numbers[14:]
    return Hand(
        _pose_at(numbers, 0),
        _pose_at(numbers, 7),
        bool(placed),
        bool(turned),
        (right, forward),
        trigger,
        grip,
        frozenset(name for name, held in zip(BUTTONS, down, strict=True) if held),
        HandJoints(joints) if joints else None,
    )
