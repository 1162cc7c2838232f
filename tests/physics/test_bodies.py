import numpy as np
import pytest

import otolith as ot
from tests.walker import DT, as_triangles, block, thin_wall

G = 9.81
AWAY = ot.Vec3(0, 0, -10)  # from the player


def ground(scene, **options):
    return block(scene, (-50, -1, -50), (50, 0, 50), **options)


@pytest.mark.parametrize("rate", [60, 90, 250, 1000])
def test_a_projectile_follows_its_parabola_on_every_frame_at_any_rate(app, start, rate):
    app.physics.rate = rate
    ball = app.scene.add(ot.sphere(0.1), position=(0, 1, -5), mass=2)
    ball.body.velocity = (3, 6, 0)
    walker = start()
    for _ in range(120):
        walker.wait()
        t = app.frame.time
        assert ball.position == pytest.approx(
            (3 * t, 1 + 6 * t - G * t * t / 2, -5), abs=G * t / rate / 4 + 1e-3
        )


def test_a_pendulum_has_its_period(app, start):
    bob = app.scene.add(
        ot.sphere(0.02), position=ot.Quat.from_euler(roll=5).apply((0, -1, 0)) + (0, 2, -5), mass=1
    )
    app.physics.hinge(bob, at=(0, 2, -5), axis=(0, 0, 1))
    walker = start()
    x = np.array([(walker.wait(), bob.position.x)[1] for _ in range(900)])
    rising = np.flatnonzero((x[:-1] < 0) & (x[1:] >= 0))
    crossings = (rising + x[rising] / (x[rising] - x[rising + 1])) * DT
    assert np.diff(crossings).mean() == pytest.approx(
        2 * np.pi / G**0.5 * (1 + np.radians(5) ** 2 / 16), rel=0.002
    )
    assert x[-200:].max() > 0.9 * x[0]


@pytest.mark.parametrize(("friction", "share"), [(1, 5 / 7), (0, 1)])
def test_a_ball_rolls_or_slides_down_a_slope(scene, start, friction, share):
    slope = scene.add(
        ot.box((40, 1, 4)),
        position=AWAY,
        rotation=ot.Quat.from_euler(roll=20),
        solid=True,
        friction=friction,
    )
    ball = scene.add(ot.sphere(0.2), position=slope.pose.apply((0, 0.7, 0)), mass=1)
    start().wait(2 - DT)
    assert ball.body.velocity.length == pytest.approx(
        share * G * np.sin(np.radians(20)) * 2, rel=0.01
    )


def test_friction_stops_a_box_and_it_falls_asleep(scene, start):
    ground(scene, friction=0.5)
    crate = scene.add(ot.box((1, 0.2, 1)), position=(0, 0.1, -5), mass=3, friction=0.5)
    crate.body.velocity = (3, 0, 0)
    start().wait(2)
    assert crate.position.x == pytest.approx(9 / (2 * 0.5 * G), rel=0.03)
    assert crate.body.asleep


def test_a_ball_bounces_to_the_square_of_its_bounce(scene, start):
    ground(scene)
    ball = scene.add(ot.sphere(0.1), position=(0, 2.1, -5), mass=1, bounce=0.8)
    walker = start()
    walker.wait(0.7)
    assert max((walker.wait(), ball.position.y)[1] for _ in range(80)) - 0.1 == pytest.approx(
        1.28, rel=0.05
    )


def test_a_slow_drift_is_not_put_to_sleep(app, start):
    app.physics.gravity = (0, 0, 0)
    ball = app.scene.add(ot.sphere(0.1), position=AWAY, mass=1)
    ball.body.velocity = (0.01, 0, 0)
    start().wait(5)
    assert ball.position.x == pytest.approx(0.05, rel=0.01)


@pytest.mark.parametrize("rate", [30, 90, 1000])
def test_forces_and_impulses_do_the_same_at_any_rate_and_then_stop(app, start, rate):
    app.physics.rate, app.physics.gravity = rate, (0, 0, 0)
    ball = app.scene.add(ot.sphere(0.5), position=AWAY, mass=2)
    app.update(lambda frame: frame.index < 90 and ball.body.apply_force((4, 0, 0)))
    start().wait(2)
    assert ball.body.velocity == pytest.approx((2, 0, 0), abs=1e-3)
    ball.body.apply_impulse((0, 0, 1), at=ball.body.center_of_mass + (0.5, 0, 0))
    assert ball.body.velocity.z == pytest.approx(0.5)
    assert ball.body.angular_velocity == pytest.approx((0, -np.degrees(0.5 / 0.2), 0), abs=0.01)


@pytest.mark.parametrize("collider", ["auto", "convex", "mesh", "box"])
@pytest.mark.parametrize("floor", [ot.plane(30, segments=20), ot.box((30, 1e-3, 30))])
def test_any_collider_comes_to_rest_on_any_floor(scene, start, collider, floor):
    scene.add(floor, solid=True)
    crate = scene.add(
        as_triangles(ot.box(1)), position=(0.3, 1, -5), scale=(1, 0.5, 2), mass=1, collider=collider
    )
    start().wait(2)
    assert crate.position == pytest.approx((0.3, 0.25, -5), abs=0.01)


def test_a_fast_small_body_does_not_pass_a_thin_wall(scene, start):
    thin_wall(scene, -10)
    bullet = scene.add(ot.sphere(0.01), position=(0, 2, -2), mass=0.01)
    bullet.body.velocity = (0, 0, -300)
    start().wait(0.2)
    assert bullet.position.z > -10


def test_a_bat_that_the_app_swings_at_15_metres_a_second_hits_50_times_in_50(app, start):
    app.physics.gravity = (0, 0, 0)
    bat = app.scene.add(ot.cylinder(0.03, 0.8), solid=True, position=(-1, 5, -5))
    ball = app.scene.add(ot.sphere(0.036), mass=0.145, position=(0, 5, -5))
    walker = start()
    for offset in np.random.default_rng(0).uniform(0, 0.17, 50):
        bat.position = (-50, 5, -5)
        walker.wait(2 * DT)
        ball.position, ball.body.velocity, bat.position = (
            (0, 5, -5),
            (0, 0, 0),
            (-1 - offset, 5, -5),
        )
        for _ in range(12):
            walker.wait()
            bat.position += (15 * DT, 0, 0)
        assert 14 < ball.body.velocity.x < 20


@pytest.mark.parametrize("rate", [60, 90, 200])
def test_a_moving_solid_carries_what_lies_on_it(app, start, rate):
    app.physics.rate = rate
    tray = app.scene.add(ot.box((2, 0.1, 2)), position=AWAY, solid=True)
    cup = app.scene.add(ot.box(0.2), position=AWAY + (0, 0.15, 0), mass=1)
    app.update(
        lambda frame: setattr(
            tray, "position", AWAY + (0.5 * frame.time**2, 0.2 * frame.time**2, 0)
        )
    )
    start().wait(2)
    assert cup.position - tray.position == pytest.approx((0, 0.15, 0), abs=0.02)


def test_a_body_under_a_scaled_parent_with_solid_parts_is_one_body(scene, start):
    ground(scene)
    holder = scene.add(position=AWAY, rotation=ot.Quat.from_euler(30), scale=2)
    table = scene.add(ot.box((1, 0.1, 1)), position=(0, 1, 0), mass=5, parent=holder)
    leg = scene.add(ot.box((0.8, 0.4, 0.8)), position=(0, -0.25, 0), solid=True, parent=table)
    walker = start()
    walker.wait(2)
    assert table.world_position == pytest.approx((0, 0.9, -10), abs=0.01)
    assert leg.body is table.body
    leg.position = (0, -0.1, 0)
    walker.wait(1)
    assert table.world_position.y == pytest.approx(0.6, abs=0.01)
    leg.remove()
    walker.wait(1)
    assert table.world_position.y == pytest.approx(0.1, abs=0.01)


def test_each_member_of_a_batch_with_mass_is_a_body(scene, start):
    ground(scene)
    batch = scene.add_many(ot.sphere(0.1), [(x, 1, -5) for x in range(3)], scales=[1, 2, 3], mass=1)
    walker = start()
    walker.wait(1)
    assert batch.positions[:, 1] == pytest.approx([0.1, 0.2, 0.3], abs=0.01)
    batch.positions[1] = (9, 5, 9)
    walker.wait(2)
    assert batch.positions[1] == pytest.approx((9, 0.2, 9), abs=0.01)
    assert len(scene) == 2


def test_traits_can_change_while_it_runs(scene, start):
    ball = scene.add(ot.sphere(0.1), position=AWAY)
    walker = start()
    for name, value, falls in (
        ("mass", 1, True),
        ("kinematic", True, False),
        ("kinematic", False, True),
        ("mass", None, False),
    ):
        setattr(ball, name, value)
        before = ball.position.y
        walker.wait(0.2)
        assert (ball.position.y < before - 0.1) == falls


def test_what_rests_on_a_removed_node_falls(scene, start):
    shelf = scene.add(ot.box(1), position=AWAY, solid=True)
    book = scene.add(ot.box(0.2), position=AWAY + (0, 0.6, 0), mass=1)
    walker = start()
    walker.wait(1)
    assert book.body.asleep
    shelf.remove()
    walker.wait(1)
    assert book.position.y < -3


def test_a_contact_is_reported_once_and_its_listener_may_remove_the_node(app, start):
    floor, own, anyone = ground(app.scene), [], []
    ball = app.scene.add(ot.sphere(0.1), position=(1, 1.1, -5), mass=2)
    ball.body.on_contact(own.append)
    app.physics.on_contact(anyone.append)
    walker = start()
    walker.wait(2)
    (contact,) = own
    assert (contact.node, contact.other, anyone) == (ball, floor, own)
    assert contact.point == pytest.approx((1, 0, -5), abs=0.03)
    assert contact.normal == pytest.approx((0, 1, 0))
    assert contact.impulse == pytest.approx(2 * (2 * G) ** 0.5, rel=0.1)
    ball.body.on_contact(lambda contact: contact.node.remove())
    ball.position = (0, 1, -5)
    walker.wait(1)
    assert ball.removed


def test_a_trigger_stops_nothing_and_notices_bodies_and_the_player(app, start):
    zone, log = app.scene.add(ot.box((1, 0.2, 1)), position=(0, 0.1, -2), trigger=True), []
    zone.body.on_enter(lambda who: log.append(("in", who)))
    zone.body.on_exit(lambda who: log.append(("out", who)))
    ball = app.scene.add(ot.sphere(0.1), position=(0, 1, -2), mass=1)
    walker = start()
    walker.wait(1)
    walker.go(0, 1.6, -2)
    assert zone.body.inside == [app.player]
    walker.go(0, 1.6, -4)
    assert log == [("in", ball), ("out", ball), ("in", app.player), ("out", app.player)]
    assert walker.head == (0, 1.6, -4)


def test_catching_up_after_a_stall_is_capped(app, start):
    app.physics.rate, app.physics.catch_up, steps = 1000, 0.05, []
    walker = start()
    app.physics.on_step(steps.append)
    walker.device.stall(3)
    walker.wait()
    assert steps == [0.001] * 50


def test_runs_repeat_exactly():
    def run():
        app = ot.App(seed=5)
        ground(app.scene)
        nodes = [
            app.scene.add(ot.box(0.3), position=AWAY + tuple(at), mass=1)
            for at in app.random.uniform(0, 1.5, (40, 3))
        ]
        with app.start(ot.Headless(render=False)):
            for _ in range(150):
                app.step()
        return [node.pose for node in nodes]

    assert run() == run()


@pytest.mark.parametrize(
    "options",
    [
        {"mass": -1},
        {"mass": 0},
        {"mass": np.nan},
        {"friction": -1},
        {"bounce": 2},
        {"collider": "hull"},
    ],
)
def test_an_impossible_trait_is_refused(scene, options):
    with pytest.raises(ValueError, match=next(iter(options))):
        scene.add(ot.box(1), **options)
    assert len(scene) == 0


@pytest.mark.parametrize(
    "mesh",
    [
        ot.plane(1),
        ot.Mesh(np.zeros((3, 3)), [(0, 1, 2)]),
        ot.Mesh(np.eye(3), [(0, 1, 2)]),
        ot.points(np.eye(3)),
        None,
    ],
)
def test_a_degenerate_mesh_is_named_as_a_body_and_harmless_as_a_wall(app, start, mesh):
    node = app.scene.add(mesh, position=AWAY, name="odd", solid=True)
    walker = start()
    node.mass = 1
    with pytest.raises(ValueError, match=r"'odd'.*cannot move as a body"):
        walker.wait()
    node.mass = None
    walker.wait()


def test_nan_never_reaches_a_body(scene, start):
    ball = scene.add(ot.sphere(0.1), mass=1, name="ball", position=AWAY)
    walker = start()
    for attempt in ball.body.apply_force, ball.body.apply_impulse, ball.body.apply_torque:
        with pytest.raises(ValueError, match="NaN"):
            attempt((np.nan, 0, 0))
    ball.position = (np.nan, 0, 0)
    with pytest.raises(ValueError, match="position of node 'ball'"):
        walker.wait()
    ball.position = AWAY
    walker.wait()
    assert ball.position.is_finite


def test_misuse_says_what_to_do(scene):
    with pytest.raises(ValueError, match="Give it mass"):
        scene.add(ot.box(1)).body  # noqa: B018
    with pytest.raises(ValueError, match="needs mass"):
        scene.add(ot.box(1), solid=True).body.apply_force((1, 0, 0))
    with pytest.raises(ValueError, match="use a joint"):
        scene.add(ot.box(1), mass=1, parent=scene.add(ot.box(1), mass=1)).body  # noqa: B018


def test_a_marble_rolls_at_five_sevenths_of_the_speed_that_it_slid_at(scene, start):
    ground(scene)
    marble = scene.add(ot.sphere(0.02), position=(0, 0.02, -5), mass=0.01)
    marble.body.velocity = (2.8, 0, 0)
    start().wait(1)
    assert marble.body.velocity.x == pytest.approx(2, rel=0.05)


def test_a_bullet_keeps_its_speed_and_one_past_the_limit_is_refused(scene, start):
    thin_wall(scene, -60)
    bullet = scene.add(ot.sphere(0.005), position=AWAY, mass=0.01)
    with pytest.raises(ValueError, match="limit of 900"):
        bullet.body.velocity = (0, 0, -1000)
    bullet.body.velocity = (0, 0, -850)
    walker = start()
    assert bullet.body.velocity.z == pytest.approx(-850)
    walker.wait(0.2)
    assert bullet.position.z > -60


@pytest.mark.parametrize(("rate", "kept"), [(90, 0.95), (1000, 0.995)])
def test_a_full_bounce_loses_at_most_the_fall_of_one_step(app, start, rate, kept):
    app.physics.rate = rate
    ground(app.scene)
    ball = app.scene.add(ot.sphere(0.1), position=(0, 1.1, -5), mass=1, bounce=1)
    (walker := start()).wait(0.6)
    assert kept < max((walker.wait(), ball.position.y)[1] for _ in range(50)) - 0.1 <= 1


def drive(app, node, velocity):
    app.update(lambda frame: setattr(node, "position", node.position + velocity * frame.dt))


def test_a_child_of_a_moving_vehicle_is_carried_by_friction_alone(app, start):
    cart = app.scene.add(ot.box((4, 0.2, 4)), position=AWAY, solid=True)
    crate = app.scene.add(ot.box(0.2), position=(0, 0.2, 0), mass=1, parent=cart)
    drive(app, cart, ot.Vec3(1, 0, 0))
    (walker := start()).wait(1)
    assert crate.position == pytest.approx((-1 / (2 * 0.6 * G), 0.2, 0), abs=0.03)
    crate.position = (1, 0.2, 1)
    walker.wait(0.5)
    assert crate.position == pytest.approx((1, 0.2, 1), abs=0.02)


def test_a_child_goes_with_a_parent_that_is_put_somewhere_else(app, start):
    app.physics.gravity, group = (0, 0, 0), app.scene.add(position=AWAY)
    ball, walker = app.scene.add(ot.sphere(0.1), mass=1, parent=group), start()
    for x in 0.1, 0.3:
        group.position = (x, 0, -10)
        walker.wait(0.3)
        assert ball.world_position == pytest.approx(group.position)
    drive(app, group, ot.Vec3(1, 0, 0))
    walker.wait(0.5)
    group.position += (0, 50, 0)
    walker.wait()
    assert ball.world_position == pytest.approx((0.3, 50, -10), abs=0.03)


def test_what_is_let_go_on_a_vehicle_keeps_the_vehicles_speed_once(app, start):
    app.physics.gravity, cart, at = (0, 0, 0), app.scene.add(), (0.2, 1.2, -0.4)
    cup = app.scene.add(ot.box(0.1), position=at, mass=0.2, grabbable=True, parent=cart)
    app.player.ride(cart)
    walker = start()
    walker.device.right.pose = ot.Pose(at)
    walker.wait()
    walker.device.right.grip = 1
    walker.wait()
    drive(app, cart, ot.Vec3(0, 0, -10))
    walker.wait(0.5)
    assert app.hands.right.held is cup
    walker.device.right.grip = 0
    walker.wait(0.5)
    assert cup.body.velocity == pytest.approx((0, 0, -10), abs=0.01)
    assert cup.position == pytest.approx(at, abs=0.02)


def test_a_body_is_where_its_node_was_put_though_another_was_asked_first(scene):
    group = scene.add()
    first, second = (scene.add(ot.box(1), position=(x, 0, 0), mass=1, parent=group) for x in (0, 5))
    assert second.body.pose.position == (5, 0, 0)
    group.position = (0, 2, 0)
    assert [it.body.pose.position for it in (first, second)] == [(0, 2, 0), (5, 2, 0)]
