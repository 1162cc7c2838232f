"""Ask for a candidate, tell what someone thought of it, and take the best."""

import operator
import secrets
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Self, TypeAlias, get_args

import msgspec

from otolith.errors import FileError
from otolith.settings import flag
from otolith.spatial import number, one_of
from otolith.tuning import files
from otolith.tuning.bayesian import Bayesian
from otolith.tuning.files import AnyPath, Method, Sitting, Step
from otolith.tuning.genetic import Genetic
from otolith.tuning.judgement import TOP_RATING, Candidate, Judgement
from otolith.tuning.parameter import Parameter, Space, Values

Shown: TypeAlias = Candidate | Mapping[str, float]

MAX_AT_ONCE = 1000


class Tuner:
    """Finds the values that people like best. Any number of candidates may be out at once.

    `method` is "bayesian", or "genetic" for the algorithm of Henshall, Teahan and ap Cenydd, which
    needs many more ratings. The same `seed` and the same calls give the same candidates.
    """

    def __init__(
        self, parameters: Iterable[Parameter], method: Method = "bayesian", seed: int | None = None
    ) -> None:
        self._space = Space(parameters)
        self.method = one_of(method, "method", get_args(Method))
        self.seed = secrets.randbits(32) if seed is None else operator.index(seed)
        number(self.seed, "seed", 0, 2**63)
        self._steps: list[Step] = []
        self._written: list[msgspec.Raw] = []  # the steps as JSON, so that saving stays quick
        self._saved_to: AnyPath | None = None
        self._judgements: list[Judgement] = []
        self._locked: Values = {}
        self._start: Values = {}
        self._start_is_unseen = False
        self._model = Bayesian(self._space, self.seed)
        self._search = self._model if method == "bayesian" else Genetic(self._space, self.seed)

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return self._space.parameters

    @property
    def judgements(self) -> tuple[Judgement, ...]:
        """All that has been told and not undone, oldest first."""
        return tuple(self._judgements)

    @property
    def locked(self) -> Values:
        """The locked parameters, and the values at which they are held."""
        return dict(self._locked)

    def ask(self) -> Candidate:
        """The next candidate to show."""
        return self.ask_many(1)[0]

    def ask_many(self, count: int) -> list[Candidate]:
        """Candidates that differ, to show side by side or to several people."""
        number(operator.index(count), "count", 1, MAX_AT_ONCE)
        candidates = self._search.propose(self._judgements, self._start, self._locked, count)
        if self._start_is_unseen:
            self._start_is_unseen = False
            values = self.best() | self._start | self._locked
            candidates[0] = Candidate(values, candidates[0].generation)
        return candidates

    def tell(
        self,
        candidate: Shown,
        rating: float | None = None,
        *,
        thumbs_up: bool | None = None,
        over: Shown | Iterable[Shown] | None = None,
        rater: str | int | None = None,
    ) -> None:
        """Give one of: a `rating` from 0 to 5, a thumb, or the candidates it was chosen `over`.

        A dict of values serves as a candidate. Name each `rater`, and their bias is allowed for.
        """
        if sum(it is not None for it in (rating, thumbs_up, over)) != 1:
            raise ValueError("Give exactly one of rating, thumbs_up and over")
        if isinstance(rating, bool):
            raise ValueError(f"A rating is from 0 to {TOP_RATING}. Try thumbs_up={rating}.")
        judgement = Judgement(
            chosen := self._checked(candidate),
            None if rating is None else number(rating, "rating", 0, TOP_RATING),
            None if thumbs_up is None else flag(thumbs_up, "thumbs_up"),
            () if over is None else self._losers(chosen, over),
            None if rater is None else str(rater),
        )
        self._take(Step(judgement))

    def best(self) -> Values:
        """The values that are expected to be liked most. They need not have been shown."""
        return self._search.best(self._judgements, self._start, self._locked)

    def importance(self) -> dict[str, float]:
        """Each parameter's share of the effect on people's liking, the greatest first."""
        shares = self._model.importance(self._judgements, self._start).tolist()
        return dict(sorted(zip(self._space.names, shares, strict=True), key=lambda it: -it[1]))

    def lock(self, *names: str, at: Mapping[str, float] | None = None) -> None:
        """Hold parameters or groups at their values in `at`, or else at the best so far.

        With no names, hold all those in `at`.
        """
        given = self._space.checked(at or {})
        held = self._space.expand(names) if names else list(given)
        if not held:
            raise ValueError("Name the parameters or groups to lock")
        values = given if set(held) <= set(given) else self.best() | given
        self._take(Step(locked=self._locked | {name: values[name] for name in held}))

    def unlock(self, *names: str) -> None:
        """Free parameters or groups, or all of them. What was learned of them still counts."""
        freed = self._space.expand(names) if names else self._space.names
        self._take(Step(locked={k: v for k, v in self._locked.items() if k not in freed}))

    def start_from(self, values: Mapping[str, float]) -> None:
        """Take values set by hand as a good guess. The next candidate has them."""
        self._take(Step(start=self._start | self._space.checked(values)))

    def undo(self) -> Step | None:
        """Take back the latest `tell`, `lock`, `unlock` or `start_from`, if any, and return it."""
        if not self._steps:
            return None
        *kept, undone = self._steps
        del self._written[len(kept) :]
        self._steps, self._judgements, self._locked, self._start = [], [], {}, {}
        self._start_is_unseen = False
        for step in kept:
            self._take(step)
        for method in {self._model, self._search}:
            method.forget_after(len(self._judgements))
        return undone

    def save(self, path: AnyPath) -> None:
        """Write everything, for `Tuner.load`. It replaces a sitting, and no other kind of file."""
        if path != self._saved_to:
            files.check_replaceable(path, Sitting)
        unwritten = self._steps[len(self._written) :]
        self._written += [msgspec.Raw(msgspec.json.encode(it)) for it in unwritten]
        files.save(path, Sitting(self.parameters, self.method, self.seed, self._written))
        self._saved_to = path

    @classmethod
    def load(cls, path: AnyPath, parameters: Iterable[Parameter] | None = None) -> Self:
        """Go on from a saved sitting. Given `parameters`, everything in it must suit those."""
        sitting = files.read(path, Sitting[Step], "Tuner.save")
        try:
            tuner = cls(parameters or sitting.parameters, sitting.method, sitting.seed)
            for step in sitting.steps:
                tuner._repeat(step)
        except ValueError as error:
            raise FileError(f"Cannot resume from {path}: {error}") from None
        return tuner

    def export(self, path: AnyPath) -> None:
        """Write the best values, for `load_values`. It replaces no other kind of file."""
        files.export(path, self.best())

    def _checked(self, shown: Shown) -> Candidate:
        if not isinstance(shown, Candidate | Mapping):
            raise TypeError(f"Expected a candidate or a dict of values, not {shown!r}")
        it = shown if isinstance(shown, Candidate) else Candidate(dict(shown))
        values = self._space.checked(it.values, complete=True)
        return replace(it, values=values, genes=self._space.checked(it.genes))

    def _losers(self, chosen: Candidate, over: Shown | Iterable[Shown]) -> tuple[Candidate, ...]:
        """The whole group may be given, with the chosen one still in it."""
        group = [over] if isinstance(over, Candidate | Mapping) else over
        if chosen in (losers := [self._checked(it) for it in group]):
            losers.remove(chosen)
        if not losers:
            raise ValueError("over must hold at least one other candidate")
        return tuple(losers)

    def _repeat(self, step: Step) -> None:
        """A step from a file is checked as it was when first taken."""
        if it := step.judgement:
            over = (it.candidate, *it.over) if it.over else None
            self.tell(it.candidate, it.rating, thumbs_up=it.thumbs_up, over=over, rater=it.rater)
        elif step.locked is not None:
            self._take(Step(locked=self._space.checked(step.locked)))
        else:
            self.start_from(step.start or {})

    def _take(self, step: Step) -> None:
        self._steps.append(step)
        if step.judgement:
            self._judgements.append(step.judgement)
            self._start_is_unseen = False
        if step.locked is not None:
            self._locked = step.locked
        if step.start is not None:
            self._start, self._start_is_unseen = step.start, True
