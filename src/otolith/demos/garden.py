"""A terrace in the hills, with a kinetic sculpture of 1,600 beads that NumPy moves."""

import numpy as np

import otolith as ot
from otolith.demos.landscape import add_landscape
from otolith.demos.props import STONE

CENTRE = ot.Vec3(0, 0, -4.6)


def build() -> ot.App:
    app = ot.App(seed=4)
    add_landscape(app, clearing=15)
    terrace = app.scene.add(position=CENTRE, name="terrace")
    _add_terrace(app.scene, terrace)
    _add_sculpture(app, terrace)
    _add_exhibits(app, terrace)
    return app


def _add_terrace(scene: ot.Scene, terrace: ot.Node) -> None:
    row, column = np.indices((512, 512))
    shades = np.random.default_rng(0).uniform(0.86, 1, (8, 8))[row // 64, column // 64]
    tiles = ot.Texture(np.where((row % 64 < 2) | (column % 64 < 2), 0.68, shades))
    disc = ot.cylinder(8.5, 0.4, segments=64)
    disc.update(uvs=disc.positions[:, ::2] / 6)
    scene.add(disc, position=(0, -0.2, 0), texture=tiles, color=STONE, solid=True, parent=terrace)

    rim = [(2.3, 0.1), (2.3, 0.3), (2.3, 0.3), (2.55, 0.3), (2.55, 0.3), (2.55, 0)]
    scene.add(ot.lathe(rim, segments=64), color=STONE, solid=True, parent=terrace)
    water = ot.Material("#17687d", roughness=0.12)
    scene.add(ot.cylinder(2.32, 0.4, segments=64), material=water, solid=True, parent=terrace)

    shaft = [(0.34, 3.8), (0.34, 3.65), (0.2, 3.5), (0.2, 3.5), (0.25, 0.3), (0.25, 0.3)]
    column_mesh = ot.lathe([*shaft, (0.38, 0.2), (0.38, 0.2), (0.38, 0)], segments=20)
    angles = np.radians(np.arange(11.25, 360, 22.5))
    places = 7.6 * np.c_[np.sin(angles), 0 * angles, np.cos(angles)]
    scene.add_many(column_mesh, places, color=STONE, solid=True, parent=terrace)
    ring = np.repeat([(7.2, 4.15), (8, 4.15), (8, 3.8), (7.2, 3.8), (7.2, 4.15)], 2, axis=0)[1:-1]
    scene.add(ot.lathe(ring, segments=64), color=STONE, parent=terrace)


def _add_sculpture(app: ot.App, terrace: ot.Node) -> None:
    index = np.arange(1600)
    reach, angle = 2.1 * np.sqrt(index / len(index)), index * np.pi * (3 - np.sqrt(5))
    places = np.c_[reach * np.cos(angle), 0 * reach, reach * np.sin(angle)]
    ramp = np.array([(1, 0.85, 0.3), (1, 0.42, 0.22), (0.85, 0.16, 0.45), (0.3, 0.25, 0.75)])
    colors = np.transpose([np.interp(reach, (0, 0.8, 1.5, 2.1), part) for part in ramp.T])
    glossy = ot.Material(roughness=0.3)
    beads = app.scene.add_many(
        ot.sphere(0.04, segments=10), places, colors=colors, material=glossy, parent=terrace
    )

    @app.update
    def ripple(frame: ot.Frame) -> None:
        wave = np.cos(3.4 * reach - 0.9 * frame.time) * np.exp(-0.55 * reach)
        beads.positions[:, 1] = (
            2.15 - 0.52 * reach + 0.55 * wave + 0.12 * reach * np.sin(3 * angle + 0.4 * frame.time)
        )


def _add_exhibits(app: ot.App, terrace: ot.Node) -> None:
    turn = np.linspace(np.pi / 2, -1.5 * np.pi, 25)
    torus = ot.lathe(np.c_[0.22 + 0.08 * np.cos(turn), 0.08 * np.sin(turn)], segments=48)
    exhibits = []
    for x, mesh, material in (
        (-2.9, torus, ot.Material("#ffc65c", metallic=1, roughness=0.25)),
        (2.9, ot.sphere(0.3, segments=6), ot.Material("#2fb7a8", flat=True, roughness=0.3)),
    ):
        plinth = app.scene.add(
            ot.box((0.5, 1, 0.5)), position=(x, 0.5, 1.6), color=STONE, solid=True, parent=terrace
        )
        exhibit = app.scene.add(mesh, position=(0, 0.9, 0), material=material, parent=plinth)
        exhibits.append(exhibit.rotate(yaw=30, pitch=65))

    @app.update
    def spin(frame: ot.Frame) -> None:
        for exhibit in exhibits:
            exhibit.rotation = ot.Quat.from_euler(20 * frame.dt) * exhibit.rotation
