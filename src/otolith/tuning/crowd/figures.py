"""The report's plots. The first two are those of Henshall, Teahan and ap Cenydd's paper."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from otolith.inputs import Medium
from otolith.reports import COLORS
from otolith.tuning.crowd.design import MEDIA
from otolith.tuning.crowd.results import Results

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

LABELS: dict[Medium, str] = {"vr": "VR", "flat": "Desktop"}
ACROSS = 4


def draw_parameters(figure: "Figure", results: Results, names: Sequence[str]) -> None:
    """Each generation's mean, and a band that holds the middle half of its candidates."""
    parameters, across = results.design.parameters, min(len(names), ACROSS)
    columns = {it.name: column for column, it in enumerate(parameters)}
    points = {medium: results.points(medium) for medium in MEDIA}
    for place, name in enumerate(names):
        axes = figure.add_subplot(-(-len(names) // across), across, place + 1)
        it = parameters[columns[name]]
        for medium, color in zip(MEDIA, COLORS, strict=False):
            values = it.low + (it.high - it.low) * points[medium][:, :, columns[name]]
            line = _plot(axes, values.mean(axis=1), color, LABELS[medium])
            middle_half = np.quantile(values, (0.25, 0.75), axis=1)
            axes.fill_between(line, *middle_half, color=color, alpha=0.13, linewidth=0)
        axes.set(title=name, ylim=(it.low, it.high))
        if place + across >= len(names):
            axes.set_xlabel("generation")
    _legend(figure)


def draw_distances(figure: "Figure", results: Results) -> None:
    for place, (name, distances) in enumerate(results.distances().items(), 1):
        axes = figure.add_subplot(1, 2, place)
        _plot(axes, distances, COLORS[2], name)
        axes.set(title=f"{name} distance", xlabel="generation", ylim=(0, None))


def draw_ratings(figure: "Figure", results: Results) -> None:
    axes = figure.add_subplot()
    for medium, color in zip(MEDIA, COLORS, strict=False):
        given = [(it.generation - 1, it.rating) for it in results.ratings if it.medium == medium]
        generation, rating = np.array(given, int).reshape(-1, 2).T
        counts = np.bincount(generation)
        means = np.bincount(generation, rating) / np.where(counts, counts, np.nan)
        _plot(axes, means, color, LABELS[medium])
    axes.set(xlabel="generation", ylabel="mean rating", ylim=(0, 5))
    _legend(figure)


def draw_importance(
    figure: "Figure", shares: Mapping[Medium, Mapping[str, float]], names: Sequence[str]
) -> None:
    axes, rows = figure.add_subplot(), np.arange(len(names))
    for medium, share in shares.items():
        side, percent = MEDIA.index(medium), [100 * share[it] for it in names]
        axes.barh(rows + 0.4 * side - 0.2, percent, 0.4, color=COLORS[side], label=LABELS[medium])
    axes.set_yticks(rows, names)
    axes.set(xlabel="share of the effect on ratings, %", ylim=(len(names) - 0.5, -0.5))
    axes.grid(False, axis="y")
    _legend(figure)


def _plot(axes: "Axes", by_generation: np.ndarray, color: str, label: str) -> range:
    generations = range(1, len(by_generation) + 1)
    marker = "o" if len(generations) <= 12 else None
    axes.plot(generations, by_generation, color=color, label=label, marker=marker, markersize=3)
    axes.locator_params("x", integer=True, nbins=7, min_n_ticks=1)
    return generations


def _legend(figure: "Figure") -> None:
    figure.legend(*figure.axes[0].get_legend_handles_labels(), loc="outside upper right", ncols=2)
