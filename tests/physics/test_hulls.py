import numpy as np
import pytest

import otolith as ot
from otolith.assets.hull import MOST, outermost
from tests.walker import as_triangles

TILT = ot.Quat.from_euler(20, 30, 40)


@pytest.mark.parametrize("sides", [(1, 1, 1), (1, 0.002, 1), (2, 0.1, 0.5)])
@pytest.mark.parametrize("segments", [24, 400])
def test_a_hull_has_the_volume_centre_and_inertia_of_its_shape(app, sides, segments):
    ball, turn = ot.sphere(1, segments=segments), np.array([TILT.apply(it) for it in np.eye(3)])
    mesh = ot.Mesh(ball.positions * sides @ turn + (3, 0, 0), ball.triangles)
    body = app.scene.add(mesh, mass=5).body
    assert body.volume == pytest.approx(4 / 3 * np.pi * np.prod(sides), rel=0.04)
    assert body.center_of_mass == pytest.approx((3, 0, 0), abs=0.005)
    squares = np.square(sides)
    for axis, inertia in zip(turn, squares.sum() - squares, strict=True):
        body.angular_velocity = (0, 0, 0)
        body.rigid.kick(ot.Vec3(0, 0, 0), ot.Vec3(*axis * inertia))
        assert body.rigid.spin == pytest.approx(axis, abs=0.04)


@pytest.mark.parametrize("shuffled", [False, True])
def test_the_outermost_vertices_keep_a_meshs_box_and_reach(shuffled):
    random, points = np.random.default_rng(0), ot.sphere(1, segments=150).positions
    points = random.permutation(points) if shuffled else points
    mesh = ot.Mesh(np.r_[points, points / 2], [(0, 1, 2)])
    kept = outermost(mesh)
    assert len(kept) <= MOST and ot.points(kept).bounds == mesh.bounds
    ways = random.normal(size=(3, 2000))
    assert (kept @ ways / np.linalg.norm(ways, axis=0)).max(axis=0).min() > 0.988
    mesh.positions = mesh.positions * 2
    assert np.array_equal(outermost(mesh).max(axis=0), 2 * kept.max(axis=0))


def test_a_dense_ball_rests_on_the_floor_at_its_radius(scene, start):
    scene.add(ot.plane(20), solid=True)
    ball = scene.add(as_triangles(ot.sphere(0.2, segments=300)), position=(0, 0.3, -5), mass=1)
    start().wait(1)
    assert ball.position.y == pytest.approx(0.2, abs=0.003)


def test_a_box_that_has_lost_faces_collides_as_what_is_left(app):
    bin_ = ot.box(1)
    bin_.update(triangles=bin_.triangles[[0, 1, 2, 3, 6, 7, 8, 9, 10, 11]])
    app.scene.add(bin_, solid=True)
    assert app.physics.raycast((0.1, 2, 0.2), (0, -1, 0)).point.y == pytest.approx(-0.5)
