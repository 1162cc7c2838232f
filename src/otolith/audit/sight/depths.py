"""What is too near, what hangs on the head, and what the head is inside."""

import math

import numpy as np

from otolith.app import App
from otolith.audit.sight.census import FIXTURE, ON_HUD
from otolith.audit.sight.field import Field
from otolith.audit.sight.hits import Glance
from otolith.audit.trace import Flags, Floats, Rows
from otolith.jit import borrowing_kernel, routine
from otolith.scene import Node, Survey

_CUTTING = 0.1  # metres. A solid wall is kept further off than this.
_WALL_SIZE = 0.9  # the radius of the smallest thing that is one
_INFINITY = 50.0  # metres, where the eyes are within 0.08° of parallel
_ARMS_LENGTH = 0.6

_COLUMNS = "near", "approached", "hud", "flat", "clash", "hud_clash", "walled"
_NEAR, _APPROACHED, _HUD, _FLAT, _CLASH, _HUD_CLASH, _WALLED = range(len(_COLUMNS))


class Depths:
    def __init__(self, app: App, survey: Survey, field: Field) -> None:
        self._app, self._survey, self._field = app, survey, field
        self.names = {"": 0}
        """Of nodes, each with the number that stands for it."""

    def number(self, node: Node | None) -> int:
        return self.names.setdefault(str(node.name) if node else "", len(self.names))

    def measure(self, row: Rows, glance: Glance, world_from_head: Floats, clear: Flags) -> None:
        """Fill in a sighting."""
        (_, things, overlays, front), clear = glance, clear & (not self._app.menu.is_open)
        looked_at, least = clear & self._field.central, np.full((len(_COLUMNS), 2), np.inf)
        self._excuse_solid_wall(front, looked_at, world_from_head)
        walled = _least(things, overlays, front, clear, looked_at, self._field.weights, least)
        for column, (value, node) in zip(_COLUMNS, least.tolist(), strict=True):
            row[column] = max(-value, 0) if "clash" in column else value
            if value < math.inf:
                row[f"{column}_node"] = self.number(self._survey.node_at(int(node)))
        row["walled"] = walled

    def is_veil(self, hits: Rows) -> Flags:
        """An app's own fade, tint or vignette: black or see-through, and all round the head."""
        veils: Flags = hits["follows"] & (hits["size"] > 0.9 * hits["depth"])
        for row in set(hits["row"][veils].tolist()):
            node = self._survey.node_at(row)
            assert node
            black = max(node.color) * max(node.material.color) < 0.05
            if not (black or node.opacity * node.material.opacity < 1):
                veils &= hits["row"] != row
        return veils

    def _excuse_solid_wall(self, hits: Rows, among: Flags, world_from_head: Floats) -> None:
        """One may be stood beside a wall. It is not there to be looked at."""
        near = among & (hits["depth"] < _ARMS_LENGTH)
        if near.any() and (near := near & hits["put_there"] & (hits["size"] > _WALL_SIZE)).any():
            eye, way = world_from_head[:3, 3], world_from_head[:3, :3] @ hits["now"][near][0]
            if self._app.physics.raycast(eye, way, 1.1 * math.hypot(*way)):
                hits["put_there"][near] = False


@borrowing_kernel
def _least(
    things: Rows,
    overlays: Rows,
    fronts: Rows,
    clear: Flags,
    looked_at: Flags,
    weights: Floats,
    least: Floats,
) -> float:
    """Finds the least value for each column, and its node's row. Returns the share of the field
    that a wall cuts into."""
    walled = 0.0
    for ray in range(len(things)):
        thing, overlay, front = things[ray], overlays[ray], fronts[ray]
        if front.row < 0 or not clear[ray]:
            continue
        if looked_at[ray]:
            _lower(least[_NEAR if front.put_there else _APPROACHED], front.depth, front.row)
        if front.follows or front.kind & ON_HUD:
            _lower(least[_HUD], front.depth, front.row)
        if looked_at[ray] and overlay.row >= 0 and thing.row >= 0:
            if overlay.depth > _INFINITY:
                _lower(least[_FLAT], thing.depth, overlay.row)
            if thing.put_there:
                dioptres = 1 / overlay.depth - 1 / thing.depth
                _lower(
                    least[_HUD_CLASH if overlay.kind & ON_HUD else _CLASH], dioptres, overlay.row
                )
        is_wall = thing.size > _WALL_SIZE and not thing.kind & FIXTURE
        if (thing.inside or (is_wall and thing.depth < _CUTTING)) and not thing.follows:
            _lower(least[_WALLED], thing.depth, thing.row)
            walled += weights[ray]
    return walled


@routine
def _lower(least: Floats, value: float, row: int) -> None:
    if value < least[0]:
        least[0], least[1] = value, row
