"""The app's side of a replay: it is given all that came from outside, and checked."""

from contextlib import ExitStack, closing

from otolith.app.simulation import Simulation
from otolith.assets import box
from otolith.devices.replay import Replay
from otolith.recording.digest import Digest
from otolith.recording.packing import Packer, state_in
from otolith.recording.schema import STATE
from otolith.scene import Node


class Playback:
    def __init__(self, replay: Replay, simulation: Simulation, cleanup: ExitStack) -> None:
        self._replay, self._simulation = replay, simulation
        digest = Digest(simulation.scene, replay.about["format"])
        self._digest = cleanup.enter_context(closing(digest))
        self._packer = Packer(simulation.motion, replay.stats)
        self._visor = self._stand_aside() if replay.has_onlooker else None
        cleanup.callback(setattr, simulation.trackers, "recorded", None)

    def before_frame(self) -> None:
        self._simulation.trackers.recorded = self._replay.frame.trackers
        self._simulation.scene.loads_due = self._replay.frame.loads

    def after_frame(self) -> None:
        replay = self._replay
        if self._visor:
            motion = self._simulation.motion
            self._visor.pose, self._visor.scale = motion.head, motion.rig.scale
        if replay.difference is None and (cause := self._difference()):
            number, inputs = replay.frame[:2]
            replay.difference = f"Frame {number} ({inputs.time:.3f} s) differs: {cause}."
        replay.finished |= replay.check and replay.difference is not None

    def _difference(self) -> str | None:
        recorded, frame = self._replay.frame, self._simulation.frame
        assert frame
        state = state_in(self._packer.numbers(frame.inputs, frame.time, frame.dt))
        if state != recorded.state:
            values = zip(STATE.units, state, recorded.state, strict=True)
            return next(
                f"{it} is {now!r}, and was {then!r}" for it, now, then in values if now != then
            )
        if self._digest.take() != recorded.digest:
            return "the app's nodes are not as they were"
        return None

    def _stand_aside(self) -> Node:
        """An onlooker sees where the head was, and not the vignette and fades that hang on it."""
        scene = self._simulation.scene
        self._simulation.motion.head_node().seen_by = ()
        return scene.fixture(scene.add(box((0.18, 0.1, 0.12)), color="tomato", name="visor"))
