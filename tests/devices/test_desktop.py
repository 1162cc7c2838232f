"""A real window on Xvfb, worked by xdotool."""

import subprocess
import time
from types import SimpleNamespace

import numpy as np
import pytest

import otolith as ot
from otolith.inputs import Gamepad
from tests.pictures import centroid, eyes, redness
from tests.rigs.screen import focus_window, window_picture, xdotool

pytestmark = pytest.mark.xvfb


def test_keys_and_mouse_work_the_head_and_both_controllers(app, capsys):
    with app.start(ot.Desktop(size=(320, 240), samples=1)):
        assert "W A S D" in capsys.readouterr().out
        focus_window(app, 160, 120)
        inputs = xdotool(app, "keydown w keydown e keydown 1 mousedown 1")
        assert (inputs.left.stick, inputs.right.stick) == ((0, 1), (1, 0))
        assert (inputs.right.trigger, inputs.right.buttons) == (1, {"primary"})
        inputs = xdotool(app, "keyup w keyup e keyup 1 mouseup 1 keydown shift keydown g")
        assert (inputs.left.grip, inputs.right.grip, inputs.left.stick) == (1, 0, (0, 0))

        xdotool(app, "keyup g keyup shift mousedown 3")
        inputs = xdotool(app, "mousemove_relative -- -100 0")
        assert inputs.head.pose.rotation.heading == pytest.approx(15)
        assert inputs.right.aim.rotation.heading > 40
        inputs = xdotool(app, "mouseup 3 keydown Up keydown f")
        x, y, z = inputs.head.pose.position
        assert x / z == pytest.approx(np.tan(np.radians(15)))
        assert y < 1.6


def test_the_mouses_motion_is_reported_only_while_it_aims(app):
    motions = []
    app.update(lambda frame: motions.append(frame.inputs.mouse.motion))
    with app.start(ot.Desktop(size=(320, 240), samples=1)):
        focus_window(app, 100, 100)
        xdotool(app, "mousemove_relative 7 7")
        assert xdotool(app, "key Tab").mouse.aiming
        xdotool(app, "mousemove_relative 20 10")
        assert not xdotool(app, "key Escape").mouse.aiming
    assert np.sum(motions, axis=0).tolist() == [20, -10]


def test_a_gamepad_is_found_behind_another_joystick(app, monkeypatch):
    import glfw

    state = SimpleNamespace(axes=[0.1, -1, 0.5, 0, -1, 1], buttons=[0, 1, *[0] * 13])
    monkeypatch.setattr(glfw, "joystick_is_gamepad", lambda number: number == 2)
    monkeypatch.setattr(glfw, "get_gamepad_state", {2: state}.get)
    with app.start(ot.Desktop(size=(64, 64), samples=1)):
        app.step()
        assert app.frame.inputs.gamepad == Gamepad((0, 1), (0.5, 0), 0, 1, frozenset("b"))
        app.quit()
        assert not app.step()


def test_a_tap_within_one_frame_is_not_lost(app):
    with app.start(ot.Desktop(size=(64, 64), samples=1)):
        focus_window(app, 9, 9)
        subprocess.run(["xdotool", "key", "space"], check=True)
        time.sleep(0.1)
        app.step()
        assert app.frame.pressed("space")


def test_the_window_shows_the_picture_and_follows_a_resize(app):
    app.scene.background = "#808080"
    app.scene.add(ot.sphere(0.2), position=(0, 2, -2), color="red", unlit=True)
    with app.start(ot.Desktop(size=(320, 240))) as device:
        focus_window(app, 9, 9)
        xdotool(app, "search --name Otolith windowsize 400 200")
        assert device.screenshot().shape == (200, 400, 3)
        assert np.abs(window_picture().astype(int) - device.screenshot()).max() <= 1
        rows, columns = np.nonzero(redness(device.screenshot()[:150].astype(int)))  # not the hands
        assert np.ptp(rows) == pytest.approx(np.ptp(columns), abs=2)


def test_side_by_side_shows_two_eyes(app):
    app.scene.add(ot.sphere(0.03), position=(0, 1.6, -0.3), color="red", unlit=True)
    with app.start(
        ot.Desktop(stereo=True, headset=ot.Headset.symmetric(90), size=(400, 99))
    ) as device:
        app.step()
        left, right = (centroid(redness(eye))[0] for eye in eyes(device.screenshot()))
    assert left - right == pytest.approx(100 * 0.064 / 0.3, abs=1)


@pytest.mark.environment(XR_RUNTIME_JSON="/nowhere.json")
def test_with_no_headset_run_opens_a_window_with_the_saved_profile(app, capsys):
    ot.Profile(eye_height=1.3).save()
    app.update(lambda frame: app.quit())
    app.run()
    assert "Running in a window, because there is no headset" in capsys.readouterr().out
    assert app.player.head.position.y == pytest.approx(1.3)


@pytest.mark.opengl
def test_a_window_and_a_headless_app_draw_in_turn(app):
    other = ot.App()
    app.scene.background, other.scene.background = "red", "blue"
    with (
        app.start(ot.Desktop(size=(64, 64))) as window,
        other.start(ot.Headless(eye_size=8)) as headless,
    ):
        for each in app, other, app:
            each.step()
        assert headless.screenshot()[0, 0].tolist() == [0, 0, 255]
        assert window.screenshot()[0, 0].tolist() == [255, 0, 0]
