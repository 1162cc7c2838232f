"""What a hand looks like: a controller or a skeleton, and the beam that it points with."""

import functools
import math
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from otolith.assets import Material, Mesh, capsule, cylinder, lathe, sphere
from otolith.inputs import JOINTS, HandJoints
from otolith.player import PlayerHand, PlayerMotion
from otolith.scene import Node, Scene
from otolith.spatial import Quat, Vec3

N = TypeVar("N", float, NDArray[Any])

_ACCENTS = {"left": "#4fa8ff", "right": "#ff9d4f"}
_SPOT_ORDER = 390  # over the pause menu
_SKIN = "#d9dde3"
_ENDS = np.arange(1, len(JOINTS))
_STARTS = np.array([0 if name.endswith("metacarpal") else at for at, name in enumerate(JOINTS[1:])])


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
            for shape, count in (("ball", len(JOINTS)), ("rod", len(_ENDS)))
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
        points, radii = joints.array[:, 4:7], joints.array[:, 7:]
        self._knuckles.positions[:], self._knuckles.scales[:] = points, radii
        along = points[_ENDS] - points[_STARTS]
        lengths, bones = np.linalg.norm(along, axis=1), self._bones
        bones.positions[:] = points[_STARTS] + along / 2
        bones.scales[:, 1], bones.scales[:, ::2] = lengths, 0.8 * radii[_ENDS]
        x, y, z = along.T
        bones.rotations[:] = np.transpose(_rod_along(x, y, z, np.copysign(lengths + 1e-6, y)))

    def _point_at(self, point: Vec3) -> None:
        scale, start, beam, spot = self._rig.scale, self._hand.tip, self._beam, self._spot
        x, y, z = point - start
        length = math.hypot(x, y, z)
        beam.position = start.lerp(point, 0.5)
        beam.rotation = _rod_along(x, y, z, math.copysign(length + 1e-6, y))
        beam.scale = 0.0015 * scale, length, 0.0015 * scale
        spot.position, spot.scale = point, 0.003 * (scale + length)


def _rod_along(x: N, y: N, z: N, length: N) -> tuple[N, N, N, N]:
    """The shortest turn from the Y axis, unnormalised. A rod is the same both ways up, so `length`
    takes the sign of `y`, and it is never a half turn."""
    return z, 0 * x, -x, y + length
