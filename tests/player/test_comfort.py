"""Settings, the vignette and transitions."""

import numpy as np
import pytest

import otolith as ot
from otolith.saved import player_file
from tests.pictures import centroid, eyes, pixel_of, redness, turned


class Personal(ot.Headless):
    personal = True


def test_the_players_choice_wins_unless_the_app_pins():
    comfort = ot.Comfort.preset("intense", speed=2).pin("speed", walls="fade")
    comfort.choose(move="teleport", speed=5, walls="push")
    comfort.move = "smooth"
    assert (comfort.move, comfort.turn, comfort.speed, comfort.walls) == (
        "teleport",
        "smooth",
        2,
        "fade",
    )
    comfort.unpin("speed")
    assert (comfort.speed, comfort.pinned) == (5, {"walls"})


@pytest.mark.parametrize(
    "values", [{"move": "hop"}, {"speed": -1}, {"vignette": np.nan}, {"aim": 5}, {"trun": "snap"}]
)
def test_a_bad_setting_is_refused_by_name(values):
    with pytest.raises((ValueError, AttributeError), match=next(iter(values))):
        ot.Comfort(**values)


def test_choices_are_saved_for_each_player_even_after_a_crash(monkeypatch):
    def session(player, device, **choices):
        monkeypatch.setenv("OTOLITH_PLAYER", player)
        app = ot.App(comfort=ot.Comfort(speed=3))
        with pytest.raises(ZeroDivisionError), app.start(device(render=False)):
            app.comfort.choose(**choices)
            raise ZeroDivisionError
        return app.comfort.turn

    session("first", Personal, turn="smooth")
    assert session("first", Personal) == "smooth"
    assert session("second", Personal) == "snap"
    assert session("first", ot.Headless) == "snap"
    session("first", ot.Headless, turn="none")
    assert player_file("comfort", "first").read_text().split() == [
        "{",
        '"format":',
        "1,",
        '"turn":',
        '"smooth"',
        "}",
    ]


def test_a_broken_settings_file_is_named_and_left_as_it_is(app):
    path = player_file("comfort")
    path.parent.mkdir(parents=True)
    path.write_text('{"move": "hop"}')
    with pytest.raises(ot.FileError, match=r"comfort\.json.*hop"):
        app.run(Personal(render=False))
    assert path.read_text() == '{"move": "hop"}'


def test_only_artificial_motion_closes_the_vignette(start):
    walker = start(move="smooth", turn="smooth")
    walker.go(3, 1.6, 0, speed=3)
    walker.jump(3, 1.6, 0, yaw=90)
    assert walker.player.vignette == 0
    for hand in "left", "right":
        walker.push((1, 0), 0.2, hand)
        assert walker.player.vignette > 0.9
        walker.wait(0.5)
        assert walker.player.vignette == 0
    walker.app.comfort.vignette = False
    walker.push((1, 0), 0.2)
    assert walker.player.vignette == 0


@pytest.mark.opengl
@pytest.mark.parametrize("name", ["quest3", "index"])
def test_the_vignette_is_absent_at_rest_and_centred_on_one_direction(scene, start, name):
    scene.background, headset = "white", ot.Headset.named(name)
    walker = start(ot.Headless(name, 200), move="smooth")
    assert walker.device.screenshot().min() == 255
    walker.push((0, 1), 0.2)
    for side, fov, picture in zip(
        (-1, 1), headset.fovs, eyes(walker.device.screenshot()), strict=True
    ):
        ahead = pixel_of(turned(side * headset.cant) @ (0, 0, -1), fov, 200)
        # A canted eye sees the round hole as an ellipse, whose centre is a little to one side.
        assert centroid(picture[..., 0] == 255) == pytest.approx(ahead, abs=1 + headset.cant / 2)
        assert not picture[[0, -1], [0, -1]].any()


@pytest.mark.opengl
@pytest.mark.parametrize("kind", ["fade", "blink"])
def test_a_transition_moves_in_the_dark_and_tracks_throughout(scene, start, kind):
    scene.background = "white"
    walker = start(ot.Headless(eye_size=32))
    transition, brightness, places = walker.player.teleport((9, 0, 0), transition=kind), [], []
    while not transition.done:
        walker.jump(0, 1.6, 0, yaw=len(places))
        assert walker.player.head.rotation.heading == pytest.approx(len(places))
        brightness.append(walker.device.screenshot().mean())
        places.append(walker.head.x)
    assert brightness[places.index(9)] == 0
    assert brightness[-1] == 255
    assert len(set(brightness)) > 5


@pytest.mark.opengl
def test_a_dissolve_shows_both_places_live(scene, start):
    scene.background = "black"
    scene.add(ot.sphere(0.1), position=(0, 1.6, -2), color="red", unlit=True)
    scene.add(ot.sphere(0.1), position=(500, 2.1, -2), color="lime", unlit=True)
    walker = start(ot.Headless(ot.Headset.symmetric(90), 128))
    walker.player.teleport((500, 0, 0), transition="dissolve")
    walker.wait(0.28)
    seen = []
    for yaw in 0, 10:
        walker.jump(0, 1.6, 0, yaw=yaw)
        left, _ = eyes(walker.device.screenshot())
        assert left[..., :2].max(axis=(0, 1)) == pytest.approx((188, 188), abs=6)
        seen.append([centroid(redness(it))[0] for it in (left, left[..., [1, 0, 2]])])
    assert np.diff(seen, axis=0)[0] == pytest.approx([64 * np.tan(np.radians(10))] * 2, abs=0.5)


def test_an_interrupted_transition_still_does_its_action_once(start):
    walker, done = start(), []
    first = walker.player.transition(lambda: done.append(1))
    walker.player.transition(lambda: done.append(2))
    walker.wait(1)
    assert (done, first.done) == ([1, 2], True)


@pytest.mark.parametrize("inner", ["cut", "fade"])
def test_a_teleport_in_the_dark_of_a_fade_leaves_the_view_to_open_slowly(start, inner):
    walker = start()
    walker.player.transition(lambda: walker.player.teleport((9, 0, 0), transition=inner))
    places, darkness = np.transpose(
        [(walker.wait(), walker.head.x, walker.player.darkness)[1:] for _ in range(90)]
    )
    assert (darkness[np.argmax(places == 9)], darkness[-1]) == (1, 0)
    assert np.abs(np.diff(darkness)).max() < 0.06


def test_a_transition_that_an_interrupted_one_begins_is_not_lost(start):
    walker, done = start(), []
    walker.player.transition(lambda: walker.player.transition(lambda: done.append(1)))
    walker.player.transition(lambda: done.append(2))
    walker.wait(1)
    assert done == [1, 2]


def test_a_subclass_keeps_the_settings():
    class Mine(ot.Comfort):
        pass

    assert Mine(speed=2).as_dict() == ot.Comfort(speed=2).as_dict()


def test_a_save_that_fails_leaves_the_old_file_and_no_draft(monkeypatch):
    path = ot.Profile(height=1.8).save()
    monkeypatch.setattr("os.fsync", lambda file: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        ot.Profile(height=1.5).save()
    assert (ot.Profile.load().height, list(path.parent.iterdir())) == (1.8, [path])


def test_the_intensity_scales_the_scenes_effects_at_once(app, start):
    walker = start()
    app.comfort.intensity = 0.2
    walker.wait()
    assert app.scene.effects.intensity == 0.2


def test_a_change_of_size_makes_no_dark_frame(app):
    app.scene.add(ot.plane(20), solid=True)
    app.update(lambda frame: setattr(app.player, "world_scale", 1 + frame.index))
    with app.start(ot.Headless(render=False)):
        assert not any(app.step() and app.player.darkness for _ in range(5))
