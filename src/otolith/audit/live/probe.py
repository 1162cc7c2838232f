"""Takes down what each frame of a running app did."""

import gc
import math
from collections import deque
from statistics import median

import numpy as np

from otolith.app import App
from otolith.audit.controls import held_controls
from otolith.audit.live.blame import Blame
from otolith.audit.live.script_time import ScriptTime
from otolith.audit.live.stopwatch import Stopwatch
from otolith.audit.sight.sightings import Sightings
from otolith.audit.sight.watcher import Watcher
from otolith.audit.trace import FRAME, Trace, spacing_of
from otolith.headset import View
from otolith.inputs import Head
from otolith.scene import Node, Survey
from otolith.spatial import UP, ZERO

_WARMING_UP, _SETTLED = 3, 10  # frames: whose cost is that of starting, and by which all is loaded
_BETWEEN_TRACES = 0.5  # seconds
_ROWS_A_PART = 4096


class Probe:
    """A device calls `pause` as it is polled, `resume` as it answers, and `present`."""

    def __init__(self, app: App, flow: bool, clock: ScriptTime) -> None:
        self._app, self._flow, self._clock = app, flow, clock
        self._watcher: Watcher | None = None
        self._survey = Survey(app.scene)
        self._blame, self._stopwatch = Blame(self._survey), Stopwatch()
        self._rows: list[tuple[object, ...]] = []
        self._parts = [np.zeros(0, FRAME)]
        self._costs = deque([0.0] * 5, maxlen=5)
        self._cost, self._cuts, self._traced_at = 0.0, -1, -math.inf
        self._carrier: Node | None = None

    @property
    def usual_cost(self) -> float:
        return median(self._costs)

    def pause(self) -> None:
        """A script's own loop does some of its work between steps."""
        self._cost = self._stopwatch.read()
        self._blame.enter_engine()

    def resume(self, time: float) -> None:
        self._clock.begin_frame(time)
        self._app.remove_update(self._after_updates)  # so that it stays the last
        self._app.update(self._after_updates)
        self._stopwatch.start()

    def _after_updates(self, _: object) -> None:
        self._cost += self._stopwatch.read()
        self._stopwatch.start()

    def present(self, view: View, real: Head, missed: int) -> None:
        app, player, frame, blame = self._app, self._app.player, self._app.frame, self._blame
        assert frame
        if frame.index >= _WARMING_UP:
            cost = self._cost + self._stopwatch.read_work()
            self._costs.append(min(cost, self.usual_cost) if blame.is_tracing else cost)
        blame.stop()

        inputs, (origin, facing), scale = frame.inputs, player.rig, view.scale
        back, (place, rotation), head = facing.inverse(), view.world_from_head, inputs.head
        cut, self._cuts, free = player.cuts != self._cuts, player.cuts, player.vehicle is None
        lost = 2 if not head.orientation_valid else int(not head.position_valid)
        unknown = not (real.position_valid and real.orientation_valid)
        called = blame.number(player.moved_by) if cut or not free else 0
        self._rows.append((
            inputs.time, (*origin, *facing), scale,
            (*back.apply(place - origin) / scale, *back * rotation),
            (*real.pose.position, *real.pose.rotation), tuple(player.velocity * frame.dt),
            inputs.period, self._costs[-1], *spacing_of(view.eyes),
            player.vignette, player.darkness, held_controls(inputs), missed,
            blame.culprit(self._carrier, "moved") or called,
            blame.culprit(self._carrier, "turned") or called,
            lost * inputs.focused, unknown, cut,
            any(event.kind in ("resumed", "recentered") for event in inputs.events),
            app.menu.is_open or view.dissolve is not None,
            free and app.comfort.move == "smooth", free and app.comfort.turn == "smooth",
        ))  # fmt: skip
        if len(self._rows) == _ROWS_A_PART:
            self._pack()

        if self._flow:
            watcher = self._watcher = self._watcher or Watcher(app, self._survey, view)
            scenery_line = blame.culprit(watcher.restless, "turned")
            watcher.after_frame(inputs.time, inputs.period, view, scenery_line)
        if frame.index == _SETTLED:  # or collecting our kernels would seem the app's own hitch
            gc.freeze()
        self._look_for_culprits(inputs.time)
        self._stopwatch.start()

    def finish(self) -> tuple[Trace, Sightings | None]:
        self._app.remove_update(self._after_updates)
        self._blame.stop()
        self._survey.close()
        self._pack()
        trace = Trace(np.concatenate(self._parts), lines=list(self._blame.lines))
        return trace, self._watcher.finish() if self._watcher else None

    def _pack(self) -> None:
        self._parts.append(np.array(self._rows, FRAME))
        self._rows = []

    def _look_for_culprits(self, time: float) -> None:
        player = self._app.player
        carried = player.velocity != ZERO or player.turn_rate or player.vehicle
        if not carried:
            self._carrier = None
        if time - self._traced_at < _BETWEEN_TRACES:
            return
        if carried:
            self._carrier = player.vehicle or self._ground()
        suspects = self._carrier, self._watcher.restless if self._watcher else None
        if present := [it for it in suspects if it is not None and not it.removed]:
            self._traced_at = time
            self._blame.start(present)

    def _ground(self) -> Node | None:
        reach = 0.3 * self._app.player.scale
        hit = self._app.physics.raycast(self._app.player.feet + UP * reach, -UP, 2 * reach)
        return hit.node if hit else None
