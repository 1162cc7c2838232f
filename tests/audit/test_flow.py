"""Flow against closed forms, inside a sphere or before a wall, with the head kept still."""

import numpy as np
import pytest

import otolith as ot
from otolith.audit import audit
from otolith.audit.sight.census import Census
from otolith.audit.sight.eye import Eye
from otolith.audit.sight.field import Field
from otolith.audit.sight.matrices import matrix_of
from otolith.scene import Survey
from tests.audit import zoo

EYES = ot.Vec3(0, 1.6, 0)
STILL = zoo.motion(lambda t: EYES, 1.0)
X, Y, Z = np.eye(3)
# The velocity, and the rotation in degrees a second.
MOTIONS = {
    "lateral": (X, 0 * X),
    "vertical": (Y, 0 * X),
    "forward": (-Z, 0 * X),
    "pitch": (0 * X, 30 * X),
    "yaw": (0 * X, 30 * Y),
    "roll": (0 * X, 30 * Z),
}


def moving(kind, surround=None, vignette=0):
    """The vehicle turns about the eyes. So the rig does one pure motion."""
    app, (velocity, spin) = ot.App(comfort=ot.Comfort(vignette=vignette)), MOTIONS[kind]
    app.scene.add(surround or ot.sphere(5, segments=96), position=EYES, name="surround")
    pivot = app.scene.add(position=EYES)
    app.player.ride(app.scene.add(position=-EYES, parent=pivot), tilt=True)

    @app.update
    def move(frame):
        pivot.position = EYES + velocity * frame.time
        if spin.any():
            pivot.rotation = ot.Quat.from_axis_angle(spin, 30 * frame.time)

    return app


def field_of(app):
    (field,) = audit(app, motion=STILL).evidence.sightings.worst
    return field


def mean_flow(app):
    return np.median(audit(app, motion=STILL).evidence.flow)


@pytest.mark.parametrize("kind", MOTIONS)
def test_each_pure_motion_has_the_flow_of_its_closed_form(kind):
    field, (velocity, spin) = field_of(moving(kind)), MOTIONS[kind]
    rays, off_centre = field.directions, velocity * field.time
    along = rays @ off_centre
    depths = np.sqrt(along**2 - off_centre @ off_centre + 25) - along
    across = velocity - rays * (rays @ velocity)[:, None]
    expected = -np.degrees(across / depths[:, None]) - np.cross(spin, rays)
    speeds = np.linalg.norm(expected, axis=1)
    assert np.all(np.linalg.norm(field.vectors - expected, axis=1) < 0.01 * speeds)
    weights = -(rays[:, 2] ** 3)
    assert field.mean == pytest.approx(np.average(speeds, weights=weights), rel=0.01)


def test_lateral_flow_falls_with_depth_and_yaw_flow_does_not():
    def near_and_far(kind):
        return [mean_flow(moving(kind, ot.sphere(radius))) for radius in (10, 40)]

    (near, far), (near_yaw, far_yaw) = near_and_far("lateral"), near_and_far("yaw")
    assert near / far == pytest.approx(4, rel=0.01)
    assert near_yaw / far_yaw == pytest.approx(1, rel=0.001)


def test_a_surround_that_moves_gives_the_flow_of_moving_through_it():
    app = ot.App()
    drum = app.scene.add(ot.sphere(5, segments=96), position=EYES)
    app.update(lambda frame: drum.rotate(yaw=-30 * frame.dt))
    evidence = audit(app, motion=STILL).evidence
    assert np.median(evidence.flow) == pytest.approx(mean_flow(moving("yaw")), rel=0.01)
    assert evidence.scenery[25] == pytest.approx([0, 0, 0, 0, 30, 0], abs=0.3)
    assert evidence.conflict.canals.max() > 20


def test_a_mesh_whose_vertices_move_has_flow():
    def wall(way):
        app, mesh = ot.App(), ot.box((100, 100, 0.1))
        node, start = app.scene.add(mesh, position=(0, 0, -3)), mesh.positions
        owner, name = (mesh, "positions") if way == "vertices" else (node, "position")
        rest = start if way == "vertices" else np.array(node.position)
        app.update(lambda frame: setattr(owner, name, rest + X * frame.time))
        return mean_flow(app)

    assert wall("vertices") == pytest.approx(wall("node"), rel=0.01)
    assert wall("node") > 10


def test_a_mesh_that_was_still_has_flow_while_it_moves_and_none_after(app):
    mesh = app.scene.add(ot.box((100, 100, 0.1)), position=(0, 0, -3)).mesh
    app.update(
        lambda at: 1 < at.time < 2 and setattr(mesh, "positions", mesh.positions + X * at.dt)
    )
    evidence = audit(app, motion=zoo.motion(lambda t: EYES, 3)).evidence
    before, during, after = np.interp(
        (0.5, 1.5, 2.5), evidence.sightings.rows["time"], evidence.flow
    )
    assert max(before, after) < 1e-3 and during > 10


def test_the_share_that_moves_leaves_out_a_cockpit_the_sky_and_the_vignette():
    def share(app):
        return np.median(audit(app, motion=STILL).evidence.share)

    half_hidden, open_air = moving("yaw"), moving("yaw", ot.box((0.1, 0.1, 0.1)))
    half_hidden.scene.add(
        ot.box((9, 9, 0.01)), position=(4.5, 1.6, -1), parent=half_hidden.player.vehicle
    )
    open_air.scene.find("surround").position = 0, 0, 9
    assert share(moving("yaw")) == pytest.approx(1)
    assert share(half_hidden) == pytest.approx(0.5, abs=0.01)
    assert share(open_air) == 0

    narrowed = audit(moving("lateral", vignette=0.9), motion=STILL).evidence
    rays = narrowed.sightings.worst[0].directions
    edge = np.tan(np.radians(75 - 45 * narrowed.frames["vignette"][-1]))
    through = np.interp(np.hypot(*rays.T[:2]) / -rays[:, 2], (edge, 1.6 * edge), (1, 0))
    assert narrowed.share[-1] == pytest.approx(np.average(through, weights=rays[:, 2] ** 3))
    assert narrowed.share[-1] < 0.8


def test_fades_and_fog_hide_flow():
    fading, foggy, clear = moving("yaw"), moving("yaw"), mean_flow(moving("yaw"))
    fading.player.transition(lambda: None, "fade", seconds=2)
    foggy.scene.fog.distance = 5
    rows = audit(fading, motion=STILL).evidence.sightings.rows[1:]
    assert rows["flow"] == pytest.approx(clear * (1 - rows["time"]), abs=0.4)
    assert mean_flow(foggy) == pytest.approx(0.05 * clear, rel=0.02)


def test_real_motion_teleports_and_snap_turns_make_none():
    evidence = audit(zoo.yard, seconds=20).evidence
    assert evidence.jumped.sum() >= 4
    assert evidence.flow.max() < 1e-3
    assert np.abs(evidence.vection.velocity).max() < 1e-3


def test_rays_meet_what_picking_meets(app):
    random = np.random.default_rng(1)
    for mesh in ot.sphere(1), ot.box((1, 2, 0.5)), ot.cone(1, 2):
        parent = app.scene.add(
            position=(0, 0, -9), rotation=ot.Quat.from_euler(20, 10), scale=(1, 1.3, 1)
        )
        app.scene.add_many(
            mesh, random.uniform(-5, 5, (9, 3)), rotations=random.normal(size=(9, 4)),
            scales=random.uniform(0.7, 2, (9, 3)), parent=parent,
        )  # fmt: skip
    with app.start(ot.Headless(render=False)):
        app.step()
        survey, field = Survey(app.scene), Field(app.frame.inputs.eyes)
        eye = Eye(survey, Census(app, survey), field)
        eye.remember()
        seen = eye.look(np.linalg.inv(matrix_of(app.player.head, 1)), 1.0).seen
    picked = [app.scene.pick(EYES, way) for way in field.directions]
    depths = np.array([it.distance if it else np.inf for it in picked])
    met = np.isfinite(depths)
    assert met.sum() > 100
    assert np.mean(np.isclose(seen["depth"][met], depths[met], 1e-4)) > 0.98  # the rest are specks
