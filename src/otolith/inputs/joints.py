"""The joints of a tracked hand."""

from itertools import pairwise

import msgspec
import numpy as np
from numpy.typing import ArrayLike, NDArray

from otolith.spatial import FORWARD, Pose, Quat, Vec3, one_of

_THUMB = ("metacarpal", "phalanx-proximal", "phalanx-distal", "tip")
_FINGER = ("metacarpal", "phalanx-proximal", "phalanx-intermediate", "phalanx-distal", "tip")

JOINTS = (
    "wrist",
    *(f"thumb-{part}" for part in _THUMB),
    *(f"{name}-finger-{part}" for name in ("index", "middle", "ring", "pinky") for part in _FINGER),
)
"""WebXR's 25 joints, which are OpenXR's in the same order, less the palm."""


class HandJoints(msgspec.Struct, frozen=True, gc=False):
    """`joints["index-finger-tip"]` is a pose in the room, with -Z along the bone to the tip, and
    +Y out of the back of the hand."""

    packed: bytes

    @classmethod
    def from_array(cls, rows: ArrayLike) -> "HandJoints":
        """From the rows that `array` describes."""
        return cls(np.asarray(rows, "<f4").reshape(len(JOINTS), 8).tobytes())

    @property
    def array(self) -> NDArray[np.float32]:
        """A row for each of `JOINTS`: quaternion (4), position (3) and radius."""
        return np.frombuffer(self.packed, "<f4").reshape(len(JOINTS), 8)

    @property
    def palm(self) -> Pose:
        return self["middle-finger-metacarpal"].lerp(self["middle-finger-phalanx-proximal"], 0.5)

    def __repr__(self) -> str:
        return f"<HandJoints with the wrist at {tuple(self['wrist'].position)}>"

    def __getitem__(self, name: str) -> Pose:
        row = self.array[JOINTS.index(one_of(name, "joint", JOINTS))].tolist()
        return Pose(row[4:7], row[:4])

    @classmethod
    def posed(cls, grip: Pose, side: str = "right", shape: str = "open") -> "HandJoints":
        """A made-up hand for tests, held as for a handshake: fingers along -Z and thumb on top.

        `shape` is "open", "fist", "point", "pinch" or "thumb".
        """
        inward = -1.0 if one_of(side, "side", ("left", "right")) == "right" else 1.0
        curls = _CURLS[one_of(shape, "shape", _CURLS)]
        fingers = [
            _finger(Vec3(0.0, height, 0.04), Quat(), lengths, -inward * curl)
            for (height, lengths), curl in zip(_FINGERS, curls[1:], strict=True)
        ]
        raised = Quat.from_euler(pitch=90 if shape == "thumb" else 35)
        thumb = _finger(Vec3(0.0, 0.025, 0.04), raised, (0.035, 0.03, 0.025), -inward * curls[0])
        if shape == "pinch":
            thumb = [
                thumb[0].lerp(fingers[0][-1] + (0, 0.01, 0), share) for share in (0, 0.4, 0.7, 1)
            ]
        back = Quat.from_euler(roll=90 * inward)
        poses = [Pose((0.0, 0.0, 0.06), back)]
        for points in thumb, *fingers:
            bones = [Quat.facing(end - start) * back for start, end in pairwise(points)]
            poses += map(Pose, points, [*bones, bones[-1]])
        rows = np.array([(*it.rotation, *it.position, 0.009) for it in map(grip.__matmul__, poses)])
        rows[0, -1] = 0.018  # the wrist's radius
        return cls.from_array(rows)


# Degrees at each knuckle, from the thumb to the little finger.
_CURLS = {
    "open": (0, 0, 0, 0, 0),
    "fist": (55, 75, 75, 75, 75),
    "point": (55, 0, 75, 75, 75),
    "pinch": (0, 40, 10, 10, 10),
    "thumb": (0, 75, 75, 75, 75),
}
_FINGERS = (
    (0.024, (0.07, 0.04, 0.024, 0.022)),
    (0.004, (0.07, 0.044, 0.028, 0.023)),
    (-0.015, (0.066, 0.04, 0.026, 0.023)),
    (-0.033, (0.06, 0.032, 0.02, 0.02)),
)


def _finger(base: Vec3, rotation: Quat, lengths: tuple[float, ...], bend: float) -> list[Vec3]:
    points = [base]
    for knuckle, length in enumerate(lengths):
        points.append(
            points[-1] + (rotation * Quat.from_euler(bend * knuckle)).apply(FORWARD) * length
        )
    return points
