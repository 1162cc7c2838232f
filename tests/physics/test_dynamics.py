import numpy as np
import pytest

import otolith as ot
from otolith.physics import euler, rk4


@pytest.mark.parametrize(("stepper", "order"), [(euler, 1), (rk4, 4)])
def test_the_steppers_converge_at_their_order(stepper, order):
    def error(steps):
        y = 1.0
        for step in range(steps):
            y = stepper(lambda t, y: np.sin(t) ** 2 * y, 5 * step / steps, y, 5 / steps)
        return abs(y - np.exp(5 / 2 - np.sin(10) / 4))

    assert np.log2(error(400) / error(800)) == pytest.approx(order, abs=0.03)


def test_a_system_runs_on_the_physics_clock_and_is_shown_at_the_frames_time(app, start):
    app.physics.rate, shown = 250, []
    app.physics.integrate(
        lambda t, y: (y[1], -4 * y[0]), (1, 0), show=lambda y: shown.append((app.frame.time, y[0]))
    )
    start().wait(3)
    times, values = np.transpose(shown)
    assert values == pytest.approx(np.cos(2 * times), abs=1e-5)


@pytest.mark.parametrize(
    ("derivative", "cause"), [(lambda t, y: [1], "shape"), (lambda t, y: y * np.nan, "NaN")]
)
def test_a_broken_derivative_is_named(app, start, derivative, cause):
    app.physics.integrate(derivative, (1, 0))
    with pytest.raises(ValueError, match=cause):
        start()


@pytest.mark.parametrize("speed", [0.5, 6])
def test_a_wave_travels_at_its_set_speed(app, start, speed):
    water = app.add_water((8, 0.2), (0, 0, -5), wave_speed=speed, damping=0)
    water.heights[:] = 0.02 * np.exp(-((water.x / 0.2) ** 2))
    start().wait(3 / speed - 1 / 90)
    ahead = np.clip(water.node.mesh.positions[:, 1].reshape(-1, len(water.x))[0], 0, None) * (
        water.x > 0
    )
    assert np.average(water.x, weights=ahead**4) == pytest.approx(3, rel=0.01)
    assert ahead.max() == pytest.approx(0.01, rel=0.05)


def test_a_hand_stirs_the_water_and_it_calms_at_its_level(app, start):
    water = app.add_water(1, (0, 1, -0.5), damping=3)
    walker = start()
    for frame in range(20):
        walker.device.right.pose = ot.Pose((0.02 * frame - 0.2, 1, -0.5))
        walker.wait()
    assert 0.003 < np.abs(water.heights).max() < 0.1
    walker.wait(6)
    assert np.abs(water.heights).max() < 1e-4


def test_bodies_splash_and_then_float_or_sink(app, start):
    water = app.add_water(2, (0, 0, -5), damping=2)
    cork, stone = (
        app.scene.add(ot.box(0.2), position=(x, 0.5, -5), mass=mass)
        for x, mass in ((-0.5, 2), (0.5, 20))
    )
    walker = start()
    walker.wait(0.45)
    assert np.abs(water.heights).max() > 0.005
    walker.wait(6)
    assert cork.position.y == pytest.approx(0.05, abs=0.005)
    assert stone.position.y < -1


def test_water_goes_where_its_node_is_put(app, start):
    water = app.add_water(2, (0, 0.5, -3), spacing=0.1)
    water.node.position = 5, 1.2, -3
    ball = app.scene.add(ot.sphere(0.1), position=(5, 1.2, -3), mass=2)
    start().wait(3)
    assert ball.position.y == pytest.approx(1.2, abs=0.03)
    assert water.height_at(5, -3) == pytest.approx(1.2, abs=0.01)
    assert np.ptp(water.heights) > 0


def test_a_removed_system_is_neither_stepped_nor_shown(app, start):
    shown = []
    system = app.physics.integrate(lambda t, y: [1], [0], show=shown.append)
    walker = start()
    system.remove()
    walker.wait(0.1)
    assert len(shown) == 1 and system.state == pytest.approx([1 / 90])
