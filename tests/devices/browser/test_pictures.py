"""The browser's picture beside the native renderer's. Set PICTURES to a folder to keep both."""

import os
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

import otolith as ot
from otolith import demos
from otolith.player import transitions
from tests.rigs.tab import Tab

pytestmark = [pytest.mark.chromium, pytest.mark.opengl]

SIZE = 720, 720  # that of a Browser's own screenshot


def edges(picture, step):
    """Where the colour changes by more than this between neighbours."""
    values = picture.astype(int)
    across, down = (np.abs(np.diff(values, axis=axis, append=0)).max(axis=2) for axis in (0, 1))
    return np.maximum(across, down) > step


def assert_alike(tab, device, name, mean=1.5):
    """Each sharp edge of either lies within 2 pixels of an edge of the other."""
    shots = [tab.loaded().picture()]
    tab.until(lambda: shots.append(tab.loaded().picture()) or np.array_equal(*shots[-2:]))
    pictures = theirs, ours = shots[-1], device.screenshot()
    if folder := os.environ.get("PICTURES"):
        Image.fromarray(np.hstack(pictures)).save(Path(folder, f"{name}.png"))
    for one, other in (pictures, pictures[::-1]):
        distances = ndimage.distance_transform_edt(~edges(other, 15))[edges(one, 60)]
        assert len(distances) > 2000
        assert distances.max() <= 2
    assert np.abs(theirs.astype(int) - ours).mean() < mean
    assert not tab.errors


def stopped(app):
    """Take away its updates, so that both draw the same moment."""
    app._simulation.updates = type(app._simulation.updates)()


def test_the_demo_looks_the_same(chromium):
    app = demos.build("garden")
    with (
        app.start(ot.Browser(port=0)) as device,
        Tab(chromium, device.url, app.step, size=SIZE) as tab,
    ):
        tab.until(lambda: app.frame)
        stopped(app)
        assert_alike(tab, device, "garden")


def test_every_kind_of_thing_looks_the_same_and_goes_on_doing_so_as_it_changes(app, chromium):
    scene, random = app.scene, app.random
    scene.sun.shadows = False
    places = iter([(x, y, -3) for y in (2.9, 1.9, 0.9) for x in (-1.5, -0.5, 0.5, 1.5)])

    def add(mesh, **options):
        return scene.add(mesh, position=next(places), **options)

    checks = np.kron(random.random((4, 4, 3)), np.ones((8, 8, 1)))
    texture, holes = ot.Texture(checks), np.dstack([checks, checks[..., 0] > 0.5])
    add(ot.box(0.6), texture=texture, rotation=ot.Quat.from_euler(30, 20))
    bumps = np.dstack([0.3 + 0.4 * checks[..., :2], np.ones((32, 32))])
    add(ot.sphere(0.4), material=ot.Material(metallic=1, roughness=0.3, normal_map=bumps))
    add(ot.box(0.7), material=ot.Material(texture=holes, alpha="mask", double_sided=True))
    add(
        ot.cone(0.3, 0.7),
        scale=(-1, 1, 1),
        material=ot.Material("teal", flat=True, emissive="#400"),
    )
    line = add(ot.lines(random.uniform(-0.4, 0.4, (6, 3))), color="black")
    add(ot.points(random.uniform(-0.4, 0.4, (20, 3)), size=0.08, colors=random.random((20, 3))))
    batch = scene.add_many(
        ot.box(0.1), random.uniform(-0.4, 0.4, (20, 3)), rotations=random.normal(size=(20, 4)),
        scales=random.uniform(0.5, 2, (20, 3)), colors=random.random((20, 3)),
        position=next(places),
    )  # fmt: skip
    rod = ot.capsule(0.1, 0.8)
    rod.update(
        joints=(rod.positions[:, 1] > 0).astype(int), morphs={"fat": rod.positions * (1, 0, 1)}
    )
    bent = add(rod, color="orange")
    joints = [scene.add(parent=bent) for _ in range(2)]
    bent.bind(joints)
    glass = add(ot.box(0.6), color="navy", opacity=0.6)
    label = app.ui.text("Größe", size=0.3, position=next(places), color="black")
    app.ui.panel("Panel", width=0.8, text_size=0.1, position=next(places)).slider("Gain", 0, 1)
    app.hud.text("HUD", (0, -0.6), size=0.15)
    lamp = scene.add_light(2, position=(1, 2, -2), color="red")

    with (
        app.start(ot.Browser(port=0)) as device,
        Tab(chromium, device.url, app.step, size=SIZE) as tab,
    ):
        assert_alike(tab, device, "kinds")

        texture.pixels = checks[:16]
        line.mesh.positions = random.uniform(-0.4, 0.4, (9, 3))
        batch.update(batch.positions[:9] * 1.2, rotations=(0, 0, 0, 1), scales=2, colors="gold")
        joints[1].rotate(roll=60)
        bent.morphs["fat"], label.text, lamp.color = 1, "Ωж 42", "blue"
        glass.remove()
        sky = np.kron(random.random((4, 8, 3)), np.ones((16, 16, 1)))
        scene.sky.panorama, scene.fog.distance, scene.effects.tint = sky, 40, "#ffe0c0"
        app.player.world_scale = 1.2
        assert_alike(tab, device, "changed")


def test_the_members_of_a_see_through_batch_are_drawn_from_back_to_front(app, chromium):
    app.scene.sun.shadows, app.scene.background = False, "black"
    places, colors = [(0, 0, -1), (0, 0, -3), (0, 0, -2)], [(1, 0, 0), (0, 1, 0), (0, 0, 1)]
    batch = app.scene.add_many(
        ot.box(0.2), places, colors=colors, position=(0, 1.6, 0), opacity=0.9, unlit=True
    )
    with (
        app.start(ot.Browser(port=0)) as device,
        Tab(chromium, device.url, app.step, size=(64, 48)) as tab,
    ):
        assert tab.loaded().picture()[24, 32].argmax() == 0
        batch.position, batch.rotation = (0, 1.6, -4), ot.Quat.from_euler(180)
        tab.until(lambda: tab.picture()[24, 32].argmax() == 1)


def test_a_headset_with_projection_layers_gets_the_same_shadows_and_dissolve(
    app, chromium, monkeypatch
):
    monkeypatch.setitem(transitions._USUAL_SECONDS, "dissolve", 1e4)
    app.scene.add(ot.box((9, 0.1, 9)), color="white")
    app.scene.add(ot.sphere(0.5), position=(0, 1, -2), color="teal")
    app.hands.visible, size = False, (320, 160)
    layers = (Path(__file__).parents[2] / "rigs/projection_layer.js").read_text("utf-8")
    with (
        app.start(ot.Browser(port=0)) as device,
        Tab(chromium, device.url, app.step, vr=True, size=size, script=layers) as tab,
    ):
        tab.loaded().enter_vr()
        tab.until(lambda: app.frame.inputs.medium == "vr")
        app.player.teleport((1, 0, 0), transition="dissolve").progress = 0.5
        tab.loaded()
        theirs = np.reshape(tab.run("readLayer()"), (*size[::-1], 4))[::-1, :, :3].astype(np.uint8)
        ours = np.asarray(Image.fromarray(device.screenshot()).resize(size, Image.BOX))
        assert not tab.errors
    if folder := os.environ.get("PICTURES"):
        Image.fromarray(np.vstack([theirs, ours])).save(Path(folder, "layers.png"))
    one, other = (it[110:, :, 0] < 215 for it in (theirs, ours))  # two balls and two shadows
    assert (one & other).sum() > 0.85 * (one | other).sum() > 2000


def test_the_vignette_is_whole(chromium):
    app = ot.App(comfort=ot.Comfort(move="smooth", vignette=1))
    app.scene.sun.shadows, app.scene.background, app.hands.visible = False, "white", False
    with (
        app.start(ot.Browser(port=0)) as device,
        Tab(chromium, device.url, app.step, size=(320, 180)) as tab,
    ):
        tab.loaded().page.keyboard.down("w")
        tab.until(lambda: app.player.vignette == 1)
        picture = tab.loaded().picture()
    assert (picture[90, 160].min(), picture[:, :30].max(), picture[:, -30:].max()) == (255, 0, 0)
