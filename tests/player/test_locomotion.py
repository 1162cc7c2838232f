import numpy as np
import pytest

import otolith as ot
from tests.walker import block, thin_wall


def pointing(pitch=0, yaw=0, roll=0, at=(0, 1.2, -0.2)):
    return ot.Pose(at, ot.Quat.from_euler(yaw, pitch, roll))


def teleport(walker):
    walker.push((0, 1), 0.1)
    walker.wait(0.3)


def test_the_defaults_are_the_gentlest():
    comfort = ot.Comfort()
    assert (comfort.move, comfort.turn, comfort.speed, comfort.vignette) == (
        "teleport",
        "snap",
        1.4,
        1,
    )


def test_eight_snaps_off_centre_never_move_the_head(start):
    walker = start(head=ot.Pose((1.5, 1.6, 0)))
    for count in range(1, 9):
        walker.push((1, 0), 0.05, "right")
        assert walker.head == pytest.approx((1.5, 1.6, 0), abs=1e-12)
        assert walker.player.head.rotation.angle_to(ot.Quat.from_euler(-45 * count)) < 1e-6
        assert (walker.player.vignette, walker.player.turn_rate) == (0, 0)


def test_a_snap_comes_at_once_and_a_noisy_hold_gives_no_other(start):
    walker = start()
    for noise in (0, *np.random.default_rng(0).uniform(-0.2, 0.2, 180)):
        walker.device.right.stick = (-0.62 + noise, 0)
        walker.wait()
        assert walker.player.head.rotation.heading == pytest.approx(45)


def test_smooth_turning_is_about_the_head_at_the_set_speed(start):
    walker = start(head=ot.Pose((1, 1.6, 1)), turn="smooth", turn_speed=60)
    assert walker.push((-1, 0), 1, "right") == pytest.approx(np.tile((1, 1.6, 1), (90, 1)))
    assert walker.player.head.rotation.heading == pytest.approx(60)


@pytest.mark.parametrize(("steer", "heading"), [("head", 40), ("hand", -70), ("torso", 0)])
def test_smooth_movement_is_level_and_goes_the_way_that_is_set(start, steer, heading):
    walker = start(
        head=ot.Pose((0, 1.6, 0), ot.Quat.from_euler(40, -50, 20)), move="smooth", steer=steer
    )
    walker.device.left.pose = pointing(30, -70)
    walker.push((0, 1), 1)
    assert walker.head == pytest.approx(ot.Quat.from_euler(heading).apply((0, 1.6, -1.4)))


def test_a_diagonal_is_no_faster_and_a_resting_stick_is_still(start):
    walker = start(move="smooth")
    assert walker.push((0.1, 0.05), 1)[-1] == pytest.approx((0, 1.6, 0))
    assert ot.Vec3(*walker.push((1, 1), 1)[-1]).flat.length == pytest.approx(1.4)


def test_teleporting_goes_to_the_marker_and_leaves_the_heading_alone(app, start):
    walker = start(head=ot.Pose((0.5, 1.6, 0), ot.Quat.from_euler(20)))
    walker.device.left.pose, walker.device.left.stick = pointing(-10, 60, roll=80), (0, 1)
    walker.wait(0.1)
    target = app._simulation.motion.mover.teleporter.target
    assert walker.head == (0.5, 1.6, 0)
    assert ot.Quat.facing(target - (0, 0, -0.2)).euler == pytest.approx((60, 0, 0))
    teleport(walker)
    assert walker.head == pytest.approx(target + (0, 1.6, 0))
    assert walker.player.head.rotation.heading == pytest.approx(20)
    assert (walker.player.vignette, walker.player.darkness) == (0, 0)


@pytest.mark.opengl
def test_the_arc_shows_whether_its_target_is_valid(scene, start):
    scene.background = "black"
    walker = start(ot.Headless(eye_size=200))
    walker.device.left.pose, walker.device.left.stick = pointing(), (0, 1)

    def colours():
        walker.wait()
        return {tuple(pixel) for pixel in walker.device.screenshot().reshape(-1, 3).tolist()}

    assert (0x35, 0xE0, 0xA1) in colours()
    thin_wall(scene, -2)
    assert colours() & {(0x35, 0xE0, 0xA1), (0xFF, 0x5A, 0x4F)} == {(0xFF, 0x5A, 0x4F)}


@pytest.mark.parametrize(
    "obstacle", ["wall", "hand through wall", "no headroom", "void", "forbidden"]
)
def test_a_place_that_cannot_be_stood_in_is_no_target(app, start, obstacle):
    if obstacle in ("wall", "hand through wall"):
        thin_wall(app.scene, -2 if obstacle == "wall" else -0.15)
    elif obstacle == "no headroom":
        block(app.scene, (-5, 0.8, -9), (5, 0.9, -1))
    elif obstacle == "void":
        block(app.scene, (-1, -1, -1), (1, 0, 1))
    else:
        app.player.limit(teleport_where=lambda point: point.z > -1)
    walker = start()
    walker.device.left.pose = pointing(at=(0, 0.6, -0.3))
    teleport(walker)
    assert walker.head == (0, 1.6, 0)


@pytest.mark.parametrize("how", ["pull back", "lose focus"])
def test_aiming_can_be_cancelled(start, how):
    walker = start()
    walker.device.left.stick = (0, 1)
    walker.wait(0.1)
    if how == "pull back":
        walker.device.left.stick = (0, -1)
    walker.device.focused = how != "lose focus"
    walker.wait(0.1)
    walker.device.left.stick = (0, 0)
    walker.wait(0.5)
    assert walker.head == (0, 1.6, 0)


def test_the_app_can_teleport_before_the_start_wherever_the_head_turns_out_to_be(app, start):
    app.player.teleport((5, 2, 5), heading=90)
    block(app.scene, (0, 1, 0), (9, 2, 9))
    walker = start(head=ot.Pose((1, 1.7, -1), ot.Quat.from_euler(-130)))
    assert walker.head == pytest.approx((5, 3.7, 5))
    assert walker.player.head.rotation.heading == pytest.approx(90)


def test_flying_follows_the_look_with_no_gravity_and_stops_at_walls(app, start):
    app.player.gait = "fly"
    thin_wall(app.scene, -3)
    walker = start(head=ot.Pose((0, 1.6, 0), ot.Quat.from_euler(pitch=30)), move="smooth", speed=2)
    walker.push((0, 1), 1)
    walker.wait(1)
    assert walker.head == pytest.approx((0, 2.6, -(3**0.5)))
    assert walker.push((0, 1), 2)[-1] == pytest.approx((0, 4.6, -2.88), abs=1e-3)
    app.player.gait = "walk"
    walker.wait(2)
    assert walker.head.y == pytest.approx(1.6)


def test_a_swimmer_glides_and_a_flyer_who_prefers_teleporting_hops(app, start):
    app.player.gait = "swim"
    walker = start(move="smooth")
    stopped = walker.push((0, 1), 2)[-1]
    walker.wait(5)
    assert 0.3 < stopped[2] - walker.head.z < 0.6
    assert walker.player.velocity == (0, 0, 0)
    app.comfort.move, before = "teleport", walker.head
    walker.device.left.pose = pointing(90)
    teleport(walker)
    assert walker.head - before == pytest.approx((0, 3, 0))


@pytest.mark.parametrize("tilt", [False, True])
def test_a_ride_follows_its_node_on_the_same_frame(app, start, tilt):
    car = app.scene.add(position=(3, 0, 0))
    app.player.ride(car, tilt=tilt)
    drive = app.update(
        lambda frame: setattr(
            car, "pose", ot.Pose((3, frame.time, -frame.time), ot.Quat.from_euler(30, 20, 10))
        )
    )
    walker = start(head=ot.Pose((0.4, 1.2, 0.4)), move="smooth")
    walker.device.left.stick = walker.device.right.stick = (1, 0)
    walker.go(0.5, 1.2, 0.4)
    turn = car.rotation if tilt else ot.Quat.from_euler(30)
    assert walker.head == pytest.approx(car.position + turn.apply((0.1, 1.2, 0)))
    assert walker.player.head.rotation.angle_to(turn) < 1e-6
    app.remove_update(drive)
    car.remove()
    walker.device.left.stick = walker.device.right.stick = (0, 0)
    walker.wait(1)
    assert walker.player.head.rotation.euler[1:] == pytest.approx((0, 0), abs=1e-9)
    assert walker.head.y == pytest.approx(1.2)


def test_leaning_out_of_a_cockpit_fades_and_does_not_move_the_seat(app, start):
    car = app.scene.add()
    block(app.scene, (0.4, 0, -1), (0.42, 2, 1), parent=car)
    app.update(lambda frame: setattr(car, "position", (30 * frame.time, 0, 0)))
    app.player.ride(car)
    walker = start()
    walker.wait(0.2)
    assert walker.player.darkness == 0
    walker.go(0.8, 1.6, 0)
    assert (walker.head.x - car.position.x, walker.player.darkness) == (pytest.approx(0.8), 1)
    walker.go(0, 1.6, 0)
    assert walker.player.darkness == 0


@pytest.mark.parametrize(
    ("mode", "torso", "aim", "forward"),
    [
        (0, -10, 20, 20),
        (1, -10, 20, -10),
        (2, -6.25, 16.25, 23.75),
        (3, 0, -10, 30),
        (4, 0, -10, -10),
    ],
)
def test_each_aiming_mode_keeps_torso_look_aim_and_move_apart(start, mode, torso, aim, forward):
    pitch = 0 if mode == 2 else -20
    head = ot.Pose((0, 1.6, 0), ot.Quat.from_euler(30, pitch, -pitch / 2))
    walker = start(head=head, aim=mode, move="smooth", turn="smooth")
    walker.device.mouse = ot.Mouse((100, 0), aiming=True)
    walker.wait()
    walker.device.mouse, walker.device.keys = ot.Mouse(aiming=True), {"w"}
    walker.wait()
    player = walker.player
    assert player.head.rotation.euler == pytest.approx((torso + 30, pitch, -pitch / 2))
    assert player.torso.rotation.heading == pytest.approx(torso)
    assert player.aim.rotation.heading == pytest.approx(aim)
    assert ot.Quat.facing(player.velocity).heading == pytest.approx(forward)


@pytest.mark.parametrize("turn", ["smooth", "snap"])
def test_pushing_the_aim_against_its_edge_turns_as_the_settings_say(start, turn):
    walker = start(turn=turn)
    walker.device.gamepad = ot.Gamepad(right_stick=(-0.75, 1))
    headings = [(walker.wait(), walker.player.head.rotation.heading)[1] for _ in range(50)]
    assert headings[:14] == [0] * 14
    assert np.diff(headings).max() == pytest.approx(45 if turn == "snap" else 1)
    assert walker.player.aim.rotation.euler[1] == pytest.approx(45)


@pytest.mark.parametrize(("pitch", "roll", "heading"), [(360, 0, 30), (180, 180, -150)])
def test_a_ride_that_loops_never_spins_the_view(app, start, pitch, roll, heading):
    cart = app.scene.add(rotation=ot.Quat.from_euler(30))
    app.player.ride(cart)
    walker = start()
    for turn in [{"pitch": 2}] * (pitch // 2) + [{"roll": 2}] * (roll // 2):
        cart.rotation *= ot.Quat.from_euler(**turn)
        walker.wait()
        assert app._simulation.motion.turn_rate == pytest.approx(0, abs=1e-3)
    assert app.player.head.rotation.heading == pytest.approx(heading)


def test_the_torso_follows_a_turn_that_was_made_with_the_stick_at_rest(start):
    walker = start(move="smooth", steer="torso")
    for yaw in range(0, 271, 10):
        walker.jump(0, 1.6, 0, yaw=yaw)
    path = walker.push((0, 1), 0.1)
    assert ot.Quat.facing(path[-1] - path[0]).heading == pytest.approx(270 - 60 - 360)


def test_a_limit_stays_when_another_is_set(scene, start):
    block(scene, (-5, 0, -9), (5, 0.5, -1))
    walker = start(move="smooth")
    walker.player.limit(step_height=0.6)
    walker.player.limit(slope=30)
    walker.push((0, 1), 1.5)
    assert walker.player.feet.y == pytest.approx(0.5)


def test_a_vehicle_that_was_cleared_between_sessions_is_left(app, start):
    app.player.ride(app.scene.add(ot.box(1)))
    with app.start(ot.Headless(render=False)):
        app.step()
    app.scene.clear()
    assert start().player.vehicle is None
