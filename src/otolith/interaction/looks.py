"""What a hand looks like: a controller or a skeleton, and the beam that it points with."""

import functools
import math

import numpy as np

from otolith.assets import Material, Mesh, capsule, cylinder, lathe, sphere
from otolith.assets.rows import Floats
from otolith.inputs import JOINTS, HandJoints
from otolith.jit import borrowing_kernel, routine
from otolith.player import PlayerHand, PlayerMotion
from otolith.scene import Node, Scene
from otolith.spatial import ORIGIN, Quat, Vec3

_ACCENTS = {"left": "#4fa8ff", "right": "#ff9d4f"}
_SPOT_ORDER = 390  # over the pause menu
_SKIN = "#d9dde3"
_STARTS = np.array([0 if name.endswith("metacarpal") else at for at, name in enumerate(JOINTS[1:])])
"""For each joint after the wrist, the joint at the other end of its bone."""


@functools.cache
def _meshes() -> dict[str, Mesh]:
    turn = np.linspace(np.pi / 2, -1.5 * np.pi, 9)
    return {
        "handle": capsule(0.017, 0.12, segments=16),
        "ring": lathe(np.c_[0.03 + 0.005 * np.cos(turn), 0.008 * np.sin(turn)], segments=24),
        "ball": sphere(1, segments=12),
        "rod": cylinder(1, 1, segments=8),
    }


class HandLooks:
    def __init__(self, scene: Scene, hand: PlayerHand, player: PlayerMotion) -> None:
        meshes, self._hand, self._rig = _meshes(), hand, player.rig
        plastic, accent = Material("#2c3038", roughness=0.45), _ACCENTS[hand.side]
        self._controller = scene.add(
            parent=hand.node, rotation=Quat.from_euler(pitch=-90), name="controller"
        )
        scene.add(meshes["handle"], material=plastic, parent=self._controller, name="handle")
        scene.add(
            meshes["ring"],
            position=(0, 0.055, 0),
            color=accent,
            parent=self._controller,
            name="ring",
        )

        self._skeleton = scene.add(parent=player.room_node(), visible=False, name="skeleton")
        self._knuckles, self._bones = (
            scene.add_many(
                meshes[shape],
                np.zeros((count, 3)),
                scales=1,
                color=_SKIN,
                parent=self._skeleton,
                name=shape,
            )
            for shape, count in (("ball", len(JOINTS)), ("rod", len(_STARTS)))
        )

        self._beam = scene.add(
            meshes["rod"], color=accent, unlit=True, opacity=0.5, visible=False, name="beam"
        )
        self._spot: Node = scene.add(
            meshes["ball"],
            color="white",
            unlit=True,
            overlay=True,
            order=_SPOT_ORDER,
            visible=False,
            name="spot",
        )
        for top in self._controller, self._skeleton, self._beam, self._spot:
            for node in top.walk():
                scene.fixture(node)
        self._shown: object = None
        self._pose_skeleton(HandJoints.posed(ORIGIN))  # compiles the kernel

    def show(self, visible: bool, holding: bool, pointed_at: Vec3 | None) -> None:
        joints = self._hand.input.joints if visible else None
        shown = visible and not (joints or holding), bool(joints), bool(visible and pointed_at)
        if shown != self._shown:
            self._shown = controller, skeleton, pointing = shown
            self._controller.visible, self._skeleton.visible = controller, skeleton
            self._beam.visible = self._spot.visible = pointing
        if joints:
            self._pose_skeleton(joints)
        if visible and pointed_at:
            self._point_at(pointed_at)

    def _pose_skeleton(self, joints: HandJoints) -> None:
        knuckles, bones = self._knuckles, self._bones
        _fit_skeleton(
            joints.array, knuckles.positions, knuckles.scales,
            bones.positions, bones.rotations, bones.scales,
        )  # fmt: skip

    def _point_at(self, point: Vec3) -> None:
        scale, start, beam, spot = self._rig.scale, self._hand.tip, self._beam, self._spot
        x, y, z = point - start
        length = math.hypot(x, y, z)
        beam.position = start.lerp(point, 0.5)
        beam.rotation = _rod_along(x, y, z, length)
        beam.scale = 0.0015 * scale, length, 0.0015 * scale
        spot.position, spot.scale = point, 0.003 * (scale + length)


@borrowing_kernel
def _fit_skeleton(
    joints: Floats, knuckles: Floats, radii: Floats, middles: Floats, turns: Floats, sizes: Floats
) -> None:
    for end in range(len(joints)):
        for axis in range(3):
            knuckles[end, axis], radii[end, axis] = joints[end, 4 + axis], joints[end, 7]
    for bone, start in enumerate(_STARTS):
        a, b = knuckles[start], knuckles[bone + 1]
        x, y, z = b[0] - a[0], b[1] - a[1], b[2] - a[2]
        length, thickness = math.sqrt(x * x + y * y + z * z), 0.8 * radii[bone + 1, 0]
        middles[bone, 0], middles[bone, 1], middles[bone, 2] = (
            a[0] + x / 2,
            a[1] + y / 2,
            a[2] + z / 2,
        )
        sizes[bone, 0], sizes[bone, 1], sizes[bone, 2] = thickness, length, thickness
        turns[bone, 0], turns[bone, 1], turns[bone, 2], turns[bone, 3] = _rod_along(x, y, z, length)


@routine
def _rod_along(x: float, y: float, z: float, length: float) -> tuple[float, float, float, float]:
    """The shortest turn from the Y axis, unnormalised. A rod is the same both ways up, so it is
    never a half turn."""
    return z, 0.0, -x, y + math.copysign(length + 1e-6, y)
