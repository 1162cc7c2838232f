"""Each of the 33 parameters does what its description says, by a margin that would be noticed."""

from pathlib import Path

import numpy as np
import pytest

import otolith as ot
from otolith.creatures import TRAITS, Pod, Pool
from tests.creatures.watching import DT, HEAD, Swim, frames

ALOOF = {"friendliness": 0, "sociability": 0, "barrel_roll_chance": 1500}
STEADY = ALOOF | {"gliding": 0, "body_curve": 0, "sprint_chance": 0, "default_speed": 2}
SPRINTS = {"sprint_chance": 0.5, "sprint_speed": 4, "target_distance": 16}
ALONE = {"count": 1, "seconds": 90, "pool": Pool(12, 0, 7)}
CROWDED = {"pool": Pool(9, 0, 6)}


def tail(swim, joint="spine 8"):
    return swim.own_axis(joint, 3)[..., 1]


def crossings(values):
    return np.count_nonzero(np.diff(values > 0, axis=0))


def upside_down(swim):
    return swim.axis("root", 1)[..., 1] < 0


def surge(swim):
    return (swim.speeds[10:] - swim.speeds[:-10]) / (10 * DT)


def curl(swim):
    """How far the front and the back of the tail bend in opposite ways."""
    front, back = swim.own_axis("spine 3", 2), swim.own_axis("spine 7", 2, "spine 6")
    return np.mean(front[..., 1] * back[..., 1] < 0)


def still_tail(swim):
    return np.mean(np.abs(tail(swim)[5:] - tail(swim)[:-5]) < 0.01)


def gaze(swim):
    """The degrees by which the head faces the player more than the body does."""
    way = (HEAD - swim.places) / swim.distances[..., None]
    head, body = (np.arccos((-swim.axis(it, 2) * way).sum(-1)) for it in ("spine 0", "root"))
    return np.degrees(body - head).mean()


def changes_of_target(swim):
    return crossings(np.abs(swim.turning) - 30)


def tonal(swim):
    """A whistle's peak is near its mean level, and a click's is far above it."""
    levels = [np.abs(call.sound.samples) for call in swim.calls]
    return np.mean([level.max() < 3 * level.mean() for level in levels])


# What grows with it, the setting in which to look, and by how much it must grow. A measure that
# falls is negated.
EFFECTS = {
    "default_speed": (lambda it: np.percentile(it.speeds, 1), {}, 4),
    "sprint_speed": (lambda it: it.speeds.max(), ALOOF | SPRINTS | {"braking": 4}, 3),
    "sprint_chance": (lambda it: it.speeds.mean(), ALOOF, 0.7),
    "acceleration": (lambda it: np.percentile(surge(it), 99), ALOOF | SPRINTS, 1.5),
    "braking": (lambda it: -np.percentile(surge(it), 1), ALOOF | SPRINTS, 1.5),
    "turn_rate": (lambda it: np.percentile(np.abs(it.turning), 97), ALOOF, 60),
    "steepness": (
        lambda it: np.percentile(np.abs(it.velocities[..., 1]) / it.speeds, 95),
        ALOOF,
        0.25,
    ),
    "banking": (lambda it: np.percentile(np.abs(it.axis("root", 0)[..., 1]), 80), ALOOF, 0.4),
    "body_curve": (lambda it: it.own_axis("spine 8", 3)[..., 0].std(), ALOOF, 0.15),
    "stride": (lambda it: -crossings(tail(it)) / 6 / 30 / 2, STEADY, 2),
    "tail_sweep": (lambda it: tail(it).std(), STEADY, 0.15),
    "wave_lag": (curl, STEADY, 0.3),
    "flexibility": (lambda it: tail(it, "spine 5").std() / tail(it).std(), STEADY, 0.1),
    "fluke_angle": (lambda it: it.own_axis("spine 8", 2)[..., 1].std(), STEADY, 0.25),
    "head_nod": (lambda it: it.own_axis("spine 0", 2)[..., 1].std(), STEADY, 0.1),
    "gliding": (still_tail, STEADY, 0.3),
    "flipper_steering": (
        lambda it: it.own_axis("left flipper", 2, "spine 1")[..., 1].std(),
        ALOOF | {"target_distance": 4},
        0.25,
    ),
    "flipper_paddling": (
        lambda it: it.own_axis("left flipper", 0, "spine 1")[..., 1].std(),
        ALOOF,
        0.2,
    ),
    "barrel_roll_chance": (lambda it: -crossings(upside_down(it)) / 2, {"seconds": 45}, 20),
    "barrel_roll_speed": (
        lambda it: -upside_down(it).sum() * DT / (crossings(upside_down(it)) / 2),
        {"barrel_roll_chance": 100},
        1,
    ),
    "target_distance": (
        lambda it: -changes_of_target(it),
        ALOOF | {"wandering": 0, "turn_rate": 150},
        50,
    ),
    "target_height": (lambda it: it.places[-300:, :, 1].mean(), ALOOF, 7),
    "wandering": (lambda it: np.median(np.abs(it.turning)), ALOOF | {"target_distance": 16}, 8),
    "sociability": (lambda it: -np.median(it.gaps()), {"friendliness": 0, "seconds": 60}, 3),
    "spacing": (lambda it: np.median(it.gaps()), CROWDED | {"sociability": 1}, 1),
    "chattiness": (lambda it: len(it.calls) / 6 * 2, {}, 25),
    "chatter_pitch": (lambda it: np.mean([call.pitch for call in it.calls]), {}, 1),
    "whistling": (tonal, {}, 0.99),
    "jaw_opening": (lambda it: np.abs(it.own_axis("jaw", 2, "spine 0")[..., 1]).max(), {}, 0.4),
    "friendliness": (lambda it: np.mean(it.distances < 5), ALONE | {"pool": Pool(20, 0, 7)}, 0.3),
    "faithfulness": (lambda it: np.mean(it.distances < 5.5), ALONE | {"friendliness": 1}, 0.2),
    "personal_space": (
        lambda it: np.percentile(it.distances, 10),
        ALONE | {"friendliness": 1, "faithfulness": 30, "seconds": 180},
        2,
    ),
    "eye_contact": (gaze, ALONE | {"friendliness": 1, "faithfulness": 30}, 6),
}


def test_there_are_33_with_the_papers_ranges_and_steps():
    assert len(TRAITS) == 33
    assert TRAITS["default_speed"][1:4] == (0, 5, 0.01)
    assert TRAITS["barrel_roll_chance"][1:4] == (100, 1500, 1)
    for it in TRAITS.values():
        for value in it.high, it.default:
            steps = (value - it.low) / it.step
            assert it.low <= value <= it.high and steps == pytest.approx(round(steps)), it.name


@pytest.mark.parametrize("name", TRAITS)
def test_a_parameter_has_the_effect_that_it_describes(name):
    (measure, setting, margin), trait = EFFECTS[name], TRAITS[name]
    low, high = (measure(Swim(**setting | {name: it})) for it in (trait.low, trait.high))
    assert high - low > margin


def test_barrel_rolls_come_as_often_at_any_frame_rate():
    counts = []
    for dt in 1 / 90, 1 / 10:
        app = ot.App(seed=1)
        values = {"barrel_roll_chance": 300, "barrel_roll_speed": 180}
        pod = Pod(app, 200, pool=Pool(80), values=values)
        rolling = [pod.bodies.strokes["roll"] != 0 for _ in frames(app, 24, dt)]
        counts.append(np.count_nonzero(np.diff(np.int8(rolling), axis=0) == 1))
    # It waits 10 s on average, and a roll takes 2.
    assert counts == pytest.approx([200 * 24 / 12] * 2, rel=0.12)


def test_the_manual_lists_each_parameter_as_it_is():
    page = (Path(__file__).parents[2] / "docs/creatures.md").read_text("utf-8")
    for name, low, high, step, default, about, _ in TRAITS.values():
        assert f"`{name}` | {low:g} to {high:g} | {step:g} | {default:g} | {about} |" in page
