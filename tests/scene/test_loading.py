import sys
import threading
import time
from contextlib import closing

import numpy as np
import pytest

import otolith as ot
from otolith.assets.tiles import cut_into_tiles
from otolith.devices.replay import Replay
from otolith.scene import arrival as module
from tests.models import Gltf


class Worn(ot.Headless):
    personal = True


def hills(segments):
    ground = ot.plane(8, segments=segments)
    x, _, z = ground.positions.T
    ground.positions = np.c_[x, 0.2 * np.sin(2 * x) * np.sin(3 * z), z]
    return ground


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    """Hills and a texture that each take several slices, and a hundred small nodes."""
    model, ground = Gltf(scenes=[{"nodes": list(range(101))}]), hills(150)
    pixels = np.random.default_rng(0).integers(0, 255, (8, 8, 3)).repeat(128, 0).repeat(128, 1)
    pbr = {"baseColorTexture": {"index": model.texture(pixels)}}
    mesh = model.mesh(
        {"POSITION": ground.positions, "NORMAL": ground.normals, "TEXCOORD_0": ground.uvs},
        indices=model.accessor(ground.triangles.reshape(-1)),
        material=model.add("materials", pbrMetallicRoughness=pbr),
    )
    model.add("nodes", mesh=mesh, name="hills")
    for index in range(100):
        model.add("nodes", mesh=model.quad(), translation=[index, 3, -9], scale=[0.2] * 3)
    return model.save(tmp_path_factory.mktemp("loading") / "hills.glb")


@pytest.fixture
def gate(monkeypatch):
    """No file is read until it is set."""
    opened, read = threading.Event(), module.read_model
    monkeypatch.setattr(module, "read_model", lambda *it: opened.wait(20) and read(*it))
    return opened


def finish(app, loading):
    """Returns how many frames it took."""
    frames, deadline = 0, time.monotonic() + 60
    while not loading.done:
        assert time.monotonic() < deadline
        app.step()
        frames += 1
    return frames


@pytest.mark.opengl
def test_nothing_shows_until_it_looks_just_as_if_it_were_loaded_at_once(app, path):
    options = {"position": (0, 0.5, -4), "rotation": ot.Quat.from_euler(pitch=40)}
    with app.start(ot.Headless(eye_size=48, samples=1)) as device:
        app.step()
        empty, frames = device.screenshot(), 0
        loading = app.scene.load_in_background(path, **options)
        while app.step() and not loading.done:
            assert np.array_equal(device.screenshot(), empty)
            frames += 1
        gradual = device.screenshot()
        loading.result.remove()
        app.scene.load(path, **options)
        app.step()
        assert np.array_equal(device.screenshot(), gradual)
    assert frames > 10 and not np.array_equal(gradual, empty)


def test_frames_go_on_while_the_file_is_read_and_the_interpreter_is_left_as_it_was(app, path, gate):
    interval, heard = sys.getswitchinterval(), []
    with app.start(Worn(render=False)):
        loading = app.scene.load_in_background(path, name="level", visible=False)
        loading.on_done(heard.append)
        for _ in range(50):
            app.step()
        assert (len(app.scene), loading.result) == (0, None)
        gate.set()
        finish(app, loading)
    assert heard == [app.scene.find("level")] and not loading.result.visible
    assert sys.getswitchinterval() == interval


def replayed_alike(build, gate, tmp_path):
    """Record an app whose work is held up until frame 20. Returns the app that replayed it."""
    first, file = build(), tmp_path / "visit.sqlite"
    first.update(lambda frame: frame.index == 20 and gate.set())
    first.run(Worn(render=False), file)
    again, replay = build(), Replay(file, check=True)
    again.run(replay)
    assert (replay.difference, again.frame.index) == (None, first.frame.index)
    return again


def test_a_replay_takes_up_each_file_on_the_frame_that_the_session_did(path, gate, tmp_path):
    def build():
        app = ot.App(seed=1)

        @app.task
        async def level():
            await app.scene.load_in_background(path)
            app.scene.add(ot.box(1), position=(app.frame.index, 0, 0))
            app.quit()

        return app

    again = replayed_alike(build, gate, tmp_path)
    assert len(again.scene) == 103


def test_a_solid_one_is_met_where_one_loaded_at_once_is(path):
    spots, heights = np.random.default_rng(0).uniform(-1.9, 1.9, (200, 2)), []
    for gradually in False, True:
        app = ot.App()
        with app.start(ot.Headless(render=False)):
            options = {"solid": True, "scale": 0.5, "position": (0, -1, 0)}
            if gradually:
                finish(app, app.scene.load_in_background(path, **options))
            else:
                app.scene.load(path, **options)
            hits = [app.physics.raycast((x, 0, z), (0, -1, 0)) for x, z in spots]
        assert {hit.node.name for hit in hits} == {"hills"}
        heights.append([hit.point.y for hit in hits])
    assert heights[1] == pytest.approx(heights[0], abs=1e-6)
    land = app.scene.find("hills")
    assert len(land.body.rigid.colliders) > 10
    land.mesh.positions = land.mesh.positions * (1, 0, 1)
    assert app.physics.raycast((0.3, 0, 0.3), (0, -1, 0)).point.y == pytest.approx(-1)


def test_tiles_hold_each_triangle_once_and_are_compact():
    whole = hills(40)
    tiles = cut_into_tiles(whole, 100)

    def corners(meshes):
        return sorted(it.tobytes() for mesh in meshes for it in mesh.positions[mesh.triangles])

    assert corners(tiles) == corners([whole])
    assert all(len(it.triangles) <= 100 and it.bounds[0].distance(it.bounds[1]) < 3 for it in tiles)


@pytest.mark.parametrize("frames", [0, 3])
@pytest.mark.parametrize("how", ["cancel", "clear"])
def test_one_that_is_given_up_leaves_nothing_and_the_next_still_loads(app, path, frames, how):
    with app.start(ot.Headless(render=False)):
        loading = app.scene.load_in_background(path)
        for _ in range(frames):
            app.step()
        loading.cancel() if how == "cancel" else app.scene.clear()
        assert (len(app.scene), loading.done, loading.result) == (0, True, None)
        finish(app, app.scene.load_in_background(path))
    assert len(app.scene) == 102


def test_a_failure_is_raised_in_the_task_that_waits_or_else_in_the_frame(app, path, tmp_path):
    bad, caught = tmp_path / "bad.glb", []
    bad.write_bytes(path.read_bytes()[:5000])

    async def load():
        try:
            await app.scene.load_in_background(bad)
        except ot.FileError as error:
            caught.append(str(error))

    with app.start(ot.Headless(render=False)), closing(load()) as procedure:
        finish(app, app.task(procedure))
        assert "cut short" in caught[0]
        with pytest.raises(ot.FileError, match="cut short"):
            finish(app, app.scene.load_in_background(bad))
        with pytest.raises(ValueError, match="opacity"):
            finish(app, app.scene.load_in_background(path, opacity=7))
        with pytest.raises(TypeError, match="no option 'colour'"):
            app.scene.load_in_background(path, colour="red")
        app.step()
    assert len(app.scene) == 0


def test_what_is_made_in_the_background_is_replayed_on_its_frame(tmp_path):
    gate = threading.Event()

    def make(value):
        gate.wait(20)
        return ot.Panorama(np.full((4, 8, 3), value))

    def build():
        app = ot.App(seed=1)

        @app.task
        async def dusk():
            app.scene.sky.panorama = await app.scene.make_in_background(make, value=0.5)
            app.scene.add(ot.box(1), position=(app.frame.index, 0, 0))
            app.quit()

        return app

    again = replayed_alike(build, gate, tmp_path)
    assert again.frame.index > 20 and again.scene.sky.panorama.blurred == pytest.approx(0.5, 1e-4)


def test_what_is_made_waits_for_no_models_placing_and_outlasts_a_clearing(app, path):
    with app.start(ot.Headless(render=False)):
        model = app.scene.load_in_background(path)
        made, heard = app.scene.make_in_background(int, "7"), []
        made.on_done(heard.append)
        app.step()
        assert (model.done, made.result, heard) == (False, 7, [7])
        made, failing = (app.scene.make_in_background(int, it) for it in ("8", "x"))
        app.scene.clear()
        with pytest.raises(ValueError, match="invalid literal"):
            app.step()
    assert (made.result, failing.done, failing.result) == (8, True, None)
