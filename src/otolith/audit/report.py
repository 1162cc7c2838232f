"""What an audit found."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from otolith.audit.rules.rule import SEVERITIES, Severity
from otolith.errors import FileError

if TYPE_CHECKING:
    from otolith.audit.measures.evidence import Evidence

FORMAT = 1


class Finding(msgspec.Struct, frozen=True):
    rule: str
    severity: Severity
    start: float
    end: float
    message: str
    value: float
    limit: float
    unit: str
    limit_source: str
    """Where the limit comes from."""
    remedy: str
    location: str | None = None
    """The line of the user's code that moved the rig or the scenery, as "file:number"."""
    waiver: str | None = None


class Result(msgspec.Struct, kw_only=True):
    """All that the JSON file holds."""

    format: int = FORMAT
    name: str
    driven_by: str = ""
    seconds: float = 0.0
    failure: str | None = None
    """Why it could not be audited, or not to the end."""
    findings: list[Finding] = []
    waived: list[Finding] = []
    unchecked: dict[str, str] = {}
    """The rules that the input cannot support, and why."""
    remarks: list[str] = []
    measures: dict[str, float] = {}

    def count(self, severity: Severity) -> int:
        return sum(finding.severity == severity for finding in self.findings)

    def at_least(self, severity: Severity) -> list[Finding]:
        least = SEVERITIES.index(severity)
        return [it for it in self.findings if SEVERITIES.index(it.severity) >= least]

    def by_rule(self) -> dict[str, list[Finding]]:
        """The gravest rule first, and in each the gravest and longest finding."""
        groups: dict[str, list[Finding]] = {}
        for it in sorted(self.findings, key=_gravity, reverse=True):
            groups.setdefault(it.rule, []).append(it)
        return groups

    def write_json(self, path: str | os.PathLike[str]) -> None:
        _write(self, path)

    def __str__(self) -> str:
        from otolith.audit.output.text import summary

        return summary(self)


class Report(Result, kw_only=True, dict=True):
    """A result, with the measures over time that it came from."""

    @property
    def evidence(self) -> "Evidence":
        evidence: Evidence = vars(self)["evidence"]  # no field, so it is not in the JSON
        return evidence

    def write_html(self, path: str | os.PathLike[str], before: Result | None = None) -> None:
        """`before` is an earlier run, to be compared with."""
        from otolith.audit.output.page import page

        Path(path).write_text(page(self, before), "utf-8", "replace")


def write_results(results: Sequence[Result], path: str | os.PathLike[str]) -> None:
    """Those of many audits. `findings` has them all, each with the name of its `input`."""
    findings = [
        {"input": result.name} | msgspec.structs.asdict(finding)
        for result in results
        for finding in result.findings
    ]
    _write({"format": FORMAT, "results": results, "findings": findings}, path)


def _write(content: object, path: str | os.PathLike[str]) -> None:
    Path(path).write_bytes(msgspec.json.format(msgspec.json.encode(content)) + b"\n")


def read_result(path: str | os.PathLike[str]) -> Result:
    """From the JSON file of one audit."""
    try:
        content = msgspec.json.decode(Path(path).read_text("utf-8-sig"))
        if not (isinstance(content, dict) and {"format", "findings"} <= content.keys()):
            raise ValueError("it has no format or no findings")
        if (version := content.pop("format")) != FORMAT:
            raise ValueError(f"it has format {version!r}, and this Otolith reads {FORMAT}")
        return msgspec.convert(content, Result)
    except (OSError, ValueError) as error:
        raise FileError(f"{path} is not the JSON file of one audit: {error}.") from None


def _gravity(finding: Finding) -> tuple[int, float]:
    return SEVERITIES.index(finding.severity), finding.end - finding.start
