import math

import pytest

import otolith as ot
from otolith.demos import dolphins
from otolith.devices.puppet import Puppet
from otolith.headset import Eye
from otolith.testing.widgets import find, place_of
from otolith.tuning import Tuner
from otolith.tuning.studio import Studio
from tests.rigs.screen import focus_window, xdotool
from tests.tuning.studio.visit import PARAMETERS, cubes


@pytest.mark.parametrize("bare", [True, False], ids=["hands", "controllers"])
def test_point_and_a_dolphin_swims_up_then_rate_it_or_wave_it_away(visit, bare):
    it = visit(dolphins.tunable(3))
    user, before = it.user, it.shown

    def way(subject):
        return subject.node.position - user.app.player.head.position

    def is_far_ahead_and_alone(subject):
        """A dolphin behind another, or behind the menu, cannot be pointed at."""
        sight, others = way(subject).normalized(), (x for x in it.subjects if x is not subject)
        alone = all(sight.dot(way(other).normalized()) < 0.9 for other in others)
        return alone and way(subject).length > 7 and sight.z < -0.7 and sight.x > 0

    def call_and_answer(index, gesture):
        subject = it.subjects[index]
        user.wait_until(lambda: is_far_ahead_and_alone(subject), 300)
        it.pick(index, bare=bare)
        user.wait_until(lambda: way(subject).length < subject["personal_space"] + 1.5, 30)
        user.wait(1)
        assert user.sees("default speed")
        user.gesture(gesture, bare=bare)
        assert it.studio.selected is None and not user.sees("default speed")
        user.wait_until(lambda: way(subject).length > 6, 20)

    call_and_answer(2, "thumbs_up")
    call_and_answer(1, "wave")
    call_and_answer(0, "thumbs_down")
    assert it.thumbs == [(before[2], True), (before[0], False)]
    assert [now == then for now, then in zip(it.shown, before, strict=True)] == [False, True, False]


def test_a_thumb_counts_only_for_what_is_selected_and_only_once(visit):
    it = visit(cubes(1))
    first = it.shown[0]
    for hand in it.user.device.left, it.user.device.right:
        hand.buttons = "secondary"
        it.user.step(3)
    it.user.wait(2)
    assert it.thumbs == [(first, True)] and it.shown[0] != first

    several = visit()
    several.user.gesture("thumbs_up")
    several.pick(0)
    several.user.press("left.menu")
    several.user.gesture("thumbs_down")
    assert not several.thumbs


def test_a_finger_that_only_sweeps_over_a_subject_does_not_select_it(visit):
    it = visit()
    it.user.device.right.grip = 1
    for x in range(-10, 40):
        it.user.point_at((x / 10, 1.6, -4))
    assert it.studio.selected is None
    it.user.release()
    it.user.point_at(it.subjects[1].node)
    it.user.press()
    assert it.studio.selected is it.subjects[1]


def test_a_wave_skips_a_lone_subject_but_scrubbing_a_slider_is_no_wave(visit):
    it = visit(cubes(1))
    user, slider = it.user, it.sliders.sliders["size"]
    user.reach(place_of(slider, 0.5) + (0, 0, 0.4))
    user.click(slider, 0.5)
    user.device.right.trigger = 1
    for x in (0.1, -0.1) * 3:
        user.reach(place_of(slider, 0.5) + (x, 0, 0.4))
    user.device.right.trigger, slid = 0, it.shown
    user.step()
    assert user.app.hands.right.gesture == "wave"
    user.wait(1)
    assert it.shown == slid
    user.reach((0.4, 1.3, -0.3))
    user.point_at((3, 1.3, -2))
    user.wait(1)
    user.gesture("wave")
    assert it.shown != slid and not it.thumbs


def test_waving_the_mouse_dismisses(visit):
    it, puppet = visit(), Puppet(1.6)
    it.pick(1)
    it.user.wait(2)
    eye, hand = Eye(ot.Pose(), it.user.app.frame.inputs.eyes[0].fov), it.user.device.right
    for frame in range(135):
        cursor = 0.7 + 0.2 * math.sin(frame / 5), 0.6
        _, _, right = puppet.move(frozenset(), ot.Mouse(), cursor, eye, 1 / 90)
        hand.pose, hand.aim = right.pose, right.aim
        it.user.step()
    assert it.studio.selected is None and not it.thumbs


@pytest.mark.xvfb
def test_a_mouse_and_keys_select_slide_lock_and_rate_in_a_real_window(tmp_path):
    def click_on(point):
        x, y, z = app.player.head.inverse().apply(point)
        fov = app.frame.inputs.eyes[0].fov
        column, row = 320 * (1 + x / -z / fov.right), 180 * (1 - y / -z / fov.top)
        assert 0 < column < 640 and 0 < row < 360
        focus_window(app, round(column), round(row))
        xdotool(app, "mousedown 1")
        xdotool(app, "mouseup 1")

    tunable, tuner = cubes(), Tuner(PARAMETERS, seed=0)
    app, subjects = tunable.app, tunable.subjects
    app.scene.sun.shadows, app.scene.background = False, "black"  # software draws them slowly
    studio = Studio(tunable, tuner, export_to=tmp_path / "result.json")
    with studio, app.start(ot.Desktop(size=(640, 360), samples=1)):
        focus_window(app, 400, 9)
        click_on(subjects[1].node.position)
        click_on(place_of(find(app, "Parameters")))
        click_on(place_of(studio.menu.sliders.sliders["corners"], 8))
        click_on(place_of(studio.menu.sliders.switches["corners"].lock))
        xdotool(app, "keydown 2")
        xdotool(app, "keyup 2")
        click_on(subjects[2].node.position)
        assert studio.selected is subjects[2]
    assert [(it.candidate.values["corners"], it.thumbs_up) for it in tuner.judgements] == [
        (8, True)
    ]
    assert tuner.locked == {"corners": 8}
