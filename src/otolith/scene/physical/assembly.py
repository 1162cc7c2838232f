"""From a tree of nodes to bodies: which nodes make up each, and in what shapes."""

import math
from collections.abc import Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from otolith.assets import Geometry, Mesh
from otolith.physics.rigid import Piece
from otolith.physics.shapes import Kind, Shape, make_shape
from otolith.scene.batch import Batch
from otolith.scene.model import Model
from otolith.scene.node import Node
from otolith.scene.physical.poses import stretch_of, world_rotation
from otolith.spatial import ORIGIN, Pose

_SHAPES_KEPT = 64  # for each mesh; a node whose scale is animated would add one a frame


class Plan(NamedTuple):
    source: Node
    """The node whose traits apply: the body's own, or the model that it is a part of."""
    parts: tuple[Node, ...]

    @staticmethod
    def whole(top: Node) -> "Plan":
        """A node with all that is below it. A batch's members stand for it."""
        return Plan(top, tuple(it for it in top.walk() if not isinstance(it, Batch)))


def is_loose(node: Node) -> bool:
    return node.mass is not None or node.grabbable


def is_physical(node: Node) -> bool:
    has_traits = (
        node in node._scene.physics.registry.traits
    )  # which is quick, and mostly settles it
    return has_traits and (node.solid or node.trigger or is_loose(node))


def plan_bodies(top: Node) -> Iterator[tuple[Node, Plan]]:
    """Every body at or below a node.

    What is loose or a trigger is one body. Each part of what is merely solid is a body of its
    own, so that a door in a level can move, unless it hangs from something loose and joins that.
    """
    sources: dict[Node, Node] = {}
    carriers: dict[Node | None, Node | None] = {}
    groups: dict[Node | None, Node | None] = {}
    parts: dict[Node, list[Node]] = {}
    for node in top.walk():
        carrier = carriers[node] = carriers.get(node.parent)
        if isinstance(node, Batch):  # its members stand for it
            continue
        if physical := is_physical(node):
            sources |= dict.fromkeys(node._parts(), node)
            groups[node] = node if _speaks_for_all_below(node) else None
        elif type(node) in (Node, Model) and (group := groups.get(node.parent)):
            groups[node] = sources[node] = group
        if physical and is_loose(node):
            if carrier:
                raise ValueError(
                    f"{node} has mass or is grabbable, inside {carrier}, which has or is too. "
                    "Make it solid to have it be a part, or take it out and use a joint."
                )
            carrier = carriers[node] = node
        if source := sources.get(node):
            root = source if source.trigger else carrier or node
            if node.mesh or root is source is node:
                parts.setdefault(root, []).append(node)
    for root, members in parts.items():
        yield root, Plan(sources[root], tuple(members))


def _speaks_for_all_below(node: Node) -> bool:
    """A group does, unless it is a loose body whose solid parts have been picked out."""
    return node._is_group and not (
        is_loose(node) and any(it.solid for it in node.walk() if it is not node)
    )


def frame_of(node: Node) -> tuple[Pose, NDArray[np.float64]]:
    """A node's rigid pose in the world, and the 3×3 matrix of its scale, mirroring and shear."""
    table = node._scene.table
    matrix = table.current_matrix(node.row)
    if not math.hypot(*matrix) < 1e15:
        ancestor = node
        while ancestor.parent and not np.abs(ancestor.parent.world_matrix).max() < 1e15:
            ancestor = ancestor.parent
        ancestor.refuse()
    rotation = world_rotation(table.local, table.state, node.row)
    return Pose(matrix[3::4], rotation), stretch_of(matrix, rotation)


class Shapes:
    """Copies of a mesh at one scale share a shape."""

    def __init__(self) -> None:
        self._known = WeakKeyDictionary[
            Geometry, tuple[object, object, dict[object, Shape | None]]
        ]()
        self._tiles = WeakKeyDictionary[Geometry, list[Mesh]]()

    def is_current(self, mesh: Geometry) -> bool:
        positions, triangles, _ = self._known.get(mesh, (None, None, None))
        return positions is mesh.positions and triangles is mesh.arrays.get("triangles")

    def get(
        self, mesh: Geometry, stretch: NDArray[np.float64], kind: Kind, moves: bool
    ) -> Shape | None:
        if not self.is_current(mesh) or len(self._known[mesh][2]) > _SHAPES_KEPT:
            self._begin(mesh)
        shapes, key = self._known[mesh][2], (stretch.tobytes(), kind, moves)
        if key not in shapes:
            shapes[key] = make_shape(mesh, stretch, kind, moves)
        return shapes[key]

    def use_tiles(self, mesh: Mesh, tiles: list[Mesh]) -> None:
        """While it stands still and keeps its shape, these small meshes stand in for it."""
        self._begin(mesh)
        self._tiles[mesh] = tiles

    def pieces(self, plan: Plan, root: Node | None, moves: bool) -> list[Piece]:
        """Placed relative to `root`, or else to the world."""
        pieces = []
        body_from_world = frame_of(root)[0].inverse() if root and plan.parts != (root,) else ORIGIN
        for part, pose, _, shape in self.making(plan, moves):
            if shape:
                pieces.append(
                    Piece(part, shape, ORIGIN if part is root else body_from_world @ pose)
                )
        if moves and not pieces:
            raise ValueError(f"{root} cannot move as a body: it has no mesh with any volume.")
        return pieces

    def making(
        self, plan: Plan, moves: bool
    ) -> Iterator[tuple[Node, Pose, Geometry, Shape | None]]:
        """Each shape, as it is made or found, with its part, its pose and its mesh."""
        for part in plan.parts:
            if (whole := part.mesh) is None:
                continue
            kind = plan.source.collider if part.collider == "auto" else part.collider
            if kind == "auto" and plan.source.trigger and not whole.ideal:
                kind = "convex"  # triangles would not notice what lies between them
            exact = not moves and kind in ("auto", "mesh") and self.is_current(whole)
            pose, stretch = frame_of(part)
            for mesh in self._tiles.get(whole, [whole]) if exact else [whole]:
                try:
                    shape = self.get(mesh, stretch, kind, moves)
                except ValueError as error:
                    raise ValueError(f"{part} cannot move as a body: {error}.") from None
                yield part, pose, mesh, shape

    def _begin(self, mesh: Geometry) -> None:
        self._known[mesh] = mesh.positions, mesh.arrays.get("triangles"), {}
        self._tiles.pop(mesh, None)
