"""Figures as people read them."""

from otolith.audit.report import Finding, Result
from otolith.audit.rules.rule import SEVERITIES


def amount(value: float, unit: str) -> str:
    figure = f"{value:.3g}" if abs(value) < 1000 else f"{value:,.0f}"
    return figure + unit if unit[:1] in ("°", "%", "×") else f"{figure} {unit}"


def span(finding: Finding) -> str:
    return f"{finding.start:.1f} to {finding.end:.1f} s"


def counted(count: int, thing: str) -> str:
    return f"{count or 'no'} {thing}{'s' * (count != 1)}"


def tally(result: Result) -> str:
    return ", ".join(counted(result.count(severity), severity) for severity in SEVERITIES[::-1])


def unchecked_by_reason(result: Result) -> dict[str, list[str]]:
    reasons: dict[str, list[str]] = {}
    for rule, reason in result.unchecked.items():
        reasons.setdefault(reason, []).append(rule)
    return reasons
