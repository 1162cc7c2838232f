import numpy as np
import pytest

from otolith.creatures import Agents, Pool

DT = 1 / 60
POOL = Pool(20, -10, 10)


def agents(positions, pool=POOL, **limits):
    return Agents(positions, pool, np.random.default_rng(0), **limits)


def path(flock, steer, seconds):
    places = []
    for _ in range(round(seconds / DT)):
        flock.move(steer(), DT)
        places.append(flock.positions.copy())
    return np.array(places)


def test_seeking_runs_through_its_target_and_arriving_stops_there():
    target = np.array([6, 1, -3])
    seekers, arrivers = (agents(np.zeros((8, 3)), max_speed=2) for _ in range(2))
    passed = path(seekers, lambda: seekers.seek(target), 15)
    path(arrivers, lambda: arrivers.arrive(target), 15)
    assert np.linalg.norm(passed - target, axis=-1).min(axis=0).max() < 0.1
    assert np.linalg.norm(seekers.velocities, axis=1) == pytest.approx(2, abs=0.01)
    assert np.abs(arrivers.positions - target).max() < 0.02
    assert np.abs(arrivers.velocities).max() < 0.02


def test_no_steering_breaks_the_limits():
    limits = {"min_speed": 0.5, "max_speed": 2, "acceleration": 1, "braking": 3}
    flock = agents(np.zeros((30, 3)), Pool(200, -99, 99), turn_rate=50, steepness=20, **limits)
    random, states = np.random.default_rng(1), []
    for _ in range(20):
        wanted = random.normal(size=(30, 3)) * random.choice([0.01, 100])
        for _ in range(90):
            flock.move(wanted - flock.velocities, DT)
            states.append(flock.velocities)
    x, y, z = np.moveaxis(states, -1, 0)
    speed = np.linalg.norm(states, axis=-1)
    assert (speed.min(), speed.max()) == pytest.approx((0.5, 2), abs=1e-3)
    assert (np.diff(speed, axis=0) / DT).min() > -3.001 and (
        np.diff(speed, axis=0) / DT
    ).max() < 1.001
    assert (
        49
        < np.degrees(np.abs(np.diff(np.unwrap(np.arctan2(x, z), axis=0), axis=0))).max() / DT
        < 50.1
    )
    assert 19 < np.degrees(np.arcsin(np.abs(y / speed))).max() < 20.5


def test_wandering_spreads_them_out_along_smooth_paths():
    flock = agents(np.zeros((50, 3)), min_speed=1)
    flock.state["yaw"] = 0
    places = path(flock, lambda: flock.wander(DT), 10)
    assert places[-1].std(axis=0)[0] > 2
    assert np.abs(np.diff(places, 3, axis=0)).max() < 1e-4


@pytest.mark.parametrize("aside", [0, 0.3, -0.8])
def test_an_obstacle_is_passed_even_when_it_is_dead_ahead(aside):
    one = agents([(0, 0, 0)], min_speed=2, max_speed=2)
    one.state["yaw"], rock = 0, np.array([aside, 0, -6])
    places = path(one, lambda: 0.5 * one.seek((0, 0, -15)) + one.avoid(rock, 1), 6)
    assert np.linalg.norm(places - rock, axis=-1).min() > 1
    assert places[-1, 0, 2] < -10


def test_separation_parts_a_heap_and_two_that_meet_head_on():
    heap = agents(np.zeros((20, 3)), spacing=1)
    path(heap, lambda: heap.separate() - 0.3 * heap.velocities, 12)
    gaps = np.linalg.norm(heap.positions[:, None] - heap.positions, axis=-1)
    assert np.sort(gaps)[:, 1].min() > 0.9

    pair = agents([(0, 0, 4), (0, 0, -4)], min_speed=1, spacing=1)
    pair.state["yaw"] = 0, np.pi
    places = path(pair, pair.separate, 8)
    assert np.linalg.norm(places[:, 0] - places[:, 1], axis=-1).min() > 0.8


def test_the_sweep_finds_the_same_neighbours_as_comparing_every_pair():
    random = np.random.default_rng(2)
    flock = agents(random.uniform(-3, 3, (300, 3)), min_speed=1)
    for _ in range(3):
        flock.positions[:] = places = random.uniform(-3, 3, (300, 3))
        ways = places - places[:, None]
        seen = (np.linalg.norm(ways, axis=-1) < 1.2) & ~np.eye(300, dtype=bool)
        count = np.maximum(seen.sum(1), 1)[:, None]
        assert flock.cohere(1.2) == pytest.approx((ways * seen[..., None]).sum(1) / count / 1.2)
        mean = seen @ flock.velocities / count
        assert flock.align(1.2) == pytest.approx((mean - flock.velocities) * seen.any(1)[:, None])


def test_they_turn_before_the_wall_and_never_leave_the_pool_even_when_pulled():
    pool = Pool(4, 1, 3, center=(10, -5))
    flock = agents(pool.scatter(40, np.random.default_rng(3), 1), pool, min_speed=1.5, max_speed=2)
    free = path(flock, lambda: flock.wander(DT) + flock.stay_in(), 20)
    assert np.linalg.norm(np.diff(free, axis=0), axis=-1).min() > 1.4 * DT  # none is held back
    pulled = path(flock, lambda: 50 * flock.seek((99, 99, 99)), 10)
    x, y, z = np.concatenate([free, pulled]).T
    assert np.hypot(x - 10, z + 5).max() < 3.801 and y.min() > 1.1 and y.max() < 2.9


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: Pool(-1), "radius"),
        (lambda: Pool(5, 3, 2), "surface less its floor"),
        (lambda: Pool(center=(0, 1, 2)), "x and z"),
        (lambda: agents([(0, 0)]), "positions"),
        (lambda: agents([(0, 0, 0)], min_speed=3), "min_speed"),
        (lambda: agents([(0, 0, 0)], reach=15), "too small"),
        (lambda: agents([(0, 0, 0)]).seek((0, np.nan, 0)), "finite"),
        (lambda: agents([(0, 0, 0)]).move(np.zeros((2, 3)), DT), r"\(1, 3\)"),
        (lambda: agents([(0, 0, 0)]).move((0, 0, 0), -1), "dt"),
        (lambda: agents([(0, 0, 0)]).avoid((0, 0, 0), 0), "radii"),
    ],
)
def test_a_mistake_is_named(mistake, message):
    with pytest.raises(ValueError, match=message):
        mistake()
