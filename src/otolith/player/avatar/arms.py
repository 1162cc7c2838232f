"""Bending an arm so that its hand is at a tracked one."""

import math

import numpy as np

from otolith.player.avatar.skeleton import Limb
from otolith.scene import Node
from otolith.scene.physical.poses import world_rotation
from otolith.spatial import IDENTITY, Pose, Quat, Vec3, rotation_and_scale


class Arm:
    def __init__(self, limb: Limb, forward: Vec3) -> None:
        """At rest and unturned, a hand continues its forearm, with the thumb forward."""
        self.limb = limb
        back = (limb.lower.world_position - limb.hand.world_position).normalized()
        right = forward.cross(back).normalized()
        resting, _ = rotation_and_scale(np.transpose([right, back.cross(right), back]))
        self._grip_from_hand = resting.inverse() * _rotation(limb.hand)

    def reach(self, limb: Limb, wrist: Pose, elbow_towards: Vec3) -> None:
        """`limb` is this arm, or its twin on a copy. It stays bent by a little at full stretch."""
        shoulder, elbow, hand = (bone.world_position for bone in limb)
        upper, lower, wanted = (
            shoulder.distance(elbow),
            elbow.distance(hand),
            wrist.position - shoulder,
        )
        length = min(max(wanted.length, abs(upper - lower) * 1.001), (upper + lower) * 0.999)
        if not (length and wanted.length):
            return
        line = wanted.normalized()
        along = (upper**2 - lower**2 + length**2) / (2 * length)
        aside = (elbow_towards - line * elbow_towards.dot(line)).normalized()
        bent = line * along + aside * math.sqrt(max(upper**2 - along**2, 0.0))
        _swing(limb.upper, elbow - shoulder, bent)
        _swing(
            limb.lower, limb.hand.world_position - limb.lower.world_position, line * length - bent
        )
        _set_rotation(limb.hand, wrist.rotation * self._grip_from_hand)


def _rotation(node: Node | None) -> Quat:
    if node is None:
        return IDENTITY
    table = node._scene.table
    return Quat(*world_rotation(table.local, table.state, node.row))


def _set_rotation(node: Node, in_world: Quat) -> None:
    node.rotation = _rotation(node.parent).inverse() * in_world


def _swing(bone: Node, now: Vec3, wanted: Vec3) -> None:
    shortest = Quat(*now.cross(wanted), now.length * wanted.length + now.dot(wanted))
    if shortest.is_rotation:
        _set_rotation(bone, shortest.normalized() * _rotation(bone))
