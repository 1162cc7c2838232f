"""One run of an app under the probe."""

import math
import traceback
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, TypeAlias

from otolith.app import App, Launch
from otolith.app.scripts import run_script, script_traceback
from otolith.audit.live.probe import Probe
from otolith.audit.live.script_time import ScriptTime
from otolith.audit.live.stand_ins import Bench, Enough, Rerun
from otolith.audit.live.visitor import Visitor
from otolith.audit.recordings import read_recording
from otolith.audit.sight.sightings import Sightings
from otolith.audit.tables import from_motion, in_the_room
from otolith.audit.trace import Trace
from otolith.devices import Headless
from otolith.devices.simulated import Simulated
from otolith.errors import OtolithError
from otolith.tracking import Motion

Program: TypeAlias = App | Callable[[], App] | Path

USUAL_SECONDS = 60.0


class Observation(NamedTuple):
    trace: Trace
    sightings: Sightings | None
    driven_by: str
    failure: str | None = None
    """The traceback of an app that did not get to the end."""


@dataclass
class Session:
    program: Program
    arguments: Sequence[object]
    inputs: Motion | Path | None
    """A path is a recording's."""
    device: Headless | None
    seconds: float | None
    seed: int
    flow: bool

    def run(self) -> Observation:
        self._probe: Probe | None = None
        self._clock = ScriptTime()
        self._stand_in = stand_in = (
            Rerun(self.inputs, self.seconds or math.inf)
            if isinstance(self.inputs, Path)
            else Bench(self._choose_device)
        )
        seed = stand_in.seed if isinstance(stand_in, Rerun) else self.seed
        records = not isinstance(self.program, Path)  # a study's files are for real people
        self._launch = Launch(
            stand_in, records=records, must_finish=True, seed=seed, before_start=self._begin
        )
        try:
            failure = self._run_program()
        finally:
            trace, sightings = self._probe.finish() if self._probe else (None, None)
        if not (trace and len(trace.frames) > 1):
            raise OtolithError(
                f"The app failed before it could be audited.\n{failure.rstrip()}"
                if failure
                else "The app ended before its second frame, so there is nothing to audit."
            )
        trace.ipd = self._app.player.profile.ipd
        if isinstance(self.inputs, Motion) and self.inputs.rig:
            # The table says what was asked for and drawn no better for having been given a scene.
            table = from_motion(self.inputs, "The motion table").until(trace.duration)
            return Observation(table, sightings, "a motion table", failure)
        if self._launch.sessions > 1:
            trace.remarks.append("The script starts more than one session. This was the first.")
        if isinstance(stand_in, Rerun):
            driven_by = _finish_rerun(stand_in, trace)
        else:
            driven_by = _finish_bench(stand_in, trace)
        return Observation(trace, sightings, driven_by, failure)

    def _run_program(self) -> str | None:
        """Returns a script's failure. Those of an app that was handed over are the caller's."""
        if not isinstance(program := self.program, Path):
            with suppress(Enough), self._launch.applied():
                app = program if isinstance(program, App) else program()
                if not isinstance(app, App):
                    raise TypeError(f"{program!r} must return an ot.App, not {app!r}")
                with app.start(self._stand_in):
                    while app.step():
                        pass
            return None
        try:
            with suppress(Enough):
                run_script(program, self.arguments, self._launch, self._clock.names())
        except SystemExit as error:
            if error.code:
                return "".join(traceback.format_exception_only(error))
        except Exception as error:
            if isinstance(error, OtolithError) and not self._probe:
                raise
            return script_traceback(error, program)
        return None

    def _begin(self, app: App) -> None:
        if self._probe:
            raise Enough
        self._app = app
        self._probe = self._stand_in.probe = Probe(app, self.flow, self._clock)

    def _choose_device(self) -> Headless:
        bench, device = self._stand_in, self.device or self._launch.passed_over
        assert isinstance(bench, Bench)
        if not isinstance(device, Headless):
            device = (
                Headless(device.headset, motion=device.motion, faults=device.faults)
                if isinstance(device, Simulated)
                else Headless()
            )
        if isinstance(self.inputs, Motion):
            device.motion = in_the_room(self.inputs)
        bench.visitor = None if device.motion else Visitor(self._app, device, self.seed)
        bench.seconds = self.seconds or (device.motion.duration if device.motion else USUAL_SECONDS)
        return device


def _finish_bench(bench: Bench, trace: Trace) -> str:
    frames, visitor = trace.frames, bench.visitor
    frames["lost"] *= ~frames["unknown"] | (visitor is not None)  # a file's gaps are not the app's
    trace.latency = bench.faults.latency if bench.faults else 0.0
    wanted = min(bench.seconds, bench.motion.duration if bench.motion else math.inf)
    if trace.duration < wanted - 0.1:
        trace.remarks.append(f"The app ended after {trace.duration:.1f} s of {wanted:g}.")
    if visitor is None:
        return "recorded motion"
    if visitor.gave_way_at is None:
        trace.simulated_user = True
        return "a simulated user"
    trace.remarks.append(f"The script worked the device itself from {visitor.gave_way_at:.1f} s.")
    return "the script"


def _finish_rerun(rerun: Rerun, trace: Trace) -> str:
    if rerun.reached_gap:
        trace.remarks.append(f"Recording was paused at {trace.duration:.1f} s, so this ends there.")
    if rerun.difference:
        trace.remarks.append(f"This app is not quite the one recorded. {rerun.difference}")
    else:  # how long the frames took then is what counts
        recorded = read_recording(rerun.path)
        for column in "cost", "missed":
            trace.frames[column] = recorded.frames[column][: len(trace.frames)]
        trace.ipd, trace.latency = recorded.ipd, recorded.latency
    return "a recording's inputs"
