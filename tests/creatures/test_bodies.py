import numpy as np
import pytest

import otolith as ot
from otolith.creatures import Agents, Bodies, Pool, School, Spine
from tests.creatures.watching import HEAD, frames


def eel(app, sideways, speed=1.0, **style):
    """A tube from z = -0.3 to 0.7, going along -Z. Returns its centre line on each frame."""
    tube = ot.lathe(np.c_[np.full(11, 0.02), np.linspace(0.7, -0.3, 11)], segments=4)
    tube.positions = tube.positions[:, (0, 2, 1)]
    spine = Spine(np.arange(-3, 8) / 10, sideways=sideways)
    agents = Agents([(0, 0, 0)], Pool(99, -9, 9), app.random, min_speed=speed, max_speed=speed)
    agents.state["yaw"] = 0
    bodies, lines = Bodies(app.scene, agents, spine, spine.skin(tube), **style), []
    for _ in range(600):
        agents.move(agents.seek((0, 0, -90)), 0.01)
        bodies.update(0.01)
        rings = bodies.nodes[0].world_vertices.reshape(11, 5, 3)[::-1, :4]
        lines.append(rings.mean(axis=1) - agents.positions[0])
    return np.array(lines[200:])


@pytest.mark.parametrize("sideways", [False, True])
def test_a_wave_of_the_given_size_and_pace_runs_from_the_nose_to_the_tail(app, sideways):
    lines = eel(app, sideways, stride=0.5, amplitude=0.08, lag=180, fin_angle=0)
    beat, still = lines[..., int(not sideways)], lines[..., int(sideways)]
    assert np.abs(still).max() < 1e-6
    assert beat[:, -1].max() == pytest.approx(0.08, rel=0.2)
    spectrum = np.fft.rfft(beat, axis=0)
    peak = np.abs(spectrum[:, -1]).argmax()
    assert peak / 4 == pytest.approx(1 / 0.5 + 0.3, abs=0.25)
    assert (np.diff(np.unwrap(np.angle(spectrum[peak]))) < 0).all()
    assert np.linalg.norm(np.diff(lines, axis=1), axis=-1) == pytest.approx(0.1, rel=0.03)


def test_a_body_curves_along_its_turn_and_leans_into_it(app):
    spine = Spine([-0.5, 0, 0.25, 0.5])
    agents = Agents([(0, 0, 0)], Pool(99, -9, 9), app.random, min_speed=1, turn_rate=45)
    bodies = Bodies(
        app.scene, agents, spine, spine.skin(ot.box()), amplitude=0, curve=1, banking=40
    )
    for _ in range(300):
        agents.move(np.cross((0, 9, 0), agents.velocities), 0.01)  # to the left
        bodies.update(0.01)
    node, left = bodies.nodes[0], np.cross((0, 1, 0), agents.velocities[0])
    assert node.rotation.apply((0, 1, 0)).dot(left) > 0.4
    for end, reach in ("spine 0", -1), ("spine 2", 1):
        assert node.find(end).world_pose.rotation.apply((0, 0, reach)).dot(left) > 0.1


def test_mistakes_in_a_spine_or_a_style_are_named(app):
    for stations in [0, 1], [-1, 1, 2], [0, 2, 1], [-2, -1, 0], [0, 1, np.inf]:
        with pytest.raises(ValueError, match="rising numbers"):
            Spine(stations)
    spine, agents = Spine([0, 1, 2]), Agents([(0, 1, 0)], Pool(), app.random)
    with pytest.raises(ValueError, match=r"spine\.skin"):
        Bodies(app.scene, agents, spine, ot.box())
    with pytest.raises(ValueError, match="amplitud'"):
        Bodies(app.scene, agents, spine, spine.skin(ot.box()), amplitud=1)
    with pytest.raises(ValueError, match="joints"):
        Bodies(app.scene, agents, spine, Spine([-1, 0, 1, 2]).skin(ot.box()))
    assert not len(app.scene)


def test_fish_form_a_school_that_keeps_off_the_player_and_a_predator(app):
    shark = app.scene.add(position=(2, 2, 0))
    school = School(app, 80, pool=Pool(5, 0.5, 4), predators=[shark])
    states = [(school.agents.positions.copy(), school.agents.velocities) for _ in frames(app, 60)]
    places, velocities = np.moveaxis(states[150:], 1, 0)
    headings = velocities / np.linalg.norm(velocities, axis=-1, keepdims=True)
    assert np.median(np.linalg.norm(headings.mean(axis=1), axis=-1)) > 0.85
    assert np.median(np.linalg.norm(places.std(axis=1), axis=-1)) < 1.5
    assert np.ptp(places.mean(axis=1), axis=0).max() > 4
    gaps = np.linalg.norm(places[::30, :, None] - places[::30, None], axis=-1)
    assert np.median(np.sort(gaps)[..., 1]) > 0.25
    for danger in HEAD, shark.position:
        assert np.mean(np.linalg.norm(places - danger, axis=-1) < 0.7) < 0.001
    school.remove()
    assert list(app.scene) == [shark]
