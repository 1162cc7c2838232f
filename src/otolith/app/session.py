"""One run of an app on one device: opening it, and the loop's one step."""

import os
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from otolith.app.failure import show_failure
from otolith.app.launch import Launch
from otolith.app.simulation import Simulation
from otolith.devices import Desktop, Device
from otolith.devices.puppet import CONTROLS
from otolith.devices.replay import Replay
from otolith.headset import Profile

if TYPE_CHECKING:
    from otolith.app.app import App


class PastFrameLimit(BaseException):
    """Leaves a script's own loop, which may never look at what `step` returns."""


class _Witness(Protocol):
    """A recorder or a replay, which sees each frame go by."""

    def before_frame(self) -> None: ...
    def after_frame(self) -> None: ...


class Session:
    def __init__(
        self, app: "App", simulation: Simulation, device: Device, launch: Launch, cleanup: ExitStack
    ) -> None:
        self.device = device
        self._app, self._simulation = app, simulation
        self._launch, self._cleanup = launch, cleanup
        self._frames_left = launch.frames
        self._witnesses: list[_Witness] = []

    def step(self) -> bool:
        device, simulation, witnesses = self.device, self._simulation, self._witnesses
        if self._frames_left == 0:
            raise PastFrameLimit
        if inputs := device.poll():
            try:
                for witness in witnesses:
                    witness.before_frame()
                simulation.advance(inputs, device.stats)
                view = simulation.view(device.fresh_head)
            except Exception as error:
                for witness in witnesses:  # so that the failure can be replayed
                    witness.after_frame()
                if device.personal:
                    show_failure(error, simulation, device, inputs, self._frames_left)
                    device.finished = True
                raise
            device.present(view)
            for witness in witnesses:
                witness.after_frame()
            if self._frames_left:
                self._frames_left -= 1
                device.finished |= not self._frames_left
        if device.finished and isinstance(device, Replay):
            self._frames_left = 0
        return not device.finished

    def open(self, profile: Profile | None) -> None:
        device, simulation, cleanup = self.device, self._simulation, self._cleanup
        if isinstance(device, Replay):
            profile = self._take_from_recording(device)
        elif device.personal:
            profile = profile or Profile.load()
            cleanup.callback(self._app.comfort.load())
        else:
            profile = profile or Profile()
        if device.personal:
            simulation.prepare()
        simulation.notices.list_keys(CONTROLS if isinstance(device, Desktop) else None)
        simulation.start_afresh()
        simulation.motion.begin(profile)
        for hand in simulation.motion.hands:
            hand.motor = device.vibrate
            cleanup.callback(setattr, hand, "motor", None)
        self.open_audio()
        simulation.ui.finish()
        simulation.scene.warm_up()
        device.follow(simulation.motion)
        device.open(simulation.scene, profile, cleanup)
        device.finished = False

    def open_audio(self, *, wait: bool = True) -> None:
        device = self.device
        if audio := self._simulation.audio:
            audio.open(device.personal and not device.remote, self._cleanup, wait=wait)
            if device.remote:
                audio.relay(device.hear, self._cleanup)

    def record(self, asked: str | os.PathLike[str] | None) -> None:
        """A script that is being replayed does not record again."""
        app, launch = self._app, self._launch
        paths = [launch.record or asked, app.recorder.path if "recorder" in vars(app) else None]
        if isinstance(self.device, Replay) or not launch.records:
            paths = [launch.record if launch.device else asked]
        if files := list(dict.fromkeys(Path(path) for path in paths if path is not None)):
            facts: dict[str, object] = {"seed": app.seed, "demo": launch.demo}
            if it := launch.visitor:
                facts["visitor"] = {"key": it.key, "can_vr": it.can_vr, "number": it.number}
            app.recorder.open(files, self.device, facts, self._cleanup)
            self._witnesses.append(app.recorder)

    def _take_from_recording(self, replay: Replay) -> Profile:
        """Saved settings are neither read nor written: the recorded ones stand in for them."""
        from otolith.app.playback import Playback

        app = self._app
        if app.seed != replay.seed:
            raise ValueError(f"to replay {replay.path}, make the app with seed={replay.seed}")
        app.comfort.choose(**replay.about["comfort_chosen"])
        app.recorder.notes = replay.about["notes"]
        self._witnesses.append(Playback(replay, self._simulation, self._cleanup))
        return replay.profile
