"""Bad tracking on purpose, to see what it does to a scene."""

import math
import random
from collections import deque

from msgspec.structs import replace

from otolith.inputs import Hand, HandJoints, Head, Inputs
from otolith.spatial import Pose, Quat, Vec3, number, positive
from otolith.spatial.arrays import multiply, rotate

REACH = 0.25
"""Metres a radian: noise also turns a pose, by 0.23° for each millimetre."""


class Faults:
    """Spoils the head and hands of a simulated device. Buttons and the clock are left alone.

    `latency` is in seconds. `noise` is a standard deviation in metres on each axis. `drift` is how
    fast the heading creeps about the head, in degrees a second. `dropouts` is the share of the
    time for which each part is lost, in spells that last `dropout_length` seconds on average. In
    those, the head loses its position, as when a camera is blocked, and a hand its whole pose.
    """

    def __init__(
        self,
        *,
        latency: float = 0.0,
        noise: float = 0.0,
        drift: float = 0.0,
        dropouts: float = 0.0,
        dropout_length: float = 0.5,
        seed: int = 0,
    ) -> None:
        self.latency = number(latency, "latency, in seconds,", 0, 2)
        self.noise = number(noise, "noise, in metres,", 0, 0.1)
        self.drift = number(drift, "drift, in degrees a second,", -90, 90)
        self.dropouts = number(dropouts, "dropouts, as a share of the time,", 0, 1)
        self.dropout_length = positive(dropout_length, "dropout_length")
        self.seed = seed
        self.reset()

    def reset(self) -> None:
        """Start again, with the same faults at the same times. So does a clock that goes back."""
        # Separate streams, so that adding noise does not move the dropouts.
        self._noise, self._luck = (random.Random(f"{self.seed} {use}") for use in "nd")
        self._past: deque[Inputs] = deque()
        self._elapsed = 0.0
        self._lost = [False, False, False]
        self._last: Inputs | None = None

    def apply(self, inputs: Inputs) -> Inputs:
        """Call once a frame."""
        if self._last and inputs.time < self._last.time:
            self.reset()
        last = self._last or inputs
        dt = inputs.time - last.time
        self._elapsed += dt
        head, left, right = self._delayed(inputs)
        if self.noise or self.drift:
            drift = _about(head.pose.position, Quat.from_euler(self.drift * self._elapsed))
            head = replace(head, pose=drift @ self._shake(head.pose) @ head.pose)
            left, right = (_moved(hand, drift @ self._shake(hand.pose)) for hand in (left, right))
        if self.dropouts:
            self._lost = [self._is_lost(lost, dt) for lost in self._lost]
            if self._lost[0]:
                held = Pose(last.head.pose.position, head.pose.rotation)
                head = replace(head, pose=held, position_valid=False)
            left = _lose(left, last.left) if self._lost[1] else left
            right = _lose(right, last.right) if self._lost[2] else right
        self._last = replace(inputs, head=head, left=left, right=right)
        return self._last

    def _delayed(self, inputs: Inputs) -> tuple[Head, Hand, Hand]:
        if not self.latency:
            return inputs.head, inputs.left, inputs.right
        past, then = self._past, inputs.time - self.latency
        past.append(inputs)
        while past[min(1, len(past) - 1)].time <= then:
            past.popleft()
        old, new = past[0], past[min(1, len(past) - 1)]
        share = (then - old.time) / (new.time - old.time) if then > old.time else 0.0
        return (
            replace(old.head, pose=old.head.pose.lerp(new.head.pose, share)),
            _between(inputs.left, old.left, new.left, share),
            _between(inputs.right, old.right, new.right, share),
        )

    def _shake(self, pose: Pose) -> Pose:
        """The move in the room that this frame's noise gives to one pose."""
        shift, tilt = (Vec3(*(self._noise.gauss(0, self.noise) for _ in "xyz")) for _ in range(2))
        return Pose(shift) @ _about(pose.position, Quat(*tilt * (0.5 / REACH), 1.0).normalized())

    def _is_lost(self, was_lost: bool, dt: float) -> bool:
        """One step of a two-state Markov chain, exact for any frame rate."""
        if self.dropouts == 1:
            return True
        memory = math.exp(-dt / (self.dropout_length * (1 - self.dropouts)))
        return self._luck.random() < self.dropouts + (was_lost - self.dropouts) * memory


def _between(now: Hand, old: Hand, new: Hand, share: float) -> Hand:
    """A hand with the present's controls and the past's poses."""
    share *= old.tracked and new.tracked
    return replace(
        now,
        pose=old.pose.lerp(new.pose, share),
        aim=old.aim.lerp(new.aim, share),
        position_valid=old.position_valid,
        orientation_valid=old.orientation_valid,
        joints=(old if share < 0.5 else new).joints,
    )


def _lose(hand: Hand, last: Hand) -> Hand:
    return replace(
        hand,
        pose=last.pose,
        aim=last.aim,
        position_valid=False,
        orientation_valid=False,
        joints=None,
    )


def _about(pivot: Vec3, turn: Quat) -> Pose:
    return Pose(pivot - turn.apply(pivot), turn)


def _moved(hand: Hand, move: Pose) -> Hand:
    if not (hand.position_valid or hand.orientation_valid):
        return hand
    joints = hand.joints
    if joints is not None:
        rows = joints.array.copy()
        rows[:, :4] = multiply(move.rotation, rows[:, :4])
        rows[:, 4:7] = rotate(move.rotation, rows[:, 4:7]) + move.position
        joints = HandJoints.from_array(rows)
    return replace(hand, pose=move @ hand.pose, aim=move @ hand.aim, joints=joints)
