"""A device whose inputs come from a recording, and which shows the result on another device.

The simulation always gets the recorded inputs. A window or a picture shows what the recorded person
saw. A headset never does: its wearer is an onlooker, who keeps their own tracking.
"""

import io
import math
import os
from contextlib import ExitStack, nullcontext, redirect_stdout
from time import perf_counter
from typing import TYPE_CHECKING

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from otolith.devices.device import Device
from otolith.devices.onlooker import Onlooker
from otolith.devices.simulated import Simulated
from otolith.errors import FileError
from otolith.headset import Eye, Profile, View
from otolith.inputs import Inputs
from otolith.scene import Scene
from otolith.signals import Signal
from otolith.spatial import number

if TYPE_CHECKING:
    from otolith.audio.cues import CueTable
    from otolith.recording.packing import RecordedFrame

CONTROLS = "Space pauses. Right and left seek by 5 s, up and down by 30 s, and Home restarts."
_SEEKS = {"right": 5.0, "left": -5.0, "up": 30.0, "down": -30.0, "home": -math.inf}
_PAUSES = ("space", "right.primary", "left.primary")


class Replay(Device):
    """Plays a recording to its end, or to where it was first paused.

    With no `screen`, nothing is drawn. It runs in real time where a person is watching, and
    otherwise as fast as it can. With `check`, it stops at the first frame that differs.
    """

    def __init__(
        self,
        path: str | os.PathLike[str],
        screen: Device | None = None,
        *,
        check: bool = False,
        start: float = 0.0,
    ) -> None:
        from otolith.recording.reader import Reader

        self._file = Reader(path)
        self.path, self.about = self._file.path, self._file.about
        with self._file.blaming_the_file():
            self.seed, self.profile = int(self.about["seed"]), Profile(**self.about["profile"])
        self.screen, self.check, self._start = screen, check, number(start, "start", 0)
        self.personal = bool(screen and screen.personal)
        self.remote = bool(screen and screen.remote)
        self.has_onlooker = not isinstance(screen, Simulated | None)
        self.on_shown = Signal[float]()
        """The screen has a new picture, which is of this time."""
        self.eyes: tuple[Eye, ...] | None = None
        """For a flat screen, in place of its own."""
        self.paused = self.reached_gap = False
        self.played = 0
        self.difference: str | None = None
        """How the first frame that differed from the recording did so."""
        self.rewind_to: float | None = None
        """An app cannot run backwards. This asks for a fresh one, to be played up to that time."""
        self._next: RecordedFrame | None = None

    @property
    def ended(self) -> bool:
        """Whether all that can be played has been."""
        return bool(self.played) and self._next is None

    def open(self, scene: Scene, profile: Profile, cleanup: ExitStack) -> None:
        self._frames, self.played = self._file.frames(), 0
        self._read_ahead()
        if self._next is None:
            raise FileError(f"{self.path} has no first frame, so there is nothing to replay.")
        self._clock = max(self._start, self._next.inputs.time)
        self._view: View | None = None
        self._live: Inputs | None = None
        self._deadline: float | None = None
        self._onlooker = Onlooker()
        if self.screen:
            # A window lists keys that do nothing here.
            with nullcontext() if self.remote else redirect_stdout(io.StringIO()):
                self.screen.open(scene, profile, cleanup)
        if self.personal:
            print(CONTROLS)

    def poll(self) -> Inputs | None:
        if self.screen and self._deadline is None and not self._poll_screen(self.screen):
            return None
        if not (self._next and self._is_due()):
            self.finished |= self._next is None
            self._show()
            return None
        self.frame = frame = self._next
        self.played += 1
        self._read_ahead()
        self.finished |= self._next is None
        self.stats.begin(frame.inputs.time, frame.inputs.period)
        return frame.inputs

    def present(self, view: View) -> None:
        self._view = view
        self.stats.end()
        # To catch up, frames go unshown; but never for so long that the screen misses one.
        if not (self.personal and self._is_due() and perf_counter() < (self._deadline or 0)):
            self._show()

    def hear(self, cues: "CueTable") -> None:
        if self.screen:
            self.screen.hear(cues)

    def screenshot(self) -> NDArray[np.uint8]:
        if not self.screen:
            raise RuntimeError("this replay has no picture: give it a screen")
        self._show()
        return self.screen.screenshot()

    def _read_ahead(self) -> None:
        self._next = next(self._frames, None)
        if self._next and self._next.number != self.played:
            self._next, self.reached_gap = None, True

    def _is_due(self) -> bool:
        return bool(self._next and (not self.personal or self._next.inputs.time <= self._clock))

    def _poll_screen(self, screen: Device) -> bool:
        """Returns whether it wants a picture."""
        live, before = screen.poll(), self._live
        self.finished |= screen.finished
        if live:
            self._live, self._deadline = live, perf_counter() + live.period / 2
            if self.personal and before:
                self._follow_controls(live, before)
        return bool(live)

    def _follow_controls(self, live: Inputs, before: Inputs) -> None:
        def pressed(control: str) -> bool:
            return live.holds(control) and not before.holds(control)

        now = self.frame.inputs.time
        if any(map(pressed, _PAUSES)):
            self.paused, self._clock = not self.paused, now
            print(f"{'Paused at' if self.paused else 'Playing from'} {now:.2f} s.")
        if step := sum(seconds for key, seconds in _SEEKS.items() if pressed(key)):
            if step < 0:
                self.rewind_to, self.finished = max(now + step, 0.0), True
                if self.screen:
                    self.screen.reopening = True
            else:
                self._clock += step
        elif not self.paused:
            self._clock += min(live.time - before.time, 0.1)

    def _show(self) -> None:
        if not (self.screen and self._view and self._live) or self._deadline is None:
            return
        if self.remote:  # it places its own watchers
            view = self._view
        elif self.has_onlooker:
            head = self.screen.fresh_head() or self._live.head.pose
            view = View(self._onlooker.follow(self._view, head), self._view.scale, self._live.eyes)
        else:
            view = replace(self._view, eyes=self.eyes or self._live.eyes)
        self.screen.present(view)
        self._deadline = None
        self.on_shown.emit(self.frame.inputs.time)
