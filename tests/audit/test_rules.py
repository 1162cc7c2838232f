"""For each rule, apps that break it and near twins that do not, under the simulated user."""

from functools import partial
from math import sin

import pytest

import otolith as ot
from otolith.audit import RULES, audit
from tests.audit import zoo
from tests.audit.zoo import amplified, each_frame, every, faulty_tracking, ride, walk_in, yard


def case(build, *arguments, seconds=7, options=None, **more):
    return partial(build, *arguments, **more), {"seconds": seconds} | (options or {})


def resize(scale):
    return lambda player, frame: setattr(player, "world_scale", scale(frame.time))


def resize_in_the_dark(player, frame):
    player.transition(lambda: setattr(player, "world_scale", 1 + frame.index // 200 % 2))


def bob(amplitude):
    return lambda player, frame: setattr(
        player, "eye_height", 1.6 + amplitude * sin(12 * frame.time)
    )


def with_eyes(left, right):
    return ot.App(profile=ot.Profile(nose_to_pupil=(left, right)))


def rolling(t):
    return 0, 0, 10 * sin(t)


def hold_heading(player, frame):
    player.teleport(player.feet, heading=0)


def spin_by_teleport(player, frame):
    player.teleport(player.feet, heading=player.head.rotation.heading + 40 * frame.dt)


def glide(velocity):
    return lambda player, frame: player.teleport(ot.Vec3(*velocity) * frame.time)


LONG = 20
# Each is a rule, what breaks it, and its twin.
PAIRS = {
    "a ride that rolls": (
        "horizon", case(ride, euler=rolling, tilt=True), case(ride, euler=rolling)),
    "a ride that stays tilted": (
        "horizon",
        case(ride, euler=lambda t: (0, 8, 0), tilt=True),
        case(ride, euler=lambda t: (30, 0, 0), tilt=True)),
    "a world that rolls": (
        "horizon", case(zoo.drum, roll=lambda t: 10 * sin(t)), case(zoo.drum, yaw=10)),
    "a ride that spins": (
        "forced-rotation",
        case(ride, euler=lambda t: (30 * t, 0, 0)),
        case(ride, euler=lambda t: (30 * int(t), 0, 0))),
    "a turn by teleports": (
        "forced-rotation", case(each_frame, spin_by_teleport), case(yard, turn="smooth")),
    "a spin by snaps": (
        "forced-rotation",
        case(ride, euler=lambda t: (30 * int(4 * t), 0, 0), seconds=3),
        case(ride, euler=lambda t: (30 * int(2 * t), 0, 0), seconds=3)),
    "a turntable": (
        "forced-rotation", case(zoo.platform, yaw=lambda t: 15 * t), case(zoo.platform)),
    "a short swing while they hold a stick": (
        "forced-rotation",
        case(ride, euler=lambda t: (60 * min(max(t - 2, 0), 0.6), 0, 0)),
        case(ride, euler=lambda t: (36 * (t > 2), 0, 0))),
    "drift": (
        "forced-rotation",
        case(yard, seconds=12, options=faulty_tracking(drift=3)),
        case(yard, seconds=12, options=faulty_tracking(drift=0.1))),
    "a ride": ("forced-motion", case(ride, lambda t: (0, 0, -2 * t)), case(zoo.car)),
    "a glide by teleports": (
        "forced-motion",
        case(each_frame, glide((0, 0, -1))),
        case(every, 90, glide((0, 0, -1)))),
    "a glide in ten steps a second": (
        "forced-motion", case(every, 9, glide((0, 0, -1))), case(every, 45, glide((0, 0, -1)))),
    "a conveyor": (
        "forced-motion",
        case(zoo.platform, lambda t: (0, 0, -t)),
        case(zoo.car, "right.trigger", pull=2, seconds=12)),
    "a ride that goes sideways": (
        "lateral-motion",
        case(ride, lambda t: (t, 0, 0)),
        case(ride, lambda t: (0, 0, -t), seconds=LONG)),
    "a sway": (
        "lateral-motion",
        case(each_frame, lambda player, frame: player.teleport((0.5 * sin(2 * frame.time), 0, 0))),
        case(each_frame, glide((0, 0, -1)), seconds=LONG)),
    "fast strafing": (
        "lateral-motion",
        case(yard, move="smooth", speed=2.8, seconds=25),
        case(yard, move="smooth", speed=2.8, strafe=False, seconds=25)),
    "stairs": ("vertical-motion", case(zoo.stairs, 0.17), case(zoo.stairs, 0.005)),
    "head bob": ("vertical-motion", case(each_frame, bob(0.02)), case(each_frame, bob(0))),
    "a lift": (
        "vertical-motion",
        case(zoo.platform, lambda t: (0, t, 0)),
        case(zoo.platform, lambda t: (0, 0.1 * t, 0))),
    "running": ("speed", case(yard, move="smooth", speed=8), case(yard, move="smooth")),
    "a fast turn": (
        "speed", case(yard, turn="smooth", turn_speed=400), case(yard, turn="smooth")),
    "a slow start": ("acceleration", case(zoo.car, pull=1.5), case(zoo.car)),
    "a surge": (
        "acceleration",
        case(ride, lambda t: (0, 0, -sin(1.5 * t))),
        case(each_frame, glide((0, 0, -1)), seconds=LONG)),
    "a drum": ("optic-flow", case(zoo.drum, 30, floor=True), case(zoo.drum, 0, floor=True)),
    "streaming stars": ("optic-flow", case(zoo.stars, 4), case(zoo.stars, 2, swarm=True)),
    "streaming points": (
        "optic-flow", case(zoo.stars, 4, "points"), case(zoo.stars, 0.1, "points")),
    "turning with no vignette": (
        "optic-flow",
        case(yard, turn="smooth", turn_speed=120, vignette=0),
        case(yard, turn="smooth", turn_speed=120)),
    "amplified turning": (
        "tracking-gain", case(amplified, 1.15, seconds=10), case(amplified, 1.02, seconds=10)),
    "amplified walking": (
        "tracking-gain",
        case(amplified, reach=1.5, seconds=LONG),
        case(each_frame, resize(lambda t: 1.5), seconds=LONG)),
    "noise": (
        "tracking-gain",
        case(yard, options=faulty_tracking(noise=0.002)),
        case(yard, options=faulty_tracking(noise=0.0001))),
    "a held heading": (
        "frozen-view", case(each_frame, hold_heading), case(every, 90, hold_heading)),
    "a frozen tracker": (
        "frozen-view",
        case(zoo.meddled, lambda head: ot.Pose((0, 1.6, 0))),
        case(zoo.meddled, lambda head: head)),
    "a long wait": (
        "frozen-view", case(zoo.slow, 0.3, 300, seconds=4), case(zoo.slow, 0.03, 300, seconds=4)),
    "dropouts": ("frozen-view", case(yard, options=faulty_tracking(dropouts=0.4)), case(yard)),
    "late tracking": (
        "latency",
        case(yard, options=faulty_tracking(latency=0.05)),
        case(yard, options=faulty_tracking(latency=0.005))),
    "sleep": ("frame-rate", case(zoo.slow, 0.025, seconds=1), case(yard)),
    "work": (
        "frame-rate",
        case(zoo.slow, 0.013, busy=True, seconds=1),
        case(zoo.slow, 0.003, busy=True, seconds=1)),
    "hitches": (
        "frame-rate", case(zoo.slow, 0.05, 45, seconds=3), case(zoo.slow, 0.05, 200, seconds=3)),
    "growing": (
        "scale-change",
        case(each_frame, resize(lambda t: 1 + t / 10)),
        case(each_frame, resize(lambda t: 2))),
    "a jump in size": (
        "scale-change",
        case(each_frame, resize(lambda t: 1 + (t > 3))),
        case(every, 200, resize_in_the_dark)),
    "a giant's IPD": (
        "stereo-scale",
        case(with_eyes, 0.0425, 0.0425, seconds=1),
        case(with_eyes, 0.0295, 0.0295, seconds=1)),
    "a lopsided IPD": (
        "stereo-scale",
        case(with_eyes, 0.022, 0.042, seconds=1),
        case(with_eyes, 0.03, 0.034, seconds=1)),
    "motion that is scaled alone": (
        "stereo-scale",
        case(amplified, reach=0.5, seconds=LONG),
        case(each_frame, resize(lambda t: 0.5), seconds=LONG)),
    "a card at the nose": (
        "near-content",
        case(zoo.label, 0.12, "world"),
        case(zoo.label, 0.7, "world", seconds=LONG)),
    "a card that keeps ahead": (
        "near-content", case(zoo.label, 0.15, "update"), case(zoo.label, 1.5, "update")),
    "a near HUD": ("hud-depth", case(zoo.label, 0.4, "hud"), case(zoo.label, 10, "hud")),
    "a word on the head": ("hud-depth", case(zoo.label, 0.4, "head"), case(zoo.label, 2, "head")),
    "a card moved with the head": (
        "hud-depth", case(zoo.label, 0.4, "update"), case(zoo.label, 0.4, "world")),
    "an overlay at infinity": ("hud-depth", case(zoo.overlay, 500, 2), case(zoo.overlay, 1.9, 2)),
    "a wall that is not solid": (
        "head-in-wall",
        case(zoo.walled, False, options={"motion": walk_in(1)}),
        case(zoo.walled, False, options={"motion": walk_in(0.6)})),
    "starting inside a wall": (
        "head-in-wall", case(zoo.walled, False, -0.3), case(zoo.walled, False, seconds=LONG)),
    "an overlay behind what it covers": (
        "hud-depth", case(zoo.overlay, 8, 1), case(zoo.overlay, 8, 7)),
    "a ride that stops inside a thick solid": (
        "head-in-wall",
        case(zoo.ride_to_rock, 4, seconds=4),
        case(zoo.ride_to_rock, 0.5, seconds=4)),
    "walking on into a wall": (
        "head-in-wall",
        case(zoo.walled, True, options={"motion": walk_in(2)}),
        case(zoo.walled, True, options={"motion": walk_in(0.8)})),
    "staying in a wall that fades": (
        "head-in-wall",
        case(zoo.walled, True, walls="fade", options={"motion": walk_in(1, stay=2)}),
        case(zoo.walled, True, walls="fade", options={"motion": walk_in(0.75)})),
}  # fmt: skip


def broken(report):
    assert not report.failure
    return {finding.rule for finding in report.at_least("warning")}


def test_a_brief_bump_against_a_wall_that_pushes_is_only_a_note():
    (finding,) = audit(zoo.walled(True), motion=walk_in(0.8), flow=False).findings
    assert (finding.rule, finding.severity) == ("head-in-wall", "note")
    assert finding.value == pytest.approx(0.12, abs=0.01)


def test_going_up_to_a_thing_that_spins_is_no_fault_of_the_apps(app):
    cube = app.scene.add(ot.box(0.3), position=(0, 1.5, -1))
    app.update(lambda frame: cube.rotate(yaw=90 * frame.dt))
    report = audit(app, motion=walk_in(0.7, stay=3))
    assert not broken(report)
    assert set(report.by_rule()) == {"optic-flow", "near-content"}


def test_every_rule_has_a_pair():
    assert {rule for rule, *_ in PAIRS.values()} == set(RULES)
    assert len(RULES) == 17


@pytest.mark.parametrize("name", PAIRS)
def test_a_fault_breaks_its_rule_and_its_twin_does_not(name):
    rule, *cases = PAIRS[name]
    faulty, twin = (audit(build, **options) for build, options in cases)
    assert rule in broken(faulty), faulty
    assert rule not in broken(twin), twin
