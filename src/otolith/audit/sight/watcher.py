"""Turns glances at a running app into sightings."""

import math
from collections import deque
from typing import Any, NamedTuple

import numpy as np

from otolith.app import App
from otolith.audit.measures.series import size
from otolith.audit.sight import flow
from otolith.audit.sight.census import FIXTURE, ON_HEAD, ON_HUD
from otolith.audit.sight.eye import Eye, Glance, matrix_of
from otolith.audit.sight.field import Field
from otolith.audit.sight.sightings import RATE, SIGHTING, FlowField, Sightings
from otolith.audit.trace import Flags, Floats, Rows
from otolith.headset import View
from otolith.scene import Node

_TURNING = 5.0  # degrees a second at which it shows whether a thing follows the head
_CUTTING = 0.1  # metres. A solid wall is kept further off than this.
_WALL_SIZE = 0.9  # the radius of the smallest thing that is one
_INFINITY = 50.0  # metres, where the eyes are within 0.08° of parallel
_SKY = 1e6
_EXPOSURE = 1 / 30  # seconds, in which whatever moves smoothly enough to flow has moved
_WORST, _APART = 4, 3.0  # how many flow fields are kept, and the seconds between them


class _Viewpoint(NamedTuple):
    time: float
    world_from_room: Floats
    world_from_head: Floats


class Watcher:
    def __init__(self, app: App, view: View) -> None:
        self._app, self._eye = app, Eye(app, Field(view.eyes))
        self._rows: list[bytes] = []
        self._names: dict[str, int] = {"": 0}
        self._worst: list[tuple[float, FlowField]] = []
        self._before: _Viewpoint | None = None
        self._count, self._due = 0, _EXPOSURE
        self._flows = deque([0.0], maxlen=RATE // 2)
        self.restless: Node | None = None
        """What makes most of the flow, if that is much."""

    def after_frame(self, time: float, period: float, view: View, moved_by: int) -> None:
        """A look has the motion since a moment a few frames back."""
        if time + period / 2 < self._due - (0 if self._before else _EXPOSURE):
            return
        rig, head = self._app.player.rig, view.world_from_head
        now = _Viewpoint(time, matrix_of(rig, view.scale), matrix_of(head, view.scale))
        if self._before and time > self._before.time:
            self._look(self._before, now, moved_by)
            # At uneven times, so as not to keep step with something that moves in steps.
            count = max(self._count + 1, math.ceil(time * RATE))
            self._before, self._count = None, count
            self._due = (count + count % 3 / 3 - 1 / 3) / RATE
        if time + period / 2 >= self._due - _EXPOSURE:
            self._before = now
            self._eye.remember()

    def finish(self) -> Sightings:
        self._eye.shapes.close()
        worst = sorted((field for _, field in self._worst), key=lambda it: it.time)
        return Sightings(np.frombuffer(b"".join(self._rows), SIGHTING), list(self._names), worst)

    def _look(self, before: _Viewpoint, now: _Viewpoint, moved_by: int) -> None:
        player, field, row = self._app.player, self._eye.field, np.zeros((), SIGHTING)
        glance = self._eye.look(np.linalg.inv(now.world_from_head), player.scale)
        room_from_head = np.linalg.solve(now.world_from_room, now.world_from_head)
        # Each takes a point in the head's axes to where another viewpoint would have had it.
        last_frames = np.linalg.solve(before.world_from_head, now.world_from_head)
        last_rigs = np.linalg.solve(before.world_from_room @ room_from_head, now.world_from_head)
        dt, seen = now.time - before.time, glance.seen
        self._notice_followers(glance, last_frames, np.linalg.solve(last_rigs, last_frames), dt)

        clear = field.clearness(player.vignette, player.darkness)
        clear *= ~(self._is_mask(glance.overlays) | self._is_mask(seen))
        hit, follows = seen["row"] >= 0, self._follows(seen)
        points = np.where(hit[:, None], seen["now"], field.directions * _SKY)
        earlier = _moved(last_rigs, np.where(hit[:, None], seen["before"], points))
        vectors = flow.crossing(points, earlier, dt) * ~follows[:, None]
        visible = clear * self._contrast(seen["depth"] * player.scale)
        summary = flow.summarize(points, vectors, field.weights * visible)

        row["time"], row["moved_by"] = now.time, moved_by
        row["flow"], row["share"], row["of_scene"], row["coherence"] = summary[:4]
        row["implied"] = (summary.implied.reshape(2, 3) @ room_from_head[:3, :3].T).ravel()
        row["locked"] = field.weights @ (clear * (follows | self._follows(glance.overlays)))
        self.restless = None
        if summary.share > 0.1 and hit.any():
            by_node = np.bincount(seen["row"][hit], (size(vectors) * field.weights * visible)[hit])
            self.restless = self._app.scene.table.nodes[int(by_node.argmax())]
            row["flow_node"] = self._number(self.restless)
        self._measure_depths(row, glance, now.world_from_head, clear > 0.5)
        self._rows.append(row.tobytes())
        moment = field.directions, seen["depth"], vectors * (visible > 0)[:, None], clear
        self._keep_if_bad(FlowField(now.time, summary.mean, *moment))

    def _measure_depths(self, row: Rows, glance: Glance, to_world: Floats, clear: Flags) -> None:
        field, nodes = self._eye.field, self._eye.census.nodes
        _, things, overlays, front = glance
        if self._app.menu.is_open or not len(nodes):
            row["near"] = row["approached"] = row["hud"] = row["flat"] = np.inf
            return
        looked_at = clear & field.central
        put_there = self._was_put_there(front, to_world)
        on_hud = self._follows(front) | (nodes["kind"][front["row"]] & ON_HUD > 0)
        self._least(row, "near", front, front["depth"], looked_at & put_there)
        self._least(row, "approached", front, front["depth"], looked_at & ~put_there)
        self._least(row, "hud", front, front["depth"], clear & on_hud)

        covers = looked_at & (overlays["row"] >= 0) & (things["row"] >= 0)
        self._least(
            row, "flat", overlays, things["depth"], covers & (overlays["depth"] > _INFINITY)
        )
        nearer_by = 1 / things["depth"] - 1 / overlays["depth"]
        covers &= self._was_put_there(things, to_world)
        self._least(row, "clash", overlays, -nearer_by, covers)
        row["clash"] = max(-row["clash"], 0)

        wall = (things["size"] > _WALL_SIZE) & (nodes["kind"][things["row"]] & FIXTURE == 0)
        cuts = (things["inside"] | wall & (things["depth"] < _CUTTING)) & ~self._follows(things)
        row["walled"] = field.weights @ (cuts & clear)
        row["walled_node"] = self._name_at(things, np.argmax(cuts)) if cuts.any() else 0

    def _least(self, row: Rows, column: str, hits: Rows, values: Floats, among: Flags) -> None:
        values = np.where(among & (hits["row"] >= 0), values, np.inf)
        ray = values.argmin()
        row[column] = values[ray]
        row[f"{column}_node"] = self._name_at(hits, ray) if values[ray] < np.inf else 0

    def _was_put_there(self, hits: Rows, to_world: Floats) -> Flags:
        """Whether each point was about as near when the app last placed it or the player."""
        placed_from = self._eye.census.nodes["placed_from"][hits["row"]]
        then = size(_moved(to_world, hits["now"]) - placed_from) / self._app.player.scale
        return np.asarray((then < hits["depth"] + 0.05) | self._follows(hits))

    def _notice_followers(self, glance: Glance, last: Floats, real: Floats, dt: float) -> None:
        """Some are moved along with the head by the app's own code."""
        if np.arccos(min((np.trace(real[:3, :3]) - 1) / 2, 1)) < math.radians(_TURNING) * dt:
            return
        hits = glance.front.compress(glance.front["row"] >= 0)
        points, kept_up = hits["now"], self._eye.census.nodes["kept_up"]
        if_still = size(flow.crossing(points, _moved(real, points), dt))
        keeps_up = size(flow.crossing(points, _moved(last, hits["before"]), dt)) < 0.1 * if_still
        votes = np.bincount(hits["row"], keeps_up - 0.5)
        rows = np.flatnonzero(votes)
        kept_up[rows] = np.minimum(kept_up[rows] + 1, 2) * (votes[rows] > 0)

    def _follows(self, hits: Rows) -> Flags:
        nodes, rows = self._eye.census.nodes, hits["row"]
        if not len(nodes):
            return np.zeros(len(hits), bool)
        follows: Flags = (nodes["kind"][rows] & ON_HEAD > 0) | (nodes["kept_up"][rows] >= 2)
        return follows & (rows >= 0)

    def _is_mask(self, hits: Rows) -> Flags:
        """An app's own fade or vignette: something black that follows the head."""
        masks = self._follows(hits)
        for number in np.unique(hits["row"][masks]).tolist():
            node = self._app.scene.table.nodes[number]
            if not (node and max(node.color) * max(node.material.color) < 0.05):
                masks &= hits["row"] != number
        return masks

    def _contrast(self, distances: Floats) -> Floats:
        """Fog hides what is far, and a plain sky has nothing in it to see move."""
        scene, hit = self._app.scene, distances < np.inf
        sky = scene.sky.panorama is not None and scene.background is None
        return np.where(
            hit, 0.05 ** (np.where(hit, distances, 0) / (scene.fog.distance or np.inf)), sky
        )

    def _keep_if_bad(self, moment: FlowField) -> None:
        """It is flow that lasts that counts, and not a jump or a post going by."""
        self._flows.append(moment.mean)
        score = min(self._flows)
        rivals = [it for it in self._worst if moment.time - it[1].time < _APART]
        if moment.mean < 2 * score and score > max((it[0] for it in rivals), default=flow.MOVING):
            others = self._worst[: len(self._worst) - len(rivals)]
            self._worst = [*others, (score, moment)]
            if len(self._worst) > _WORST:
                del self._worst[int(np.argmin([it[0] for it in self._worst]))]

    def _name_at(self, hits: Rows, ray: Any) -> int:
        return self._number(self._app.scene.table.nodes[hits["row"][ray]])

    def _number(self, node: Node | None) -> int:
        return self._names.setdefault(str(node.name) if node else "", len(self._names))


def _moved(matrix: Floats, points: Floats) -> Floats:
    return points @ matrix[:3, :3].T + matrix[:3, 3]
