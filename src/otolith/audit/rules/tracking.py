"""Rules about whether the view does what the head does."""

from collections.abc import Iterator

import numpy as np
from scipy.ndimage import maximum_filter1d

from otolith.audit.measures.evidence import DARK, Evidence
from otolith.audit.measures.fidelity import WINDOW, gain_of
from otolith.audit.measures.series import RATE, blurred, mean_over, runs, size
from otolith.audit.measures.steps import ANGULAR, LEVEL, TILT, YAW
from otolith.audit.rules.rule import (
    FORSYTH,
    Breach,
    Limit,
    Limits,
    Severity,
    beyond,
    commonest,
    during,
    rule,
    span,
    spells,
)
from otolith.audit.trace import Floats

_STEINICKE = "Steinicke et al. 2010, the least that is noticed"


@rule(
    "Show just what the head does. A teleport on every frame pins it, so ride a node instead.",
    rotation=Limit(5, "%", f"{FORSYTH}, a few per cent"),
    translation=Limit(14, "%", _STEINICKE),
    error=Limit(25, "%", _STEINICKE),
    jitter=Limit(0.1, "°"),
)
def tracking_gain(it: Evidence, limits: Limits) -> Iterator[Breach]:
    for kind, columns, line in (
        ("rotation", YAW, "turned_by"),
        ("rotation", TILT, "turned_by"),
        ("translation", LEVEL, "moved_by"),
    ):
        yield from beyond(
            it.times, _gain_error(it, columns), limits[kind], limits["error"],
            f"The view's {kind} is out from the head's by {{}}.",
            seconds=1, gap=10, lines=it.held(line),
        )  # fmt: skip
    yield from beyond(
        it.times, it.jitter * it.head_is_known, limits["jitter"], None,
        "The view shakes by {} while the head does not.", seconds=1, gap=3,
    )  # fmt: skip


@rule(
    "Keep tracking and drawing at all times: fade to black to hide something, and load ahead.",
    warning=Limit(0.25, "s"),
    error=Limit(1, "s"),
)
def frozen_view(it: Evidence, limits: Limits) -> Iterator[Breach]:
    def lasting(start: float, end: float, message: str, line: int = 0) -> Iterator[Breach]:
        if (seconds := end - start) >= limits["warning"].value:
            kind: Severity = "error" if seconds >= limits["error"].value else "warning"
            yield Breach(kind, start, end, seconds, limits[kind], message, line)

    frames, times, least = it.frames, it.times, limits["warning"].value
    waits = np.fmax(np.diff(frames["time"]) * ~frames["resumed"][1:], frames["cost"][:-1])
    for index in np.flatnonzero((waits >= least) & (frames["darkness"][:-1] < DARK)):
        start = float(frames["time"][index])
        yield from lasting(start, start + float(waits[index]), "No new frame is drawn for {}.")

    for start, stop in runs(np.diff(frames["missed"], prepend=0) == 1):
        spell = slice(start, stop)
        if np.diff(frames["time"][spell]).max(initial=0) < 1.5 * frames["period"][start]:
            yield from lasting(*span(frames["time"], spell), "No new frame is shown for {}.")

    lost = it.held("lost")
    lost[: np.argmax(lost == 0)] = 0  # a headset takes a moment to find itself
    for spell in spells(times, lost == 2, least, gap=0):
        yield from lasting(*span(times, spell), "The head is not tracked for {}.")
    for spell in spells(times, lost == 1, least, gap=0):
        start, end = span(times, spell)
        message = "The head's position is not tracked for {}."
        yield Breach("warning", start, end, end - start, limits["warning"], message)

    real, shown = it.real_as_late[:, ANGULAR], it.shown[:, ANGULAR]
    stuck = (size(real) > 8) & (size(shown) < 0.03 * size(real))
    stuck |= (np.abs(real[:, 1]) > 8) & (np.abs(shown[:, 1]) < 0.01 * np.abs(real[:, 1]))
    stuck &= it.head_is_known & it.lit
    for start, stop in runs(stuck):
        stuck[start:stop] = stop - start > 0.15 * RATE  # and not just passing through zero
    for spell in spells(times, stuck, least, gap=10):
        line = commonest(it.held("turned_by")[spell])
        message = "The view does not turn with the head for {}."
        yield from lasting(*span(times, spell), message, line)

    if it.sightings:
        rows = it.sightings.rows
        for spell in spells(rows["time"], rows["locked"] > 0.5, 1.0, gap=2):
            start, end = span(rows["time"], spell)
            yield from lasting(start, end, "Most of the view is fixed to the head for {}.")


@rule(
    "Use the newest pose, and predict it for the moment of display. Do not smooth the head.",
    warning=Limit(18, "ms"),
    error=Limit(40, "ms", FORSYTH),
)
def latency(it: Evidence, limits: Limits) -> Iterator[Breach]:
    """Only what is added counts: a headset's runtime predicts away the usual frame."""
    late = np.maximum(it.held("cost") - it.held("period"), 0)
    added = np.fmax(it.lag.seconds * it.head_is_known, it.trace.latency) + late
    for breach in beyond(
        it.times, 1000 * added, limits["warning"], limits["error"],
        "The view is {} behind the head.", seconds=1, gap=4 * WINDOW,
    ):  # fmt: skip
        past = 1000 * added[during(it.times, breach)] > limits["warning"].value
        if past.mean() > 0.2:  # hitches are not latency
            yield breach


@rule(
    "Set the scale before the session starts, or change it in the dark with player.transition.",
    warning=Limit(5, "%", f"{FORSYTH}, an error of scale that can make people ill"),
    error=Limit(25, "%"),
)
def scale_change(it: Evidence, limits: Limits) -> Iterator[Breach]:
    frames = it.frames
    steps = np.diff(np.log(frames["scale"]), prepend=np.log(frames["scale"][0]))
    steps[:2] = 0  # setting up
    steps *= (frames["darkness"] < DARK) & ~frames["excused"] & ~frames["resumed"]
    for spell in spells(frames["time"], steps != 0, 0, gap=1):
        change = 100 * float(np.expm1(np.ptp(np.cumsum(np.r_[0, steps[spell]]))))
        at_once = np.count_nonzero(steps[spell]) == 1
        if change > limits["warning"].value:
            grave = change > limits["error"].value and not at_once
            yield Breach(
                "error" if grave else "warning", *span(frames["time"], spell),
                change, limits["error" if grave else "warning"],
                f"The world's scale {'jumps' if at_once else 'changes'} by {{}} in plain view.",
                commonest(frames["moved_by"][spell]),
            )  # fmt: skip


@rule(
    "Use the wearer's own IPD. To resize them, set player.world_scale, which scales all together.",
    warning=Limit(5, "%", FORSYTH),
    error=Limit(25, "%"),
    narrowest=Limit(52, "mm"),
    widest=Limit(75, "mm"),
    lopsided=Limit(8, "mm"),
    world=Limit(3, "×", f"{FORSYTH}, a scale that is usually fine"),
)
def stereo_scale(it: Evidence, limits: Limits) -> Iterator[Breach]:
    spacing, ipd, times = it.held("spacing").astype(np.float64), it.trace.ipd, it.times
    if ipd:
        yield from beyond(
            times, 100 * np.abs(spacing / ipd - 1), limits["warning"], limits["error"],
            "The eyes' spacing is out from the wearer's by {}.", seconds=0.1,
        )  # fmt: skip
    for name, lower in ("narrowest", True), ("widest", False):
        yield from beyond(
            times, 1000 * spacing, limits[name], None,
            "The eyes are drawn {} apart, as few adults' are.", seconds=0.1, lower=lower,
        )  # fmt: skip
    yield from beyond(
        times, 1000 * it.held("lopsided"), limits["lopsided"], None,
        "One eye is drawn {} further from the nose than the other.", seconds=0.1,
    )  # fmt: skip
    error = _gain_error(it, LEVEL)
    yield from beyond(
        times, error * (np.abs(error - 100) > 10), limits["warning"], limits["error"],
        "The head's motion is scaled by {} more or less than the eyes' spacing.",
        seconds=1, gap=10, lines=it.held("moved_by"),
    )  # fmt: skip
    scale = it.held("scale")
    yield from beyond(
        times, np.maximum(scale, 1 / scale), limits["world"], None,
        "The world is {} larger or smaller than life, and so is its stereo depth.",
        seconds=1, note=True,
    )  # fmt: skip


def _gain_error(it: Evidence, columns: slice) -> Floats:
    """In per cent. Where the player is working a stick, the two are not meant to agree."""
    linear = columns == LEVEL
    if np.array_equal(it.shown[:, columns], it.real[:, columns]):
        return np.zeros(len(it.times))
    asked = it.moved_by_request if linear else it.turned_by_request
    usable = ~asked & it.head_is_known
    real = blurred(it.real_as_late[:, columns])
    error = blurred(it.shown[:, columns]) - real
    usable = ~maximum_filter1d(~usable, RATE // 4)[:, None]
    gain = gain_of((real + error) * usable, real * usable, 0.04 if linear else 4.0)
    # A true gain holds steady. One that comes of two motions happening to agree does not.
    off = np.nan_to_num(gain, nan=1) - 1
    steady = mean_over(0.5, off) ** 2 > 0.99 * mean_over(0.5, off**2)
    return np.asarray(100 * np.abs(off) * steady)
