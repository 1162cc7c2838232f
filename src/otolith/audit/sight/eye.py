"""Casts the field's rays into a running app's scene."""

from typing import Any

import numpy as np

from otolith.audit.sight.casting import OVERLAYS, SPECKS, SURFACES, Grid, cast, is_in_view
from otolith.audit.sight.census import Census
from otolith.audit.sight.field import Field
from otolith.audit.sight.hits import HIT, Glance
from otolith.audit.sight.matrices import apply, columns
from otolith.audit.sight.shapes import Shapes
from otolith.audit.trace import Floats, Rows
from otolith.jit import borrowing_kernel
from otolith.scene import Survey
from otolith.spatial.kernels import length

_DENSE = 0.02  # specks that cover this much of a cell are what is seen in it


class Eye:
    """Call `remember` on one frame, and `look` on a later one."""

    def __init__(self, survey: Survey, census: Census, field: Field) -> None:
        self._survey, self._census, self._field = survey, census, field
        self._shapes = Shapes(survey)
        nothing = np.zeros((3, len(field.weights)), HIT)
        nothing["depth"], nothing["row"] = np.inf, -1
        self._nothing = nothing.tobytes()  # NumPy would copy it a field at a time

    def remember(self) -> None:
        self._before, self._shown = self._matrices().copy(), self._survey.opacities > 0
        self._survey.changed_rows()
        self._shapes.remember()

    def look(self, head_from_world: Floats, scale: float) -> Glance:
        survey, field, matrices = self._survey, self._field, self._matrices()
        self._census.take(matrices)
        stretches, keys = survey.stretches / np.float64(scale), np.empty(len(matrices), np.int64)
        count = _in_view(
            self._census.nodes, survey.looks, stretches, matrices, self._shapes.reaches(),
            field.grid, head_from_world, keys,
        )  # fmt: skip
        keys = np.sort(keys[:count])
        looks, starts = np.unique(keys >> 40, return_index=True)
        rows, ends = keys & 0xFFFFFFFF, [*starts.tolist(), count]
        hits = np.frombuffer(bytearray(self._nothing), HIT).reshape(3, -1)
        nodes = stretches, survey.overlaid, matrices, self._matrices_before(matrices)
        for index, look in enumerate(looks.tolist()):
            cast(
                hits, field.directions, field.grid, head_from_world,
                rows[ends[index] : ends[index + 1]], *nodes, *self._shapes.of(look),
            )  # fmt: skip
        layers = np.empty((4, hits.shape[1]), HIT)
        _sort_out(hits, field.areas, layers)
        return Glance(*layers)

    def _matrices(self) -> Floats:
        return self._survey.matrices.reshape(-1, 3, 4)

    def _matrices_before(self, now: Floats) -> Floats:
        """What has only just appeared has not moved."""
        before, count = self._before, len(self._before)
        if len(now) > count:
            before = np.concatenate([before, now[count:]])
        for new in np.flatnonzero(~self._shown), self._survey.changed_rows():
            before[new] = now[new]
        return before


@borrowing_kernel
def _in_view(
    nodes: Rows,
    looks: Any,
    stretches: Floats,
    matrices: Floats,
    reaches: Floats,
    grid: Grid,
    head_from_world: Floats,
    keys: Any,
) -> int:
    """Counts the nodes, and writes a key for each: its look, its distance and its row. So in each
    look the nearest sort first, and hide the rest from the rays."""
    head, count = columns(head_from_world), 0
    for row in range(len(nodes)):
        reach = reaches[looks[row]] if nodes[row].counts else 0.0
        if reach > 0:
            place = apply(head, columns(matrices[row])[3])
            if is_in_view(place, reach * stretches[row], grid):
                keys[count] = (np.int64(looks[row]) << 8 | int(min(length(place), 255))) << 32 | row
                count += 1
    return count


@borrowing_kernel
def _sort_out(hits: Rows, areas: Floats, layers: Rows) -> None:
    """Into those of a `Glance`."""
    for ray in range(len(areas)):
        surface, speck, overlay = hits[SURFACES, ray], hits[SPECKS, ray], hits[OVERLAYS, ray]
        nearest = speck if speck.depth < surface.depth else surface
        fills_cell = speck.area > _DENSE * areas[ray] or surface.row < 0
        layers[0, ray], layers[1, ray] = nearest if fills_cell else surface, nearest
        layers[2, ray] = overlay
        layers[3, ray] = overlay if overlay.depth < nearest.depth else nearest
