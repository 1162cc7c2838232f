"""The rule about keeping up with the display."""

from collections.abc import Iterator
from statistics import median

import numpy as np

from otolith.audit.measures.evidence import DARK, Evidence
from otolith.audit.measures.series import runs
from otolith.audit.rules.rule import FORSYTH, Breach, Limit, Limits, rule

_CLEARS_IN = 2.0  # seconds with no late frame, after which the next is a new matter
_KEEPS_COMING = 10.0  # seconds
_FEWEST = 3  # late frames that are more than a hitch


@rule(
    "Do less in each frame: move things in batches, and do slow work ahead or on a thread.",
    warning=Limit(3, "%"),
    error=Limit(50, "fps", f"{FORSYTH}, below which presence is lost"),
    hitch=Limit(50, "ms"),
)
def frame_rate(it: Evidence, limits: Limits) -> Iterator[Breach]:
    frames = it.frames
    time, period = frames["time"], np.maximum(frames["period"][1:], 1e-4)
    waited = np.round(np.diff(time) / period)
    unshown = np.diff(frames["missed"].astype(np.int64))
    refreshes = np.max([waited, np.ceil(frames["cost"][:-1] / period), 1 + unshown], axis=0)
    refreshes[frames["resumed"][1:] | (frames["darkness"][1:] >= DARK)] = 1
    late = (refreshes > 1) | (period * limits["error"].value > 1.001)
    hitches: list[Breach] = []
    for start, stop in runs(late, round(_CLEARS_IN / float(np.median(period)))):
        spell, span = slice(start, stop), (float(time[start]), float(time[stop]))
        # A frame that the device threw away is a refresh missed, and no frame shown.
        dropped = np.count_nonzero((unshown[spell] > 0) & (waited[spell] < 2))
        total = float(refreshes[spell].sum()) - dropped
        shown = stop - start - dropped
        missed, rate = 100 * (1 - shown / total), shown / total / float(period[spell].mean())
        if np.count_nonzero(late[spell]) < _FEWEST:
            longest = 1000 * float((refreshes[spell] * period[spell]).max())
            hitches.append(Breach("note", *span, longest, limits["hitch"], "A frame takes {}."))
        elif rate < limits["error"].value and span[1] - span[0] > 0.5:
            yield Breach("error", *span, rate, limits["error"], "The app runs at {}.")
        else:
            many = missed > limits["warning"].value and total - shown > 5
            message = "The display has no new frame for {} of its refreshes."
            yield Breach("warning" if many else "note", *span, missed, limits["warning"], message)
    yield from _gathered(hitches, limits["hitch"])


def _gathered(hitches: list[Breach], limit: Limit) -> Iterator[Breach]:
    """A long one now and then is a note. Those that keep coming are a stutter."""
    groups: list[list[Breach]] = []
    for hitch in (it for it in hitches if it.value > limit.value):
        if not groups or hitch.start - groups[-1][-1].end > _KEEPS_COMING:
            groups.append([])
        groups[-1].append(hitch)
    for group in groups:
        if len(group) < _FEWEST:
            yield from group
        else:
            usual, message = median(it.value for it in group), "Again and again, a frame takes {}."
            yield Breach("warning", group[0].start, group[-1].end, usual, limit, message)
