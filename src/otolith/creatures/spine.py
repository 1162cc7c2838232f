"""A skeleton: a backbone, and the limbs that hang from it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

import otolith as ot
from otolith.creatures.shapes import Array, ramp
from otolith.spatial import VectorLike, one_of


class Limb(NamedTuple):
    """A further joint, which hangs from one of the spine's segments."""

    name: str
    segment: int
    position: VectorLike
    """In the mesh's space."""


class Spine:
    """A chain of segments along Z, for a body that faces -Z.

    `stations` are where the segments begin and end, in metres from the nose to the tail. The
    segment that starts at z = 0 is the root, and the others hang from it in both directions. It
    beats up and down as a whale does, or `sideways` as a fish does. The skeleton's joints are
    the segments and then the `limbs`.
    """

    def __init__(
        self, stations: ArrayLike, *, sideways: bool = False, limbs: Sequence[Limb] = ()
    ) -> None:
        self.stations, self.sideways = np.array(stations, float), bool(sideways)
        self.limbs = tuple(limbs)
        ends = self.stations
        rising = ends.ndim == 1 and np.isfinite(ends).all() and (np.diff(ends) > 0).all()
        if not (rising and len(ends) > 2 and 0 in ends[:-1]):
            raise ValueError(
                "a spine's stations are three or more rising numbers, with a 0 before the last, "
                f"not {stations!r}"
            )
        self.root = int(np.flatnonzero(ends == 0)[0])
        for limb in self.limbs:
            one_of(limb.segment, f"the segment of {limb.name!r}", range(len(ends) - 1))

    def __len__(self) -> int:
        """The number of its joints."""
        return len(self.stations) - 1 + len(self.limbs)

    def add_skeleton(self, scene: ot.Scene, name: str) -> list[ot.Node]:
        """A node for each joint, at rest. The root segment's has the name, and holds the rest."""
        # A segment turns about its end that is nearer the root.
        ends = self.stations.tolist()
        hinges = [ot.Vec3(0, 0, z) for z in ends[1 : self.root + 1] + ends[self.root : -1]]
        joints = [
            Limb(f"spine {index}", index + (1 if index < self.root else -1), hinge)
            for index, hinge in enumerate(hinges)
        ] + list(self.limbs)
        nodes = [scene.add(name=joint.name) for joint in joints]
        for index, (node, joint) in enumerate(zip(nodes, joints, strict=True)):
            if index != self.root:
                node.parent = nodes[joint.segment]
                node.position = ot.Vec3(*joint.position) - hinges[joint.segment]
        nodes[self.root].name = name
        return nodes

    def weights(self, z: ArrayLike) -> Array:
        """How much a vertex at each z follows each joint, for `ot.Mesh(weights=)`."""
        lengths, inner = np.diff(self.stations), self.stations[1:-1]
        blend = np.minimum(lengths[:-1], lengths[1:])
        past = ramp(np.reshape(z, (-1, 1)), inner - blend, inner + blend)
        return np.pad(-np.diff(past, prepend=1, append=0), ((0, 0), (0, len(self.limbs)))).clip(0)

    def skin(self, mesh: ot.Mesh) -> ot.Mesh:
        """Give a mesh the weights that make it bend with the spine, and return it."""
        weights = self.weights(mesh.positions[:, 2])
        mesh.update(joints=np.indices(weights.shape)[1], weights=weights)
        return mesh
