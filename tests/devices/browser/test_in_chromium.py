"""Playing in real Chromium, with the WebXR emulator and without."""

import math
from contextlib import ExitStack

import numpy as np
import pytest

import otolith as ot
from otolith.devices.replay import Replay
from otolith.inputs import JOINTS, Gamepad
from otolith.player import transitions
from tests.rigs.relay import Relay
from tests.rigs.tab import Tab

pytestmark = pytest.mark.chromium

# Turns the head, and reads the middle row of the first frame that is drawn after that.
TURN_AND_READ = """rotation => {
    window.row = null;
    headset.activeSession.requestAnimationFrame(() => {
        headset.quaternion.set(...rotation);
        headset.activeSession.requestAnimationFrame(() => {
            const gl = document.querySelector("canvas").getContext("webgl2");
            const pixels = new Uint8Array(2 * gl.drawingBufferWidth);
            gl.readPixels(0, gl.drawingBufferHeight / 2, pixels.length / 4, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
            row = Array.from(pixels);
        });
    });
}"""  # noqa: E501


def plain(app):
    """Software draws a shadow map slowly."""
    app.scene.sun.shadows, app.scene.background = False, "black"
    return app


@pytest.fixture
def visit(app, chromium):
    with ExitStack() as cleanup:
        device = cleanup.enter_context(plain(app).start(ot.Browser(port=0)))
        tabs = []

        def visit(url=device.url, **options):
            tabs.append(cleanup.enter_context(Tab(chromium, url, app.step, **options)))
            return tabs[-1].loaded()

        yield visit
        assert not [error for tab in tabs for error in tab.errors]


def mark(app, position, size=0.2):
    return app.scene.add(ot.sphere(size / 2), position=position, color="#ff0000", unlit=True)


def red(picture):
    """Even in a view that a stall has dimmed."""
    return (picture[..., 0] > 60) & (picture[..., 1] < 30)


def course(seed):
    app = plain(ot.App(seed=seed))
    app.scene.add(ot.box((20, 3, 0.2)), position=(0, 1.5, -9), solid=True)
    app.scene.add(
        ot.sphere(0.06), position=(0.3, 0.06, -0.4), mass=0.2, grabbable=True, name="ball"
    )
    panel = app.ui.panel(
        width=1, text_size=0.2, position=(-1.5, 1.6, 0), rotation=ot.Quat.from_euler(90)
    )
    panel.button("Press", lambda: app.recorder.event("pressed"))
    return app, panel


def test_a_visit_in_vr_presses_throws_teleports_meets_a_wall_and_replays(chromium, tmp_path):
    (app, panel), path = course(1), tmp_path / "visit.sqlite"
    player, ball, hand = app.player, app.scene.find("ball"), app.hands.right
    with (
        app.start(ot.Browser(port=0), record=path) as device,
        Tab(chromium, device.url, app.step, vr=True, size=(160, 80)) as tab,
    ):

        def hold(pose):
            tab.place("right", pose)
            tab.until(lambda: app.frame.inputs.right.aim.position.distance(pose.position) < 1e-3)

        tab.loaded().enter_vr()
        assert app.frame.inputs.medium == "vr"

        low, high = panel.bounds
        start = ot.Vec3(-0.3, 1.4, 0)
        hold(ot.Pose(start, ot.Quat.facing(low.lerp(high, 0.5) - start)))
        for value in (1, 0):
            tab.press("right", "trigger", value)
            tab.until(lambda value=value: app.frame.inputs.right.trigger == value)

        hold(ot.Pose(ball.position + (0, 0, -0.04)))
        tab.press("right", "squeeze")
        tab.until(lambda: hand.held is ball)
        hold(ot.Pose((0.3, 1.2, 0.5)))
        tab.run("""() => {
            const [hand, session] = [headset.controllers.right, headset.activeSession];
            let [frames, before] = [0, null];
            const swing = time => {
                hand.position.z -= 3 * Math.min(time - (before ?? time), 100) / 1000;
                before = time;
                if (++frames === 8) hand.updateButtonValue("squeeze", 0);
                if (frames < 10) session.requestAnimationFrame(swing);
            };
            session.requestAnimationFrame(swing);
        }""")
        tab.until(lambda: not hand.held)
        assert ball.body.velocity.z < -0.3

        tab.place("left", ot.Pose((0, 1.2, -0.3), ot.Quat.from_euler(pitch=-10)))
        tab.push("left", 0, 1)
        tab.until(lambda: app.frame.inputs.left.stick == (0, 1))
        tab.frames()
        tab.push("left", 0, 0)
        tab.until(lambda: player.head.position.z < -1)

        for step in range(1, 10):
            tab.place("head", ot.Pose((0, 1.6, -step)))
            tab.until(lambda step=step: app.frame.inputs.head.pose.position.z == -step)
        assert -8.9 < player.head.position.z < -8.6
        assert not tab.errors

    recording = ot.Recording(path)
    assert {"pressed", "grab", "release"} <= set(recording.events.event)
    assert recording.about["device"] == "Browser"
    (again, _), replay = course(1), Replay(path, check=True)
    again.run(replay)
    assert (replay.difference, replay.played) == (None, len(recording.frames))
    assert again.scene.find("ball").pose == ball.pose


def test_over_a_slow_link_the_head_turns_the_very_next_frame_by_as_much(app, visit):
    mark(app, (0, 1.6, -5))
    with Relay(app.device.url, delay=0.1) as relay:
        tab = visit(relay.url, vr=True, size=(800, 200))
        tab.enter_vr()
        tab.until(lambda: app.frame.inputs.medium == "vr")
        (offset, _), fov = app.frame.inputs.eyes[0]
        for yaw in (20, -35, 5):
            tab.run(TURN_AND_READ, list(turn := ot.Quat.from_euler(yaw)))
            row = np.reshape(tab.until(lambda: tab.run("row")), (-1, 4))
            x, _, z = turn.inverse().apply((0, 0, -5)) - offset
            expected = 400 * (x / -z - fov.left) / (fov.right - fov.left)
            assert np.flatnonzero(red(row)).mean() + 0.5 == pytest.approx(expected, abs=1)


def test_with_a_stalled_link_the_view_dims_and_tracks_but_enters_no_wall(app, visit):
    app.scene.add(ot.box((9, 9, 0.2)), position=(0, 2, -1.1), solid=True, color="white", unlit=True)
    mark(app, (0, 1.6, -1), size=0.05)
    with Relay(app.device.url) as relay:
        tab = visit(relay.url, vr=True, size=(400, 200))
        tab.enter_vr()
        tab.until(lambda: app.frame.inputs.medium == "vr")
        tab.until(lambda: tab.picture()[10, 10].min() == 255)

        relay.stalled = True
        tab.until(lambda: tab.message == "Waiting for the app…")
        tab.place("head", ot.Pose((0, 1.6, -3)))
        tab.frames(30)
        picture = tab.picture().astype(int)
        assert 80 < picture[10, 10].min() < 130
        assert (picture[..., 0] - picture[..., 1] > 60).sum() > 1000  # the mark, from close to
        assert (picture[100].min() < 30, picture[97:103].max() > 150) == (True, True)  # the message

        relay.stalled = False
        tab.until(lambda: tab.message == "")


def test_a_socket_that_drops_on_entering_vr_comes_back_with_the_whole_scene(app, visit):
    mark(app, (0, 1.6, -1))
    with Relay(app.device.url) as relay:
        tab = visit(relay.url, vr=True)
        [visitor] = app.device.visitors
        link = visitor.link
        relay.cut()
        mark(app, (0, 2, -1))
        tab.enter_vr()
        tab.until(lambda: visitor.link not in (None, link))
        rows = tab.until(lambda: red(it := tab.picture())[:90].any() and [red(it).any(axis=1)])[0]
        assert (np.diff(rows.astype(int)) == 1).sum() == 2
        assert (app.device.visitors, app.frame.inputs.medium) == ((visitor,), "vr")
        assert all(url.startswith(relay.url) for url in tab.requests)


def test_controls_haptics_hands_and_focus_mean_what_they_do_elsewhere(app, visit):
    tab = visit(vr=True, size=(160, 80))
    tab.enter_vr()
    tab.place("right", ot.Pose((0.2, 1.2, -0.3), ot.Quat.from_euler(30)))
    tab.press("right", "a-button")
    tab.press("left", "y-button")
    tab.press("right", "trigger", 0.25)
    tab.push("right", 0, 0.5)
    tab.until(lambda: app.frame.inputs.right.stick == (0, 0.5))
    left, right = app.frame.inputs.left, app.frame.inputs.right
    assert (left.buttons, right.buttons, right.trigger) == ({"secondary"}, {"primary"}, 0.25)
    assert (right.tracked, right.aim.rotation.heading) == (True, pytest.approx(30, abs=0.01))

    tab.run("""() => {
        const source = [...headset.activeSession.inputSources].find(it => it.handedness === "right");
        source.gamepad.hapticActuators[0].pulse = async (...pulse) => window.pulse = pulse;
    }""")  # noqa: E501
    app.player.right.vibrate(0.5, 0.25)
    assert tab.until(lambda: tab.run("window.pulse")) == [0.5, 250]

    tab.run("headset.primaryInputMode = 'hand'")
    tab.place("right", ot.Pose((0.2, 1.2, -0.3)))
    tab.until(lambda: app.player.right.joint("wrist") and app.player.right.aim.position.y < 1.3)
    joints = app.frame.inputs.right.joints
    assert all(joints[name].position.distance((0.2, 1.2, -0.3)) < 0.25 for name in JOINTS)
    base, tip = joints["index-finger-phalanx-distal"], joints["index-finger-tip"]
    assert base.forward.dot((tip.position - base.position).normalized()) > 0.9
    tab.run("headset.hands.right.updatePinchValue(1)")
    tab.until(lambda: app.hands.right.gesture == "pinch")

    tab.run("headset.updateVisibilityState('visible-blurred')")
    tab.until(lambda: not app.frame.inputs.focused)
    tab.run("headset.activeSession.end()")
    tab.until(lambda: app.frame.inputs.medium == "flat" and app.frame.inputs.focused)


def test_what_webxr_allows_and_the_emulator_never_does(app, visit):
    """Views in another order, guessed positions, a headset that comes late, and a play area."""
    unusual = """
        const wrap = (type, name, change) => {
            const old = Object.getOwnPropertyDescriptor(type.prototype, name);
            const [key, read] = old.get ? ["get", old.get] : ["value", old.value];
            Object.defineProperty(type.prototype, name, {
                [key](...given) { return change(read.apply(this, given), ...given); },
            });
        };
        wrap(XRViewerPose, "views", views => [...views].reverse());
        wrap(XRPose, "emulatedPosition", () => Boolean(window.guessing));
        wrap(XRSystem, "isSessionSupported", async () => Boolean(window.plugged));
        wrap(XRSession, "requestReferenceSpace", async (space, kind) => {
            if (kind === "bounded-floor") {
                await new Promise(done => setTimeout(done, 300));
                (await space).boundsGeometry = [[-1, -2], [1, -2], [0, 2]].map(([x, z]) => ({x, z}));
            }
            return space;
        });
    """  # noqa: E501
    tab = visit(vr=True, size=(160, 80), script=unusual)
    assert tab.page.is_hidden("#vr")
    tab.run("plugged = true; navigator.xr.dispatchEvent(new Event('devicechange'))")
    tab.until(lambda: tab.page.is_visible("#vr"))
    for _ in range(2):  # the second session can use none of the first one's spaces
        tab.enter_vr()
        tab.until(lambda: app.frame.inputs.medium == "vr" and app.frame.inputs.boundary)
        tab.run("headset.activeSession.end()")
        tab.until(lambda: app.frame.inputs.medium == "flat")
    tab.enter_vr()
    tab.until(lambda: app.frame.inputs.medium == "vr" and app.frame.inputs.right.tracked)
    left, right = app.frame.inputs.eyes
    assert left.head_from_eye.position.x < 0 < right.head_from_eye.position.x
    tab.run("guessing = true")
    tab.until(lambda: not (app.frame.inputs.head.position_valid or app.frame.inputs.right.tracked))
    assert app.frame.inputs.head.orientation_valid


def test_a_gaze_and_a_pinch_that_is_over_within_a_frame_press_a_button(app, visit):
    presses = []
    panel = app.ui.panel(width=2, text_size=0.4, position=(0, 2, -2))
    panel.button("Press", lambda: presses.append(True))
    tab = visit(vr=True, size=(160, 80))
    tab.enter_vr()
    tab.place("right", ot.Pose((0, 1.6, 0)))
    tab.run("""() => {
        const session = headset.activeSession, sources = [];
        const { targetRaySpace } = headset.controllers.right.inputSource;
        const inputSource = { handedness: "none", targetRayMode: "transient-pointer", targetRaySpace };
        Object.defineProperty(session, "inputSources", { get: () => sources });
        window.pinch = () => session.requestAnimationFrame((_, frame) => {
            sources.push(inputSource);
            for (const type of ["selectstart", "select", "selectend"]) {
                session.dispatchEvent(Object.assign(new Event(type), { frame, inputSource }));
            }
            sources.pop();
        });
    }""")  # noqa: E501
    tab.until(lambda: not app.frame.inputs.right.tracked)
    tab.run("pinch()")
    tab.until(lambda: presses)


def test_a_gamepad_works_a_flat_view(app, visit):
    plugged = """
        const buttons = Array.from({ length: 17 }, (_, at) => ({ value: +[1, 7, 13].includes(at) }));
        const pad = { mapping: "standard", axes: [0.1, -1, 0.5, 0], buttons };
        navigator.getGamepads = () => [null, { mapping: "", axes: [1], buttons: [] }, pad];
    """  # noqa: E501
    visit(script=plugged, size=(64, 48))
    assert app.frame.inputs.gamepad == Gamepad(
        (0, 1), (0.5, 0), 0, 1, frozenset({"b", "dpad_down"})
    )


def test_the_picture_comes_back_when_the_browser_moves_to_another_gpu(app, visit):
    mark(app, (0, 1.6, -1))
    tab = visit(size=(64, 48))
    tab.run("""() => {
        const canvas = document.querySelector("canvas");
        const loss = canvas.getContext("webgl2").getExtension("WEBGL_lose_context");
        canvas.addEventListener("webglcontextlost", () => setTimeout(() => loss.restoreContext()));
        canvas.addEventListener("webglcontextrestored", () => window.restored = true);
        loss.loseContext();
    }""")
    tab.until(lambda: tab.run("window.restored"))
    assert red(tab.loaded().picture())[24, 32]


@pytest.mark.parametrize("vr", [False, True])
def test_a_dissolve_mixes_the_views_from_both_places(app, visit, vr, monkeypatch):
    monkeypatch.setitem(transitions._USUAL_SECONDS, "dissolve", 1e4)
    app.hands.visible = False
    mark(app, (-0.5, 1.6, -2), size=0.5)
    app.scene.add(ot.sphere(0.25), position=(98, 1.6, -0.5), color="#0000ff", unlit=True)
    tab = visit(vr=vr, size=(200, 100))
    if vr:
        tab.enter_vr()
    before = tab.loaded().picture()
    app.player.teleport((100, 0, 0), heading=90, transition="dissolve").progress = 0.25
    picture = tab.until(lambda: (it := tab.loaded().picture())[..., 2].any() and [it])[0]
    assert np.abs(picture[..., 0] - 0.75 * before[..., 0]).sum() < 0.1 * before[..., 0].sum()
    assert picture.max(axis=(0, 1)) == pytest.approx((191, 0, 64), abs=3)


def test_mouse_and_keys_work_a_flat_view(app, visit):
    presses = []
    panel = app.ui.panel(width=2, text_size=0.4, position=(0, 2, -2))
    panel.button("Press", lambda: presses.append(True))
    tab = visit()
    assert (app.frame.inputs.medium, tab.page.is_hidden("#vr")) == ("flat", True)
    tab.page.mouse.click(160, 120)
    tab.until(lambda: presses)

    tab.page.mouse.down(button="right")
    tab.page.mouse.move(60, 120, steps=2)
    tab.page.mouse.up(button="right")
    tab.until(lambda: math.isclose(app.player.head.rotation.heading, 15))
    tab.page.keyboard.press("q")
    tab.until(lambda: app.player.head.rotation.heading > 40)


def test_fingers_work_a_flat_view(app, visit):
    presses = []
    panel = app.ui.panel(width=1, text_size=0.3, position=(0, 3, -2))
    panel.button("Press", lambda: presses.append(True))
    tab = visit(has_touch=True, is_mobile=True, size=(360, 400))
    low, high = panel.bounds
    tab.page.touchscreen.tap(180, 200 - ((low.y + high.y) / 2 - 1.6) / 2 / 0.7 * 200)
    tab.until(lambda: presses)

    touch = tab.page.context.new_cdp_session(tab.page)
    for kind, points in (("Start", [100]), ("Move", [150]), ("Move", [200]), ("End", [])):
        points = [{"x": x, "y": 150} for x in points]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points})
    tab.until(lambda: app.player.head.rotation.heading > 10)
    tab.page.dispatch_event("[data-key=KeyQ]", "pointerdown")
    tab.until(lambda: app.player.head.rotation.heading > 40)
    assert len(presses) == 1


def test_a_later_visitor_sees_what_the_player_does(app, visit):
    mark(app, (10, 1.6, -1))
    visit(size=(64, 48))
    watcher = visit(size=(64, 48))
    assert "watching" in watcher.page.text_content("#note")
    assert not red(watcher.picture()).any()
    app.player.teleport((10, 0, 0))
    watcher.until(lambda: red(watcher.picture())[24, 32])


def test_a_sound_on_the_left_is_louder_in_the_left_ear(app, visit):
    listening = """
        const connect = AudioNode.prototype.connect;
        AudioNode.prototype.connect = function (to, ...rest) {
            if (to instanceof AudioDestinationNode) {
                const halves = new ChannelSplitterNode(this.context);
                window.ears = [0, 1].map(ear => connect.call(halves, new AnalyserNode(this.context), ear));
                connect.call(this, halves);
            }
            return connect.call(this, to, ...rest);
        };
        window.levels = () => (window.ears ?? []).map(ear => {
            const samples = new Float32Array(2048);
            ear.getFloatTimeDomainData(samples);
            return Math.hypot(...samples);
        });
    """  # noqa: E501
    noise = ot.Sound(app.random.uniform(-0.5, 0.5, 48_000), rate=48_000)
    source = app.audio.play(noise, at=(-1, 1.6, 0), loop=True)
    tab = visit(script=listening, size=(64, 48))
    tab.page.keyboard.press("k")  # a page is silent until it is touched
    tab.until(lambda: (it := tab.run("levels()")) and it[0] > 2 * it[1] > 0.1)
    source.stop()
    tab.until(lambda: max(tab.run("levels()")) < 0.01)


def test_a_page_that_is_not_secure_says_why_it_has_no_vr(app, visit):
    tab = visit(app.device.url.replace("127.0.0.1", "plain.test"), size=(64, 48))
    assert "not secure" in tab.page.text_content("#note")


def test_the_end_of_a_session_is_shown_as_text(chromium):
    app = plain(ot.App())
    with app.start(ot.Browser(port=0)) as device:
        tab = Tab(chromium, device.url, app.step, size=(64, 48)).loaded()
    with tab:
        tab.page.wait_for_selector("canvas", state="detached")
        assert tab.message == "The session has ended."


def test_a_replay_is_watched_in_a_browser_whose_page_outlasts_a_rewind(chromium, tmp_path):
    def build():
        app = plain(ot.App(seed=0))
        mark(app, (0, 1.6, -1))
        return app

    app, screen = build(), ot.Browser(port=0)
    with app.start(ot.Headless(render=False), record=tmp_path / "still.sqlite") as device:
        app.step()
        device.stall(1000)
        app.step()
    with ExitStack() as cleanup:
        app, replay = build(), Replay(tmp_path / "still.sqlite", screen)
        with app.start(replay):
            tab = cleanup.enter_context(
                Tab(chromium, screen.url, lambda: app.step(), size=(64, 48))
            )
            assert red(tab.loaded().picture())[24, 32]
            tab.page.keyboard.press("Home")
            tab.until(lambda: replay.finished)
        app = build()
        with app.start(Replay(tmp_path / "still.sqlite", screen)):
            tab.until(lambda: app.frame)
            assert red(tab.loaded().picture())[24, 32]


def test_the_world_is_interpolated_between_updates_and_a_teleport_is_not(app, chromium):
    node, moved = mark(plain(app), (0, 1.6, -2), size=0.4), ["mark"]

    @app.update
    def alternate(frame):
        side = (-1) ** frame.index
        node.position = side * (moved == ["mark"]), 1.6, -2
        if moved == ["player"]:
            app.player.teleport((side, 0, 0))
            app.scene.background = "blue"  # by which the page's own frames are told apart

    with (
        app.start(ot.Browser(port=0, rate=5)) as device,
        Tab(chromium, device.url, app.step, size=(100, 50)) as tab,
    ):
        # The page keeps every frame. Pictures taken between steps would all be at one phase.
        tab.loaded().run("""() => {
            const gl = document.querySelector("canvas").getContext("webgl2");
            window.rows = [];
            const keep = () => {
                const pixels = new Uint8Array(400);
                gl.readPixels(0, 25, 100, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
                rows.push(Array.from(pixels));
                requestAnimationFrame(keep);
            };
            requestAnimationFrame(keep);
        }""")

        def places(on_blue):
            rows = np.reshape(tab.run("rows.splice(0)"), (-1, 100, 4))
            chosen = rows[(rows[:, 0, 2] > 60) == on_blue]
            return [round(np.flatnonzero(red(it)).mean() + 0.5) - 50 for it in chosen]

        tab.until(lambda: any(abs(it) < 10 for it in places(on_blue=False)))
        moved[0], seen = "player", []
        tab.until(
            lambda: seen.extend(places(on_blue=True)) or (len(seen) > 40 and len({*seen}) > 1)
        )
        assert set(seen) == {-18, 18}


@pytest.mark.parametrize(("once", "visits"), [(False, 2), (True, 1)])
def test_a_new_tab_is_a_new_visitor_unless_it_is_once_a_browser(chromium, once, visits):
    with (
        ot.Server(lambda _: plain(ot.App()), port=0, once_a_browser=once) as server,
        Tab(chromium, server.url, server.step, size=(64, 48)) as tab,
    ):
        tab.loaded().page = tab.page.context.new_page()
        tab.page.goto(server.url)
        assert tab.loaded() and len(server.apps) == visits
