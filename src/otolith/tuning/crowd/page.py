"""The owner's report: one page that holds its own plots and downloads."""

import base64
import subprocess
import sys
from functools import partial

import msgspec

from otolith import saved
from otolith.reports import plot, render
from otolith.tuning.crowd import figures
from otolith.tuning.crowd.design import MEDIA
from otolith.tuning.crowd.results import Results

_MOST_IMPORTANT = 15


def report(results: Results) -> str:
    """The page, as HTML."""
    names = [it.name for it in results.design.parameters]
    given = {medium: [it for it in results.ratings if it.medium == medium] for medium in MEDIA}
    tuners = {medium: results.tuner(medium) for medium in MEDIA if given[medium]}
    best = {medium: tuner.best() for medium, tuner in tuners.items()}
    shares = {medium: tuner.importance() for medium, tuner in tuners.items()}
    names.sort(key=lambda name: -sum(it[name] for it in shares.values()))
    leading, rows = names[:_MOST_IMPORTANT], -(-len(names) // figures.ACROSS)
    plots = {
        "ratings": (partial(figures.draw_ratings, results=results), 2.6),
        "distances": (partial(figures.draw_distances, results=results), 2.6),
        "importance": (
            partial(figures.draw_importance, shares=shares, names=leading),
            1 + 0.25 * len(leading),
        ),
        "parameters": (
            partial(figures.draw_parameters, results=results, names=names),
            1 + 1.6 * rows,
        ),
    }
    return render(
        "otolith.tuning",
        "study.html",
        design=results.design,
        parameters=sorted(results.design.parameters, key=lambda it: names.index(it.name)),
        labels=figures.LABELS,
        given=given,
        raters=len({it.rater for it in results.ratings}),
        generations={medium: len(it) for medium, it in results.generations.items()},
        distances=results.distances(),
        best=best,
        shares=shares,
        plots={
            name: plot(draw, f"Plot of the study's {name}", (9, height))
            for name, (draw, height) in plots.items()
            if results.ratings
        },
        csv=_download("text/csv", results.csv()),
        files={
            medium: _download("application/json", saved.encode({"values": values}))
            for medium, values in best.items()
        },
    )


def report_elsewhere(results: Results) -> bytes:
    """The page, from another process. Plotting on a thread would hold up every visitor's frames."""
    command, given = [sys.executable, "-P", "-m", str(__package__)], msgspec.json.encode(results)
    return subprocess.run(command, input=given, stdout=subprocess.PIPE, check=True).stdout


def _download(kind: str, contents: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(contents).decode()}"
