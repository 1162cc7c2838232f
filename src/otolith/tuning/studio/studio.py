"""One person tunes an app from inside it, as in section 3 of Henshall, Teahan and ap Cenydd."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import Self

import otolith as ot
from otolith.app import Launch
from otolith.devices.replay import Replay
from otolith.interaction import Gesture
from otolith.tuning.files import AnyPath
from otolith.tuning.studio.answers import LiveAnswers, RecordedAnswers
from otolith.tuning.studio.menu import Menu
from otolith.tuning.studio.moves import Moves, Outcome, Stage
from otolith.tuning.studio.pointing import Pointing
from otolith.tuning.tunable import Subject, Tunable
from otolith.tuning.tuner import Tuner

_FIRST_LOOK = 0.5  # seconds before a new candidate can be judged, so two thumbs count as one


class Studio:
    """Adds the gestures and the menu to a tunable app. Make it before the app starts, and close it.

    Every change to the tuner is saved to `save_to`, and the menu exports to `export_to`. A lone
    subject is always the selected one. In a replay, the tuner and both files are left alone.
    """

    def __init__(
        self, tunable: Tunable, tuner: Tuner, *, export_to: AnyPath, save_to: AnyPath | None = None
    ) -> None:
        if not tunable.subjects:
            raise ValueError("There is nothing to judge. Call tunable.add(node) or tunable.add().")
        if tuner.parameters != tunable.parameters:
            raise ValueError("The tuner must be made from tunable.parameters")
        self._app, self._export_to = tunable.app, Path(export_to)
        self._subjects = tuple(tunable.subjects)
        self._alone = len(self._subjects) == 1
        self._selected: int | None = 0 if self._alone else None
        self._answers = (
            RecordedAnswers(device)
            if isinstance(device := Launch.current().device, Replay)
            else LiveAnswers(self._app, tuner, save_to)
        )
        self._unanswered = 0
        self._sliding: tuple[Stage, str] | None = None
        self._time = self._judge_from = 0.0
        self.menu = Menu(tunable, self)
        self._pointing = Pointing(self._app, self._subjects, self.select)
        self._take(self._answers.begin(self._stage()))
        self._app.update(self._update)
        self._app.hands.on_gesture(self._read)

    @property
    def selected(self) -> Subject | None:
        return None if self._selected is None else self._subjects[self._selected]

    def select(self, index: int | None) -> None:
        """Call one of the tunable's subjects, even for a second time, and let go of the last."""
        if self._alone:
            return
        self._finish_sliding()
        before, self._selected = self.selected, index
        if before is not None and before is not self.selected:
            before.on_dismiss.emit(before)
        if (subject := self.selected) is not None:
            subject.on_call.emit(subject)
            self.menu.come_to_player()
        self.menu.show_values(subject)

    def rate(self, liked: bool) -> None:
        """The selected subject leaves, and takes on the next candidate."""
        if self._can_judge:
            self._make(lambda moves, stage: moves.rate(stage, liked), replaces=True)
            self.select(None)

    def dismiss(self) -> None:
        """It leaves unrated. A lone subject takes on the next candidate."""
        if self._alone and self._can_judge:
            self._make(Moves.skip, replaces=True)
        self.select(None)

    def slide(self, name: str, value: float) -> None:
        """It shows at once. The tuner hears of it, as one step, when the slider is let go."""
        if (subject := self.selected) is not None:
            if self._sliding and self._sliding[1] != name:
                self._finish_sliding()
            stage = self._sliding[0] if self._sliding else self._stage()
            subject.show({name: value})
            self._sliding = stage, name
            self.menu.explain(name)

    def toggle_lock(self, *names: str) -> None:
        self._make(lambda moves, stage: moves.toggle_lock(stage, names))

    def toggle_isolation(self, *names: str) -> None:
        self._make(lambda moves, stage: moves.toggle_isolation(stage, names))

    def show_best(self) -> None:
        self._make(Moves.show_best)

    def export(self, best: bool = True) -> None:
        """Write the best values, or else the selected subject's."""
        self._make(lambda moves, stage: moves.export(stage, self._export_to, best))

    def undo(self) -> None:
        self._make(Moves.undo)

    def close(self) -> None:
        """Wait until everything is saved, and take the studio out of the app."""
        self._finish_sliding()
        self._app.remove_update(self._update)
        self._app.hands.on_gesture.remove(self._read)
        self._pointing.remove()
        self.menu.bar.remove()
        self._answers.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def _can_judge(self) -> bool:
        return self._selected is not None and self._time >= self._judge_from

    def _update(self, frame: ot.Frame) -> None:
        self._time += frame.dt
        self._pointing.update(frame, self._selected)
        if not self._app.ui.dragging:
            self._finish_sliding()
            self.menu.follow(frame)
        for outcome in self._answers.due(frame):
            self._unanswered -= 1
            self._take(outcome)

    def _read(self, gesture: Gesture) -> None:
        if self._app.menu.is_open:
            return
        if gesture.name in ("thumbs_up", "thumbs_down"):
            if self._can_judge:
                gesture.hand.place.vibrate(0.6, 0.05)
            self.rate(gesture.name == "thumbs_up")
        elif gesture.name == "wave" and not self._pointing.was_working(gesture.hand):
            self.dismiss()

    def _stage(self) -> Stage:
        return Stage([dict(it) for it in self._subjects], self._selected or 0)

    def _make(self, move: Callable[[Moves, Stage], Outcome], replaces: bool = False) -> None:
        self._finish_sliding()
        stage = self._stage()
        self._answers.ask(lambda moves: move(moves, stage))
        self._unanswered += 1
        if replaces:
            self._judge_from = math.inf

    def _finish_sliding(self) -> None:
        if self._sliding:
            (before, name), self._sliding = self._sliding, None
            value = self._subjects[before.selected][name]
            self._make(lambda moves, _: moves.slide(before, name, value))

    def _take(self, outcome: Outcome) -> None:
        for index, values in outcome.changes.items():
            self._subjects[index].show(values)
        if outcome.select not in (None, self._selected):
            self.select(outcome.select)
        if self._judge_from == math.inf and not self._unanswered:
            self._judge_from = self._time + _FIRST_LOOK
        self.menu.show_values(self.selected)
        self.menu.show_outcome(outcome)
