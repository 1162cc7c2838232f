"""Scale, height, recentring, the boundary, and lining the room up with the world."""

import numpy as np
import pytest

import otolith as ot
from otolith.inputs import SessionEvent
from tests.pictures import eyes
from tests.walker import block, thin_wall

PLAY_AREA = [(-2, 0, -1.5), (2, 0, -1.5), (2, 0, 1.5), (-2, 0, 1.5)]


@pytest.mark.parametrize("scale", [0.1, 10])
def test_scale_applies_once_to_the_head_the_hands_and_the_limits(app, start, scale):
    app.player.world_scale = scale
    thin_wall(app.scene, -2 * scale)
    walker = start(move="smooth")
    walker.device.right.pose = ot.Pose((0.3, 1, -0.4))
    walker.go(0.5, 1.5, 0)
    assert walker.head == pytest.approx(np.multiply((0.5, 1.5, 0), scale))
    assert walker.player.right.pose.position == pytest.approx(np.multiply((0.3, 1, -0.4), scale))
    assert walker.push((0, 1), 1)[-1, 2] == pytest.approx(-1.4 * scale)
    walker.go(0.5, 1.5, -2)
    assert walker.head.z == pytest.approx(-1.88 * scale, rel=1e-3)


@pytest.mark.opengl
def test_a_scaled_player_sees_a_scaled_world_as_the_same_picture():
    pictures = []
    for scale in 1, 0.1, 10:
        app = ot.App()
        app.player.world_scale = scale
        app.scene.add(ot.box(0.05 * scale), position=np.multiply((0, 1.6, -0.1), scale))
        with app.start(ot.Headless(eye_size=64)) as device:
            app.step()
            pictures.append(eyes(device.screenshot()))
    assert np.abs(np.subtract(pictures[1:], pictures[0])).mean() < 0.05
    assert np.abs(np.subtract(*pictures[0])).mean() > 5


@pytest.mark.parametrize("scale", [0, -1, np.nan, np.inf])
def test_an_impossible_scale_is_refused(app, scale):
    with pytest.raises(ValueError, match="world_scale"):
        app.player.world_scale = scale
    assert app.player.world_scale == 1


def test_a_characters_eye_height_comes_without_scaling(start):
    walker = start()
    walker.player.eye_height = 2
    walker.jump(0.5, 1.5, 0)
    assert walker.head == pytest.approx((0.5, 1.9, 0))


@pytest.mark.parametrize(
    ("remedy", "eyes", "scale"),
    [("raise", 1.6, 1), ("sit", 1.2, 1), ("shrink", 1.6, 4 / 3), ("enlarge", 1.6, 0.75)],
)
def test_a_seated_player_gets_the_remedy_that_they_chose(start, remedy, eyes, scale):
    walker = start(head=ot.Pose((0, 1.2, 0)), posture="seated", seated=remedy)
    walker.jump(0.3, 1.2, 0)
    assert walker.head == pytest.approx((0.3 * scale, eyes, 0))
    assert walker.player.height_offset == pytest.approx(eyes / scale - 1.2)


@pytest.mark.parametrize("by", ["app", "sticks", "key", "system"])
def test_recentring_realigns_place_and_yaw_keeps_the_floor_and_is_no_velocity(app, start, by):
    app.player.teleport((5, 0, 5), heading=90)
    walker = start()
    walker.jump(1, 1.5, 0.5, yaw=40, pitch=-10)
    if by == "sticks":
        walker.device.left.buttons = walker.device.right.buttons = {"stick"}
    elif by == "key":
        walker.device.keys = {"home"}
    else:
        (app.player if by == "app" else walker.device).recenter()
    walker.wait()
    assert walker.head == pytest.approx((5, 1.5, 5))
    assert app.player.head.rotation.euler == pytest.approx((90, -10, 0))
    assert (app.player.velocity, app.player.turn_rate, app.player.vignette) == ((0, 0, 0), 0, 0)


def test_recentring_carries_nobody_through_a_wall(scene, start):
    block(scene, (-0.5, 0, -1.05), (0.5, 3, -1))
    walker = start()
    for place in (1, 1.6, 0), (1, 1.6, -2), (0, 1.6, -2):
        walker.go(*place)
    walker.player.recenter()
    walker.wait()
    assert walker.head.z < -1.1


def test_the_boundary_appears_when_near_sooner_at_speed_and_for_a_hand(app, start):
    walker = start()
    assert app._simulation.motion.boundary.edge is None
    walker.device.boundary = PLAY_AREA
    walker.wait()
    edge, first_seen = app._simulation.motion.boundary.edge, []
    for speed in 0.1, 1.5:
        assert edge.opacity == 0
        first_seen.append(
            next(walker.head.x for _ in walker.path(1.9, 1.6, 0, speed=speed) if edge.opacity)
        )
        walker.jump(0, 1.6, 0)
        walker.wait(1)
    assert first_seen == pytest.approx([1.35, 0.65], abs=0.03)
    walker.device.left.pose = ot.Pose((0, 1, -1.4))
    walker.wait()
    assert edge.opacity == 1


@pytest.mark.opengl
def test_the_boundary_and_obstacles_stay_in_the_real_room(app, start):
    app.scene.background = "black"
    app.player.add_obstacle((1.3, 0.7, -0.9), (0.3, 1.4, 0.3), yaw=20)
    walker = start(
        ot.Headless(eye_size=128, samples=1), ot.Pose((1.2, 1.6, -0.5), ot.Quat.from_euler(10, -30))
    )
    walker.device.boundary = PLAY_AREA
    walker.go(1.6, 1.6, -0.7)
    walker.wait(0.5)
    before = walker.device.screenshot().astype(int)
    assert (before[..., 2] > before[..., 0] + 50).any()
    assert (before[..., 0] > before[..., 2] + 50).any()
    walker.device.recenter()
    app.player.teleport((30, 0, 7), heading=100)
    walker.wait()
    assert (walker.device.screenshot() != before).any(axis=2).mean() < 0.005


def test_two_touched_points_line_a_real_plank_up_with_a_virtual_one(app, start):
    world = (10, 0, 5), (10, 0, 3)
    app.player.align(world)
    walker = start(move="smooth")
    for point in (-1, 0, 0.5), (1.02, 0, 0.5):
        walker.device.right.pose, walker.device.right.trigger = ot.Pose(point), 1
        walker.wait()
        walker.device.right.trigger = 0
        walker.wait()
    assert app.player.alignment_error == pytest.approx(0.01)
    walker.jump(1.01, 1.6, 0.5, yaw=25)
    walker.push((0, 1), 0.5)
    walker.device.recenter()
    walker.wait()
    assert walker.head == pytest.approx((10, 1.6, 3))
    assert app.player.head.rotation.heading == pytest.approx(115)


def test_an_alignment_ends_when_the_room_moves_by_an_unknown_amount(app, start):
    app.player.align([(10, 0, 5), (10, 0, 3)], room=[(-1, 0, 0), (1, 0, 0)])
    walker = start()
    walker.device._events += (SessionEvent("recentered"),)
    walker.wait()
    assert app.player.alignment_error is None


def test_points_too_close_to_give_a_direction_are_refused(app):
    with pytest.raises(ValueError, match="apart"):
        app.player.align([(0, 0, 0), (0, 1, 0)])
