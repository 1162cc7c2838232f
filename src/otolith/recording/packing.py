"""A frame as the file holds it, and back again, with no bit lost."""

import math
from collections.abc import Sequence
from struct import Struct
from typing import Any, NamedTuple, TypedDict

import msgspec

from otolith.headset import Eye
from otolith.inputs import NO_HAND, Gamepad, Hand, HandJoints, Head, Inputs, Mouse, SessionEvent
from otolith.player import PlayerMotion
from otolith.recording.schema import BUTTONS, HEAD, LEFT, RIGHT, STATE, TIMING, Row
from otolith.spatial import Pose, Quat, Vec3

_HEAD, _HAND, _STATE = (Struct(part.layout) for part in (HEAD, LEFT, STATE))
_FRAME = Struct(f"{HEAD.layout}{2 * _HAND.size}s{_STATE.size}s{len(TIMING.units)}d")
_LEFT_AT = _HEAD.size
_RIGHT_AT = _LEFT_AT + Struct(RIGHT.layout).size
_STATE_AT = _RIGHT_AT + _HAND.size
_TIMING_AT = _STATE_AT + _STATE.size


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


_CHANGES = tuple(Changes.__annotations__)
_encode = msgspec.json.Encoder(order="deterministic").encode
decode_changes = msgspec.json.Decoder(Changes).decode


State = tuple[Any, ...]
"""The clock and the player on one frame, as references to values that never change."""


def state_of(app_time: float, dt: float, motion: PlayerMotion) -> State:
    rig, veils = motion.rig, motion.veils
    return (
        app_time, dt, motion.sticks_ignored, motion.stance.head,
        rig.origin, rig.rotation, rig.scale, rig.lift, rig.cuts,
        motion.velocity, motion.turn_rate, veils.vignette, veils.blink, veils.fade,
    )  # fmt: skip


def pack_state(state: State) -> bytes:
    (
        app_time, dt, paused, (position, rotation),
        (x, y, z), turn, scale, lift, cuts,
        (east, up, south), turn_rate, vignette, blink, fade,
    ) = state  # fmt: skip
    (a, b, c), (i, j, k, w), (p, q, r, s) = turn.apply(position), turn * rotation, turn
    return _STATE.pack(
        app_time, dt, paused,
        x + a * scale, y + b * scale, z + c * scale, i, j, k, w,
        x, y, z, p, q, r, s, scale, lift, cuts,
        east, up, south, turn_rate, vignette, blink, fade,
    )  # fmt: skip


class Packer:
    """Makes the rows of `frames`. It runs on the writer's thread and takes many frames at once,
    which costs less than a frame at a time with its code gone cold in between."""

    def __init__(self) -> None:
        self._left = self._right = NO_HAND
        self._hands = 2 * _pack_hand(NO_HAND)
        self._rest: tuple[object, ...] = (object(),) * len(_CHANGES)

    def rows(self, frames: list[Row]) -> list[Row]:
        """Each is a number, inputs, trackers, loads, a `State`, a digest and `TIMING`'s four."""
        rows = []
        for number, inputs, trackers, loads, state, digest, cpu, gpu, missed, scale in frames:
            head, left, right = inputs.head, inputs.left, inputs.right
            if left is not self._left or right is not self._right:
                self._left, self._right = left, right
                self._hands = _pack_hand(left) + _pack_hand(right)
            (x, y, z), (i, j, k, w) = head.pose
            numbers = bytearray(_FRAME.size)  # which sqlite3 binds far faster than bytes
            _FRAME.pack_into(
                numbers, 0, inputs.time, inputs.period, inputs.focused,
                x, y, z, i, j, k, w, head.position_valid, head.orientation_valid,
                self._hands, pack_state(state),
                cpu, math.nan if gpu is None else gpu, missed, scale,
            )  # fmt: skip
            rows.append((number, numbers, self._changes(inputs, trackers, loads), digest))
        return rows

    def _changes(self, inputs: Inputs, trackers: tuple[Head, ...], loads: int) -> str:
        """Only what differs from the frame before."""
        rest = (
            inputs.eyes, inputs.mouse, inputs.keys, inputs.gamepad,
            inputs.events, inputs.boundary, trackers, loads,
        )  # fmt: skip
        if rest == self._rest:
            return ""
        pairs, self._rest = zip(_CHANGES, rest, self._rest, strict=True), rest
        return _encode({name: now for name, now, before in pairs if now != before}).decode()


def unpack_state(state: bytes) -> dict[str, float]:
    return dict(zip(STATE.units, _STATE.unpack(state), strict=True))


class RecordedFrame(NamedTuple):
    number: int
    inputs: Inputs
    trackers: tuple[Head, ...]
    state: bytes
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
        Head(pose_at(head, 0), bool(head[7]), bool(head[8])),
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
    state = numbers[_STATE_AT:_TIMING_AT]
    return RecordedFrame(number, inputs, rest["trackers"], state, digest, rest.get("loads", 0))


def pose_at(numbers: Sequence[Any], start: int) -> Pose:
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
        pose_at(numbers, 0),
        pose_at(numbers, 7),
        bool(placed),
        bool(turned),
        (right, forward),
        trigger,
        grip,
        frozenset(name for name, held in zip(BUTTONS, down, strict=True) if held),
        HandJoints(joints) if joints else None,
    )
