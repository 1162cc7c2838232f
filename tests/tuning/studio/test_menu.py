import itertools
import threading

import otolith as ot
from otolith.testing.widgets import place_of
from otolith.tuning import Parameter, Tunable, Tuner, load_values
from tests.tuning.studio.visit import PARAMETERS, cubes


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


def test_the_whole_menu_is_in_both_eyes_view(visit):
    it = visit(cubes(1))
    head = it.user.app.player.head
    for panel in it.studio.menu.bar, it.sliders.panel:
        width, height = panel.extent
        for corner in itertools.product((-width / 2, width / 2), (0, -height), [0]):
            for pose, fov in it.user.app.frame.inputs.eyes:
                x, y, z = (head @ pose).inverse().apply(panel.world_pose.apply(corner))
                assert fov.left < x / -z < fov.right and fov.bottom < y / -z < fov.top


def test_a_skip_brings_something_else_even_where_there_is_little_to_choose_from(visit):
    tunable = Tunable(ot.App(), [Parameter("sides", 3, 6, 1)])
    tunable.add()
    it = visit(tunable)
    for step in range(12):
        before = it.shown
        it.user.wait(0.6)
        it.user.click("Skip" if step % 2 else "Thumbs up")
        assert it.shown != before or not step % 2


def test_the_studio_outlives_a_cleared_scene(visit):
    it = visit()
    it.pick(0)
    it.user.app.scene.clear()
    it.user.click("Thumbs up")
    it.user.click("Undo")
    it.user.gesture("point", (1, 1.6, -4))
    assert it.studio.selected is it.subjects[0]
