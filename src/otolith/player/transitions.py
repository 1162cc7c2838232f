"""Getting from one place to another without moving in between. Tracking runs throughout."""

import copy
from collections.abc import Callable

from otolith.player.comfort import TRANSITIONS
from otolith.player.rig import Rig
from otolith.signals import callback
from otolith.spatial import Pose, one_of, positive

_USUAL_SECONDS = {"cut": 0.0, "blink": 0.2, "fade": 0.8, "dissolve": 0.6}


class Transition:
    """A fade or a blink does its action in the dark, half way. The others do it at once."""

    def __init__(self, action: Callable[[], object], kind: str, seconds: float | None) -> None:
        self.kind = one_of(kind, "transition", TRANSITIONS)
        usual = seconds is None or kind == "cut"
        self._seconds = _USUAL_SECONDS[kind] if usual else positive(seconds or 0, "seconds")
        self._action: Callable[[], object] | None = callback(action)
        self.covers = kind in ("fade", "blink")
        self.progress = 0.0

    @property
    def done(self) -> bool:
        return self.progress >= 1

    @property
    def cover(self) -> float:
        """How far a fade or a blink has closed."""
        return 1 - abs(2 * self.progress - 1)

    def advance(self, dt: float) -> None:
        self.progress = min(self.progress + dt / self._seconds, 1.0) if self._seconds else 1.0
        if self._action and self.covers:
            if self.progress < 0.5:
                return
            self.progress = 0.5  # however long the frame, one is wholly dark
        self.act()

    def act(self) -> bool:
        """Returns whether the action had yet to be done."""
        action, self._action = self._action, None
        if action:
            action()
        return action is not None


class Transitions:
    """One at a time. A new one first does the action of any that it interrupts, and takes the
    view as covered as it finds it."""

    def __init__(self, rig: Rig) -> None:
        self._rig = self._before = rig
        self.current: Transition | None = None

    def begin(self, transition: Transition) -> Transition:
        while (old := self.current) and old.act():  # which may begin yet another
            pass
        if old and old.covers and old.progress >= 0.5 and transition.kind == "cut":
            transition.advance(0.0)  # the view goes on opening
            return transition
        if old:
            transition.progress = old.cover / 2 if old.covers and transition.covers else 0.0
            old.progress = 1.0
        self._before, self.current = copy.copy(self._rig), transition
        self.advance(0.0)
        return transition

    def advance(self, dt: float) -> None:
        if transition := self.current:
            transition.advance(dt)
            if transition.done and self.current is transition:
                self.current = None

    def cover(self, kind: str) -> float:
        return self.current.cover if self.current and self.current.kind == kind else 0.0

    def dissolve(self, room_head: Pose) -> tuple[Pose, float] | None:
        """The head as it would be in the place that is being left, and how much of that shows."""
        if self.current and self.current.kind == "dissolve":
            return self._before.to_world(room_head), 1 - self.current.progress
        return None
