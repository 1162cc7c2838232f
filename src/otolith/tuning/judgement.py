"""What people are shown, and what they say of it."""

from dataclasses import dataclass, field

from otolith.tuning.parameter import Values

TOP_RATING = 5


@dataclass(frozen=True)
class Candidate:
    """Values to show someone.

    The genetic method also notes the `generation`, from 0, and the `genes` that locks have hidden.
    """

    values: Values
    generation: int = 0
    genes: Values = field(default_factory=dict, repr=False)


@dataclass(frozen=True)
class Judgement:
    """One answer about a candidate: a `rating`, a thumb, or that it was chosen `over` others."""

    candidate: Candidate
    rating: float | None = None
    thumbs_up: bool | None = None
    over: tuple[Candidate, ...] = ()
    rater: str | None = None
