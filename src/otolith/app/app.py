"""The app: all that a program is given."""

import functools
import os
import secrets
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import TYPE_CHECKING, Literal, TypeVar, cast

import numpy as np

from otolith.app.frame import Frame
from otolith.app.launch import Launch, spare_from_collection
from otolith.app.session import PastFrameLimit, Session
from otolith.app.simulation import Simulation
from otolith.assets import ColorLike
from otolith.devices import Device
from otolith.devices.replay import Replay
from otolith.headset import Profile
from otolith.jit import announcing_compilation
from otolith.player import Comfort
from otolith.scene import Node
from otolith.spatial import VectorLike
from otolith.tracking import PoseSource

if TYPE_CHECKING:
    from otolith.app.recorder import Recorder
    from otolith.app.tasks import Procedure, Task, Tasks, Wait
    from otolith.audio import Audio
    from otolith.interaction.water import Water

D = TypeVar("D", bound=Device)
T = TypeVar("T")
U = TypeVar("U", bound=Callable[[Frame], object])

_PARTS = {
    "comfort",
    "scene",
    "physics",
    "player",
    "hands",
    "ui",
    "hud",
    "crosshair",
    "menu",
    "seed",
}


class App:
    """A scene, a player in it, and the functions that bring it to life.

    Without a `profile`, the player's saved one is used on a headset or in a window, and an average
    adult's when headless. `seed` seeds `app.random`.
    """

    def __init__(
        self,
        *,
        comfort: Comfort | None = None,
        profile: Profile | None = None,
        seed: int | None = None,
    ) -> None:
        if not isinstance(profile, Profile | None):
            raise TypeError(f"profile must be an ot.Profile, not {profile!r}")
        if not isinstance(comfort, Comfort | None):
            raise TypeError(f"comfort must be an ot.Comfort, not {comfort!r}")
        self.comfort = comfort or Comfort()
        self._simulation = parts = Simulation(self.comfort, self.quit)
        self.scene, self.physics = parts.scene, parts.scene.physics
        self.player, self.hands = parts.player, parts.hands
        self.ui, self.hud = parts.ui, parts.hud
        self.crosshair, self.menu = parts.crosshair, parts.menu
        seeds = Launch.current().seed, seed, secrets.randbits(32)
        self.seed = next(it for it in seeds if it is not None)
        self._profile = profile
        self._session: Session | None = None
        self._tasks: Tasks | None = None

    def __setattr__(self, name: str, value: object) -> None:
        if name in _PARTS and name in vars(self):
            raise AttributeError(f"app.{name} cannot be replaced. Change its own values instead.")
        super().__setattr__(name, value)

    @property
    def frame(self) -> Frame | None:
        """The latest frame."""
        return self._simulation.frame

    @property
    def running(self) -> bool:
        """Whether a session is open."""
        return self._session is not None

    @property
    def device(self) -> Device:
        """The session's, with its `stats`, `resolution`, `spectator` and `expect_load`."""
        return self._current_session().device

    @functools.cached_property
    def random(self) -> np.random.Generator:
        """Take chance from here, and the same inputs and seed give the same run."""
        return np.random.default_rng(self.seed)

    @functools.cached_property
    def audio(self) -> "Audio":
        """Spatial sound. If it is first touched in mid-session, the first sound comes late."""
        from otolith.audio import Audio

        self._simulation.audio = audio = Audio(self.scene)
        if self._session:
            self._session.open_audio(wait=False)
        return audio

    @functools.cached_property
    def recorder(self) -> "Recorder":
        """Adds the app's own values, events and nodes to a recording."""
        from otolith.app.recorder import Recorder

        return Recorder(self._simulation)

    @functools.cached_property
    def wait(self) -> "Wait":
        """What a task can await."""
        from otolith.app.tasks import Wait

        return Wait(self._simulation)

    def task(self, procedure: "Procedure[T]") -> "Task[T]":
        """Decorate an `async def` function, or pass a call of one, to run it among the updates.
        The end of the session cancels it."""
        from otolith.app.tasks import Tasks

        self._tasks = self._tasks or Tasks(self._simulation)
        return self._tasks.start(procedure)

    def update(self, function: U) -> U:
        """Decorate a function of a `Frame`, to have it called on every frame."""
        return self._simulation.updates(function)

    def remove_update(self, function: Callable[[Frame], object]) -> None:
        self._simulation.updates.remove(function)

    def track(
        self, target: Literal["head", "left", "right"] | Node, source: PoseSource | None
    ) -> None:
        """Drive something by a tracker of your own, with poses in the room. None ends it."""
        self._simulation.trackers.assign(target, source)

    def add_water(
        self,
        size: float | Sequence[float] = 2.0,
        position: VectorLike = (0, 0, 0),
        *,
        depth: float = 1.0,
        spacing: float = 0.025,
        wave_speed: float = 0.8,
        damping: float = 0.6,
        color: ColorLike = "#2a8fb0",
    ) -> "Water":
        """A surface that follows the wave equation, on a grid of points `spacing` apart."""
        from otolith.interaction.water import Water

        return Water(
            self.scene, self.hands, size, position,
            depth=depth, spacing=spacing, wave_speed=wave_speed, damping=damping, color=color,
        )  # fmt: skip

    def quit(self) -> None:
        """End the session after this frame."""
        if self._session:
            self._session.device.finished = True

    def run(
        self, device: Device | None = None, record: str | os.PathLike[str] | None = None
    ) -> None:
        """Run until the session ends. With no device, take the best there is and say which."""
        launch = Launch.current()
        device = launch.device_for(device) or launch.choose_device()
        ways_to_quit = () if launch.must_finish else (KeyboardInterrupt,)
        with self.start(device, record), suppress(*ways_to_quit):
            while self.step():
                pass

    @contextmanager
    def start(self, device: D, record: str | os.PathLike[str] | None = None) -> Iterator[D]:
        """Open a session for a loop of your own, which calls `step`. `record` is a new file."""
        if self._session:
            raise RuntimeError("this app is already running")
        launch = Launch.current()
        launch.sessions += 1
        if launch.before_start:
            launch.before_start(self)
        own, device = device, cast(D, launch.device_for(device))
        if not isinstance(device, Device):
            raise TypeError(f"expected a device such as ot.Headless(), not {device!r}")
        with ExitStack() as cleanup:
            session = Session(self, self._simulation, device, launch, cleanup)
            with announcing_compilation():
                session.open(self._profile)
                session.record(record)
            cleanup.callback(lambda: self._tasks.cancel() if self._tasks else None)
            self._session = session
            cleanup.callback(setattr, self, "_session", None)
            if not launch.visitor:  # a server's apps come and go, and have to be collected
                spare_from_collection(cleanup)
            with suppress(PastFrameLimit):
                # A loop that scripts its own device may go on doing so, to no effect.
                yield own if isinstance(device, Replay) else device
            launch.take_screenshot(device)

    def step(self) -> bool:
        """Advance by one frame. Returns whether the session goes on."""
        return self._current_session().step()

    def _current_session(self) -> Session:
        if self._session is None:
            raise RuntimeError("there is no session: use `app.run()` or `with app.start(device):`")
        return self._session
