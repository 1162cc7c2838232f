"""What goes to a page."""

import gc
import logging
import runpy
from pathlib import Path

import numpy as np

import otolith as ot
from otolith.devices.browser import wire


def all_of(updates, field):
    return [it for update in updates for it in getattr(update, field) or ()]


def rows_in(updates, field, width):
    data = b"".join(getattr(update, field) or b"" for update in updates)
    return np.frombuffer(data, "f4").reshape(-1, width)


def test_the_clients_wire_format_is_the_generated_one():
    script = runpy.run_path(str(Path(__file__).parents[3] / "web/generate_wire.py"))
    assert script["TARGET"].read_text("utf-8") == script["typescript"]()


async def test_a_still_scene_sends_only_heartbeats_even_while_its_arrays_are_held(served, app):
    batch = app.scene.add_many(ot.box(0.1), np.ones((1000, 3)), colors="red")
    held = batch.positions, batch.colors
    app.scene.add_light(position=(0, 2, 0))
    app.ui.text("Still")
    app.audio.play(ot.Sound(np.zeros(100), rate=8000), loop=True, at=(1, 1, 1))
    player = await served.guest()
    await served.heard(player)
    updates = await served.heard(player)
    assert all(it == wire.Update(it.since, it.time) for it in updates), held


async def test_only_the_nodes_and_members_that_moved_are_sent(served, app):
    nodes = [app.scene.add(ot.box(0.1)) for _ in range(5)]
    batch = app.scene.add_many(ot.box(0.1), np.zeros((1000, 3)))
    player = await served.guest()
    await served.heard(player)
    nodes[3].position, batch.positions[500] = (1, 2, 3), (4, 5, 6)
    updates = await served.heard(player)
    assert rows_in(updates, "moves", 11).tolist() == [[nodes[3].row, 1, 2, 3, 0, 0, 0, 1, 1, 1, 1]]
    assert not len(rows_in(updates, "states", 10))
    [column] = all_of(updates, "columns")
    assert column.patch == wire.Patch(12_000, 6000, np.array([4, 5, 6], "f4").tobytes())


async def test_an_asset_goes_once_and_is_forgotten_with_pythons_own(served, app):
    player = await served.guest()
    await served.heard(player)
    mesh, texture = ot.box(1), ot.Texture(np.zeros((64, 64, 3)))
    node = app.scene.add(mesh, texture=texture)
    updates = await served.heard(player)
    sent = {it.id for it in all_of(updates, "meshes") + all_of(updates, "textures")}
    assert len(sent) == 2

    node.remove()
    await served.heard(player)
    node = app.scene.add(mesh, texture=texture)
    updates = await served.heard(player)
    assert (len(all_of(updates, "looks")), all_of(updates, "meshes")) == (1, [])

    texture.paint(3, 4, np.ones((2, 2, 3)))
    mesh.colors = "red"
    updates = await served.heard(player)
    assert all_of(updates, "textures")[0].parts == [((3, 4, 2, 2), b"\xff" * 12)]
    assert list(all_of(updates, "meshes")[0].arrays) == ["colors"]

    node.remove()
    del node, mesh, texture
    updates = await served.heard(player)
    gc.collect()
    assert set(all_of(updates + await served.heard(player), "gone_assets")) == sent


async def test_a_sound_that_is_shorter_than_a_frame_is_still_sent(served, app):
    player = await served.guest()
    await served.heard(player)
    app.audio.play(ot.Sound(np.ones(2), rate=48_000), at=(0, 1.6, -4))
    updates = await served.heard(player)
    [voice], [sound] = all_of(updates, "voices"), all_of(updates, "sounds")
    assert (voice.sound, voice.ending, voice.gain, voice.position) == (
        sound.id,
        True,
        0.25,
        (0, 1.6, -4),
    )


async def test_a_users_own_shader_is_named_once(served, app, caplog):
    for _ in range(2):
        shader = ot.Shader(fragment="void fragment(inout Fragment f) {}")
        app.scene.add(ot.box(1), material=ot.Material(shader=shader))
    player = await served.guest()
    await served.heard(await served.guest(), player)
    [warning] = [it for it in caplog.records if it.levelno == logging.WARNING]
    assert "own GLSL" in warning.message


async def test_the_page_is_told_how_far_the_head_may_go(served, app):
    player = await served.guest()
    assert (await served.heard(player))[0].rig.leeway is None
    app.scene.add(ot.box((4, 4, 0.2)), position=(0, 2, -0.6), solid=True)
    rigs = [it.rig for it in await served.heard(player) if it.rig]
    assert rigs[-1].leeway == 0.38  # half a metre, less the head's radius
    app.player.teleport((0, 0, 5))
    [after] = [it.rig for it in await served.heard(player) if it.rig][-1:]
    assert (after.cuts > rigs[-1].cuts, after.leeway) == (True, 2)
