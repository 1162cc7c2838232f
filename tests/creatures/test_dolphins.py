import numpy as np
import pytest

import otolith as ot
from otolith.creatures import TRAITS, Pod, Pool
from otolith.creatures.dolphin import body
from tests.creatures.watching import DT, HEAD, Swim, frames
from tests.pictures import shoot


def test_it_has_the_proportions_of_a_bottlenose():
    x, y, z = body.look()[0].positions.T
    along = (z - z.min()) / np.ptp(z)
    assert 2.4 < np.ptp(z) < 2.8
    assert 0.22 < np.ptp(x[along > 0.9]) / np.ptp(z) < 0.28  # flukes, which lie flat
    assert np.ptp(y[along > 0.95]) < 0.06
    assert np.ptp(y[along < 0.035]) < 0.1 < 0.2 < np.ptp(y[along < 0.09])  # a beak, then a melon
    assert 0.5 < along[y.argmax()] < 0.6  # the tip of the dorsal fin


@pytest.mark.opengl
def test_it_is_drawn_dark_above_and_pale_below(app):
    app.scene.background, app.scene.sun.direction = "blue", (0, 0, 1)
    app.scene.sky.ground = app.scene.sky.horizon = app.scene.sky.zenith = "gray"
    pod = Pod(app, values={"friendliness": 0})
    pod.agents.positions[:], pod.agents.state["yaw"] = (0, 1.6, -1.6), np.pi / 2
    column = shoot(app, size=128)[0][:, 64]
    flank = column[column[:, 0] > 30].mean(axis=1)
    assert 15 < len(flank) < 26
    assert flank[-5] > flank[3] + 50


@pytest.mark.parametrize(
    ("pool", "dt"),
    [(Pool(10, 0, 7), DT), (Pool(3.9, 0, 3.9), DT), (Pool(6, -20, 2, (50, 9)), 0.1)],
    ids=["roomy", "smallest", "away from the player, at the slowest frame rate"],
)
def test_any_legal_parameters_keep_every_vertex_finite_and_in_the_pool(pool, dt):
    app, random = ot.App(seed=1), np.random.default_rng(1)
    pod = Pod(app, 12, pool=pool)
    for frame, _ in enumerate(frames(app, 1800 * dt, dt)):
        dolphin = pod[frame % 12]
        if frame % 13 == 0:  # half of the time, every parameter is at one of its ends
            shares = random.random(33).round(0 if frame % 2 else 9)
            pairs = zip(TRAITS.values(), shares, strict=True)
            dolphin.set({it.name: np.interp(at, (0, 1), it[1:3]) for it, at in pairs})
        if frame % 89 == 0:
            dolphin.dismiss() if frame % 2 else dolphin.call()
        if frame % 7 == 0:
            x, y, z = dolphin.node.world_vertices.T
            assert np.hypot(x - pool.center[0], z - pool.center[1]).max() < pool.radius
            assert pool.floor < y.min() and y.max() < pool.surface


def test_they_pass_through_neither_the_player_nor_each_other():
    swim = Swim(120, 5, Pool(9, 0, 6), friendliness=1, personal_space=0.8, sociability=0.6)
    joints = np.stack([swim.axis(f"spine {n}", 3) for n in (0, 1, 3, 5, 7)], axis=2)[30:]
    assert np.linalg.norm(joints - HEAD, axis=-1).min() > 0.35
    pairs = np.triu_indices(5, 1)
    gaps = np.linalg.norm(joints[:, pairs[0], :, None] - joints[:, pairs[1], None], axis=-1)
    assert np.mean(gaps.min(axis=(1, 2, 3)) < 0.3) < 0.01


def test_they_steer_round_an_obstacle(app):
    pod, rock = Pod(app, 4, pool=Pool(9, 0, 5, (0, -20))), np.array([0, 1, -20])
    pod.avoid(rock, 2.5)
    places = np.array([pod.agents.positions.copy() for _ in frames(app, 90)])
    gaps = np.linalg.norm(places[90:] - rock, axis=-1)
    assert gaps.min() > 2.3 and np.mean(gaps < 2.6) < 0.02  # they seldom so much as brush it


@pytest.mark.parametrize("slowest", [0, 0.2, 1.2, 5])
def test_one_that_is_called_comes_and_stays_until_it_is_dismissed(app, slowest):
    values = {"default_speed": slowest, "friendliness": 0, "faithfulness": 1}
    pod = Pod(app, 2, pool=Pool(16, 0, 7), values=values)
    dolphin, pod.agents.positions[0] = pod[0], (9, 5, -9)
    pod.bodies.update(0)
    dolphin.call()
    seen = [(*dolphin.node.position - HEAD, dolphin.speed) for _ in frames(app, 40)]
    ways, speeds = np.hsplit(np.array(seen[450:]), [3])
    distances = np.linalg.norm(ways, axis=1)
    assert 1.2 < distances.min() < 2.8 and distances.max() < 4.6 + 0.6 * slowest
    assert (ways[:, 2] < 0).all()  # in front
    assert speeds.min() > slowest - 1e-6 and dolphin.activity == "called"
    dolphin.dismiss()
    furthest = max(dolphin.node.position.distance(HEAD) for _ in frames(app, 7))
    assert furthest > 8 and dolphin.activity != "called"


def test_one_that_is_called_by_someone_facing_the_wall_keeps_its_distance(app):
    dolphin = Pod(app, pool=Pool(10, 0, 7, (0, 6)))[0]
    dolphin.call()
    distances = [dolphin.node.position.distance(HEAD) for _ in frames(app, 40)][450:]
    assert 1.3 < min(distances) < 2


def test_a_call_is_heard_from_where_the_dolphin_is(app):
    values = {"chattiness": 30, "default_speed": 0}
    pod = Pod(app, pool=Pool(4, 0, 4, (-7, 0)), values=values)
    with app.start(ot.Headless(render=False)), app.audio.capture() as heard:
        for _ in range(450):
            app.step()
            assert all(source.on is pod[0].node for source in app.audio.sources)
    left, right = heard.samples.std(axis=0)
    assert left > 2 * right > 0 and 0.02 < np.abs(heard.samples).max() < 1


def test_the_same_seed_gives_the_same_swim():
    first, again, other = (Swim(10, seed=seed).places for seed in (1, 1, 2))
    assert (first == again).all() and not np.allclose(first, other)


def test_new_values_come_in_without_a_jerk(app):
    pod = Pod(app, values={"tail_sweep": 0.02, "wave_lag": 40, "gliding": 0})
    tail, angles = pod[0].node.find("spine 6"), []
    for frame, _ in enumerate(frames(app, 4, 1 / 90)):
        if frame == 180:
            pod[0].set(tail_sweep=0.18, wave_lag=400)
        angles.append(tail.rotation.euler[1])
    assert np.ptp(angles[270:]) > 5 * np.ptp(angles[90:180])
    assert np.abs(np.diff(angles)).max() < 0.1 * np.ptp(angles)


def test_a_long_visit_ends_when_the_dolphin_is_given_a_new_character(app):
    dolphin = Pod(app, values={"friendliness": 1, "faithfulness": 30})[0]
    assert {dolphin.activity for _ in frames(app, 8)} == {"visiting"}
    dolphin.set(friendliness=0)
    assert [dolphin.activity for _ in frames(app, 1)][-1] == "roaming"


def test_a_refused_value_changes_nothing(app):
    dolphin = Pod(app)[0]
    before = dolphin.values
    for wrong in {"default_speed": 5.01}, {"stride": np.nan}, {"speed": 1}, {"stride": "1"}:
        with pytest.raises(ValueError, match=next(iter(wrong))):
            dolphin.set({"banking": 0} | wrong)
    assert dolphin.values == before == {it.name: it.default for it in TRAITS.values()}
    for options in {"count": 0}, {"count": 10**9}, {"count": 1.5}, {"pool": Pool(3)}:
        with pytest.raises(ValueError, match=r"count|too small"):
            Pod(app, **options)


def test_clearing_the_scene_or_removing_the_pod_leaves_the_app_running(app):
    pod = Pod(app, 3, values={"chattiness": 30})
    app.scene.clear()
    newcomer = app.scene.add()
    for _ in frames(app, 5):
        assert not app.audio.sources
    pod[0].call()
    pod.remove()
    assert newcomer.pose == ot.Pose() and len(app.scene) == 1
