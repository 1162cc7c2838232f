"""Casts the field's rays into a running app's scene."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from otolith.app import App
from otolith.audit.sight.casting import HIT, OVERLAYS, Grid, Matrix, apply, cast, is_in_view
from otolith.audit.sight.census import Census
from otolith.audit.sight.field import Field
from otolith.audit.sight.shapes import Shapes
from otolith.audit.trace import Flags, Floats, Rows
from otolith.jit import kernel
from otolith.scene.transforms import Doubles
from otolith.spatial import Pose
from otolith.spatial.kernels import dot

_DENSE = 0.02  # specks that cover this much of a cell are what is seen in it


class Glance(NamedTuple):
    """Each has a hit for each ray."""

    seen: Rows
    """What fills its cell."""
    nearest: Rows
    """Of anything in its cell, however small, but for overlays."""
    overlays: Rows
    front: Rows
    """The nearer of those two."""


def matrix_of(pose: Pose, scale: float) -> Floats:
    axes = (scale, 0.0, 0.0), (0.0, scale, 0.0), (0.0, 0.0, scale)
    return np.array(
        [*zip(*map(pose.rotation.apply, axes), pose.position, strict=True), (0, 0, 0, 1)]
    )


def moved(matrix: Floats, points: Floats) -> Floats:
    return points @ matrix[:3, :3].T + matrix[:3, 3]


class Eye:
    """Call `remember` on one frame, and `look` on a later one."""

    def __init__(self, app: App, field: Field) -> None:
        self._scene, self.field = app.scene, field
        self.census, self.shapes = Census(app), Shapes(app.scene)
        nothing = np.zeros((3, len(field.weights)), HIT)
        nothing["depth"], nothing["row"] = np.inf, -1
        self._nothing = nothing.tobytes()  # NumPy would copy it a field at a time

    def remember(self) -> None:
        table = self._scene.table
        self._world = table.world[: len(table.nodes)].copy()
        self._nodes, self._shown = table.nodes.copy(), table.state["shown"] > 0
        self.shapes.remember()

    def look(self, head_from_world: Floats, scale: float) -> Glance:
        table, looks, field = self._scene.table, self._scene.looks.by_id, self.field
        grid, matrix = field.grid, tuple(head_from_world[:3].ravel().tolist())
        counts, reaches = self.census.take(), self.shapes.reaches()
        rows = _in_view(counts, table.state, table.world, reaches, grid, matrix, scale)
        numbers = table.state["look"][rows]
        starts = np.flatnonzero(np.diff(numbers, prepend=-1)).tolist()
        hits = np.frombuffer(bytearray(self._nothing), HIT).reshape(3, -1)
        stretches, overlaid = table.state["stretch"][rows], table.state["overlaid"][rows]
        before = self._world_before()
        for start, stop in zip(starts, [*starts[1:], len(rows)], strict=False):
            if look := looks[numbers[start]]:
                cast(
                    hits, field.directions, grid, matrix, scale, start, stop,
                    rows, stretches, overlaid, table.world, before, *self.shapes.of(look),
                )  # fmt: skip

        (surface, speck, overlay), rays = hits["depth"], np.arange(hits.shape[1])
        nearer = speck < surface
        stands_for_cell = (hits["area"][1] > _DENSE * field.areas) | (surface == np.inf)
        front = np.where(overlay < np.minimum(speck, surface), OVERLAYS, nearer)
        layers = nearer & stands_for_cell, nearer, OVERLAYS, front
        return Glance(*(hits.take(layer * len(rays) + rays) for layer in layers))

    def _world_before(self) -> Doubles:
        """What has only just appeared has not moved."""
        table, count = self._scene.table, len(self._world)
        before, same = self._world, self._shown[:count]
        if table.nodes != self._nodes:
            same = same & [now is then for now, then in zip(table.nodes, self._nodes, strict=False)]
            before = np.concatenate([before, table.world[count : len(table.nodes)]])
        new = np.flatnonzero(~same)
        before[new] = table.world[new]
        return before


@kernel
def _in_view(
    counts: Flags,
    state: Any,
    world: Doubles,
    reaches: Doubles,
    grid: Grid,
    head_from_world: Matrix,
    scale: float,
) -> NDArray[np.intp]:
    """Rows, gathered by look. In each the nearest come first, and so hide the rest from rays."""
    keys, count = np.empty(len(counts), np.int64), 0
    for row in range(len(counts)):
        reach = reaches[state[row].look] if counts[row] else 0.0
        if reach > 0:
            place = apply(head_from_world, (world[row, 3], world[row, 7], world[row, 11]))
            if is_in_view(place, reach * state[row].stretch / scale, grid):
                distance = min(int(math.sqrt(dot(place, place))), 255)
                keys[count] = (np.int64(state[row].look) << 8 | distance) << 32 | row
                count += 1
    return np.sort(keys[:count]) & 0xFFFFFFFF
