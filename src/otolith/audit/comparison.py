"""Two runs side by side."""

import os
from typing import Literal, NamedTuple

from otolith.audit.output.words import amount
from otolith.audit.report import Finding, Result, read_result
from otolith.audit.rules import RULES
from otolith.audit.rules.rule import SEVERITIES, Severity

_ALIKE = 0.1  # figures that differ by a smaller share are taken to be the same


class Standing(NamedTuple):
    """Of one rule in one run."""

    severity: Severity | Literal["clean", "waived", "unchecked"]
    seconds: float = 0.0
    """Spent at that severity."""
    share: float = 0.0
    """Of the run, so that runs of different lengths compare."""
    worst: Finding | None = None

    def __str__(self) -> str:
        if not (it := self.worst):
            return self.severity
        return f"{self.severity}, {amount(it.value, it.unit)}, {self.seconds:.1f} s"


class Change(NamedTuple):
    rule: str
    before: Standing
    after: Standing
    verdict: Literal["worse", "better", "same", "unknown"]


class Comparison(NamedTuple):
    before: str
    after: str
    changes: list[Change]
    """For each rule that either run has a finding of."""
    measures: dict[str, tuple[float, float]]
    """Those that differ."""

    @property
    def worse(self) -> list[str]:
        """The rules that are, but for those with only notes."""
        changes = (it for it in self.changes if it.after.severity != "note")
        return [change.rule for change in changes if change.verdict == "worse"]

    def __str__(self) -> str:
        from otolith.audit.output.text import comparison

        return comparison(self)


def compare(
    before: Result | str | os.PathLike[str], after: Result | str | os.PathLike[str]
) -> Comparison:
    """Each is a result, or its JSON file."""
    old, new = (it if isinstance(it, Result) else read_result(it) for it in (before, after))
    found = {finding.rule for finding in (*old.findings, *new.findings)}
    standings = {rule: (_standing(old, rule), _standing(new, rule)) for rule in RULES}
    changes = [Change(rule, *it, _verdict(*it)) for rule, it in standings.items() if rule in found]
    pairs = {
        name: (it, new.measures[name]) for name, it in old.measures.items() if name in new.measures
    }
    differing = {name: it for name, it in pairs.items() if max(it) > 1e-3 and _differ(*it)}
    return Comparison(old.name, new.name, changes, differing)


def _standing(result: Result, rule: str) -> Standing:
    if findings := result.by_rule().get(rule):
        severity = findings[0].severity
        gravest = [it for it in findings if it.severity == severity]
        seconds = sum(it.end - it.start for it in gravest)
        return Standing(
            severity, seconds, seconds / (result.seconds or 1), max(gravest, key=_excess)
        )
    if any(finding.rule == rule for finding in result.waived):
        return Standing("waived")
    return Standing("unchecked" if rule in result.unchecked or result.failure else "clean")


def _verdict(before: Standing, after: Standing) -> Literal["worse", "better", "same", "unknown"]:
    ranks = "clean", *SEVERITIES
    if not (before.severity in ranks and after.severity in ranks):
        return "unknown"
    # By how grave it is, then by how far past the limit, and then by how long it lasts.
    old, new = (
        (ranks.index(it.severity), _excess(it.worst) if it.worst else 0, it.share)
        for it in (before, after)
    )
    for was, has_become in zip(old, new, strict=True):
        if _differ(was, has_become):
            return "worse" if has_become > was else "better"
    return "same"


def _excess(finding: Finding) -> float:
    """Some limits are floors."""
    low, high = sorted((finding.value, finding.limit))
    return high / max(low, 1e-9)


def _differ(first: float, second: float) -> bool:
    return abs(first - second) > _ALIKE * max(first, second)
