"""How an app says what can be tuned. The studio and crowd studies both work from this."""

from __future__ import annotations

import functools
import sys
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import otolith as ot
from otolith.settings import Spelt
from otolith.signals import Signal
from otolith.tuning.files import AnyPath, load_values
from otolith.tuning.parameter import Parameter, Space, Values


class Subject(Spelt, Mapping[str, float]):
    """One thing to be judged, and its present values by name. Make one with `tunable.add`.

    Read it on every frame, or decorate a function with `on_change`. `on_call` is for when someone
    picks it out, and `on_dismiss` for when they have done with it. Each function gets the subject.
    """

    def __init__(self, space: Space, values: Values, node: ot.Node | None) -> None:
        self.node = node
        self.on_change, self.on_call = Signal[Subject](), Signal[Subject]()
        self.on_dismiss = Signal[Subject]()
        self._space, self._values = space, dict(values)

    def __getitem__(self, name: str) -> float:
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def __repr__(self) -> str:
        return f"<Subject {self._values}>"

    def show(self, values: Mapping[str, float]) -> None:
        """Take some new values, or all."""
        changed = self._values | self._space.checked(values)
        if changed != self._values:
            self._values = changed
            self.on_change.emit(self)


class Tunable:
    """An app's parameters, and the subjects that show them. An app has one at most.

    Run as usual, its subjects have the values in `file`, or else the defaults. Under
    `otolith tune`, they are given candidates, and the result is exported to `file`.
    """

    def __init__(
        self,
        app: ot.App,
        parameters: Iterable[Parameter],
        *,
        file: AnyPath | None = None,
        question: str = "How good is it?",
    ) -> None:
        if not isinstance(app, ot.App):
            raise TypeError(f"Tunable takes an ot.App and then the parameters, not {app!r}")
        if self.of(app):
            raise ValueError("This app already has a Tunable. Give that one all the parameters.")
        self._space = Space(parameters)
        self.app, self.parameters, self.question = app, self._space.parameters, str(question)
        self.file = None if file is None else Path(file).absolute()
        self.loaded = self._load(self.file) if self.file else {}
        """What was in the file."""
        self.subjects: list[Subject] = []
        vars(app)["tunable"] = self

    @staticmethod
    def of(app: ot.App) -> Tunable | None:
        found = vars(app).get("tunable")
        return found if isinstance(found, Tunable) else None

    def add(self, node: ot.Node | None = None) -> Subject:
        """Add a subject. Several show different candidates, and each needs a node to point at."""
        self.app.scene.check_member(node)
        if self.subjects and not (node and self.subjects[0].node):
            raise ValueError("Where there are several subjects, each needs a node to point at")
        self.subjects.append(Subject(self._space, self._space.defaults | self.loaded, node))
        return self.subjects[-1]

    def show(self, values: Mapping[str, float]) -> None:
        """Give every subject the same values."""
        for subject in self.subjects:
            subject.show(values)

    def _load(self, file: Path) -> Values:
        """A parameter that is newer than the file keeps its default."""
        if not file.exists():
            _say_absent(file)
            return {}
        values = load_values(file)
        try:
            return self._space.checked(values)
        except ValueError as error:
            raise ot.FileError(f"{file} does not suit this app's parameters: {error}") from None


@functools.cache  # a crowd study builds the app again for each visitor
def _say_absent(file: Path) -> None:
    print(f"There is no file {file}, so the untuned defaults are used.", file=sys.stderr)
