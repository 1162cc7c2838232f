"""What each of a person's actions does to the tuner, and how it is undone.

All of this runs on the tuner's thread. It never touches the scene: it is given a `Stage`, and
returns the changes to make.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from otolith.errors import FileError
from otolith.tuning import files
from otolith.tuning.judgement import Candidate
from otolith.tuning.parameter import Values
from otolith.tuning.tuner import Tuner

_OFFERS = 4
_RATINGS_TO_RANK = 15  # with fewer, what seems to matter is mostly chance


@dataclass(frozen=True)
class Stage:
    """What each subject showed when the person acted, and which of them was selected."""

    shown: Sequence[Values]
    selected: int

    @property
    def values(self) -> Values:
        return self.shown[self.selected]


@dataclass(frozen=True)
class Outcome:
    message: str
    locked: Values
    rated: int
    matters: Sequence[str]
    """The parameters that make most difference, once there are enough ratings to say."""
    changes: dict[int, Values] = field(default_factory=dict)
    select: int | None = None


@dataclass(frozen=True)
class _Memory:
    stage: Stage
    steps: int
    """How many of the tuner's steps the action took."""
    own_locks: Values | None


class Moves:
    def __init__(self, tuner: Tuner) -> None:
        self._tuner = tuner
        self._dealt: dict[int, Candidate] = {}
        self._history: list[_Memory] = []
        self._own_locks: Values | None = None  # those to go back to when isolation ends

    def begin(self, stage: Stage) -> Outcome:
        """The first subject keeps the app's own values, until something has been learned."""
        rated = len(self._tuner.judgements)
        changes = self._deal(range(len(stage.shown)))
        if not (rated or self._tuner.locked):
            del changes[0], self._dealt[0]
        return self._outcome("Resumed." * bool(rated), changes)

    def rate(self, stage: Stage, liked: bool) -> Outcome:
        dealt = self._dealt.get(stage.selected, Candidate(stage.values))
        self._tuner.tell(replace(dealt, values=stage.values), thumbs_up=liked)
        self._remember(stage)
        return self._outcome(
            "Thumbs up." if liked else "Thumbs down.", self._deal([stage.selected])
        )

    def skip(self, stage: Stage) -> Outcome:
        self._remember(stage, steps=0)
        # Having learned nothing, the tuner may well suggest the same again.
        offers = self._tuner.ask_many(_OFFERS)
        fresh = next((it for it in offers if it.values != stage.values), offers[0])
        self._dealt[stage.selected] = fresh
        return self._outcome("Skipped.", {stage.selected: fresh.values})

    def slide(self, stage: Stage, name: str, value: float) -> Outcome:
        """A locked parameter moves for every subject. A free one becomes a hint for the search."""
        self._remember(stage)
        if name not in self._tuner.locked:
            self._tuner.start_from({name: value})
            self._tuner.ask()  # which has that value, and has in effect been seen
            return self._outcome("")
        self._tuner.lock(at={name: value})
        return self._outcome("", self._held(stage))

    def toggle_lock(self, stage: Stage, names: Sequence[str]) -> Outcome:
        self._remember(stage)
        if set(names) <= set(self._tuner.locked):
            self._tuner.unlock(*names)
            return self._outcome("Unlocked.")
        self._tuner.lock(*names, at=stage.values)
        return self._outcome("Locked.", self._held(stage))

    def toggle_isolation(self, stage: Stage, names: Sequence[str]) -> Outcome:
        """Lock all the rest as the selected subject has them, so that only these differ."""
        tuner, others = self._tuner, {k: v for k, v in stage.values.items() if k not in names}
        ending = set(tuner.locked) == set(others)
        own = tuner.locked if self._own_locks is None else self._own_locks
        locks = {k: stage.values[k] for k in self._own_locks or ()} if ending else others
        self._remember(stage, steps=1 + bool(locks))
        self._own_locks = None if ending else own
        tuner.unlock()
        if locks:
            tuner.lock(at=locks)
        rest = [index for index in range(len(stage.shown)) if index != stage.selected]
        return self._outcome("No longer isolated." if ending else "Isolated.", self._deal(rest))

    def show_best(self, stage: Stage) -> Outcome:
        self._remember(stage, steps=0)
        self._dealt.pop(stage.selected, None)
        changes = {stage.selected: self._tuner.best()}
        return self._outcome("This is the best so far.", changes, stage.selected)

    def export(self, stage: Stage, path: Path, best: bool) -> Outcome:
        try:
            files.export(path, self._tuner.best() if best else stage.values)
        except FileError as error:  # the sitting is still safe, so it goes on
            return self._outcome(str(error))
        return self._outcome(f"Exported {'the best' if best else 'this one'} to {path.name}.")

    def undo(self, stage: Stage) -> Outcome:
        if self._history:
            memory = self._history.pop()
            for _ in range(memory.steps):
                self._tuner.undo()
            self._own_locks = memory.own_locks
            return self._outcome(
                "Undone.", dict(enumerate(memory.stage.shown)), memory.stage.selected
            )
        # It is from before the sitting was resumed, of which only the tuner's steps were kept.
        step, changes = self._tuner.undo(), self._held(stage)
        if step and step.judgement:
            changes[stage.selected] = step.judgement.candidate.values
            return self._outcome("Undone.", changes, stage.selected)
        return self._outcome("Undone." if step else "There is nothing to undo.", changes)

    def _remember(self, stage: Stage, steps: int = 1) -> None:
        self._history.append(_Memory(stage, steps, self._own_locks))

    def _deal(self, subjects: Sequence[int]) -> dict[int, Values]:
        if subjects:
            self._dealt.update(zip(subjects, self._tuner.ask_many(len(subjects)), strict=True))
        return {index: self._dealt[index].values for index in subjects}

    def _held(self, stage: Stage) -> dict[int, Values]:
        return dict.fromkeys(range(len(stage.shown)), self._tuner.locked)

    def _outcome(
        self, message: str, changes: dict[int, Values] | None = None, select: int | None = None
    ) -> Outcome:
        rated = len(self._tuner.judgements)
        matters = list(self._tuner.importance())[:3] if rated >= _RATINGS_TO_RANK else []
        return Outcome(message, self._tuner.locked, rated, matters, changes or {}, select)
