"""The map of the path, and the flow over the field of view."""

from typing import TYPE_CHECKING

import numpy as np

from otolith.audit.output.plots import SEVERITY_COLORS
from otolith.audit.report import Report
from otolith.audit.sight.field import COLUMNS, ROWS
from otolith.audit.sight.sightings import FlowField
from otolith.reports import COLORS
from otolith.spatial.arrays import rotate

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_POINTS = 3000


def path(report: Report, figure: "Figure") -> None:
    """From above, with the world's -Z up the page."""
    axes, frames = figure.subplots(), report.evidence.frames
    stride = len(frames) // _POINTS + 1
    jumps = np.cumsum(report.evidence.jumped)[::stride]
    frames = frames[::stride]
    offsets = rotate(frames["rig"][:, 3:], frames["tracked"][:, :3]) * frames["scale"][:, None]
    places = (frames["rig"][:, :3] + offsets)[:, ::2]
    breaks = np.flatnonzero(np.diff(jumps)) + 1

    def draw(among: np.ndarray, **style: object) -> None:
        points = np.insert(np.where(among[:, None], places, np.nan), breaks, np.nan, axis=0)
        axes.plot(*points.T, solid_capstyle="round", **style)  # type: ignore[arg-type]

    for severity in "warning", "error":
        among = np.zeros(len(frames), bool)
        for it in (finding for finding in report.findings if finding.severity == severity):
            among[slice(*np.searchsorted(frames["time"], (it.start, it.end)))] = True
        if among.any():
            draw(among, color=SEVERITY_COLORS[severity], linewidth=7, alpha=0.5, label=severity)
    draw(np.ones(len(frames), bool), color=COLORS[0], label="the head")
    if len(breaks):
        hops = np.stack([places[breaks - 1], places[breaks], places[breaks] * np.nan], 1)
        axes.plot(*hops.reshape(-1, 2).T, ":", color="#8794a6", label="jumps")
    axes.plot(*places[0], "o", color=COLORS[2], label="start")
    axes.plot(*places[-1], "s", color="#1c2430", markersize=4, label="end")
    axes.update_datalim([places[0] - 1, places[0] + 1])
    axes.set_aspect("equal", "datalim")
    axes.set(xlabel="x, metres", ylabel="z, metres")
    axes.invert_yaxis()
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))


def flow_fields(fields: list[FlowField], figure: "Figure") -> None:
    grid = figure.subplots((len(fields) + 1) // 2, 2, squeeze=False).ravel()
    for axes, field in zip(grid, fields, strict=False):
        _flow_field(axes, field)
    for axes in grid[len(fields) :]:
        axes.set_axis_off()


def _flow_field(axes: "Axes", field: FlowField) -> None:
    ahead = -field.directions[:, 2:]
    places = field.directions[:, :2] / ahead
    (left, bottom), (right, top) = places[0], places[-1]
    across, up = (right - left) / (COLUMNS - 1), (top - bottom) / (ROWS - 1)
    # Near things are darker, the sky is blue, and the vignette and fades are as they were seen.
    grey = 0.55 + 0.4 * np.clip(np.log10(field.depths / 0.3) / 2, 0, 1)
    colors = np.where(np.isfinite(field.depths)[:, None], grey[:, None], (0.86, 0.93, 1.0))
    picture = (colors * (0.15 + 0.85 * field.clearness[:, None])).reshape(ROWS, COLUMNS, 3)
    edges = left - across / 2, right + across / 2, bottom - up / 2, top + up / 2
    axes.imshow(picture, origin="lower", extent=edges, interpolation="none")

    # Each arrow points as its point moves in the picture, and is as long as it is fast.
    ways, speeds = (
        field.vectors[:, :2] + places * field.vectors[:, 2:],
        np.linalg.norm(field.vectors, axis=1),
    )
    rays, fastest = np.arange(len(places)), np.quantile(speeds[speeds > 0], 0.9)
    drawn = (speeds > 0.02 * fastest) & ((rays // COLUMNS + rays) % 2 == 0)
    lengths = np.minimum(speeds[drawn] / fastest, 1.3) * 1.6 * across
    arrows = ways[drawn] * (lengths / np.linalg.norm(ways[drawn], axis=1))[:, None]
    axes.quiver(
        *places[drawn].T,
        *arrows.T,
        color="#c62828",
        angles="xy",
        scale_units="xy",
        scale=1,
        width=0.005,
    )
    for axis, low, high in (axes.xaxis, left, right), (axes.yaxis, bottom, top):
        ticks = [it for it in (-45, -30, 0, 30, 45) if low < np.tan(np.radians(it)) < high]
        axis.set_ticks(np.tan(np.radians(ticks)), [f"{it}°" for it in ticks])
    axes.grid(False)
    axes.set_title(f"{field.time:.1f} s: a mean of {field.mean:.0f}°/s")
