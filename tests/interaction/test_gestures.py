from contextlib import closing

import numpy as np
import pytest

import otolith as ot
from tests.rigs.monado import Remote, focus

AT = (0.2, 1.4, -0.4)


@pytest.mark.parametrize("side", ["left", "right"])
@pytest.mark.parametrize(
    ("shape", "roll", "expected"),
    [
        ("open", 0, None),
        ("fist", 0, None),
        ("point", 40, "point"),
        ("pinch", 0, "pinch"),
        ("thumb", 20, "thumbs_up"),
        ("thumb", 170, "thumbs_down"),
        ("thumb", 90, None),
    ],
)
def test_a_hands_shape_is_recognised_once_at_any_scale(app, start, side, shape, roll, expected):
    app.player.world_scale, seen = 10, []
    app.hands.on_gesture(lambda gesture: seen.append((gesture.hand.side, gesture.name)))
    walker, random = start(), np.random.default_rng(0)
    hand = getattr(walker.device, side)
    hand.pose = ot.Pose(AT, ot.Quat.from_euler(30, 0, roll))
    clean = ot.HandJoints.posed(hand.pose, side, shape).array
    for _ in range(60):
        hand.joints = clean + random.normal(0, 0.001, clean.shape)
        walker.wait()
    assert seen == [(side, expected)] * bool(expected)


@pytest.mark.parametrize(
    ("control", "value", "expected"),
    [
        ("trigger", 1, "pinch"),
        ("grip", 1, "point"),
        ("buttons", "secondary", "thumbs_up"),
        ("buttons", "primary", "thumbs_down"),
    ],
)
def test_a_controller_has_an_equivalent_of_each(app, start, control, value, expected):
    walker = start()
    setattr(walker.device.left, control, value)
    walker.wait()
    assert app.hands.left.gesture == expected


@pytest.mark.parametrize(
    ("height", "swing", "hertz", "waves"),
    [(1.5, 0.08, 2, 1), (0.8, 0.08, 2, 0), (1.5, 0.01, 2, 0), (1.5, 0.3, 0.3, 0)],
)
def test_only_a_raised_brisk_swing_is_a_wave(app, start, height, swing, hertz, waves):
    seen, walker = [], start()
    app.hands.on_gesture(lambda gesture: seen.append(gesture.name))
    for frame in range(270):
        walker.device.right.pose = ot.Pose(
            (swing * np.sin(2 * np.pi * hertz * frame / 90), height, -0.3)
        )
        walker.wait()
    assert seen == ["wave"] * waves


def test_a_bare_hand_waves_from_the_wrist_about_the_way_that_its_grip_points(app, start):
    seen, walker = [], start()
    app.hands.on_gesture(lambda gesture: seen.append(gesture.name))
    hand, fingers_up = walker.device.right, ot.Pose(rotation=ot.Quat.from_euler(pitch=90))
    for frame in range(270):
        roll = 35 * np.sin(2 * np.pi * 2 * frame / 90)
        hand.pose = ot.Pose((0, 1.5, -0.3), ot.Quat.from_euler(roll=roll))
        hand.joints = ot.HandJoints.posed(hand.pose @ fingers_up)
        walker.wait()
    assert seen == ["wave"]


@pytest.mark.monado
def test_a_real_runtimes_joints_are_recognised(app):
    app.scene.sun.shadows = False
    with closing(Remote()) as remote, app.start(ot.OpenXR(mirror=False, samples=1)) as device:
        focus(app, device)
        # The curls run from the little finger to the thumb. The palm starts down.
        for curl, roll, expected in (
            ((0, 0, 0, 0, 0), 0, None),
            ((1, 1, 1, 0, 1), 0, "point"),
            ((1, 1, 1, 1, 0), -90, "thumbs_up"),
            ((1, 1, 1, 1, 0), 90, "thumbs_down"),
        ):
            remote.state.right.curl, remote.state.right.rotation = (
                curl,
                ot.Quat.from_euler(roll=roll),
            )
            for _ in range(4):
                remote.send(app)
            assert app.hands.right.gesture == expected


@pytest.mark.opengl
def test_a_hand_shows_as_a_controller_or_a_skeleton_and_not_when_lost(app, start):
    app.scene.background = "black"
    walker = start(ot.Headless(eye_size=128))

    def lit():
        walker.wait()
        return walker.device.screenshot().any(axis=2).sum()

    walker.device.right.pose = ot.Pose((0, 1.55, -0.3), ot.Quat.from_euler(90))
    controller = lit()
    walker.device.right.joints = ot.HandJoints.posed(walker.device.right.pose)
    assert 100 < controller < lit()
    walker.device.right.pose = None
    assert lit() == 0


def test_shaking_the_head_beside_a_raised_hand_is_no_wave(app, start):
    walker, seen = start(), []
    app.hands.on_gesture(seen.append)
    walker.device.right.pose = ot.Pose((0.2, 1.5, -2.4))
    for frame in range(180):
        walker.device.head = ot.Pose((0, 1.6, -2), ot.Quat.from_euler(25 * np.sin(frame / 6)))
        walker.wait()
    assert not seen
