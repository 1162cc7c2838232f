"""For the terminal, and for a failed assertion."""

import itertools
import os
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from otolith.audit.comparison import Comparison
from otolith.audit.measures.vestibular import SENSITIVITIES
from otolith.audit.output.words import amount, counted, span, tally, unchecked_by_reason
from otolith.audit.report import Result
from otolith.audit.rules.rule import SEVERITIES

HEADINGS = "input", "seconds", "errors", "warnings", "notes", "30 min dose %", "rules"


def summary(result: Result) -> str:
    if result.failure and not result.seconds:
        return _joined([f"{result.name} could not be audited:", *result.failure.splitlines()])
    run = f"{'FAILED after ' * bool(result.failure)}{result.seconds:.1f} s of {result.driven_by}"
    lines = [f"{result.name}: {run}, {tally(result)}."]
    for rule, findings in result.by_rule().items():
        worst, others = findings[0], len(findings) - 1
        more = f", and {counted(others, 'more time')}" if others else ""
        lines += ["", f"{worst.severity:8}{rule}, {span(worst)}{more}"]
        limit = f"The limit is {amount(worst.limit, worst.unit)} ({worst.limit_source})."
        details = [f"{worst.message} {limit}", worst.location]
        details += [worst.remedy] * (worst.severity != "note")
        lines += [f"{'':8}{detail}" for detail in details if detail]
    lines.append("")
    if "msdv" in (measures := result.measures):
        doses = ", ".join(f"{measures[f'dose_30_min_{it}']:.0f}% {it}" for it in SENSITIVITIES)
        lines.append(f"Dose in 30 minutes of this, by sensitivity: {doses}.")
    waivers = {finding.rule: finding.waiver for finding in result.waived}
    lines += [f"Waived {rule}: {reason}" for rule, reason in waivers.items()]
    for reason, rules in unchecked_by_reason(result).items():
        lines.append(f"Not checked: {', '.join(rules)}. {reason}")
    lines += result.remarks
    if result.failure:
        lines += ["The app failed:", *result.failure.splitlines()]
    return _joined(lines)


def row(result: Result) -> tuple[str, ...]:
    """Under `HEADINGS`."""
    rules = ", ".join(dict.fromkeys(finding.rule for finding in result.at_least("warning")))
    if result.failure:
        cause = result.failure.strip().splitlines()[-1]
        cause = cause.replace(str(Path(result.name).absolute()), Path(result.name).name)
        places = re.findall(r'File "(.*)", line (\d+)', result.failure)
        place = f" ({Path(places[-1][0]).name}:{places[-1][1]})" if places else ""
        rules = f"FAILED: {cause}{place} {rules}".rstrip()
    if not result.seconds:
        return result.name, *[""] * 5, rules
    counts = (str(result.count(severity)) for severity in SEVERITIES[::-1])
    dose = result.measures.get("dose_30_min_typical")
    return (
        result.name,
        f"{result.seconds:.1f}",
        *counts,
        "" if dose is None else f"{dose:.0f}",
        rules,
    )


def table(results: Sequence[Result]) -> str:
    paths = zip(*(Path(result.name).parent.parts for result in results), strict=False)
    shared = [parts[0] for parts in itertools.takewhile(lambda it: len({*it}) == 1, paths)]
    folder = f"{Path(*shared)}{os.sep}" if shared else ""
    rows = [(name.removeprefix(folder), *rest) for name, *rest in map(row, results)]
    lines = [f"In {folder}"] * bool(folder) + _aligned([HEADINGS, *rows])
    unchecked = Counter(
        (", ".join(rules), reason)
        for result in results
        for reason, rules in unchecked_by_reason(result).items()
    )
    for (rules, reason), count in unchecked.items():
        lines.append(f"Not checked for {counted(count, 'input')}: {rules}. {reason}")
    return _joined(lines)


def comparison(it: Comparison) -> str:
    rules = [(rule, str(old), str(new), verdict) for rule, old, new, verdict in it.changes]
    figures = [(name, f"{old:.3g}", f"{new:.3g}", "") for name, (old, new) in it.measures.items()]
    if not figures and all(change.verdict == "same" for change in it.changes):
        return _joined([f"Nothing differs between {it.before} and {it.after}."])
    heading = f"From {it.before} to {it.after}:"
    return _joined([heading, *_aligned([("", "before", "after", ""), *rules, *figures])])


def _aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, cells, widths)).rstrip() for cells in rows]


def _joined(lines: Iterable[str]) -> str:
    """A name from a file could hold a terminal's own commands."""
    return "\n".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", "?", line) for line in lines).rstrip()
