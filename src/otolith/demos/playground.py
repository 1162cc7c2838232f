"""Things to pick up, throw, knock over, open and float."""

import math

import numpy as np

import otolith as ot
from otolith.demos.landscape import add_landscape
from otolith.demos.props import COLORS, STONE, WOOD, block, sign


def build() -> ot.App:
    app = ot.App(seed=2)
    add_landscape(app, clearing=12)
    block(app.scene, (-9, -0.4, -9), (9, 0, 9), color="#cfc8b8")
    sign(
        app,
        "Squeeze the grip to pick things up,\nnear by or by pointing. Let go to throw.",
        (0, 2.5, -5),
    )
    toys = [*_add_table(app.scene), *_add_tower(app.scene), *_add_basin(app)]
    _add_door(app)
    _add_drawer_and_lever(app)
    _add_pendulum(app)
    starts = [toy.pose for toy in toys]

    def tidy() -> None:
        for toy, pose in zip(toys, starts, strict=True):
            toy.pose, toy.body.velocity, toy.body.angular_velocity = pose, (0, 0, 0), (0, 0, 0)

    panel = app.ui.panel(
        "Playground", width=0.6, position=(1.35, 1.75, -1.5), rotation=ot.Quat.from_euler(-35)
    )
    panel.slider(
        "Gravity", 0, 20, 9.8, lambda g: setattr(app.physics, "gravity", (0, -g, 0)), step=0.1
    )
    panel.button("Put everything back", tidy)
    gesture = panel.label("Make a gesture.", color="#9aa4b2")
    app.hands.on_gesture(
        lambda it: setattr(gesture, "text", f"{it.hand.side}: {it.name}".replace("_", " "))
    )
    return app


def _add_table(scene: ot.Scene) -> list[ot.Node]:
    block(scene, (-0.7, 0.8, -1.25), (0.7, 0.85, -0.7), color=WOOD)
    legs = [(x, 0.4, z) for x in (-0.62, 0.62) for z in (-1.18, -0.77)]
    scene.add_many(ot.box((0.06, 0.8, 0.06)), legs, color=WOOD, solid=True)
    ball, glossy = ot.sphere(0.05), ot.Material(roughness=0.3)
    toys = [
        scene.add(
            ball,
            position=(0.14 * index - 0.5, 0.9, -0.85),
            color=color,
            material=glossy,
            mass=0.4,
            bounce=0.6,
            damping=0.2,
            grabbable=True,
        )
        for index, color in enumerate(COLORS)
    ]
    bat = ot.lathe(
        [(0, 0.4), (0.033, 0.38), (0.033, 0.1), (0.015, -0.2), (0.015, -0.4), (0, -0.4)],
        segments=10,
    )
    lying = ot.Quat.from_euler(10, 0, 90)
    return [
        *toys,
        scene.add(
            bat,
            position=(0.1, 0.885, -1.08),
            rotation=lying,
            color="#e3b778",
            mass=0.9,
            grabbable=True,
        ),
    ]


def _add_tower(scene: ot.Scene) -> list[ot.Node]:
    block(scene, (-0.8, 0, -4.3), (0.8, 0.7, -3.7), color=STONE)
    brick = ot.box(0.22)
    return [
        scene.add(
            brick,
            position=(0.25 * (column + row / 2 - 2), 0.81 + 0.22 * row, -4),
            color=COLORS[row],
            mass=0.15,
            grabbable=True,
        )
        for row in range(5)
        for column in range(5 - row)
    ]


def _add_basin(app: ot.App) -> list[ot.Node]:
    x, z, scene = -1.9, -1.9, app.scene
    block(scene, (x - 0.6, 0, z - 0.6), (x + 0.6, 0.4, z + 0.6), color="#8fc7cf")
    for side in -0.65, 0.65:
        block(scene, (x - 0.7, 0, z + side - 0.05), (x + 0.7, 0.85, z + side + 0.05), color=STONE)
        block(scene, (x + side - 0.05, 0, z - 0.6), (x + side + 0.05, 0.85, z + 0.6), color=STONE)
    app.add_water(1.2, (x, 0.78, z), depth=0.38, spacing=0.02)
    return [
        scene.add(
            ot.box(0.14), position=(x, 1.3, z), color="gold", mass=0.9, grabbable=True
        ).rotate(30, 10)
    ]


def _add_door(app: ot.App) -> None:
    scene = app.scene
    for low, high in ((2.0, 0), (2.1, 2.1)), ((3.02, 0), (3.12, 2.1)), ((2.0, 2.1), (3.12, 2.2)):
        block(scene, (*low, -4.06), (*high, -3.94), color=STONE)
    door = block(
        scene,
        (2.14, 0.03, -4.02),
        (3.0, 2.07, -3.98),
        color="#c8553d",
        mass=15,
        grabbable=True,
        damping=2,
    )
    scene.add(
        ot.capsule(0.025, 0.2),
        position=(0.35, 0, 0),
        rotation=ot.Quat.from_euler(pitch=90),
        color="gold",
        parent=door,
    )
    app.physics.hinge(door, at=(2.16, 1, -4), limits=(-100, 100))


def _add_drawer_and_lever(app: ot.App) -> None:
    scene = app.scene
    chest = block(scene, (-3, 0, -4.3), (-2.2, 1, -3.8), color=WOOD)
    drawer = block(
        scene,
        (-2.9, 0.7, -4.2),
        (-2.3, 0.92, -3.77),
        color="#e3b778",
        mass=3,
        grabbable=True,
        damping=4,
    )
    scene.add(ot.sphere(0.025), position=(0, 0, 0.23), color="gold", parent=drawer)
    app.physics.slider(drawer, chest, axis=(0, 0, 1), limits=(0, 0.35))

    lever = scene.add(
        ot.cylinder(0.015, 0.4), position=(-2.6, 1.2, -4.05), mass=0.5, grabbable=True
    )
    scene.add(ot.sphere(0.045), position=(0, 0.2, 0), color="#c8553d", solid=True, parent=lever)
    hinge = app.physics.hinge(lever, chest, at=(-2.6, 1, -4.05), axis=(0, 0, 1), limits=(-40, 40))
    hinge.drive(speed=0, strength=1.5)
    app.update(lambda frame: setattr(scene.sun, "direction", (-0.75 - hinge.value / 30, 0.5, 0.3)))


def _add_pendulum(app: ot.App) -> None:
    """Two links, with dynamics of its own."""
    upper = app.scene.add(position=(1.3, 1.9, -6))
    lower = app.scene.add(position=(0, -0.6, 0), parent=upper)
    block(app.scene, (1.25, 0, -6.25), (1.35, 1.95, -6.15), color=STONE)
    for link, color in (upper, COLORS[3]), (lower, COLORS[4]):
        app.scene.add(ot.cylinder(0.012, 0.6), position=(0, -0.3, 0), parent=link)
        app.scene.add(ot.sphere(0.07), position=(0, -0.6, 0), color=color, parent=link)

    def swing(time: float, state: np.ndarray) -> tuple[float, ...]:
        first, second, first_rate, second_rate = state.tolist()
        sin, cos, pull = math.sin(first - second), math.cos(first - second), 9.81 / 0.6
        forces = (
            -2 * pull * math.sin(first) - sin * second_rate**2,
            sin * first_rate**2 - pull * math.sin(second),
        )
        return (
            first_rate,
            second_rate,
            (forces[0] - cos * forces[1]) / (2 - cos**2),
            (2 * forces[1] - cos * forces[0]) / (2 - cos**2),
        )

    def show(state: np.ndarray) -> None:
        first, second = np.degrees(state[:2]).tolist()
        upper.rotation, lower.rotation = (
            ot.Quat.from_euler(roll=first),
            ot.Quat.from_euler(roll=second - first),
        )

    app.physics.integrate(swing, (1.4, 2, 0, 0), show=show)
