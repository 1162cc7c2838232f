import subprocess
import sys

import numpy as np
import pytest

import otolith as ot
from otolith.cli import main


def test_the_headless_clock_ticks_at_90_hz(app):
    frames = []
    app.update(frames.append)
    with app.start(ot.Headless(render=False)):
        for _ in range(90):
            app.step()
    assert [frame.index for frame in frames] == list(range(90))
    assert [frame.dt for frame in frames] == pytest.approx([1 / 90] * 90)
    assert frames[-1].time == pytest.approx(1)


def test_a_stall_is_no_giant_step(app):
    with app.start(ot.Headless(render=False)) as device:
        app.step()
        device.stall(5)
        app.step()
    assert app.frame.dt == 0.1
    assert app.frame.inputs.time > 5


def test_scripted_input_arrives_with_its_edges(app):
    with app.start(ot.Headless(render=False)) as device:
        device.right.pose, device.right.trigger, device.keys = ot.Pose((1, 1, 0)), 0.8, {"space"}
        app.step()
        assert app.frame.inputs.right.pose.position == (1, 1, 0)
        assert not app.frame.inputs.left.tracked
        assert app.frame.pressed("right.trigger")
        assert app.frame.pressed("space")
        app.step()
        assert app.frame.held("right.trigger")
        assert not app.frame.pressed("right.trigger")
        device.focused = False
        app.step()
        assert app.frame.released("right.trigger")
        with pytest.raises(ValueError, match="'trigger'"):
            app.frame.held("right.triger")


def test_a_lost_hand_keeps_its_place_and_is_marked(app):
    with app.start(ot.Headless(render=False)) as device:
        device.left.pose = ot.Pose((1, 1, 0))
        app.step()
        device.left.pose = ot.Pose((np.nan, 0, 0))
        app.step()
    assert app.frame.inputs.left.pose.position == (1, 1, 0)
    assert not app.frame.inputs.left.tracked


@pytest.mark.opengl
def test_with_orientation_only_rendering_goes_on(app):
    app.scene.add(ot.box(1), position=(-3, 1.6, 0), color="red", unlit=True)
    with app.start(ot.Headless(ot.Headset.symmetric(90), 32)) as device:
        device.head = ot.Pose([np.nan] * 3, ot.Quat.from_euler(90))
        app.step()
        head = app.frame.inputs.head
        assert (head.position_valid, head.orientation_valid) == (False, True)
        assert device.screenshot()[16, 16].tolist() == [255, 0, 0]


def test_an_apps_exception_comes_through_and_the_app_can_start_again(app):
    @app.update
    def broken(frame):
        raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError) as caught:
        app.run(ot.Headless(render=False))
    assert caught.traceback[-1].name == "broken"
    app.remove_update(broken)
    app.update(lambda frame: frame.index == 4 and app.quit())
    app.run(ot.Headless(render=False))
    assert app.frame.index == 4


def test_the_same_seed_gives_the_same_chance():
    assert ot.App(seed=3).random.random() == ot.App(seed=3).random.random()


def test_stepping_outside_a_session_says_what_to_do(app):
    with pytest.raises(RuntimeError, match=r"app\.start"):
        app.step()


def test_headless_runs_ignore_the_saved_profile(app):
    ot.Profile(ipd=0.05).save()
    with app.start(ot.Headless(render=False)):
        app.step()
    assert app.player.profile == ot.Profile()


def test_importing_loads_nothing_heavy_and_no_picture_needs_no_opengl():
    script = """
import sys
import otolith as ot
import otolith.cli
assert not {"numpy", "numba"} & sys.modules.keys()
sys.modules.update(moderngl=None, glfw=None, OpenGL=None, xr=None)
app = ot.App()
app.scene.add(ot.box(1))
with app.start(ot.Headless(render=False)):
    assert app.step()
assert "rapier3d" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)


@pytest.mark.environment(
    __EGL_VENDOR_LIBRARY_FILENAMES="/nowhere.json", DISPLAY="", WAYLAND_DISPLAY=""
)
def test_without_opengl_drawing_gives_one_clear_error(app, capsys):
    with pytest.raises(ot.DeviceError, match=r"OpenGL 4\.1 is not available.*render=False"):
        app.run(ot.Headless())
    with pytest.raises(SystemExit):
        main(["doctor"])
    assert "no  Drawing" in capsys.readouterr().out


@pytest.mark.environment(DISPLAY="", WAYLAND_DISPLAY="", XR_RUNTIME_JSON="/nowhere.json")
def test_with_no_headset_or_screen_run_serves_a_browser_and_says_so(app, monkeypatch, capsys):
    monkeypatch.setattr("otolith.render.context.Context.__init__", None)  # it needs no OpenGL
    monkeypatch.setattr("otolith.devices.browser.device.Browser.poll", lambda _: app.quit())
    app.run()
    said = capsys.readouterr().out
    assert all(it in said for it in ("browser", "no screen", "/nowhere.json", "http://127.0.0.1:"))


@pytest.mark.opengl
@pytest.mark.environment(DISPLAY="", WAYLAND_DISPLAY="", XR_RUNTIME_JSON="/nowhere.json")
def test_a_command_that_asks_for_a_picture_does_not_wait_for_a_visitor(tmp_path, capsys):
    main(["demo", "--screenshot", str(tmp_path / "demo.png")])
    assert "headless" in capsys.readouterr().out
    assert ot.Texture(tmp_path / "demo.png").pixels.std() > 10


def test_every_public_name_can_be_imported():
    assert all(getattr(ot, name).__name__ == name for name in ot.__all__)


def test_a_slip_of_the_pen_is_an_error_and_not_a_new_attribute(app):
    body, panel = app.scene.add(ot.box(1), mass=1).body, app.ui.panel()
    for owner, name in (
        (app, "comfort"),
        (app.menu, "enable"),
        (app.hands, "visble"),
        (app.physics, "gravty"),
        (body, "velocty"),
        (panel.slider("a"), "val"),
        (ot.Headless(), "haed"),
    ):
        with pytest.raises(AttributeError, match=name):
            setattr(owner, name, 1)


def test_a_function_that_would_never_run_is_refused(app):
    def steps(frame):
        yield

    async def waits():
        pass

    with pytest.raises(TypeError, match=r"app\.task"):
        app.update(steps)
    with pytest.raises(TypeError, match=r"app\.task"):
        app.ui.panel().button("Go", waits)
