"""The report's plots over time. However long the run, each has about a thousand points a line."""

from typing import TYPE_CHECKING

import numpy as np

from otolith.audit.measures.evidence import Evidence
from otolith.audit.measures.vection import KINDS
from otolith.audit.output.words import amount
from otolith.audit.report import Report
from otolith.audit.rules.rule import SEVERITIES
from otolith.audit.trace import Floats
from otolith.reports import COLORS

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

SEVERITY_COLORS = {"note": "#8794a6", "warning": "#e69f00", "error": "#c62828"}
_COLUMNS = 500


def timeline(report: Report, figure: "Figure") -> None:
    axes, groups, least = figure.subplots(), report.by_rule(), report.seconds / _COLUMNS
    for row, findings in enumerate(groups.values()):
        for severity in SEVERITIES:
            bars: list[tuple[float, float]] = []
            for start, end in sorted(
                (it.start, it.end) for it in findings if it.severity == severity
            ):
                if bars and start < sum(bars[-1]) + least:  # too close to be seen apart
                    start = bars.pop()[0]
                bars.append((start, max(end - start, 2 * least)))
            axes.broken_barh(bars, (row - 0.35, 0.7), color=SEVERITY_COLORS[severity])
    axes.set_yticks(range(len(groups)), list(groups))
    axes.set(xlim=(0, report.seconds), ylim=(len(groups) - 0.5, -0.5), xlabel="seconds")


def vection(it: Evidence, figure: "Figure") -> None:
    grid = figure.subplots(3, 2, sharex=True)
    measures = ("velocity", "", 0.1), ("acceleration", "²", 0.5), ("jerk", "³", 2)
    for (name, power, least), pair in zip(measures, grid, strict=True):
        values = getattr(it.vection, name)
        for axes, first, unit in zip(pair, (0, 3), ("m", "°"), strict=True):
            for column in range(first, first + 3):
                _line(axes, it.times, values[:, column], KINDS[column])
            _finish(axes, f"{name}, {unit}/s{power}", least * (30 if first else 1), signed=True)
    for top, bottom in zip(grid[0], grid[-1], strict=True):
        _legend(top)
        bottom.set_xlabel("seconds")


def flow(it: Evidence, figure: "Figure") -> None:
    assert it.sightings
    speed, shares = figure.subplots(2, sharex=True)
    rows = it.sightings.rows
    _line(speed, rows["time"], it.flow, "")
    _finish(speed, "mean over the field of view, °/s", 5)
    _line(shares, rows["time"], 100 * it.share, "the field that moves")
    _line(shares, it.times, 100 * it.held("vignette"), "vignette")
    _line(shares, it.times, 100 * it.held("darkness"), "darkness", color="#9aa4b2")
    _finish(shares, "per cent", 100)
    _legend(shares)
    shares.set_xlabel("seconds")


def conflict(it: Evidence, figure: "Figure") -> None:
    (canals, otoliths), (msdv, dose) = figure.subplots(2, 2, sharex=True)
    _line(canals, it.times, it.conflict.canals, "")
    _finish(canals, "what the canals should have felt, °/s", 5)
    _line(otoliths, it.times, it.conflict.otoliths, "otoliths")
    _line(otoliths, it.times, it.conflict.conflict, "conflict")
    _finish(otoliths, "m/s²", 0.5)
    _line(msdv, it.times, it.conflict.msdv, "")
    _finish(msdv, "ISO 2631 dose value, m/s^1.5", 0.5)
    for sensitivity, values in it.conflict.incidence.items():
        _line(dose, it.times, values, sensitivity)
    _finish(dose, "dose, %", 0.01)
    for axes in otoliths, dose:
        _legend(axes)
    for axes in msdv, dose:
        axes.set_xlabel("seconds")


def frame_times(it: Evidence, figure: "Figure") -> None:
    axes, frames = figure.subplots(), it.frames
    waits = np.diff(frames["time"]) * ~frames["resumed"][1:]
    _line(axes, frames["time"][1:], 1000 * waits, "between frames")
    _line(axes, frames["time"], 1000 * frames["cost"], "the app's work", color=COLORS[2])
    _finish(axes, "milliseconds", 15)
    _legend(axes)
    axes.set_xlabel("seconds")


def _line(
    axes: "Axes", times: Floats, values: Floats, label: str, color: str | None = None
) -> None:
    """A long one keeps the highest and lowest of each stretch, so no peak is lost."""
    if len(times) > 2 * _COLUMNS:
        starts = np.linspace(0, len(times), _COLUMNS, endpoint=False).astype(int)
        low, high = np.minimum.reduceat(values, starts), np.maximum.reduceat(values, starts)
        rising = np.diff(values[starts], append=values[-1]) >= 0
        times = np.repeat(times[starts], 2)
        values = np.ravel(np.where(rising[:, None], np.c_[low, high], np.c_[high, low]))
    axes.plot(times, values, label=label, color=color, linewidth=1)
    axes.set_xmargin(0)


def _finish(axes: "Axes", title: str, least: float, signed: bool = False) -> None:
    """The scale is never so fine that nothing looks like something, nor set by a lone spike."""
    sizes = [np.abs(np.asarray(line.get_ydata())) for line in axes.lines]
    peak = max(it.max() for it in sizes)
    top = 1.05 * max(least, min(peak, 4 * max(np.quantile(it, 0.99) for it in sizes)))
    title += f" (up to {amount(peak, '').strip()})" if peak > top else ""
    axes.set(title=title, ylim=(-top if signed else -0.02 * top, top))


def _legend(axes: "Axes") -> None:
    axes.legend(loc="lower right", bbox_to_anchor=(1, 0.98), ncols=3, handlelength=1, borderpad=0)
