"""What is tuned, and how its values map to the unit cube in which the methods work."""

import difflib
import math
from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from decimal import Decimal
from functools import cached_property
from numbers import Integral
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from otolith.spatial import number, positive

Array: TypeAlias = NDArray[np.float64]
Number: TypeAlias = int | float  # spelt out, so that an int that is read from JSON stays one
Values: TypeAlias = dict[str, Number]

MAX_PARAMETERS = 500


@dataclass(frozen=True)
class Parameter:
    """A number from `low` to `high`. With a `step`, it is `low` plus a whole number of steps.

    Its values are ints if `low` and `step` are. Those of one `group` can be locked together.
    `default` is its value in an app that is not tuned yet, or else the middle of its range is.
    `about` says what it does, to the person who tunes it.
    """

    name: str
    low: Number
    high: Number
    step: Number | None = None
    _: KW_ONLY
    group: str | None = None
    default: Number | None = None
    about: str = ""

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not self.name:
            raise ValueError(f"A parameter's name must be some text, not {self.name!r}")
        span = number(self.high, f"{self.name}'s high") - number(self.low, f"{self.name}'s low")
        positive(span, f"{self.name}'s high less its low")
        if self.step is not None:
            what = f"{self.name}'s step"
            number(positive(self.step, what), what, 0, span * 1.000001)
        for field in "low", "high", "step":  # NumPy's numbers cannot be saved as they are
            if (value := getattr(self, field)) is not None:
                plain = int(value) if isinstance(value, Integral) else float(value)
                object.__setattr__(self, field, plain)
        default = (self.low + self.high) / 2 if self.default is None else self.default
        object.__setattr__(self, "default", self.checked(default))

    def nearest(self, value: float) -> float:
        """The legal value that is closest to any number."""
        if self.step is None:
            return float(min(max(value, self.low), self.high))
        steps = min(max(round((value - self.low) / self.step), 0), self._steps)
        return min(round(self.low + steps * self.step, self._decimals), self.high)

    def checked(self, value: float) -> float:
        """The value on its nearest step. One outside the range is an error."""
        return self.nearest(number(value, self.name, self.low, self.high))

    @cached_property
    def _steps(self) -> int:
        return math.floor((self.high - self.low) / (self.step or math.inf) + 1e-9)

    @cached_property
    def _decimals(self) -> int:
        """Rounding to these makes three steps of 0.1 exactly 0.3."""
        return max(-int(Decimal(str(it)).as_tuple().exponent) for it in (self.low, self.step, 1))


class Space:
    """Parameters in order. A *point* has a coordinate from 0 to 1 for each."""

    def __init__(self, parameters: Iterable[Parameter]) -> None:
        self.parameters = tuple(parameters)
        if not 1 <= len(self.parameters) <= MAX_PARAMETERS:
            raise ValueError(
                f"Tuning takes 1 to {MAX_PARAMETERS} parameters, not {len(self.parameters)}"
            )
        self._by_name: dict[str, Parameter] = {}
        for it in self.parameters:
            if not isinstance(it, Parameter):
                raise TypeError(f"Expected a Parameter(name, low, high), not {it!r}")
            if it.name in self._by_name:
                raise ValueError(f"Two parameters are named {it.name!r}")
            self._by_name[it.name] = it
        self.names = tuple(self._by_name)
        self.defaults = {it.name: it.default for it in self.parameters if it.default is not None}
        self._low: Array = np.array([it.low for it in self.parameters], float)
        self._span: Array = np.array([it.high for it in self.parameters], float) - self._low
        self.steps = np.array([it.step or 0 for it in self.parameters]) / self._span

    def values(self, point: Array) -> Values:
        scaled = (self._low + point * self._span).tolist()
        return {it.name: it.nearest(x) for it, x in zip(self.parameters, scaled, strict=True)}

    def point(self, values: Mapping[str, float]) -> Array:
        """NaN stands for each parameter that is left out."""
        given: Array = np.array([values.get(it, math.nan) for it in self.names])
        return (given - self._low) / self._span

    def checked(self, values: Mapping[str, float], *, complete: bool = False) -> Values:
        for name in values:
            if name not in self._by_name:
                raise self._unknown("parameter", name, self.names)
        if complete and (missing := [it for it in self.names if it not in values]):
            raise ValueError(f"There is no value for {', '.join(missing)}")
        return {it.name: it.checked(values[it.name]) for it in self.parameters if it.name in values}

    def expand(self, names: Iterable[str]) -> list[str]:
        """The parameters that are named, or whose groups are. A parameter's name comes first."""
        found = []
        for name in names:
            if not isinstance(name, str):
                raise ValueError(f"Give names one by one, or as *names, and not as {name!r}")
            members = [it.name for it in self.parameters if it.group and it.group == name]
            if name not in self._by_name and not members:
                groups = {it.group: None for it in self.parameters if it.group}
                raise self._unknown("parameter or group", name, (*self.names, *groups))
            found += [name] if name in self._by_name else members
        return found

    @staticmethod
    def _unknown(kind: str, name: object, known: tuple[str, ...]) -> ValueError:
        nearest = difflib.get_close_matches(str(name), known, 1) or known
        return ValueError(f"There is no {kind} {name!r}. Try {', '.join(nearest)}.")
