import numpy as np
import pytest

import otolith as ot
from tests.walker import as_triangles


@pytest.fixture
def crate(scene):
    return scene.add(ot.box(2), position=(0, 0, -5), solid=True)


def test_a_ray_finds_things_where_they_are_now(app, crate):
    hit = app.physics.raycast((0.5, 0, 0), (0, 0, -3))
    assert (hit.node, hit.point, hit.normal, hit.distance) == (crate, (0.5, 0, -4), (0, 0, 1), 4)
    crate.position = (0, 0, -7)
    assert app.physics.raycast((0, 0, 0), (0, 0, -1)).distance == 6
    assert app.physics.raycast((0, 0, 0), (0, 0, -1), 5) is None
    assert app.physics.raycast((0, 0, 0), (0, 0, -1), ignore=[crate]) is None


def test_a_ray_passes_through_triggers_and_refuses_nan(app, crate):
    app.scene.add(ot.box(1), position=(0, 0, -2), trigger=True)
    assert app.physics.raycast((0, 0, 0), (0, 0, -1)).node is crate
    with pytest.raises(ValueError, match="NaN"):
        app.physics.raycast((0, 0, 0), (np.nan, 0, -1))


def test_a_sweep_stops_where_the_shape_touches_however_short_it_is(app, crate):
    hit = app.physics.sweep(ot.sphere(0.5), (0, 0, 0), (0, 0, -1))
    assert (hit.node, hit.distance) == (crate, pytest.approx(3.5, abs=1e-3))
    assert hit.point == pytest.approx((0, 0, -4), abs=0.01)
    assert app.physics.sweep(ot.capsule(0.5, 2), (0, 0, -3.49995), (0, 0, -1), 1e-4)
    assert app.physics.sweep(ot.sphere(0.5), (0, 0, 0), (0, 0, -1), 3.49) is None


def test_overlap_lists_what_a_shape_touches(app, crate):
    assert app.physics.overlap(ot.box(1), (0, 0, -3.4)) == []
    assert app.physics.overlap(ot.box(1), ot.Pose((0, 0, -3.4), ot.Quat.from_euler(45))) == [crate]


@pytest.mark.parametrize("shape", [lambda mesh: mesh, as_triangles])
@pytest.mark.parametrize("far", [0.01, 3, 200])
def test_the_gap_between_two_nodes_and_their_closest_points(app, shape, far):
    wall = app.scene.add(shape(ot.box(2)), position=(-1, 0, 0))
    corner = app.scene.add(
        shape(ot.cone(0.5, 2)), position=(1 + far, 0.3, 0), rotation=ot.Quat.from_euler(roll=90)
    )
    gap = app.physics.gap(wall, corner)
    assert gap.distance == pytest.approx(far, abs=1e-3)
    assert np.array(gap[1:]) == pytest.approx(np.array([(0, 0.3, 0), (far, 0.3, 0)]), abs=0.01)
    corner.position = (0.5, 0, 0)
    assert app.physics.gap(corner, wall).distance == 0


def test_picking_finds_what_is_drawn_though_nothing_is_solid(app):
    scene = app.scene
    wall = scene.add(ot.box(1), position=(0, 0, -5), scale=(4, 4, 2))
    beads = scene.add_many(ot.box(0.2), [(1, 0, -2), (1, 0, -1)])
    scene.add(ot.box(1), position=(0, 0, -2), visible=False)
    hit = scene.pick((0, 0, 0), (0, 0, -7))
    assert (hit.node, hit.distance, hit.normal) == (wall, pytest.approx(4), (0, 0, 1))
    assert scene.pick((1, 0, 0), (0, 0, -1))[:2] == (beads, pytest.approx((1, 0, -0.9)))
    assert scene.pick((0, 0, 0), (0, 0, -1), distance=3) is None
    with pytest.raises(ValueError, match="direction"):
        scene.pick((0, 0, 0), (0, 0, 0))


def test_a_groups_traits_reach_what_is_below_it_even_if_added_later(app):
    scene, down = app.scene, (0, -1, 0)
    level, toy = scene.add(solid=True), scene.add(position=(5, 0, 0), mass=1)
    first = scene.add(ot.box(1), parent=level)
    scene.add(ot.box(1), parent=toy)
    assert app.physics.raycast((0, 9, 0), down).node is first
    later = scene.add(ot.box(1), position=(0, 2, 0), parent=scene.add(parent=level))
    assert app.physics.raycast((0, 9, 0), down).node is later
    later.parent = None
    assert app.physics.raycast((0, 9, 0), down).node is first
    toy.body.apply_impulse((2, 0, 0))
    assert toy.body.velocity == pytest.approx((2, 0, 0))


def test_picking_passes_over_what_the_wearer_is_not_shown(scene):
    scene.add(ot.box(1), position=(0, 0, -2), seen_by="shadow")
    wall = scene.add(ot.box(1), position=(0, 0, -5))
    assert scene.pick((0, 0, 0), (0, 0, -1)).node is wall


def test_the_gap_to_a_batch_is_to_its_nearest_member(app):
    posts, ball = app.scene.add_many(ot.box(1), [(5, 0, 0), (9, 0, 0)]), app.scene.add(ot.sphere())
    with pytest.raises(ValueError, match="has to be solid"):
        app.physics.gap(ball, posts)
    posts.solid = True
    assert app.physics.gap(ball, posts).distance == pytest.approx(4, abs=1e-4)
