"""What bends a node's mesh: a skin of joints, and the weights of morph targets."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from otolith.assets import Geometry
from otolith.assets.asset import read_only
from otolith.scene.pool import Pool, Span
from otolith.scene.table import NodeTable
from otolith.scene.transforms import NONE, Doubles
from otolith.spatial import number

if TYPE_CHECKING:
    from otolith.scene.node import Node

DEFORMER = np.dtype(
    [
        ("row", "i4"),  # NONE once its node has gone
        ("joints", "i4"),  # where its joints' rows begin, in the table's links
        ("binds", "i4"),
        ("joint_count", "i4"),
        ("weights", "i4"),
        ("weight_count", "i4"),
    ]
)


class Skin:
    """Joints, which are ordinary nodes, and the pose in which they leave a mesh as it was made."""

    def __init__(self, joints: Sequence["Node"], inverse_binds: ArrayLike, pools: "Deformers"):
        self.joints = tuple(joints)
        self.inverse_binds = read_only(np.array(inverse_binds, np.float64))
        """For each joint, the 4×4 matrix from the mesh's space to the joint's."""
        self.rows = pools.table.link([NONE if it.removed else it.row for it in self.joints])
        self.binds = pools.binds.add(self.inverse_binds[:, :3].reshape(-1))


class Weights(NamedTuple):
    names: tuple[str, ...]
    span: Span


class Morphs(Mapping[str, float]):
    """The weight of each morph target, by name. Assign to one: `node.morphs["smile"] = 0.5`."""

    def __init__(self, groups: Sequence[Weights]) -> None:
        self._groups = groups

    def __getitem__(self, name: str) -> float:
        span, index = self._places(name)[0]
        return float(span.values[index])

    def __setitem__(self, name: str, weight: float) -> None:
        for span, index in self._places(name):
            span.values[index] = number(weight, f"the weight of {name!r}", -1000, 1000)

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys(name for names, _ in self._groups for name in names))

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        return repr(dict(self))

    def _places(self, name: str) -> list[tuple[Span, int]]:
        places = [(span, names.index(name)) for names, span in self._groups if name in names]
        if not places:
            raise KeyError(f"there is no morph target {name!r}. There are {list(self)}")
        return places


@dataclass(slots=True)
class Deformer:
    record: Span
    skin: Skin | None = None
    weights: Weights | None = None


class Deformers:
    """They are kept apart from the nodes, so that a node without one costs nothing."""

    def __init__(self, table: NodeTable) -> None:
        self.table = table
        self.records, self.binds, self.weights = Pool(DEFORMER), Pool("f8"), Pool("f8")
        self.of: dict[Node, Deformer] = {}

    def new_weights(self, morphs: Mapping[str, float]) -> Weights:
        return Weights(tuple(morphs), self.weights.add(list(morphs.values())))

    def weights_of(self, node: "Node") -> Weights | None:
        """They are made, at zero, when a mesh's are first asked for."""
        weights, mesh = self.of[node].weights if node in self.of else None, node.mesh
        if (
            mesh
            and mesh.morphs
            and not (weights and weights.names[: len(mesh.morphs)] == mesh.morphs)
        ):
            weights = self.new_weights(dict.fromkeys(mesh.morphs, 0.0))
            self.assign(node, weights=weights)
        return weights

    def assign(
        self, node: "Node", skin: Skin | None = None, weights: Weights | None = None
    ) -> None:
        """What is not given stays as it is."""
        it = self.of.get(node) or Deformer(self.records.add(np.zeros(1, DEFORMER)))
        self.of[node], it.skin, it.weights = it, skin or it.skin, weights or it.weights
        skin, weights = it.skin, it.weights
        it.record.values[0] = (
            node.row,
            *((skin.rows.start, skin.binds.start, len(skin.joints)) if skin else (0, 0, 0)),
            *((weights.span.start, weights.span.count) if weights else (0, 0)),
        )
        self.table.state["deformer"][node.row] = it.record.start

    def forget(self, node: "Node") -> None:
        self.of.pop(node).record.values["row"] = NONE

    def posed(self, node: "Node", mesh: Geometry) -> Doubles:
        """Where the GPU puts the vertices of a node that has a deformer, in the world."""
        it, arrays, own = self.of[node], mesh.arrays, node.world_matrix
        points = np.c_[mesh.positions, np.ones(len(mesh.positions))]
        if it.weights:
            for weight, target in zip(
                it.weights.span.values, arrays.get("morphs", ()), strict=False
            ):
                if weight:
                    points[:, :3] += weight * target[0]
        if not (it.skin and "joints" in arrays):
            return np.asarray(points @ own[:3].T)
        pairs = zip(it.skin.joints, it.skin.inverse_binds, strict=True)
        moves = np.array(
            [own if joint.removed else joint.world_matrix @ bind for joint, bind in pairs]
        )
        posed = np.zeros((len(points), 3))
        for joints, shares in zip(arrays["joints"].T.astype(int), arrays["weights"].T, strict=True):
            matrices = moves[:, :3].take(joints, axis=0, mode="clip")
            posed += np.einsum("nij,nj->ni", matrices, points * shares[:, None])
        return posed
