"""Rays against what is drawn, whether or not it is solid."""

import math
from typing import TYPE_CHECKING, Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from otolith.assets import Mesh, box
from otolith.jit import borrowing_kernel, kernel
from otolith.scene.batch import Batch
from otolith.scene.physical.queries import Hit
from otolith.scene.transforms import NONE, WEARER, Doubles, Records
from otolith.spatial import FORWARD, ZERO, Pose, Vec3
from otolith.spatial.kernels import V3, add, cross, dot, times

if TYPE_CHECKING:
    from otolith.scene.node import Node
    from otolith.scene.scene import Scene

Floats = NDArray[np.float32]

_RUN = 64  # triangles that share a box; those that are near in a mesh are mostly near in space


class Sight:
    """It passes over overlays, what the wearer is not shown, and what hangs from the player."""

    def __init__(self, scene: "Scene") -> None:
        self._scene, self._stale = scene, scene.looks.subscribe()
        self._reach = np.zeros(0)  # of each look from its node's origin; infinite for a batch
        self._boxes = WeakKeyDictionary[Mesh, tuple[object, object, Floats]]()
        self._in_mesh(box(), ZERO, FORWARD, 1.0)  # compiles the kernels
        _passing(np.zeros((1, 3)), np.zeros(1), ZERO[:], FORWARD[:], 1.0)
        self.ray(ZERO, FORWARD, 1.0)

    def ray(self, origin: Vec3, direction: Vec3, length: float) -> Hit | None:
        scene, table, best = self._scene, self._scene.table, None
        scene.refresh()
        self._measure_looks()
        centres, radii = _spheres(table.world, table.state, len(table.nodes), self._reach)
        for row in _passing(centres, radii, origin[:], direction[:], length).tolist():
            node = table.nodes[row]
            if node and isinstance(mesh := node.mesh, Mesh) and not scene.goes_with_player(node):
                for matrix in self._placements(node, mesh, origin, direction, length):
                    if not np.linalg.det(matrix[:3, :3]):
                        continue
                    inverse = np.linalg.inv(matrix)
                    start, along = (
                        Vec3(*(inverse[:3] @ it).tolist()) for it in ((*origin, 1), (*direction, 0))
                    )
                    distance, normal = self._in_mesh(mesh, start, along, length)
                    if distance < length:
                        facing = Vec3(*(normal @ inverse[:3, :3]).tolist()).normalized()
                        length = distance
                        best = Hit(
                            node,
                            origin + direction * distance,
                            -facing if facing.dot(direction) > 0 else facing,
                            distance,
                        )
        return best

    def _placements(
        self, node: "Node", mesh: Mesh, origin: Vec3, direction: Vec3, length: float
    ) -> list[Doubles]:
        matrix = node.world_matrix
        if not isinstance(node, Batch):
            return [matrix]
        arrays = {kind: column.array for kind, column in node._columns.items()}
        scales = arrays.get("scales", np.ones((1, 3)))
        centres = arrays["positions"] @ matrix[:3, :3].T + matrix[:3, 3]
        radii = np.full(
            len(centres), _reach(mesh) * scales.max(initial=0) * np.linalg.norm(matrix[:3, :3], 2)
        )
        placements = []
        for row in _passing(centres, radii, origin[:], direction[:], length).tolist():
            position, rotation = Pose(
                arrays["positions"][row],
                arrays["rotations"][row] if "rotations" in arrays else (0, 0, 0, 1),
            )
            own = np.eye(4)
            own[:3] = np.transpose(
                [*map(rotation.apply, np.diag(scales[row % len(scales)])), position]
            )
            placements.append(matrix @ own)
        return placements

    def _in_mesh(self, mesh: Mesh, start: Vec3, along: Vec3, length: float) -> tuple[float, V3]:
        positions, triangles, boxes = self._boxes.get(mesh, (None, None, np.zeros(0, np.float32)))
        if positions is not mesh.positions or triangles is not mesh.triangles:
            boxes = _run_boxes(mesh.positions, mesh.triangles)
            self._boxes[mesh] = mesh.positions, mesh.triangles, boxes
        return _nearest_triangle(
            mesh.positions, mesh.triangles, boxes, start[:], along[:], float(length)
        )

    def _measure_looks(self) -> None:
        looks = self._scene.looks.by_id
        if len(looks) > len(self._reach):
            self._reach = np.resize(self._reach, 2 * len(looks))
        while self._stale:
            if look := looks[self._stale.pop()]:
                self._reach[look.id] = math.inf if look.columns else _reach(look.mesh)


def _reach(mesh: Any) -> float:
    return float(np.linalg.norm(np.abs(mesh.bounds).max(axis=0)))


@kernel
def _spheres(world: Doubles, state: Records, count: int, reach: Doubles) -> tuple[Doubles, Doubles]:
    centres, radii = np.empty((count, 3)), np.full(count, -1.0)
    for row in range(count):
        node = state[row]
        centres[row, 0], centres[row, 1], centres[row, 2] = (
            world[row, 3],
            world[row, 7],
            world[row, 11],
        )
        if node.look != NONE and node.shown > 0 and node.audience & WEARER and not node.overlaid:
            radii[row] = reach[node.look] * node.stretch
    return centres, radii


@kernel
def _passing(
    centres: Doubles, radii: Doubles, origin: V3, direction: V3, length: float
) -> NDArray[np.intp]:
    """The spheres that a ray goes through."""
    passes = np.zeros(len(radii), np.bool_)
    for row in range(len(radii)):
        to = centres[row, 0] - origin[0], centres[row, 1] - origin[1], centres[row, 2] - origin[2]
        off = add(to, times(direction, -min(max(dot(to, direction), 0.0), length)))
        passes[row] = radii[row] > 0 and dot(off, off) <= radii[row] ** 2
    return np.flatnonzero(passes)


@kernel
def _run_boxes(positions: Floats, triangles: NDArray[np.uint32]) -> Floats:
    boxes = np.empty(((len(triangles) + _RUN - 1) // _RUN, 2, 3), np.float32)
    boxes[:, 0], boxes[:, 1] = np.inf, -np.inf
    for row in range(len(triangles)):
        for corner in range(3):
            for axis in range(3):
                value, run = positions[triangles[row, corner], axis], row // _RUN
                boxes[run, 0, axis], boxes[run, 1, axis] = (
                    min(boxes[run, 0, axis], value),
                    max(boxes[run, 1, axis], value),
                )
    return boxes


@borrowing_kernel
def _nearest_triangle(
    positions: Floats,
    triangles: NDArray[np.uint32],
    boxes: Floats,
    start: V3,
    along: V3,
    length: float,
) -> tuple[float, V3]:
    normal = 0.0, 0.0, 0.0
    for run in range(len(boxes)):
        enters, leaves = 0.0, length
        for axis in range(3):
            step = along[axis] or 1e-30
            low, high = (
                (boxes[run, 0, axis] - 1e-6 - start[axis]) / step,
                (boxes[run, 1, axis] + 1e-6 - start[axis]) / step,
            )
            enters, leaves = max(enters, min(low, high)), min(leaves, max(low, high))
        for row in range(
            run * _RUN, min((run + 1) * _RUN, len(triangles)) if enters <= leaves else 0
        ):
            a, b, c = (
                _from(start, positions, triangles[row, 0]),
                _from(start, positions, triangles[row, 1]),
                _from(start, positions, triangles[row, 2]),
            )
            # The ray is inside when it passes all three edges on the same side.
            sides = dot(along, cross(a, b)), dot(along, cross(b, c)), dot(along, cross(c, a))
            if min(sides) >= 0 or max(sides) <= 0:
                facing = cross(add(b, times(a, -1.0)), add(c, times(a, -1.0)))
                distance = dot(a, facing) / dot(along, facing)
                if 0 <= distance < length:
                    length, normal = distance, facing
    return length, normal


@borrowing_kernel
def _from(start: V3, positions: Floats, row: int) -> V3:
    return positions[row, 0] - start[0], positions[row, 1] - start[1], positions[row, 2] - start[2]
