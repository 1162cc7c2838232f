"""python in_otolith.py CASE SIZE. Each case builds a scene, and returns a frame's work."""

import itertools
import math
import sys
import tempfile
from pathlib import Path

import numpy as np
from shared import PHASES, RANDOM, colors, places, prose, rows, workload

import otolith as ot

POSITIONS, NORMALS, TRIANGLES = workload.mesh(0)
MESH = ot.Mesh(POSITIONS, TRIANGLES, NORMALS)
AHEAD = 0, 1.6, -3


def scattered(app, count, **options):
    return [app.scene.add(MESH, position=place, **options) for place in places(count)[0]]


def chain(app, count):
    root = node = app.scene.add(position=AHEAD)
    for _ in range(count):
        node = app.scene.add(MESH, position=(0, 0.001, 0), parent=node)
    return lambda phase: root.rotate(yaw=1)


def tree(app, count):
    nodes = [app.scene.add(MESH, position=AHEAD)]
    for index in range(1, count):
        nodes.append(app.scene.add(MESH, position=(0, 0.1, 0), parent=nodes[(index - 1) // 2]))

    def update(phase):
        for node in nodes:
            node.rotate(yaw=1)

    return update


def materials(app, count):
    for place, color in zip(places(count)[0], colors(count)[0], strict=True):
        app.scene.add(MESH, position=place, material=ot.Material(color))
    return lambda phase: None


def recolor(app, count):
    nodes, palettes = scattered(app, count), colors(count)

    def update(phase):
        for node, color in zip(nodes, palettes[phase], strict=False):
            node.color = color

    return update


def blink(app, count):
    nodes = scattered(app, count)

    def update(phase):
        shown = bool(phase % 2)
        for node in nodes:
            node.visible = shown

    return update


def locate(app, count):
    nodes = scattered(app, count, parent=app.scene.add().rotate(yaw=1))
    return lambda phase: [node.world_position for node in nodes]


def see_through(app, count):
    nodes, path = scattered(app, count, opacity=0.5), places(count)

    def update(phase):
        for node, place in zip(nodes, path[phase], strict=False):
            node.position = place

    return update


def churn(app, count):
    nodes, path, palettes = scattered(app, count), places(count), colors(count)

    def update(phase):
        for node in nodes:
            node.remove()
        nodes[:] = [
            app.scene.add(MESH, position=place, color=color)
            for place, color in zip(path[phase], palettes[phase], strict=False)
        ]

    return update


def new_material(app, count):
    materials(app, count)
    node = app.scene.add(MESH, position=AHEAD)
    return lambda phase: setattr(node, "material", ot.Material(RANDOM.random(3).tolist()))


def labels(app, count):
    texts, numbers = [app.ui.text("", position=AHEAD) for _ in range(count)], itertools.count()

    def update(phase):
        for text in texts:
            text.text = f"Score: {next(numbers)}"

    return update


def page(app, count):
    text, versions = app.ui.text("", size=0.05, width=2, position=AHEAD), prose(count)
    return lambda phase: setattr(text, "text", versions[phase])


def cloth(app, count):
    mesh = ot.plane(2, segments=math.isqrt(count) - 1)
    shapes = [mesh.positions + it / 100 for it in rows(len(mesh.positions))]
    app.scene.add(mesh, position=AHEAD)
    return lambda phase: setattr(mesh, "positions", shapes[phase])


def cloud(app, count):
    points = ot.points((shapes := rows(count))[0])
    app.scene.add(points, position=AHEAD)
    return lambda phase: setattr(points, "positions", shapes[phase])


def colored_cloud(app, count):
    shapes, tints = rows(count, "f8"), rows(count, "f8")
    points = ot.points(shapes[0], colors=tints[0])
    app.scene.add(points, position=AHEAD)
    return lambda phase: points.update(shapes[phase], colors=tints[phase])


def video(app, count):
    side = math.isqrt(count)
    pictures = [RANDOM.integers(0, 255, (side, side, 3), np.uint8) for _ in PHASES]
    texture = ot.Texture(pictures[0])
    app.scene.add(ot.box(1), position=AHEAD, texture=texture)
    return lambda phase: setattr(texture, "pixels", pictures[phase])


def recorded_batch(app, count):
    path = list(workload.scene(count)[2])
    batch, app.recorder.path = app.scene.add_many(MESH, path[0]), FILE
    return lambda phase: setattr(batch, "positions", path[phase])


def tracked(app, count):
    app.recorder.path = FILE
    for node in scattered(app, count, parent=app.scene.add().rotate(yaw=1)):
        app.recorder.track(node)
    return lambda phase: None


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        FILE, app = Path(folder, "session.sqlite"), ot.App()
        app.scene.sun.shadows, app.scene.background = False, "black"
        update = globals()[sys.argv[1]](app, int(sys.argv[2]))
        with app.start(ot.Headless(ot.Headset.symmetric(workload.FOV), workload.EYE, samples=1)):
            workload.measure(update, app.step, app.device.screenshot)
