"""One participant's way through a study, which may take several runs of the app."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeVar

import otolith as ot
from otolith.devices.replay import Replay
from otolith.experiment.design import latin_square, shuffled
from otolith.experiment.questionnaires import Likert, Scores
from otolith.experiment.table import read_trials
from otolith.experiment.trial import EVERY_ROW_HAS, OWN_COLUMNS, Trial, save
from otolith.recording import Reader, data_frame, to_json
from otolith.spatial import one_of

if TYPE_CHECKING:
    from pandas import DataFrame

T = TypeVar("T")

_RUN = re.compile(r"(?P<participant>[\w-]{1,64})\.run(?P<run>\d+)\.sqlite")


class Study:
    """Each run is recorded to a new file in `folder`, and takes up where the last one stopped.

    The order of trials follows from `seed` and the participant alone.
    """

    def __init__(
        self, app: ot.App, folder: str | os.PathLike[str], participant: int | str, *, seed: int = 0
    ) -> None:
        if app.running:
            raise RuntimeError("make the Study before the app starts, or it would not be recorded")
        self._app, self.participant, self._seed = app, str(participant), seed
        if not _RUN.fullmatch(f"{participant}.run1.sqlite"):
            raise ValueError(
                f"a participant is a number, or letters, digits and dashes, not {participant!r}"
            )
        self.plan: list[tuple[str, dict[str, Any]]] = []
        """Every trial's block and factors, in order."""
        runs = [it for it in _runs(Path(folder)) if it[0].lower() == self.participant.lower()]
        if runs and runs[0][0] != self.participant:
            raise ot.FileError(f"{runs[0][2]} spells this participant {runs[0][0]!r}. Do the same.")
        self.path = Path(folder, f"{participant}.run{runs[-1][1] + 1 if runs else 1}.sqlite")
        self.path.parent.mkdir(parents=True, exist_ok=True)
        earlier = [file for _, file in _opened(runs)]
        app.recorder.path = self.path
        # Through the notes, a replay knows what had been done when its own run began.
        app.recorder.notes["study"] = {
            "participant": self.participant,
            "seed": seed,
            "trials": [row for file in earlier for row in file.records("trials")],
            "answers": [row for file in earlier for row in file.records("answers")],
        }
        self._started: dict[int, Trial] = {}
        self._reached, self._announced = 0, False
        self._asked = Counter[tuple[object, ...]]()
        self._dry_runs = [
            file.path
            for file in earlier
            if file.about["device"] == "Headless"
            and (file.records("trials") or file.records("answers"))
        ]

    def counterbalanced(self, conditions: Sequence[T]) -> list[T]:
        """This participant's row of a balanced Latin square, by the number that ends their name."""
        if not (digits := re.search(r"\d+$", self.participant)):
            raise ValueError(f"to counterbalance, end the name {self.participant!r} with a number")
        orders = latin_square(conditions)
        return orders[(int(digits[0]) - 1) % len(orders)]

    def add_block(
        self,
        conditions: Iterable[Mapping[str, Any]] | str | os.PathLike[str],
        name: str | None = None,
        *,
        repeats: int = 1,
        shuffle: bool = True,
        **shared: object,
    ) -> None:
        """Plan a trial for each condition, `repeats` times. `shared` are factors of them all."""
        name = str(len(self.blocks) + 1 if name is None else name)
        if name in self.blocks:
            raise ValueError(f"there is already a block {name!r}")
        trials = [{**condition, **shared} for condition in _listed(conditions)] * repeats
        if not trials:
            raise ValueError("a block needs at least one condition, and one repeat")
        if taken := {factor for trial in trials for factor in trial}.intersection(OWN_COLUMNS):
            raise ValueError(f"every trial has a column {min(taken)!r}. Rename that factor")
        to_json(trials)  # now, and not when a participant has done the first of them
        if shuffle:
            trials = shuffled(trials, f"{self._seed}/{self.participant}/{name}")
        self.plan += [(name, factors) for factors in trials]

    @property
    def blocks(self) -> list[str]:
        return list(dict.fromkeys(block for block, _ in self.plan))

    def trials(self, block: str | None = None) -> Iterator[Trial]:
        """Start in turn each trial, of the study or of one block, that has not been finished."""
        one_of(block, "block", (None, *self.blocks))
        earlier = {row["trial"]: row for row in self._earlier["trials"]}
        for number, planned in enumerate(self.plan, 1):
            if number in earlier:
                self._check(earlier[number], *planned)
        if earlier and not self._announced:
            self._announced, left = True, {*range(1, len(self.plan) + 1)} - earlier.keys()
            news = f"resumes at trial {min(left)}" if left else "has done every trial planned"
            print(f"Participant {self.participant} {news}. See {self.path.parent}.")
        for number, (name, factors) in enumerate(self.plan, 1):
            if block not in (None, name):
                continue
            self._reached, started = number, self._started.get(number)
            if number in earlier or (started and started.finished):
                continue
            labels = {"participant": self.participant, "block": name, "trial": number}
            self._started[number] = trial = Trial(self._app, labels, factors)
            yield trial
            if not trial.finished:
                raise RuntimeError(f"end trial {number} with `await trial.finish(...)`")

    async def ask(self, questionnaire: Likert, occasion: str | None = None) -> Scores:
        """Ask inside VR, and save the answers and scores. On an `occasion` that an earlier run
        got past, such as "before", at the same trial, that run's are returned instead."""
        labels = {
            "participant": self.participant,
            "questionnaire": questionnaire.name,
            "occasion": occasion,
            "trial": self._reached,
        }
        if taken := questionnaire.items.keys() & {*EVERY_ROW_HAS, *labels}:
            raise ValueError(f"every row has a column {min(taken)!r}. Rename that item")
        given = [row for row in self._earlier["answers"] if labels.items() <= row.items()]
        self._asked[key := tuple(labels.values())] += 1
        if occasion is not None and self._asked[key] <= len(given):
            return questionnaire.score(given[self._asked[key] - 1])
        scores = await questionnaire.ask(self._app)
        assert self._app.frame
        await save(
            self._app, "answers", {**labels, "medium": self._app.frame.inputs.medium, **scores}
        )
        return scores

    @property
    def _earlier(self) -> dict[str, Any]:
        notes: dict[str, Any] = self._app.recorder.notes.get("study", {})
        if notes.get("participant") != self.participant:
            raise ot.FileError(
                f"The recording is of participant {notes.get('participant')!r}, "
                f"and the script was given {self.participant!r}."
            )
        device = self._app.device if self._app.running else None
        if self._dry_runs and device and device.personal and not isinstance(device, Replay):
            raise ot.FileError(
                f"{self._dry_runs[0]} was run with nobody present, and would count as participant "
                f"{self.participant}'s. Delete it, or use another participant or folder."
            )
        return notes

    def _check(self, row: dict[str, Any], block: str, factors: dict[str, Any]) -> None:
        saved = {name: row.get(name) for name in factors}
        if block != row["block"] or to_json(saved) != to_json(factors):
            raise ot.FileError(
                f"Participant {self.participant} did a different trial {row['trial']} from the one "
                "now planned. Restore the design and its seed, or use another folder."
            )


def read_results(
    folder: str | os.PathLike[str], table: Literal["trials", "answers"] = "trials"
) -> "DataFrame":
    """The rows of every run of every participant.

    `simulated` marks those from a window, a headless device or a replay. It is false in a browser
    too, so read `medium` to tell a headset from a flat screen.
    """
    one_of(table, "table", ("trials", "answers"))
    if not (runs := _runs(Path(folder))):
        raise ot.FileError(f"{folder} holds no runs of a study.")
    rows = []
    for run, file in _opened(runs):
        rows += [
            {"run": run, "simulated": file.about["simulated"], **it} for it in file.records(table)
        ]
    return data_frame(rows, "run", "simulated", "frame", "time", "participant")


def _listed(conditions: Any) -> list[Mapping[str, Any]]:
    if isinstance(conditions, str | os.PathLike):
        return [*read_trials(conditions)]
    if isinstance(conditions, Mapping):
        raise TypeError("expected a list of conditions. For each combination, use factorial()")
    return list(conditions.to_dict("records") if hasattr(conditions, "to_dict") else conditions)


def _runs(folder: Path) -> list[tuple[str, int, Path]]:
    found = ((_RUN.fullmatch(path.name), path) for path in folder.glob("*.sqlite"))
    return sorted((name["participant"], int(name["run"]), path) for name, path in found if name)


def _opened(runs: list[tuple[str, int, Path]]) -> Iterator[tuple[int, Reader]]:
    for _, run, path in runs:
        try:
            yield run, Reader(path)
        except ot.FileError:
            if path.stat().st_size:  # a run that was killed as it began leaves an empty file
                raise
