"""Casts the field's rays into a running app's scene."""

from typing import NamedTuple

import numpy as np

from otolith.app import App
from otolith.audit.sight.casting import HIT, OVERLAYS, SPECKS, SURFACES, cast
from otolith.audit.sight.census import Census
from otolith.audit.sight.field import Field
from otolith.audit.sight.shapes import Shapes
from otolith.audit.trace import Floats, Rows
from otolith.scene.transforms import Doubles
from otolith.spatial import Pose

_DENSE = 0.02  # specks that cover this much of a cell are what is seen in it
_CLEAR = 0.5  # a material of less opacity is looked through
_NOTHING = np.zeros((), HIT)
_NOTHING["depth"], _NOTHING["row"] = np.inf, -1


class Glance(NamedTuple):
    """Each has a hit for each ray."""

    seen: Rows
    """What fills its cell."""
    nearest: Rows
    """Of anything in its cell, however small, but for overlays."""
    overlays: Rows


def matrix_of(pose: Pose, scale: float) -> Floats:
    matrix = np.eye(4)
    axes = (scale, 0.0, 0.0), (0.0, scale, 0.0), (0.0, 0.0, scale)
    matrix[:3] = np.transpose([*map(pose.rotation.apply, axes), pose.position])
    return matrix


class Eye:
    """Call `remember` on one frame, and `look` on the next."""

    def __init__(self, app: App, field: Field) -> None:
        self._scene, self.field = app.scene, field
        self.census, self.shapes = Census(app), Shapes(app.scene)

    def remember(self) -> None:
        table = self._scene.table
        self._world = table.world[: len(table.nodes)].copy()
        self._nodes, self._shown = table.nodes.copy(), table.state["shown"] > 0
        self.shapes.remember()

    def look(self, head_from_world: Floats) -> Glance:
        table, looks, field = self._scene.table, self._scene.looks.by_id, self.field
        rows = np.flatnonzero(self.census.take())
        rows = rows[np.argsort(table.state["look"][rows], kind="stable")]
        numbers, starts = np.unique(table.state["look"][rows], return_index=True)
        hits, before = np.full((3, len(field.weights)), _NOTHING), self._world_before()
        view = field.directions, field.grid, tuple(head_from_world[:3].ravel().tolist())
        bounds = [*starts.tolist(), len(rows)]
        for number, start, stop in zip(numbers.tolist(), bounds, bounds[1:], strict=False):
            if (look := looks[number]) and look.material.opacity >= _CLEAR:
                shape, positions_before, copies, copies_before = self.shapes.of(look)
                cast(
                    hits, *view, rows[start:stop], table.state, table.world, before,
                    copies, copies_before, shape.positions, positions_before,
                    shape.triangles, shape.boxes, shape.dot_radius,
                )  # fmt: skip
        surfaces, specks = hits[SURFACES], hits[SPECKS]
        nearer = specks["depth"] < surfaces["depth"]
        stands_for_cell = (specks["area"] > _DENSE * field.areas) | (surfaces["row"] < 0)
        return Glance(
            np.where(nearer & stands_for_cell, specks, surfaces),
            np.where(nearer, specks, surfaces),
            hits[OVERLAYS],
        )

    def _world_before(self) -> Doubles:
        """What has only just appeared has not moved."""
        table, count = self._scene.table, len(self._world)
        before, same = table.world[: len(table.nodes)].copy(), self._shown[:count]
        if table.nodes[:count] != self._nodes:
            same = same & [now is then for now, then in zip(table.nodes, self._nodes, strict=False)]
        np.copyto(before[:count], self._world, where=same[:, None])
        return before
