"""One trial, from its start to its row on the disk."""

from collections.abc import Mapping
from typing import Any, Literal

import otolith as ot
from otolith.recording import to_json

SAVING = 0.2
"""The app's seconds that saving a row takes. It is fixed, so that a replay keeps in step whatever
the disk does, and long enough that no frame waits for one."""
EVERY_ROW_HAS = ("run", "simulated", "frame", "time", "participant", "medium")
OWN_COLUMNS = (*EVERY_ROW_HAS, "block", "trial", "start", "end", "interrupted")


class Trial:
    """`trial["distance"]` is the level of a factor."""

    def __init__(self, app: ot.App, labels: dict[str, Any], factors: Mapping[str, Any]) -> None:
        self._app, self._labels, self.factors = app, labels, factors
        self.number: int = labels["trial"]
        """From 1, through the whole study."""
        self.block: str = labels["block"]
        self.finished = False
        self.interrupted = False
        """Whether the app lost focus, the headset came off, or the pause menu opened."""
        self.medium: Literal["vr", "flat", "mixed"] = self._now.inputs.medium
        """How it has been seen. A visitor in a browser can change that at any time."""
        self._onsets: dict[str, float] = {}
        self._start, self._seen = self._now.inputs.time, self._now.index
        app.update(self._watch)

    def __getitem__(self, factor: str) -> Any:
        if factor not in self.factors:
            raise KeyError(f"there is no factor {factor!r}. There are {', '.join(self.factors)}")
        return self.factors[factor]

    def __repr__(self) -> str:
        return f"<Trial {self.number} {dict(self.factors)}>"

    def onset(self, stimulus: str = "stimulus") -> float:
        """Call this on the frame that shows a stimulus. Returns when the display will show it."""
        self._onsets[stimulus] = time = self._now.inputs.time
        self._app.recorder.event("onset", stimulus=stimulus, trial=self.number)
        return time

    def since(self, stimulus: str = "stimulus") -> float:
        """The seconds from a stimulus's frame to this one, both as displayed."""
        if stimulus not in self._onsets:
            raise KeyError(f"{stimulus!r} has had no onset in this trial")
        return self._now.inputs.time - self._onsets[stimulus]

    async def finish(self, /, **results: object) -> None:
        """Save the trial's row. Once this returns, no crash can lose it."""
        if self.finished:
            raise RuntimeError(f"trial {self.number} has already finished")
        onsets = {f"{stimulus}_onset": time for stimulus, time in self._onsets.items()}
        if taken := results.keys() & {*OWN_COLUMNS, *self.factors, *onsets}:
            raise ValueError(f"the trial already has a column {min(taken)!r}. Choose another name")
        to_json(results)  # refused now, the trial can still be finished
        self._watch(self._now)
        self._app.remove_update(self._watch)
        course = {
            "start": self._start,
            "end": self._now.inputs.time,
            "interrupted": self.interrupted,
            "medium": self.medium,
        }
        self.finished = True
        await save(
            self._app, "trials", {**self._labels, **self.factors, **course, **onsets, **results}
        )

    @property
    def _now(self) -> ot.Frame:
        if self._app.frame is None:
            raise RuntimeError("trials run inside a task: decorate the function with @app.task")
        return self._app.frame

    def _watch(self, frame: ot.Frame) -> None:
        inputs = frame.inputs
        broken = any(event.kind in ("resumed", "focus_lost") for event in inputs.events)
        paused, self._seen = frame.index > self._seen + 1, frame.index
        self.interrupted |= broken or paused or not inputs.focused
        if inputs.medium != self.medium:
            self.medium = "mixed"


async def save(app: ot.App, table: Literal["trials", "answers"], row: dict[str, object]) -> None:
    app.recorder.add_row(table, row)
    wait_for_disk = app.recorder.flush()
    await app.wait.seconds(SAVING)
    wait_for_disk()
