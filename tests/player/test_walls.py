import numpy as np
import pytest

import otolith as ot
from otolith.headset import Spectator
from tests.walker import as_triangles, block, thin_wall

RADIUS = 0.12


def test_only_the_blocked_part_of_a_step_is_lost(scene, start):
    thin_wall(scene, -0.5 - RADIUS)
    walker = start()
    walker.go(0, 1.6, -1)
    assert walker.head == pytest.approx((0, 1.6, -0.5), abs=1e-4)
    walker.go(0, 1.6, 0)
    assert walker.head == pytest.approx((0, 1.6, 0.5), abs=1e-4)


def test_in_free_space_tracking_is_exact(scene, start):
    block(scene, (-50, -1, -50), (50, 0, 50))
    block(scene, (3, 0, 3), (4, 3, 4))
    walker = start()
    for step in np.random.default_rng(0).normal(0, 0.001, (500, 3)):
        walker.jump(*(walker.device.head.position + step))
        assert walker.head == walker.device.head.position


@pytest.mark.parametrize("frames", [1, 100])
def test_the_head_slides_along_a_wall(scene, start, frames):
    thin_wall(scene, -1)
    walker = start()
    walker.go(2, 1.2, -3, speed=3.7 * 90 / frames)
    assert walker.head == pytest.approx((2, 1.2, RADIUS - 1), abs=1e-3)


@pytest.mark.parametrize("walls", ["push", "fade"])
def test_leaning_over_a_table_neither_pushes_nor_fades(scene, start, walls):
    block(scene, (-1, 0.72, -1.5), (1, 0.75, -0.4))
    walker = start(walls=walls)
    for place in (0, 1.3, -0.9), (0, 1.0, -0.9), (0, 1.6, 0):
        for _ in walker.path(*place):
            assert walker.head == pytest.approx(walker.device.head.position, abs=1e-9)
            assert walker.player.darkness == 0


@pytest.mark.parametrize("speed", [1.4, 1000])
def test_a_table_cannot_be_walked_through(scene, start, speed):
    block(scene, (-3, 0.72, -2), (3, 0.75, -0.4))
    walker = start()
    walker.go(0, 1.6, -3, speed=speed)
    assert walker.head == pytest.approx((0, 1.6, -1), abs=0.06)


def test_one_can_crawl_under_a_table_and_peek_round_a_corner(scene, start):
    block(scene, (-1, 0.72, -1.5), (1, 0.75, -0.4))
    block(scene, (-3, 0, -3.2), (0, 3, -3))
    walker = start()
    for place in (0, 0.5, 0), (0, 0.5, -2), (0, 1.6, -2), (0.13, 1.6, -2.8), (0.13, 1.6, -3.4):
        walker.go(*place)
        assert walker.head == pytest.approx(place, abs=1e-9)


def test_standing_up_under_a_low_ceiling_neither_launches_nor_sinks_for_good(scene, start):
    block(scene, (-2, 1.2, -2), (2, 1.25, -0.5))
    walker = start()
    for place in (0, 0.9, 0), (0, 0.9, -1), (0, 1.6, -1):
        walker.go(*place)
    walker.wait(1)
    assert walker.head == pytest.approx((0, 1.2 - RADIUS, -1), abs=1e-3)
    assert walker.go(0, 1.6, 0.5)[:, 1].max() <= 1.6
    walker.wait(1)
    assert walker.head.y == pytest.approx(1.6, abs=1e-9)


def test_fading_keeps_tracking_and_is_black_from_before_the_wall_until_one_steps_back(scene, start):
    thin_wall(scene, -1)
    walker = start(walls="fade")
    for place in (0, 1.6, -3), (0, 1.6, 0):
        for _ in walker.path(*place):
            assert walker.head == walker.device.head.position
            if walker.head.z < -0.89:
                assert walker.player.darkness == 1
            if walker.head.z > -0.79:
                assert walker.player.darkness == 0


@pytest.mark.opengl
def test_out_of_bounds_is_black_in_both_eyes(scene, start):
    thin_wall(scene, -1)
    walker = start(ot.Headless("pimax5k", 32), walls="fade")
    walker.jump(0, 1.6, -2, yaw=40)
    assert not walker.device.screenshot().any()


@pytest.mark.opengl
@pytest.mark.parametrize("headset", ["quest3", "pimax5k", "dk1"])
def test_a_wall_never_cuts_into_the_view(scene, start, headset):
    scene.background = "red"
    thin_wall(scene, -0.3).unlit = True
    walker = start(ot.Headless(headset, 32))
    for yaw in 0, 30, 60, 85:
        walker.jump(0, 1.6, -1 - yaw, yaw=yaw, pitch=20)
        assert (walker.device.screenshot()[12:, -1] == 255).all()


def test_damping_eases_off_towards_a_wall_and_not_along_or_away(scene, start):
    thin_wall(scene, -1)
    walker = start(walls="damp")
    steps = -np.diff(walker.go(0, 1.6, -1.4)[:, 2]) / (1.4 / 90)
    assert steps[:40] == pytest.approx(1, abs=0.02)
    assert (np.diff(steps[45:]) < 0).all()
    assert steps[-1] < 0.05
    before = walker.head
    walker.go(1, 1.6, -0.4)
    assert walker.head - before == pytest.approx((1, 0, 1), abs=1e-5)


def test_a_bump_is_reported_once_with_its_place_and_speed(app, start):
    wall, bumps = thin_wall(app.scene, -1), []
    app.player.on_bump(bumps.append)
    walker = start()
    walker.go(0, 1.6, -1.8, speed=0.9)
    (bump,) = bumps
    assert (bump.node, bump.speed) == (wall, pytest.approx(0.9))
    assert bump.point == pytest.approx((0, 1.6, -1), abs=1e-4)
    walker.go(0, 1.6, -1.5)
    walker.go(0, 1.6, -2)
    assert len(bumps) == 2


@pytest.mark.parametrize("shape", [lambda mesh: mesh, as_triangles])
@pytest.mark.parametrize("late", [False, True])
def test_someone_who_starts_inside_a_wall_is_put_beside_it(scene, start, shape, late):
    block(scene, (-9, -1, -9), (9, 0, 9))
    walker = start() if late else None
    scene.add(shape(ot.box((20, 3, 1))), position=(0, 1.5, -0.2), solid=True)
    walker = walker or start()
    walker.wait(0.1)
    assert walker.head == pytest.approx((0, 1.6, 0.5), abs=0.06)


def test_a_room_that_is_one_plain_mesh_is_not_a_wall(scene, start):
    scene.add(as_triangles(ot.box((6, 3, 6))), position=(0, 1.5, 0), solid=True)
    walker = start()
    assert walker.head == (0, 1.6, 0)
    walker.jump(0, 1.6, -9)
    assert walker.head.z == pytest.approx(RADIUS - 3, abs=1e-4)


@pytest.mark.parametrize(
    "bad", [None, ot.Pose([np.nan] * 3, (0, 0, 0, 0)), ot.Pose((0, 1e30, -1e30))]
)
def test_lost_tracking_leaves_the_rig_alone(scene, start, bad):
    thin_wall(scene, -1)
    walker = start()
    walker.device.head = bad
    walker.wait(0.2)
    assert walker.player.head == ot.Pose((0, 1.6, 0))
    walker.device.head = ot.Pose((0.2, 1.6, 0))
    walker.wait(1)
    assert walker.head == pytest.approx((0.2, 1.6, 0), abs=1e-9)


def test_with_only_orientation_the_head_pivots_on_its_neck(start):
    walker = start()
    walker.jump(np.nan, 0, 0, pitch=-60)
    assert walker.head.y < 1.55
    assert walker.head.z < -0.02


def test_a_long_frame_at_speed_passes_no_wall(scene, start):
    thin_wall(scene, -1)
    walker = start(move="smooth", speed=20)
    walker.device.stall(1)
    assert walker.push((0, 1), 0.1)[:, 2].min() > -1


def test_a_moving_wall_pushes_the_player_and_a_removed_one_lets_them_by(app, start):
    wall = block(app.scene, (-5, 0, -1.1), (5, 3, -1))
    walker = start()
    for _ in range(100):
        wall.position += (0, 0, 0.02)
        walker.wait()
    assert walker.head == pytest.approx((0, 1.6, 1 + RADIUS), abs=1e-3)
    wall.remove()
    walker.go(0, 1.6, -1)
    assert walker.head.z == pytest.approx(RADIUS, abs=1e-3)


def test_a_solid_batch_and_a_reshaped_mesh_are_walls(scene, start):
    posts = scene.add_many(ot.box((4, 4, 0.2)), [(9, 1, 9), (0, 1, -2.1)], solid=True)
    walker = start()
    walker.jump(0, 1.6, -3)
    assert walker.head.z == pytest.approx(RADIUS - 2, abs=1e-4)
    posts.positions[1, 2] = -3.1
    walker.jump(0, 1.6, -6)
    assert walker.head.z == pytest.approx(RADIUS - 3, abs=1e-4)
    posts.mesh.positions = posts.mesh.positions - np.float32([0, 0, 1])
    walker.jump(0, 1.6, -9)
    assert walker.head.z == pytest.approx(RADIUS - 4, abs=1e-4)


@pytest.mark.parametrize(("lunge", "seen"), [(0.1, -0.8), (2, RADIUS - 1)])
def test_a_fresher_pose_changes_only_the_view_and_passes_no_wall(scene, start, lunge, seen):
    views = []

    class Late(ot.Headless):
        present = views.append

        def fresh_head(self):
            return ot.Pose(self.head.position + (0, 0, -lunge), ot.Quat.from_euler(5))

    thin_wall(scene, -1)
    walker = start(Late(render=False))
    walker.jump(0, 1.6, -0.7)
    assert walker.player.head == ot.Pose((0, 1.6, -0.7))
    assert views[-1].world_from_head.position == pytest.approx((0, 1.6, seen), abs=1e-6)
    assert views[-1].world_from_head.rotation.heading == pytest.approx(5)


def test_the_third_person_camera_stays_in_front_of_a_wall_and_eases_back(app, scene, start):
    wall, spectator = block(scene, (-5, 0, 1), (5, 5, 2)), Spectator(camera="third")
    walker, places = start(), []
    for frame in range(270):
        if frame == 5:
            wall.remove()
        walker.wait()
        view = spectator.follow(app._simulation.motion.view(None), frame / 90, (16, 9))
        places.append(view.world_from_head.position.z)
    assert places[:5] == pytest.approx([0.85] * 5)
    assert np.diff(places).max() < 0.1
    assert places[-1] == pytest.approx(2.5 * np.cos(np.radians(15)), abs=0.01)


@pytest.mark.parametrize(("own", "darkness"), [(False, 1), (True, 0)])
def test_a_ride_is_dark_deep_inside_anything_solid_but_the_vehicle(scene, start, own, darkness):
    cart = scene.add(position=(0, 0, -20))
    scene.add(
        ot.box(6), position=(0, 1.6, -20 * (not own)), parent=cart if own else None, solid=True
    )
    walker = start()
    walker.player.ride(cart)
    walker.wait(0.1)
    assert walker.player.darkness == darkness


def test_the_levels_colliders_are_built_before_the_first_frame(app, scene, monkeypatch):
    block(scene, (-5, 0, -2), (5, 5, -1))
    with app.start(ot.Headless(render=False)):
        monkeypatch.setattr(type(scene.physics.registry.bodies), "_build", None)
        app.step()
