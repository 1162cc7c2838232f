"""What is too near, what hangs on the head, and what the head is inside."""

import math

import numpy as np

from otolith.app import App
from otolith.audit.measures.series import size
from otolith.audit.sight.census import FIXTURE, ON_HEAD, ON_HUD
from otolith.audit.sight.eye import Eye, Glance, moved
from otolith.audit.sight.flow import crossing
from otolith.audit.trace import Flags, Floats, Rows
from otolith.scene import Node

_TURNING = 5.0  # degrees a second at which it shows whether a thing follows the head
_CUTTING = 0.1  # metres. A solid wall is kept further off than this.
_WALL_SIZE = 0.9  # the radius of the smallest thing that is one
_INFINITY = 50.0  # metres, where the eyes are within 0.08° of parallel
_ARMS_LENGTH = 0.6


class Depths:
    def __init__(self, app: App, eye: Eye) -> None:
        self._app, self._field, self._census = app, eye.field, eye.census
        self.names = {"": 0}
        """Of nodes, each with the number that stands for it."""

    def number(self, node: Node | None) -> int:
        return self.names.setdefault(str(node.name) if node else "", len(self.names))

    def measure(self, row: Rows, glance: Glance, world_from_head: Floats, clear: Flags) -> None:
        """Fill in a sighting."""
        _, things, overlays, front = glance
        kinds, clear = self._census.nodes["kind"], clear & (not self._app.menu.is_open)
        looked_at, put_there = clear & self._field.central, self.put_there(front, world_from_head)
        put_there &= ~self._is_solid_wall(front, put_there & looked_at, world_from_head)
        on_hud = self.follows(front) | (kinds[front["row"]] & ON_HUD > 0)
        self._least(row, "near", front, front["depth"], looked_at & put_there)
        self._least(row, "approached", front, front["depth"], looked_at & ~put_there)
        self._least(row, "hud", front, front["depth"], clear & on_hud)

        covers = looked_at & (overlays["row"] >= 0) & (things["row"] >= 0)
        behind, depths = things["depth"], overlays["depth"]
        self._least(row, "flat", overlays, behind, covers & (depths > _INFINITY))
        if covers.any():
            covers &= self.put_there(things, world_from_head)
        of_hud = kinds[overlays["row"]] & ON_HUD > 0
        for column, among in ("clash", ~of_hud), ("hud_clash", of_hud):
            self._least(row, column, overlays, 1 / depths - 1 / behind, covers & among)
            row[column] = max(-row[column], 0)

        wall = (things["size"] > _WALL_SIZE) & (kinds[things["row"]] & FIXTURE == 0)
        cuts = (things["inside"] | wall & (behind < _CUTTING)) & clear & ~self.follows(things)
        self._least(row, "walled", things, behind, cuts)
        row["walled"] = self._field.weights @ cuts

    def put_there(self, hits: Rows, world_from_head: Floats) -> Flags:
        """Whether each point was about as near when the app last placed it or the player."""
        placed_from = self._census.nodes["placed_from"][hits["row"]]
        then = size(moved(world_from_head, hits["now"]) - placed_from) / self._app.player.scale
        return np.asarray((then < hits["depth"] + 0.05) | self.follows(hits))

    def follows(self, hits: Rows) -> Flags:
        """Whether each goes with the head."""
        nodes, rows = self._census.nodes, hits["row"]
        follows: Flags = (nodes["kind"][rows] & ON_HEAD > 0) | (nodes["kept_up"][rows] >= 2)
        return follows & (rows >= 0)

    def notice_followers(self, hits: Rows, last: Floats, real: Floats, dt: float) -> None:
        """Some are moved along with the head by the app's own code. The matrices lead to where the
        view was `dt` ago, and to where the head's own motion alone would have had it."""
        if math.acos(np.clip((np.trace(real) - 2) / 2, -1, 1)) < math.radians(_TURNING) * dt:
            return
        hits = hits.compress(hits["row"] >= 0)
        points, kept_up = hits["now"], self._census.nodes["kept_up"]
        if_still = size(crossing(points, moved(real, points), dt))
        keeps_up = size(crossing(points, moved(last, hits["before"]), dt)) < 0.1 * if_still
        votes = np.bincount(hits["row"], keeps_up - 0.5)
        rows = np.flatnonzero(votes)
        kept_up[rows] = np.minimum(kept_up[rows] + 1, 2) * (votes[rows] > 0)

    def is_veil(self, hits: Rows) -> Flags:
        """An app's own fade, tint or vignette: black or see-through, and all round the head."""
        veils: Flags = self.follows(hits) & (hits["size"] > 0.9 * hits["depth"])
        for number in set(hits["row"][veils].tolist()):
            node = self._app.scene.table.nodes[number]
            assert node
            black = max(node.color) * max(node.material.color) < 0.05
            if not (black or node.opacity * node.material.opacity < 1):
                veils &= hits["row"] != number
        return veils

    def _is_solid_wall(self, hits: Rows, among: Flags, world_from_head: Floats) -> Flags:
        """One may be stood beside a wall. It is not there to be looked at."""
        near: Flags = among & (hits["depth"] < _ARMS_LENGTH) & (hits["size"] > _WALL_SIZE)
        if not near.any():
            return near
        eye, point = world_from_head[:3, 3], moved(world_from_head, hits["now"][near][:1])[0]
        felt = self._app.physics.raycast(eye, point - eye, 1.1 * math.dist(eye, point))
        return np.asarray(near & (felt is not None))

    def _least(self, row: Rows, column: str, hits: Rows, values: Floats, among: Flags) -> None:
        values = np.where(among & (hits["row"] >= 0), values, np.inf)
        ray = values.argmin()
        row[column] = values[ray]
        if values[ray] < np.inf:
            row[f"{column}_node"] = self.number(self._app.scene.table.nodes[hits["row"][ray]])
