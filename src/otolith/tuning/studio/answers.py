"""Where the outcomes of a person's moves come from: the tuner's thread, or a recording.

The frame on which the tuner answers varies, and what it says depends on files and on a seed. So a
recording holds each outcome as an event, and a replay needs no tuner and touches no file.
"""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from dataclasses import replace
from typing import TypeAlias

import msgspec

import otolith as ot
from otolith.devices.replay import Replay
from otolith.recording import Reader
from otolith.tuning.background import BackgroundTuner
from otolith.tuning.files import AnyPath
from otolith.tuning.studio.moves import Moves, Outcome, Stage
from otolith.tuning.tuner import Tuner

Move: TypeAlias = Callable[[Moves], Outcome]

STUDIO = "studio"
"""The name of the note that has the first outcome, and of the events that have the rest."""


class LiveAnswers:
    def __init__(self, app: ot.App, tuner: Tuner, save_to: AnyPath | None) -> None:
        if save_to is not None:
            tuner.save(save_to)  # finds out now if it cannot
        self._app, self._recorder = app, app.recorder
        self._moves, self._background = Moves(tuner), BackgroundTuner(tuner, save_to=save_to)
        self._pending = deque[Future[Outcome]]()

    def begin(self, stage: Stage) -> Outcome:
        """It has every subject's values, since an export may replace the file they came from."""
        first = self._moves.begin(stage)
        first = replace(first, changes=dict(enumerate(stage.shown)) | first.changes)
        self._recorder.notes[STUDIO] = msgspec.to_builtins(first)
        return first

    def ask(self, move: Move) -> None:
        self._pending.append(self._background.submit(lambda _: move(self._moves), saves=True))

    def due(self, frame: ot.Frame) -> Iterator[Outcome]:
        """A headless run has no clock to keep, so it waits, and goes the same way each time."""
        while self._pending and (self._pending[0].done() or not self._app.device.personal):
            outcome = self._pending.popleft().result()
            self._recorder.event(STUDIO, **msgspec.to_builtins(outcome))
            yield outcome

    def close(self) -> None:
        self._background.close()


class RecordedAnswers:
    def __init__(self, replay: Replay) -> None:
        file = Reader(replay.path)
        if STUDIO not in file.about["notes"]:
            raise ot.FileError(f"{file.path} is not a recording of a sitting in the studio.")
        events = [it for it in file.records("events") if it["event"] == STUDIO]
        with file.blaming_the_file():
            self._first = _outcome(file.about["notes"][STUDIO])
            self._rest = deque((it["frame"], _outcome(it)) for it in events)

    def begin(self, stage: Stage) -> Outcome:
        if len(self._first.changes) != len(stage.shown):
            raise ot.OtolithError(
                f"The recorded sitting had {len(self._first.changes)} subjects, and this app has "
                f"{len(stage.shown)}."
            )
        return self._first

    def ask(self, move: Move) -> None:
        pass

    def due(self, frame: ot.Frame) -> Iterator[Outcome]:
        while self._rest and self._rest[0][0] <= frame.index:
            yield self._rest.popleft()[1]

    def close(self) -> None:
        pass


def _outcome(fields: object) -> Outcome:
    return msgspec.convert(fields, Outcome, str_keys=True)
