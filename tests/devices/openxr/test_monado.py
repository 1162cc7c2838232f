"""Against a real runtime. Where Monado cannot do a thing, one of its answers is altered."""

import ctypes
import os
import signal
import subprocess
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

import otolith as ot
from otolith.cli import main
from otolith.headset import View
from otolith.render import gl
from tests.pictures import centroid, eyes, middle, pixel_of, redness, turned
from tests.rigs.monado import Remote, compositor_picture, focus
from tests.rigs.screen import read_xwd

monado = pytest.mark.monado


@pytest.fixture
def app():
    app = ot.App()
    app.scene.background, app.scene.sun.shadows = "#808080", False
    return app


@pytest.fixture
def alter(monkeypatch):
    """Before a session starts, `alter(name, change)` has `change(call, *arguments)` make a call."""
    from otolith.devices.openxr import calls

    changes, find = {}, calls.find_function

    def find_altered(instance, name):
        function = find(instance, name)
        if name not in changes:
            return function
        return lambda *arguments: changes[name](
            lambda: function(*arguments), *(getattr(it, "_obj", it) for it in arguments)
        )

    monkeypatch.setattr(calls, "find_function", find_altered)
    return changes.__setitem__


@pytest.fixture
def states(alter):
    """Session states to be given out, before the runtime's own events."""
    import xr

    queue = []

    def poll(call, instance, buffer):
        if not queue:
            return call()
        event = xr.EventDataSessionStateChanged(state=xr.SessionState[queue.pop(0)])
        ctypes.memmove(ctypes.addressof(buffer), ctypes.addressof(event), ctypes.sizeof(event))
        return 0

    alter("xrPollEvent", poll)
    return queue


def headset(mirror=False):
    device = ot.OpenXR(mirror, samples=1)
    device.resolution.dynamic = False  # which would follow the speed of the machine
    return device


@monado
@pytest.mark.parametrize(
    "api", ["GLX", pytest.param("EGL", marks=pytest.mark.environment(DISPLAY=""))]
)
def test_the_compositor_shows_a_marker_at_its_pixel_in_each_canted_eye(app, api):
    head, marker = np.array([0.3, 1.5, 0.2]), np.array([-0.1, 1.7, -1.0])
    fovs = (-1.3, 1.0, -1.4, 1.1), (-1.0, 1.3, -1.4, 1.1)
    app.scene.add(ot.sphere(0.03), position=marker, color="red", unlit=True)
    with closing(Remote()) as remote, app.start(headset()) as device:
        focus(app, device)
        panel = app.frame.inputs.eyes[0].fov  # the compositor fits any picture to this
        state = remote.state
        state.head.position, state.head.rotation = head, ot.Quat.from_euler(10)
        state.head.own_views = True
        for view, side, (left, right, bottom, top) in zip(state.views, (-1, 1), fovs, strict=True):
            view["fov"] = np.arctan([left, right, top, bottom])
            view["position"], view["rotation"] = (
                (0.035 * side, 0, 0),
                ot.Quat.from_euler(-10 * side),
            )
        remote.send(app)
        assert app.player.head.position == pytest.approx(head)
        assert app.frame.inputs.eyes[0].fov == pytest.approx(fovs[0])
        for side, picture in zip((-1, 1), eyes(compositor_picture(app)), strict=True):
            from_eye = turned(10).T @ (marker - head) - (0.035 * side, 0, 0)
            expected = pixel_of(turned(-10 * side).T @ from_eye, panel, picture.shape[1::-1])
            assert centroid(redness(picture)) == pytest.approx(expected, abs=1)
        assert device._link.display.context.mgl.error == "GL_NO_ERROR"
    assert device.state == "EXITING"


@monado
def test_controllers_and_hand_joints_arrive_and_a_lost_hand_stays_put(app):
    with closing(Remote()) as remote, app.start(headset()) as device:
        focus(app, device)
        left, right = remote.state.left, remote.state.right
        left.position, left.stick, left.b, left.squeeze = (-0.4, 1, -0.3), (0.25, -0.5), True, 0.5
        right.trigger, right.a, right.stick_click, right.hand_tracking = 0.75, True, True, False
        remote.send(app)
        inputs = app.frame.inputs
        assert inputs.left.pose.position == pytest.approx((-0.4, 1, -0.3))
        assert (inputs.left.stick, inputs.left.grip, inputs.left.buttons) == (
            (0.25, -0.5),
            0.5,
            {"secondary"},
        )
        assert (inputs.right.trigger, inputs.right.buttons) == (0.75, {"primary", "stick"})
        wrist, tip = inputs.left.joints["wrist"], inputs.left.joints["middle-finger-tip"]
        assert wrist.position == pytest.approx((-0.4, 1, -0.3))
        assert 0.15 < wrist.position.distance(tip.position) < 0.22
        assert inputs.right.joints is None

        left.active = left.hand_tracking = False
        remote.send(app)
        assert not app.frame.inputs.left.tracked
        assert app.frame.inputs.left.pose == inputs.left.pose


@monado
def test_the_runtime_accepts_every_profile_and_one_alone_is_enough(app, monkeypatch):
    import xr

    suggest, accepted = xr.suggest_interaction_profile_bindings, []

    def fussy(instance, suggestion):
        profile = xr.path_to_string(instance, suggestion.interaction_profile)
        if "index" not in profile and len(accepted) == 5:
            raise xr.PathUnsupportedError
        suggest(instance, suggestion)
        accepted.extend([profile] * (profile not in accepted))

    monkeypatch.setattr(xr, "suggest_interaction_profile_bindings", fussy)
    with app.start(headset()):
        assert len(accepted) == 5
    with closing(Remote()) as remote, app.start(headset()) as device:
        focus(app, device)
        remote.state.right.a = True
        remote.send(app)
        assert app.frame.inputs.right.tracked
        assert app.frame.held("right.primary")


@monado(driver="qwerty")
def test_a_vibration_reaches_the_controller(app):
    with app.start(headset()) as device:
        focus(app, device)
        app.player.left.vibrate(0.75, 0.02)
        app.step()
    assert "amplitude=0.75" in Path(os.environ["MONADO_LOG"]).read_text()


@monado
@pytest.mark.parametrize("storage", [gl.SRGB8_ALPHA8, gl.RGBA16F, gl.RGBA8])
def test_mid_grey_is_the_same_in_any_image_format(app, monkeypatch, storage):
    import xr

    monkeypatch.setattr(xr, "enumerate_swapchain_formats", lambda session: [gl.RGB8, storage])
    with app.start(ot.OpenXR(mirror=False)) as device:
        focus(app, device)
        assert middle(eyes(compositor_picture(app))[0]) == pytest.approx((128,) * 3, abs=1)
        assert middle(device.screenshot()) == pytest.approx((128,) * 3, abs=1)


@monado
def test_fewer_pixels_and_a_later_head_pose_leave_a_marker_in_its_place(app):
    marker = np.array([0.3, 1.8, -1.0])
    app.scene.add(ot.sphere(0.03), position=marker, color="red", unlit=True)
    with closing(Remote()) as remote, app.start(headset()) as device:
        focus(app, device)
        before = [centroid(redness(eye)) for eye in eyes(compositor_picture(app))]
        device.resolution.highest = 0.6
        after = [centroid(redness(eye)) for eye in eyes(compositor_picture(app))]
        layer = device._link._layer
        assert np.array(after) == pytest.approx(np.array(before), abs=1)
        assert layer._views[1].sub_image.image_rect.offset.x == round(0.3 * layer.size[0])
        assert device.stats.gpu > 0

        inputs = device.poll()
        remote.state.head.rotation = ot.Quat.from_euler(5)
        remote.send()
        fresh = device.fresh_head()
        device.present(View(fresh, 1.0, inputs.eyes))
        assert (inputs.head.pose.rotation.heading, fresh.rotation.heading) == pytest.approx((0, 5))
        assert layer._views[0].pose.orientation.y == pytest.approx(fresh.rotation[1])


@monado
def test_nothing_is_drawn_where_the_runtimes_mask_hides_the_picture(app, monkeypatch):
    from otolith.devices.openxr import link

    asked, ask = [], link.hidden_triangles
    monkeypatch.setattr(link, "hidden_triangles", lambda *it: asked.append(ask(*it)) or asked[-1])
    app.scene.add(ot.box((99, 99, 1)), position=(0, 1.6, -3), unlit=True)
    with app.start(headset()) as device:
        focus(app, device)
        display, view = device._link.display, device._view
        display.draw_paced(view, display.picture, device._link._mask)
        for corners, eye, picture in zip(asked, view.eyes, eyes(display.read()), strict=True):
            a, b, c = corners.reshape(-1, 3, 2).transpose(1, 0, 2)
            areas = np.abs(np.linalg.det(np.stack([b - a, c - a], 1))) / 2
            whole = (eye.fov.right - eye.fov.left) * (eye.fov.top - eye.fov.bottom)
            assert (
                0.01
                < (picture[..., 0] == 0).mean()
                == pytest.approx(areas.sum() / whole, abs=0.005)
            )


@monado
def test_the_mirror_window_can_show_a_third_person_view(app):
    import glfw

    chest = app.scene.add(ot.sphere(0.2), color="red", unlit=True, seen_by="spectator")
    with app.start(headset(mirror=True)) as device:
        device.spectator.camera = "third"
        focus(app, device)
        chest.position = app.player.head.position - (0, 0.35, 0)
        glfw.focus_window(glfw.get_current_context())
        compositor_picture(app)
        mirror = read_xwd(Path(os.environ["SCREEN"]).read_bytes())[:640, :1024].astype(int)
        assert middle(mirror) == (255, 0, 0)
        assert not redness(device.screenshot().astype(int)).any()


@monado
def test_the_depth_layer_holds_the_scenes_depth(app, monkeypatch):
    app.scene.add(ot.box((9, 9, 2)), position=(0, 1.6, -3))
    with app.start(headset()) as device:
        focus(app, device)
        layer, depth, api = device._link._layer, ctypes.c_float(), device._link.display.context.gl

        def peek(release=layer._depth.release):
            api.BindFramebuffer(gl.READ_FRAMEBUFFER, layer._pictures[0].name)
            api.ReadPixels(200, 200, 1, 1, gl.DEPTH_COMPONENT, gl.FLOAT, ctypes.addressof(depth))
            release()

        monkeypatch.setattr(layer._depth, "release", peek)
        for _ in range(4):
            app.step()
        assert layer._depths[0].far_z / depth.value == pytest.approx(2)


@monado
def test_with_no_floor_and_a_stage_that_was_never_set_up_the_eye_height_is_used(monkeypatch):
    import xr

    from otolith.devices.openxr.calls import Locator

    def locate(self, locate=Locator.locate):
        return (False, False) if self is device._link._room._stage else locate(self)

    kinds = [xr.ReferenceSpaceType[name] for name in ("VIEW", "LOCAL", "STAGE")]
    monkeypatch.setattr(xr, "enumerate_reference_spaces", lambda session: kinds)
    monkeypatch.setattr(Locator, "locate", locate)
    app = ot.App(profile=ot.Profile(eye_height=1.2))
    with app.start(headset()) as device:
        focus(app, device)
        head = app.frame.inputs.head
        assert (head.position_valid, app.frame.inputs.boundary) == (True, None)
        assert head.pose.position.y == pytest.approx(1.2, abs=1e-3)


@monado
def test_the_context_is_of_the_version_that_the_runtime_needs(app, monkeypatch):
    import glfw
    import xr

    hints, hint, ask = [], glfw.window_hint, xr.get_opengl_graphics_requirements_khr

    def needs(*handles):
        answer = ask(*handles)
        answer.min_api_version_supported = xr.Version(4, minor, 0)
        return answer

    monkeypatch.setattr(glfw, "window_hint", lambda *it: (hints.append(it), hint(*it)))
    monkeypatch.setattr(xr, "get_opengl_graphics_requirements_khr", needs)
    minor = 3
    with app.start(headset()):  # Mesa gives its latest whatever is asked, as not all drivers do
        assert dict(hints)[glfw.CONTEXT_VERSION_MINOR] == 3
    minor = 9
    with pytest.raises(ot.DeviceError, match=r"needs OpenGL 4\.9"):
        app.run(headset())


@monado
def test_eyes_hold_still_through_rounding_and_while_the_runtime_does_not_vouch_for_them(app, alter):
    import xr

    def locate(call, session, info, state, capacity, count, views):
        call()
        if lost:
            state.view_state_flags = xr.ViewStateFlags.ORIENTATION_VALID_BIT
            views[0].pose.position.x = 9
        return 0

    lost = False
    alter("xrLocateViews", locate)
    with closing(Remote()) as remote, app.start(headset()) as device:
        focus(app, device)
        before = app.frame.inputs.eyes
        remote.state.head.position = 1.3, 1.1, 0.7
        remote.state.head.rotation = ot.Quat.from_euler(37, 11)
        remote.send(app)
        assert app.frame.inputs.eyes is before
        lost = True
        app.step()
        assert app.frame.inputs.eyes == before


@monado
def test_a_position_that_is_only_guessed_is_soon_lost_and_a_bare_hand_has_a_grip(app, alter):
    def locate(call, space, room, time, location):
        call()
        location._location_flags &= ~cleared
        return 0

    cleared = 0
    alter("xrLocateSpace", locate)
    with closing(Remote()) as remote, app.start(headset()) as device:
        focus(app, device)
        cleared, before = 8, app.frame.inputs  # POSITION_TRACKED
        while app.step() and app.frame.inputs.time < before.time + 0.3:
            pass
        remote.state.head.position = remote.state.left.position = 0.5, 1, 0
        remote.send(app)
        for now, then in (app.frame.inputs.head, before.head), (app.frame.inputs.left, before.left):
            assert (now.position_valid, now.orientation_valid) == (False, True)
            assert now.pose.position == then.pose.position
        # The compositor is not to shift a picture for the difference from its own guess.
        assert device._link._layer._views[0].pose.position.x == pytest.approx(0.5, abs=0.04)

        cleared = 15
        app.step()
        for hand, outward in (app.frame.inputs.left, -1), (app.frame.inputs.right, 1):
            index, little = (
                hand.joints[f"{it}-finger-phalanx-proximal"] for it in ("index", "pinky")
            )
            assert hand.tracked
            assert hand.pose.forward.dot((index.position - little.position).normalized()) > 0.9
            back = hand.joints["wrist"].rotation.apply((0, 1, 0))
            assert hand.pose.rotation.apply((outward, 0, 0)).dot(back) > 0.9


@monado
@pytest.mark.parametrize("spaces", ["VIEW LOCAL STAGE LOCAL_FLOOR", "VIEW LOCAL STAGE"])
def test_recentring_is_reported_and_leaves_the_floor_and_boundary_alone(app, monkeypatch, spaces):
    import xr

    kinds = [xr.ReferenceSpaceType[name] for name in spaces.split()]
    monkeypatch.setattr(xr, "enumerate_reference_spaces", lambda session: kinds)
    monkeypatch.setattr(xr, "get_reference_space_bounds_rect", lambda *_: xr.Extent2Df(4, 3))
    app, events = ot.App(profile=ot.Profile(eye_height=1.2)), []
    app.update(lambda frame: events.extend(frame.inputs.events))
    with closing(Remote()) as remote, app.start(headset()) as device:
        focus(app, device)
        remote.state.head.position = 1, 1.5, 0.5
        remote.state.head.rotation = ot.Quat.from_euler(40)
        remote.send(app)
        before = app.frame.inputs
        subprocess.run(["monado-ctl", "-c"], check=True)
        remote.send(app)
    after, (event,) = app.frame.inputs, (it for it in events if it.kind == "recentered")
    assert after.head.pose.position == pytest.approx((0, 1.5, 0), abs=1e-5)
    assert event.old_room_from_room.position == pytest.approx((1, 0, 0.5), abs=1e-5)
    seen = [
        [each.head.pose.inverse().apply(corner) for corner in each.boundary]
        for each in (before, after)
    ]
    assert np.array(seen[0]) == pytest.approx(np.array(seen[1]), abs=1e-5)


@monado
def test_taking_the_headset_off_and_on_resumes_and_losing_it_is_an_error(
    app, monkeypatch, alter, states
):
    import xr

    calls = []
    alter("xrApplyHapticFeedback", lambda *_: calls.append("vibrate") or 0)
    with closing(Remote()) as remote, app.start(headset()) as device:
        focus(app, device)
        remote.state.right.trigger = 1
        remote.send(app)
        monkeypatch.setattr(xr, "end_session", lambda *_: calls.append("end"))
        monkeypatch.setattr(xr, "begin_session", lambda *_: calls.append("begin"))
        states += ["VISIBLE"]
        app.step()
        assert app.frame.released("right.trigger")
        last = app.frame
        states += ["SYNCHRONIZED", "STOPPING", "IDLE"]
        assert all(app.step() for _ in range(25))
        app.player.left.vibrate()
        assert (app.frame, calls) == (last, ["end"])
        states += ["READY", "SYNCHRONIZED", "VISIBLE", "FOCUSED"]
        app.step()
        app.player.left.vibrate()
        assert calls == ["end", "begin", "vibrate"]
        assert app.frame.inputs.time - last.inputs.time > 0.4
        assert app.frame.dt == app.frame.inputs.period
        states += ["LOSS_PENDING"]
        with pytest.raises(ot.DeviceError, match=r"Monado.*was lost"):
            app.step()


@monado
def test_frames_are_opaque_and_outlast_a_late_image_and_a_refusal(app, monkeypatch, alter, caplog):
    import xr

    Mode, Result = xr.EnvironmentBlendMode, xr.Result
    waits, ends, modes = [Result.TIMEOUT_EXPIRED], [Result.ERROR_TIME_INVALID], set()

    def end(call, session, info):
        modes.add(info.environment_blend_mode)
        return call() or (ends.pop() if ends else 0)

    offered = [Mode.ALPHA_BLEND, Mode.OPAQUE]
    monkeypatch.setattr(xr, "enumerate_environment_blend_modes", lambda *_: offered)
    alter("xrWaitSwapchainImage", lambda call, *_: waits.pop() if waits else call())
    alter("xrEndFrame", end)
    with app.start(headset()) as device:
        focus(app, device)
        app.step()
    assert (waits, ends, modes) == ([], [], {Mode.OPAQUE})
    assert "refused a frame" in caplog.text


@monado
def test_an_apps_exception_ends_the_session_cleanly(app):
    device = headset()

    @app.update
    def broken(frame):
        if device.state == "FOCUSED":
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError) as caught:
        app.run(device)
    assert caught.traceback[-1].name == "broken"
    assert device.state == "EXITING"


@monado
def test_run_picks_the_headset_and_mirrors_it_for_onlookers(app, capsys):
    app.scene.add(ot.sphere(2), position=(0, 1.6, -50), color="red", unlit=True)
    screens = []

    @app.update
    def watch(frame):
        import glfw

        glfw.focus_window(glfw.get_current_context())  # in front of the compositor's own
        if frame.index == 20:
            screens.append(read_xwd(Path(os.environ["SCREEN"]).read_bytes()))
            app.quit()

    app.run()
    assert "Running in the headset: Monado" in capsys.readouterr().out
    mirror = screens[0][:640, :1024].astype(int)
    assert middle(mirror[:100]) == (128, 128, 128)
    assert centroid(redness(mirror)) == pytest.approx((512, 320), abs=1.5)
    main(["doctor"])
    assert "ok  Headset  Monado" in capsys.readouterr().out


@monado
def test_a_runtime_that_dies_or_is_not_running_is_named(app):
    with pytest.raises(ot.DeviceError, match=r"Monado.*was lost"), app.start(headset()) as device:
        focus(app, device)
        os.kill(int(os.environ["MONADO_PID"]), signal.SIGKILL)
        for _ in range(100):
            app.step()
    with pytest.raises(ot.DeviceError, match=r"monado\.json, did not start.*Start its service"):
        app.run(headset())


@monado
def test_a_runtime_without_this_gpu_a_headset_or_opengl_is_named(app, monkeypatch):
    import xr

    def no_headset(instance):
        raise xr.FormFactorUnavailableError

    def wrong_gpu(instance, info):
        raise xr.GraphicsDeviceInvalidError

    monkeypatch.setattr(xr, "create_session", wrong_gpu)
    with pytest.raises(ot.DeviceError, match=r"Monado.*cannot use this GPU.*DRI_PRIME"):
        app.run(headset())
    monkeypatch.setattr(xr, "get_system", no_headset)
    with pytest.raises(ot.DeviceError, match=r"Monado.*sees no headset"):
        app.run(headset())
    monkeypatch.setattr(xr, "enumerate_instance_extension_properties", list)
    with pytest.raises(ot.DeviceError, match=r"monado\.json, does not support OpenGL"):
        app.run(headset())


@monado(complains=True)
def test_core_validation_is_on_and_would_fail_these_tests(app):
    import xr

    with app.start(headset()) as device, pytest.raises(xr.ValidationFailureError):
        wrong = xr.FrameWaitInfo(type=xr.StructureType.VIEW)
        xr.wait_frame(device._link.session.handle, wrong)


@pytest.mark.environment(XR_RUNTIME_JSON="/gone/steamxr.json")
def test_a_runtime_that_has_been_uninstalled_is_named(app):
    with pytest.raises(ot.DeviceError, match=r"/gone/steamxr\.json, which does not exist"):
        app.run(headset())
