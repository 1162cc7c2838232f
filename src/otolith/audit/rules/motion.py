"""Rules about how the rig moves."""

from collections.abc import Iterator

import numpy as np

from otolith.audit.controls import Control
from otolith.audit.measures.evidence import Evidence
from otolith.audit.measures.series import RATE, blurred, mean_over, runs, size, slope
from otolith.audit.measures.steps import ANGULAR, LEVEL, LINEAR
from otolith.audit.measures.vection import as_kinds, change_of
from otolith.audit.rules.rule import (
    TERENZI,
    Breach,
    Limit,
    Limits,
    beyond,
    commonest,
    during,
    rule,
    span,
    spells,
)
from otolith.audit.trace import Detail, Floats

_DROP = 1.2  # seconds, in which one step or a fall from a ledge is over
_QUICK_SNAPS = 0.29  # seconds apart
_LONGEST_TURN = 4.0  # seconds for which anyone holds a stick to turn
_YAW_THRESHOLD = "Grabherr et al. 2008, the least that is felt"


@rule(
    "Keep the horizon level: ride without tilt=True, so that the vehicle leans and not the view.",
    needs=Detail.RIG,
    warning=Limit(1.66, "°", "Suri and Clark 2020, the least tilt that is felt"),
    error=Limit(4, "°"),
    scenery=Limit(2, "°/s"),
)
def horizon(it: Evidence, limits: Limits) -> Iterator[Breach]:
    tilt = np.degrees(np.arccos(np.clip(it.up[:, 1], -1, 1))) * it.lit
    yield from beyond(
        it.times, tilt, limits["warning"], limits["error"], "The horizon tilts by {}.",
        seconds=0.1, gap=3, lines=it.held("turned_by"),
    )  # fmt: skip
    if it.sightings:
        rows = it.sightings.rows
        tilting = np.interp(rows["time"], it.times, np.hypot(it.scenery[:, 3], it.scenery[:, 5]))
        yield from beyond(
            rows["time"], tilting * (rows["of_scene"] > 0.9) * (rows["share"] > 0.3),
            limits["scenery"], None, "The whole scene tilts, at {}.",
            seconds=1, gap=3, lines=rows["moved_by"],
        )  # fmt: skip


@rule(
    "Let the player do the turning. To face them another way, teleport with a heading, once.",
    needs=Detail.RIG,
    warning=Limit(2.8, "°/s", _YAW_THRESHOLD),
    error=Limit(27, "°/s", TERENZI),
    drift=Limit(0.7, "°/s", _YAW_THRESHOLD),
)
def forced_rotation(it: Evidence, limits: Limits) -> Iterator[Breach]:
    rate = size(it.carried[:, ANGULAR]) * ~it.turned_by_request
    yield from beyond(
        it.times, rate, limits["warning"], limits["error"],
        "The view turns at {} with no word from the player.",
        seconds=0.3, gap=2, lines=it.held("turned_by"),
    )  # fmt: skip
    if it.trace.detail >= Detail.FRAMES:
        yield from _spun_by_snaps(it, limits["error"])
    else:
        for breach in beyond(
            it.times, size(it.carried[:, ANGULAR]), limits["warning"], None,
            "The rig turns at {}. The table does not say whether the player asked.",
            seconds=0.3, gap=0.3,
        ):  # fmt: skip
            brief = breach.end - breach.start < _LONGEST_TURN
            yield breach._replace(severity="note") if brief else breach
    if it.real is not it.tracked:
        stray = mean_over(1.0, it.tracked[:, 4] - it.real_as_late[:, 4])
        steady = mean_over(3.0, stray)
        creeping = it.head_is_known & (steady**2 > 0.8 * mean_over(3.0, stray**2))
        yield from beyond(
            it.times, np.abs(steady) * creeping, limits["drift"], limits["error"],
            "Tracking drifts, and turns the view at {}.", seconds=3, gap=3,
        )  # fmt: skip


def _spun_by_snaps(it: Evidence, limit: Limit) -> Iterator[Breach]:
    """Each is no vection, but several a second that nobody asked for are a spin all the same."""
    frames = it.frames
    at = np.flatnonzero(it.jumped & (frames["controls"] & Control.TURN == 0))
    alike = np.abs(np.sum(frames["rig"][at, 3:] * frames["rig"][at - 1, 3:], axis=1))
    turns = 2 * np.degrees(np.arccos(np.minimum(alike, 1)))
    at, turns = at[turns > 1], turns[turns > 1]
    times = frames["time"][at]
    for first, last in runs(np.diff(times) < _QUICK_SNAPS):
        seconds = times[last] - times[first]
        if seconds > 1 and (rate := turns[first:last].sum() / seconds) > limit.value:
            message, line = "The view is spun by snaps, at {}.", frames["turned_by"][at[first]]
            yield Breach("warning", times[first], times[last], rate, limit, message, line)


@rule(
    "Give the player control of the motion, or teleport them behind a fade.",
    warning=Limit(0.25, "m/s"),
    error=Limit(1.18, "m/s", TERENZI),
)
def forced_motion(it: Evidence, limits: Limits) -> Iterator[Breach]:
    x, y, z = it.carried[:, LINEAR].T
    # The ground lifts and drops whoever walks over it. That alone is the matter of another rule.
    speed = np.hypot(np.hypot(x, z), y * (it.held("moved_by") > 0)) * ~it.moved_by_request
    yield from beyond(
        it.times, speed, limits["warning"], limits["error"],
        "The player is moved at {} without having asked.",
        seconds=0.5, gap=2, lines=it.held("moved_by"),
    )  # fmt: skip


@rule(
    "Move people the way that they face. For the stick, set Comfort(strafe=False).",
    needs=Detail.RIG,
    warning=Limit(0.25, "m/s"),
    error=Limit(0.89, "m/s", TERENZI),
    strafing=Limit(2.0, "m/s"),
)
def lateral_motion(it: Evidence, limits: Limits) -> Iterator[Breach]:
    def sideways(velocity: Floats) -> Floats:
        """Going a little askew is still going ahead."""
        across, ahead = np.abs(velocity[:, 0]), np.abs(velocity[:, 2])
        return np.where((across > 0.7 * ahead) | (across > limits["error"].value), across, 0)

    # Someone who looks to one side from a moving car is not sliding sideways.
    to_head, to_seat = sideways(as_kinds(it.carried[:, LINEAR], it.heading)), sideways(it.carried)
    forced, strafing = np.minimum(to_head, to_seat), to_head * it.moved_by_request
    lines = it.held("moved_by")
    for breach in beyond(
        it.times, forced * ~it.moved_by_request, limits["warning"], limits["error"],
        "The view slides sideways at {}.", seconds=1, gap=2, lines=lines,
    ):  # fmt: skip
        if np.mean(forced[during(it.times, breach)] > 0) > 0.5:
            yield breach
    for breach in beyond(
        it.times, strafing, limits["error"], limits["strafing"],
        "The player moves sideways at {}.", seconds=1, lines=lines,
    ):  # fmt: skip
        yield breach._replace(severity="warning" if breach.severity == "error" else "note")


@rule(
    "Keep the ground level, teleport people up stairs and lifts, and leave out head bob.",
    needs=Detail.RIG,
    warning=Limit(0.25, "m/s"),
    error=Limit(1.5, "m/s"),
    bob=Limit(0.03, "m/s"),
)
def vertical_motion(it: Evidence, limits: Limits) -> Iterator[Breach]:
    rising, lines, bob = it.carried[:, 1], it.held("moved_by"), limits["bob"]
    speed = np.abs(rising)
    # A path that they steer may wander a little, as flying where one looks does.
    bobbing = speed > np.maximum(bob.value, 0.07 * size(it.carried[:, LEVEL]) * it.moved_by_request)
    for spell in spells(it.times, bobbing, 0.5, gap=0.7):
        moving = bobbing[spell]
        if np.count_nonzero(np.diff(rising[spell][moving] > 0)) >= 3:
            value = float(np.quantile(speed[spell][moving], 0.9))
            grave = value > limits["error"].value
            yield Breach(
                "error" if grave else "warning", *span(it.times, spell), value,
                limits["error"] if grave else bob, "The view bobs up and down at {}.",
                commonest(lines[spell]),
            )  # fmt: skip
            speed[spell] = 0
    for breach in beyond(
        it.times, mean_over(0.3, speed), limits["warning"], limits["error"],
        "The view rises or falls at {}.", seconds=0.2, gap=0.4, lines=lines,
    ):  # fmt: skip
        climb = np.maximum(rising[during(it.times, breach)], 0).sum() / RATE
        brief = breach.end - breach.start < _DROP and climb < 0.45  # one step, or a drop
        yield breach._replace(severity="note") if brief else breach


@rule(
    "Keep to the speeds of real walking and running, and teleport for long distances.",
    needs=Detail.HEAD,
    warning=Limit(3, "m/s", "So, Lo and Ho 2001, from which nausea rises"),
    error=Limit(6, "m/s"),
    turning=Limit(180, "°/s"),
)
def speed(it: Evidence, limits: Limits) -> Iterator[Breach]:
    if it.trace.has_rig:
        x, y, z = it.carried[:, LINEAR].T
        pace, seconds = np.hypot(np.hypot(x, z), np.maximum(y, 0)), 0.3  # falling is not choosing
    else:  # nobody really runs in a headset for long
        pace, seconds = size(mean_over(0.5, it.tracked[:, LINEAR])), 1.5
    yield from beyond(
        it.times, pace, limits["warning"], limits["error"], "The view travels at {}.",
        seconds=seconds, lines=it.held("moved_by"),
    )  # fmt: skip
    yield from beyond(
        it.times, size(it.carried[:, ANGULAR]), limits["turning"], None,
        "The view turns at {}.", seconds=0.3, lines=it.held("turned_by"),
    )  # fmt: skip


@rule(
    "Change speed at once, or behind a blink, and then hold it. Go straight.",
    needs=Detail.RIG,
    warning=Limit(0.7, "m/s²", TERENZI),
    error=Limit(3, "m/s²"),
    seconds=Limit(0.75, "s"),
)
def acceleration(it: Evidence, limits: Limits) -> Iterator[Breach]:
    """It is the time spent accelerating that counts, since a change at once is the gentlest."""
    if not it.carried[:, LINEAR].any():
        return
    velocity = it.carried.copy()
    velocity[it.moved_by_request, 1] = 0  # the ground's doing, as is a brief drop
    for start, stop in runs(np.abs(velocity[:, 1]) > 0.03, gap=RATE // 2):
        velocity[start:stop, 1] *= stop - start > _DROP * RATE
    velocity = blurred(velocity)
    # The player's own steering bends their path whenever they turn their head.
    amount = np.where(
        it.moved_by_request,
        np.abs(slope(size(velocity[:, LINEAR]))),
        size(change_of(velocity, velocity)[:, LINEAR]),
    )
    for start, stop in runs(amount > limits["warning"].value, gap=2):
        if stop - start < 0.22 * RATE:
            amount[start:stop] = 0
    yield from beyond(
        it.times, amount, limits["warning"], limits["error"], "The view accelerates at {}.",
        seconds=limits["seconds"].value, gap=1, lines=it.held("moved_by"),
    )  # fmt: skip
