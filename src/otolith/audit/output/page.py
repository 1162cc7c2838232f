"""The HTML reports."""

from collections.abc import Sequence
from functools import partial

from otolith.audit.comparison import compare
from otolith.audit.output import pictures, plots, text, words
from otolith.audit.report import Report, Result
from otolith.audit.trace import Detail
from otolith.reports import plot, render

_MOST_OF_A_RULE = 6


def page(report: Report, before: Result | None) -> str:
    it, drawn = report.evidence, {}
    if rules := len(report.by_rule()):
        size = 9, 0.7 + 0.28 * rules
        drawn["timeline"] = plot(partial(plots.timeline, report), "When each rule was broken", size)
    drawn["path"] = plot(partial(pictures.path, report), "The path, from above", (9, 4))
    if it.trace.has_rig:
        drawn["vection"] = plot(partial(plots.vection, it), "Vection over time", (9, 5.5))
        drawn["conflict"] = plot(partial(plots.conflict, it), "Conflict and dose", (9, 4))
    if it.trace.detail >= Detail.FRAMES:
        drawn["frames"] = plot(partial(plots.frame_times, it), "Frame times", (9, 2))
    if it.sightings:
        drawn["flow"] = plot(partial(plots.flow, it), "Optic flow over time", (9, 3.5))
    if worst := it.sightings and it.sightings.worst:
        size = 9, 4.2 * ((len(worst) + 1) // 2)
        drawn["fields"] = plot(partial(pictures.flow_fields, worst), "Flow at its worst", size)
    return render(
        "otolith.audit",
        "report.html",
        report=report,
        plots=drawn,
        comparison=before and compare(before, report),
        most=_MOST_OF_A_RULE,
        words=words,
    )


def table(results: Sequence[Result]) -> str:
    return render(
        "otolith.audit",
        "table.html",
        results=results,
        headings=text.HEADINGS,
        row=text.row,
        most=_MOST_OF_A_RULE,
        words=words,
    )
