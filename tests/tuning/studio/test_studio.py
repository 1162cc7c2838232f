"""A scripted user tunes, through the same inputs as a person would."""

import threading
from contextlib import ExitStack

import pytest

import otolith as ot
from otolith.demos import dolphins
from otolith.testing import User
from otolith.testing.widgets import find, place_of
from otolith.tuning import Parameter, Tunable, Tuner, load_values
from otolith.tuning.studio import Studio
from tests.rigs.screen import focus_window, xdotool

PARAMETERS = [
    Parameter("size", 0, 1, 0.01, group="Shape", about="Metres across"),
    Parameter("corners", 3, 9, 1, group="Shape"),
    Parameter("spin_rate", -90, 90, group="Motion"),
]


def cubes(count=3):
    tunable = Tunable(ot.App(seed=0), PARAMETERS)
    for x in range(count):
        tunable.add(tunable.app.scene.add(ot.box(0.4), position=(x, 1.6, -4)))
    return tunable


class Visit:
    """A studio with a user in it."""

    def __init__(self, stack, folder, tunable, device=None, tuner=None):
        self.subjects, self.result = tunable.subjects, folder / "result.json"
        self.tuner, self.file = tuner or Tuner(tunable.parameters, seed=0), folder / "sitting.json"
        studio = Studio(tunable, self.tuner, export_to=self.result, save_to=self.file)
        self.studio, self.sliders = stack.enter_context(studio), studio.menu.sliders
        device = stack.enter_context(tunable.app.start(device or ot.Headless(render=False)))
        self.user = User(tunable.app, device)
        if len(self.subjects) == 1:
            self.user.click("Parameters")

    @property
    def shown(self):
        return [dict(it) for it in self.subjects]

    @property
    def thumbs(self):
        return [(it.candidate.values, it.thumbs_up) for it in self.tuner.judgements]

    def pick(self, index, **options):
        self.user.gesture("point", self.subjects[index].node, **options)
        assert self.studio.selected is self.subjects[index]
        if not self.sliders.panel.visible:
            self.user.click("Parameters")


@pytest.fixture
def visit(tmp_path):
    with ExitStack() as stack:
        yield lambda tunable=None, **options: Visit(stack, tmp_path, tunable or cubes(), **options)


@pytest.mark.parametrize("bare", [True, False], ids=["hands", "controllers"])
def test_point_and_a_dolphin_swims_up_then_rate_it_or_wave_it_away(visit, bare):
    it = visit(dolphins.tunable(3))
    user, before = it.user, it.shown

    def distance(index):
        return it.subjects[index].node.position.distance(user.app.player.head.position)

    for index, gesture in (2, "thumbs_up"), (1, "wave"), (0, "thumbs_down"):
        node, subject = it.subjects[index].node, it.subjects[index]
        user.wait_until(lambda: distance(index) > 7, 60)  # noqa: B023
        user.look_at(node)
        it.studio.menu.come_to_player()
        it.pick(index, bare=bare)
        user.wait_until(lambda: distance(index) < subject["personal_space"] + 1.5, 30)  # noqa: B023
        assert user.sees("default speed")
        user.gesture(gesture, bare=bare)
        assert it.studio.selected is None and not user.sees("default speed")
        user.wait_until(lambda: distance(index) > 6, 20)  # noqa: B023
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


def test_a_fingertip_pushes_a_slider_and_the_whole_push_is_one_step_to_undo(visit):
    it = visit(cubes(1))
    hand, slider, before = it.user.device.right, it.sliders.sliders["size"], it.shown
    out = it.sliders.panel.world_pose.rotation.apply((0, 0, 1))
    tip = ot.HandJoints.posed(ot.Pose(), "right", "point")["index-finger-tip"].position
    for value, gap in (0.2, 0.05), (0.2, 0.03), (0.2, 0), (0.5, 0), (0.8, 0), (0.8, 0.05):
        hand.pose = ot.Pose(place_of(slider, value) + out * gap - tip)
        hand.joints = ot.HandJoints.posed(hand.pose, "right", "point")
        it.user.step(2)
        assert it.shown[0]["size"] == (value if value > 0.2 or not gap else before[0]["size"])
    assert Tuner.load(it.file).ask().values["size"] == 0.8
    hand.joints = None
    it.user.wait(2)
    it.user.reach((0.2, 1.2, -0.2))
    it.user.click("Undo")
    assert it.shown == before and slider.value == before[0]["size"]
    assert it.tuner.undo() is None


def test_a_lock_holds_for_every_subject_and_every_later_candidate(visit):
    it = visit()
    it.pick(1)
    it.user.click("size", 0.25)
    it.user.click(it.sliders.switches["size"].lock)
    assert [values["size"] for values in it.shown] == [0.25] * 3
    it.user.click("size", 0.75)
    it.user.click("Thumbs up")
    assert [values["size"] for values in it.shown] == [0.75] * 3
    assert it.thumbs[0][0]["size"] == 0.75
    it.pick(0)
    it.user.click(it.sliders.page_switches["Shape"].lock)
    assert set(it.tuner.locked) == {"size", "corners"}
    it.user.click(it.sliders.page_switches["Shape"].lock)
    assert not it.tuner.locked


def test_isolating_leaves_one_difference_and_ends_with_the_locks_as_they_were(visit):
    it = visit()
    it.pick(0)
    it.user.click(it.sliders.switches["corners"].lock)
    own, locks = it.shown[0], it.tuner.locked
    it.user.click(it.sliders.switches["size"].isolate)
    assert it.shown[0] == own
    assert [name for name in own if len({values[name] for values in it.shown}) > 1] == ["size"]
    it.user.click("Motion")
    it.user.click(it.sliders.switches["spin_rate"].isolate)
    assert [name for name in own if len({values[name] for values in it.shown}) > 1] == ["spin_rate"]
    it.user.click(it.sliders.switches["spin_rate"].isolate)
    assert it.tuner.locked == locks


def test_undo_walks_back_through_everything_and_recalls_what_was_rated(visit):
    it, states = visit(), []
    for index, widget in enumerate(
        [
            "Thumbs down",
            it.sliders.switches["size"].lock,
            it.sliders.switches["corners"].isolate,
            "Show best",
            "Thumbs up",
        ]
    ):
        it.pick(index % 3)
        states.append((it.shown, it.tuner.locked, it.thumbs, it.studio.selected))
        it.user.click(widget)
    for *state, selected in reversed(states):
        it.user.click("Undo")
        assert [it.shown, it.tuner.locked, it.thumbs] == state and it.studio.selected is selected
    it.user.click("Undo")
    assert it.shown == states[0][0] and not Tuner.load(it.file).judgements


def test_a_sitting_is_on_disk_after_each_rating_and_resumes_with_its_locks_and_undo(visit):
    first = visit()
    first.pick(2)
    first.user.click(first.sliders.switches["corners"].lock)
    rated = first.shown[2]
    first.user.gesture("thumbs_up")
    second = visit(tuner=Tuner.load(first.file, PARAMETERS))  # the first was never closed
    assert second.thumbs == [(rated, True)]
    assert {values["corners"] for values in second.shown} == {rated["corners"]}
    second.user.click("Undo")
    assert dict(second.studio.selected) == rated and not second.thumbs


def test_thumbs_lead_to_what_is_liked_and_the_export_is_what_the_app_then_loads(visit):
    it = visit(cubes(1))
    for _ in range(40):
        liked = it.shown[0]["size"] > 0.7
        it.user.gesture("thumbs_up" if liked else "thumbs_down")
        it.user.wait(0.1)
    it.user.click("Export best")
    loaded = Tunable(ot.App(), PARAMETERS, file=it.result).add()
    assert len(it.thumbs) == 40 and loaded["size"] > 0.7
    assert "matters most: size" in it.studio.menu.status.text
    it.user.click("size", 0.1)
    it.user.click("Export this")
    assert load_values(it.result) == it.shown[0] and it.shown[0]["size"] == 0.1


def test_an_export_that_fails_is_reported_and_the_sitting_goes_on(visit):
    it = visit(cubes(1))
    it.result.mkdir()
    it.user.click("Export best")
    assert "Cannot write" in it.studio.menu.message.text
    it.user.gesture("thumbs_up")
    assert len(it.thumbs) == 1


def test_frames_go_on_while_the_tuner_thinks(visit):
    class Watched(ot.Headless):
        personal = True

    class Slow(Tuner):
        def ask_many(self, count):
            assert may_answer.wait(20)
            return super().ask_many(count)

    may_answer = threading.Event()
    may_answer.set()
    it = visit(cubes(1), device=Watched(render=False), tuner=Slow(PARAMETERS, seed=0))
    before = it.shown
    may_answer.clear()
    for _ in range(3):  # the later thumbs would be for what has been rated already
        it.user.gesture("thumbs_up")
    assert it.shown == before
    may_answer.set()
    it.user.wait_until(lambda: it.shown != before, 3000)
    assert it.thumbs == [(before[0], True)]


def test_the_menu_comes_along_when_the_player_walks_off_but_not_when_they_lean(visit):
    it = visit()
    bar, start = it.studio.menu.bar, it.studio.menu.bar.world_position
    it.user.walk_to((-0.2, 0, -0.3))
    assert bar.world_position == start
    it.user.walk_to((3, 0, 2))
    assert bar.world_position.distance(it.user.app.player.head.position) < 0.9


def test_the_studio_outlives_a_cleared_scene(visit):
    it = visit()
    it.pick(0)
    it.user.app.scene.clear()
    it.user.click("Thumbs up")
    it.user.click("Undo")
    it.user.gesture("point", (1, 1.6, -4))
    assert it.studio.selected is it.subjects[0]


@pytest.mark.xvfb
def test_a_mouse_and_keys_do_it_all_in_a_real_window(tmp_path):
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
    app.scene.sun.shadows, app.scene.background = False, "black"  # a wave needs quick frames
    with Studio(tunable, tuner, export_to=tmp_path / "result.json") as studio:
        with app.start(ot.Desktop(size=(640, 360), samples=1)):
            focus_window(app, 400, 9)
            click_on(subjects[1].node.position)
            click_on(place_of(find(app, "Parameters")))
            click_on(place_of(studio.menu.sliders.sliders["corners"], 8))
            click_on(place_of(studio.menu.sliders.switches["corners"].lock))
            xdotool(app, "keydown 2")
            xdotool(app, "keyup 2")
            click_on(subjects[2].node.position)
            assert studio.selected is subjects[2]
            focus_window(app, 330, 60)
            for pixels in (300, -300) * 30:
                if studio.selected is not None:
                    xdotool(app, f"mousemove_relative -- {pixels} 0")
        assert studio.selected is None
    assert [(it.candidate.values["corners"], it.thumbs_up) for it in tuner.judgements] == [
        (8, True)
    ]
    assert tuner.locked == {"corners": 8}
