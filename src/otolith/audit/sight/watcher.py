"""Turns glances at a running app into sightings."""

import math
from collections import deque
from typing import NamedTuple

import numpy as np

from otolith.app import App
from otolith.audit.measures.series import size
from otolith.audit.sight.census import Census
from otolith.audit.sight.depths import Depths
from otolith.audit.sight.eye import Eye
from otolith.audit.sight.field import Field
from otolith.audit.sight.flow import MOVING, flow_of
from otolith.audit.sight.matrices import matrix_of
from otolith.audit.sight.sightings import RATE, SIGHTING, FlowField, Sightings
from otolith.audit.trace import Floats
from otolith.headset import View
from otolith.scene import Node, Survey

_EXHIBIT = 2.5  # metres across. What is smaller is a thing to look at, and not the surroundings.
_EXPOSURE = 1 / 30  # seconds, in which whatever moves smoothly enough to flow has moved
_WORST, _APART = 4, 3.0  # how many flow fields are kept, and the seconds between them


class _Viewpoint(NamedTuple):
    time: float
    world_from_room: Floats
    world_from_head: Floats


class Watcher:
    def __init__(self, app: App, survey: Survey, view: View) -> None:
        self._app, self._survey, self._field = app, survey, Field(view.eyes)
        self._census, self._depths = Census(app, survey), Depths(app, survey, self._field)
        self._eye = Eye(survey, self._census, self._field)
        self._rows: list[bytes] = []
        self._worst: list[tuple[float, FlowField]] = []
        self._peak: FlowField | None = None
        self._peak_flow = MOVING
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
        worst = [field for _, field in sorted(self._worst, key=lambda it: -it[0])]
        if (peak := self._peak) and peak.mean > 1.5 * max((it.mean for it in worst), default=0):
            worst = [peak, *worst[: _WORST - 1]]
        worst.sort(key=lambda it: it.time)
        return Sightings(
            np.frombuffer(b"".join(self._rows), SIGHTING), list(self._depths.names), worst
        )

    def _look(self, before: _Viewpoint, now: _Viewpoint, moved_by: int) -> None:
        player, field, row = self._app.player, self._field, np.zeros((), SIGHTING)
        glance = self._eye.look(np.linalg.inv(now.world_from_head), player.scale)
        room_from_head = np.linalg.solve(now.world_from_room, now.world_from_head)
        # Each takes a point in the head's axes to where another viewpoint would have had it.
        last_frames = np.linalg.solve(before.world_from_head, now.world_from_head)
        last_rigs = np.linalg.solve(before.world_from_room @ room_from_head, now.world_from_head)
        dt, seen, depths = now.time - before.time, glance.seen, self._depths
        real = np.linalg.solve(last_rigs, last_frames)
        self._census.notice_followers(glance.front, last_frames, real, dt)
        self._census.describe(glance, now.world_from_head)

        clear = field.clearness(player.vignette, player.darkness)
        if (follows := seen["follows"] | glance.overlays["follows"]).any():
            clear *= ~(depths.is_veil(glance.overlays) | depths.is_veil(seen))
            row["locked"] = field.weights @ (clear * follows)
        weights = field.weights * clear * self._contrast(seen["depth"] * player.scale)
        vectors, flow = flow_of(seen, field.directions, weights, last_rigs, dt)

        row["time"], row["moved_by"] = now.time, moved_by
        row["flow"], row["share"], row["of_scene"], row["coherence"] = flow[:4]
        row["implied"] = (flow.implied.reshape(2, 3) @ room_from_head[:3, :3].T).ravel()
        self.restless = None
        if flow.share > 0.1 and (hit := seen["row"] >= 0).any():
            by_node = np.bincount(seen["row"][hit], (size(vectors) * weights)[hit])
            self.restless = self._survey.node_at(int(by_node.argmax()))
            row["flow_node"] = depths.number(self.restless)
            row["surrounds"] = flow.extent > _EXHIBIT or (
                flow.share > 0.8 and (seen["put_there"] | ~hit).mean() > 0.3
            )
        depths.measure(row, glance, now.world_from_head, clear > 0.5)
        self._rows.append(row.tobytes())
        moment = field.directions, seen["depth"], vectors, clear
        self._keep_if_bad(FlowField(now.time, flow.mean, *moment))

    def _contrast(self, distances: Floats) -> Floats:
        """Fog hides what is far, and a plain sky has nothing in it to see move."""
        scene, hit = self._app.scene, distances < np.inf
        sky = scene.sky.panorama is not None and scene.background is None
        return np.where(
            hit, 0.05 ** (np.where(hit, distances, 0) / (scene.fog.distance or np.inf)), sky
        )

    def _keep_if_bad(self, moment: FlowField) -> None:
        """The peak, unless it is a jump. For the rest it is flow that lasts that counts."""
        if self._flows[-1] > moment.mean / 2 and moment.mean > self._peak_flow:
            self._peak, self._peak_flow = moment, moment.mean
        self._flows.append(moment.mean)
        score = min(self._flows)
        rivals = [it for it in self._worst if moment.time - it[1].time < _APART]
        if moment.mean < 2 * score and score > max((it[0] for it in rivals), default=MOVING):
            others = self._worst[: len(self._worst) - len(rivals)]
            self._worst = [*others, (score, moment)]
            if len(self._worst) > _WORST:
                del self._worst[int(np.argmin([it[0] for it in self._worst]))]
