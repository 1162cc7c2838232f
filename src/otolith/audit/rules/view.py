"""Rules about what is in view."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy.ndimage import maximum_filter1d

from otolith.audit.measures.evidence import Evidence
from otolith.audit.measures.series import RATE, size
from otolith.audit.measures.steps import ANGULAR, LINEAR
from otolith.audit.rules.rule import (
    FORSYTH,
    TERENZI,
    Breach,
    Limit,
    Limits,
    Severity,
    beyond,
    during,
    rule,
    span,
    spells,
)
from otolith.audit.trace import Detail, Flags, Floats


@rule(
    "Keep large surroundings still. While the player moves, use the vignette, and keep walls away.",
    needs=Detail.SCENE,
    warning=Limit(6, "°/s"),
    error=Limit(27, "°/s", TERENZI),
    vignetted=Limit(60, "°/s"),
    share=Limit(20, "%"),
)
def optic_flow(it: Evidence, limits: Limits) -> Iterator[Breach]:
    """Flow that the player asks for is a warning only where any other would be an error, or more
    if the vignette is doing what it can."""
    assert it.sightings
    rows = it.sightings.rows

    def at_sightings(flags: Any) -> Flags:
        near = maximum_filter1d(flags, RATE // 3)
        return near[np.minimum(np.searchsorted(it.times, rows["time"]), len(near) - 1)]

    moving, turning = size(it.rig[:, LINEAR]) > 0.01, size(it.rig[:, ANGULAR]) > 0.1
    asked = at_sightings(moving & it.moved_by_request | turning & it.turned_by_request)
    carried = at_sightings(moving | turning)
    flow = it.flow * (100 * it.share > limits["share"].value)
    flow *= ~at_sightings(size(it.pushed) > size(it.rig[:, LINEAR]))
    as_one = rows["surrounds"] & (rows["coherence"] > 0.5)
    narrowed = at_sightings(it.held("vignette") > 0.5)
    limit, error = limits["warning"], limits["error"]

    # The median, since a post that goes by the face is over in a moment.
    check = partial(_sighted, it, "flow", passed_for=0.5)
    lines = it.frames["moved_by"][np.searchsorted(it.frames["time"], rows["time"])]
    message = "The view streams at {}, averaged over the field."
    yield from check(flow * (asked & ~narrowed), error, None, message, lines=lines)
    yield from check(flow * (asked & narrowed), limits["vignetted"], None, message, lines=lines)
    yield from check(flow * (carried & ~asked), limit, error, message, gap=2, lines=lines)

    check = partial(check, seconds=2, lines=rows["moved_by"])
    message = "The surroundings, such as {node}, stream past at {}, averaged over the field."
    yield from check(flow * (~carried & as_one), limit, error, message)
    message = "Things such as {node} move about at {}, averaged over the field."
    yield from check(flow * (~carried & ~as_one), limit, None, message, note=True)


@rule(
    "Keep what is to be looked at half a metre away or more. A giant needs things further off.",
    needs=Detail.SCENE,
    warning=Limit(0.25, "m"),
    error=Limit(0.08, "m", f"{FORSYTH}, almost impossible to converge on"),
)
def near_content(it: Evidence, limits: Limits) -> Iterator[Breach]:
    limit, error = limits["warning"], limits["error"]
    message = "{node} is put {} from the eyes."
    yield from _sighted(it, "near", None, limit, error, message, lower=True)
    message = "The player goes up to {node}, until it is {} from their eyes."
    yield from _sighted(it, "approached", None, limit, None, message, lower=True, note=True)


@rule(
    "Use app.hud at its usual distance, or put panels in the world. Let near things cover them.",
    needs=Detail.SCENE,
    warning=Limit(0.75, "m"),
    error=Limit(0.25, "m"),
    clash=Limit(0.5, "D"),
    hud_clash=Limit(1.5, "D"),
    flat=Limit(5, "m"),
)
def hud_depth(it: Evidence, limits: Limits) -> Iterator[Breach]:
    message = "{node} follows the player at only {}."
    yield from _sighted(it, "hud", None, limits["warning"], limits["error"], message, lower=True)
    message = "{node} is drawn over something that is nearer by {}."
    for kind in "clash", "hud_clash":  # Ludwig found that people bear some of it from a HUD
        yield from _sighted(it, kind, None, limits[kind], None, message)
    message = "{node} seems infinitely far, and yet covers something {} away."
    yield from _sighted(it, "flat", None, limits["flat"], None, message, lower=True)


@rule(
    'Make walls solid=True, and leave room round where people stand. Try Comfort(walls="fade").',
    warning=Limit(1.5, "s"),
    pushed=Limit(1, "m"),
    cut=Limit(15, "%"),
)
def head_in_wall(it: Evidence, limits: Limits) -> Iterator[Breach]:
    times, limit, pushing = it.times, limits["warning"], size(it.pushed)
    for spell in spells(times, pushing > 0.02, 0, gap=0.5):
        start, end = span(times, spell)
        metres, seconds = pushing[spell].sum() / RATE, np.sum(pushing[spell] > 0.02) / RATE
        if seconds > limit.value and metres > 0.2:
            yield Breach("warning", start, end, seconds, limit, "A wall holds the head for {}.")
        elif metres > 0.005:
            severity: Severity = "warning" if metres > limits["pushed"].value else "note"
            message = "The head bumps a wall, and pushes the world by {}."
            yield Breach(severity, start, end, metres, limits["pushed"], message)
    for spell in spells(times, it.held("darkness") > 0.999, 0.1, gap=0.3):
        start, end = span(times, spell)
        severity = "warning" if end - start > limit.value else "note"
        yield Breach(severity, start, end, end - start, limit, "The head is in a wall for {}.")
    if it.sightings:
        cut = 100 * it.sightings.rows["walled"]
        message = "The head is in {node}, which cuts through {} of the view."
        for breach in _sighted(it, "walled", cut, limits["cut"], None, message, seconds=0):
            if breach.end - breach.start > limit.value:
                yield breach._replace(severity="error")
            elif it.trace.simulated_user and not it.carried[during(times, breach)].any():
                yield breach._replace(severity="note")  # they were trying it, as few people would
            else:
                yield breach


def _sighted(
    it: Evidence,
    column: str,
    values: Floats | None,
    warning: Limit,
    error: Limit | None,
    message: str,
    **options: Any,
) -> Iterator[Breach]:
    assert it.sightings
    rows = it.sightings.rows
    nodes = rows[f"{column}_node"], it.sightings.names
    amounts = rows[column] if values is None else values
    options = {"seconds": 0.8, "gap": 1.0} | options
    return beyond(rows["time"], amounts, warning, error, message, nodes=nodes, **options)
