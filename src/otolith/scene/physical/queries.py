"""Asking what is where."""

import math
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from otolith.assets import Geometry
from otolith.physics.groups import ANY
from otolith.scene.physical.registry import Registry
from otolith.spatial import Pose, Vec3, VectorLike, direction, number, quat, vec3

if TYPE_CHECKING:
    from otolith.physics.shapes import Shape
    from otolith.physics.world import Found
    from otolith.scene.node import Node


class Hit(NamedTuple):
    node: "Node"
    point: Vec3
    normal: Vec3
    distance: float


class Gap(NamedTuple):
    distance: float
    """Zero when they touch or overlap."""
    point: Vec3
    other_point: Vec3


class Queries:
    """These find physical nodes, but not triggers, as they stand at the moment of asking."""

    registry: Registry

    def raycast(
        self,
        origin: VectorLike,
        towards: VectorLike,
        distance: float = math.inf,
        *,
        ignore: Iterable["Node"] = (),
    ) -> Hit | None:
        """The first surface along a direction. `ignore` leaves out nodes and their children."""
        ray = vec3(origin, "origin"), direction(towards, "the direction"), _reach(distance)
        bodies = self.registry.bodies
        return self._hit(bodies.ready().ray(*ray, ANY, _with_children(ignore))) if bodies else None

    def sweep(
        self,
        mesh: Geometry,
        start: Pose | VectorLike,
        towards: VectorLike,
        distance: float = math.inf,
        *,
        ignore: Iterable["Node"] = (),
    ) -> Hit | None:
        """The first thing that a mesh's hull would touch, if it slid along a direction."""
        path = _pose(start), direction(towards, "the direction"), _reach(distance)
        world = self.registry.start().ready()
        return self._hit(world.sweep(self._shape(mesh), *path, _with_children(ignore)))

    def overlap(self, mesh: Geometry, place: Pose | VectorLike) -> list["Node"]:
        """The nodes that a mesh's hull would touch there."""
        parts = self.registry.start().ready().overlapping(self._shape(mesh), _pose(place))
        return list(dict.fromkeys(map(self._source, parts)))

    def gap(self, node: "Node", other: "Node") -> Gap:
        """The distance between two nodes, physical or not, and the closest point of each."""
        from otolith.physics.gap import closest_points
        from otolith.scene.physical.assembly import Plan

        bodies = self.registry.start()
        bodies.sync()  # which makes a batch's members
        pieces = [bodies.shapes.pieces(Plan.whole(it), None, False) for it in (node, other)]
        for it, its_pieces in zip((node, other), pieces, strict=True):
            if not its_pieces:
                raise ValueError(f"{it} has no surface to measure from. A batch has to be solid")
        return Gap(*closest_points(*pieces))

    def _shape(self, mesh: Geometry) -> "Shape":
        if not isinstance(mesh, Geometry):
            raise TypeError(f"expected a mesh such as ot.sphere(0.1), not {mesh!r}")
        shape = self.registry.start().shapes.get(mesh, np.eye(3), "auto", True)
        if shape is None:
            raise ValueError(f"{mesh} has no volume")
        return shape

    def _hit(self, found: "Found | None") -> Hit | None:
        return found and Hit(self._source(found.owner), found.point, found.normal, found.distance)

    def _source(self, part: "Node") -> "Node":
        """A loose thing answers as a whole, and a level by the part that was found."""
        return self.registry.start().holding[part].node


def _reach(distance: float) -> float:
    return distance if distance == math.inf else number(distance, "distance", 0)


def _pose(place: Pose | VectorLike) -> Pose:
    if isinstance(place, Pose):
        return Pose(vec3(place.position, "the position"), quat(place.rotation))
    return Pose(vec3(place, "the position"))


def _with_children(nodes: Iterable["Node"]) -> set["Node"]:
    return {each for node in nodes for each in node.walk()}
