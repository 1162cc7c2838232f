"""What a rule is, and the usual way of breaking one."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from otolith.audit.measures.evidence import Evidence
from otolith.audit.measures.series import runs
from otolith.audit.trace import Detail, Flags, Floats, Rows

Severity: TypeAlias = Literal["note", "warning", "error"]
SEVERITIES: tuple[Severity, ...] = "note", "warning", "error"

OURS = "Otolith's own choice"
FORSYTH = "Forsyth 2014"
TERENZI = "Terenzi and Zaal 2020, onset of sickness"


class Limit(NamedTuple):
    value: float
    unit: str
    source: str = OURS


Limits: TypeAlias = Mapping[str, Limit]


class Breach(NamedTuple):
    severity: Severity
    start: float
    end: float
    value: float
    limit: Limit
    message: str
    """With `{}` where the value and its unit go, and `{node}` for the node's name."""
    line: int = 0
    """In `Trace.lines`."""
    node: str = ""


Check: TypeAlias = Callable[[Evidence, Limits], Iterable[Breach]]


@dataclass(frozen=True)
class Rule:
    id: str
    check: Check
    limits: Limits
    """The first is the one that is meant when none is named."""
    remedy: str
    needs: Detail


def rule(remedy: str, needs: Detail = Detail.FRAMES, **limits: Limit) -> Callable[[Check], Rule]:
    """Decorate a check, whose name becomes the rule's id."""
    return lambda check: Rule(check.__name__.replace("_", "-"), check, limits, remedy, needs)


def spells(times: Floats, flags: Flags, seconds: float, gap: float) -> Iterator[slice]:
    """Stretches that are flagged for so long in all, with no pause of more than `gap`."""
    step = float(times[-1] - times[0]) / max(len(times) - 1, 1) or 1.0
    for start, stop in runs(flags, round(gap / step)):
        if np.count_nonzero(flags[start:stop]) * step >= seconds - 1e-6:
            yield slice(start, stop)


def span(times: Floats, spell: slice) -> tuple[float, float]:
    return float(times[spell.start]), float(times[spell.stop - 1])


def during(times: Floats, breach: Breach) -> slice:
    return slice(np.searchsorted(times, breach.start), np.searchsorted(times, breach.end) + 1)


def beyond(
    times: Floats,
    values: Floats,
    warning: Limit,
    error: Limit | None,
    message: str,
    *,
    seconds: float,
    gap: float = 1.0,
    lower: bool = False,
    note: bool = False,
    passed_for: float = 0.1,
    lines: Rows | None = None,
    nodes: tuple[Rows, list[str]] | None = None,
) -> Iterator[Breach]:
    """A breach for each spell in which values are over a limit, or under it if it is `lower`.

    Its value is one that was passed for a share of the spell, so one wild sample makes no error.
    """
    sign = -1 if lower else 1

    def passes(limit: Limit, amounts: Floats | float) -> Flags:
        return np.asarray(sign * amounts > sign * limit.value + 1e-4 * limit.value)

    past = passes(warning, values)
    for spell in spells(times, past, seconds, gap):
        counted = past[spell]
        value = float(np.quantile(values[spell][counted], 0.5 + (0.5 - passed_for) * sign))
        grave = error is not None and passes(error, value)
        yield Breach(
            "note" if note else "error" if grave else "warning",
            *span(times, spell),
            value,
            error if error and grave else warning,
            message,
            0 if lines is None else commonest(lines[spell][counted]),
            nodes[1][commonest(nodes[0][spell][counted])] if nodes else "",
        )


def commonest(numbers: Rows) -> int:
    """But for zero, which stands for none."""
    counts = np.bincount(numbers, minlength=1)
    counts[0] = 0
    return int(counts.argmax())
