"""A course on which to try every way of moving: stairs, a narrow hall, a table, a low ceiling, a
lift and a vehicle. The pause menu has the player's settings, and a panel has the app's."""

import math
from typing import Literal

import otolith as ot
from otolith.demos.landscape import add_landscape
from otolith.demos.props import COLORS, STONE, WOOD, block, sign

DECK = 1.8
TRACK_CENTRE, TRACK_RADIUS = ot.Vec3(0, 0, -2), 12.0


def build() -> ot.App:
    app = ot.App(seed=3)
    add_landscape(app, clearing=16)
    app.scene.add(
        ot.cylinder(15, 0.4, segments=64),
        position=TRACK_CENTRE - (0, 0.2, 0),
        color="#cfc8b8",
        solid=True,
    )
    _add_obstacles(app)
    _add_lift(app)
    _add_panel(app, _add_cart(app))
    app.player.on_bump(lambda bump: app.player.right.vibrate(min(bump.speed / 2, 1)))
    return app


def _add_obstacles(app: ot.App) -> None:
    scene = app.scene
    for step in range(10):
        block(
            scene,
            (-0.8, 0, -4.3 - 0.3 * step),
            (0.8, DECK * (step + 1) / 10, -4 - 0.3 * step),
            color=(STONE, "#d9cdb8")[step % 2],
        )
    block(scene, (-3, 0, -9.5), (3, DECK, -7), color=STONE)
    sign(app, "Stairs", (0, 3.2, -7))

    for x in -3.3, -2.5:
        block(scene, (x - 0.1, 0, -6), (x + 0.1, 2.3, -3), color=COLORS[3])
    sign(app, "A narrow hall", (-2.9, 2.8, -3), yaw=30)

    block(scene, (1.6, 0.7, -3.6), (3, 0.75, -2.6), color=WOOD)
    scene.add_many(
        ot.box((0.07, 0.7, 0.07)),
        [(x, 0.35, z) for x in (1.7, 2.9) for z in (-3.5, -2.7)],
        color=WOOD,
        solid=True,
    )
    scene.add(ot.cone(0.05, 0.14), position=(2.3, 0.82, -3.15), color=COLORS[0])
    sign(app, "Lean over the table", (2.3, 1.7, -3.7), yaw=-25)

    block(scene, (4.2, 1.25, -4), (6, 1.4, -1.5), color=COLORS[1])
    for x in 4.2, 5.85:
        block(scene, (x, 0, -4), (x + 0.15, 1.25, -1.5), color=COLORS[1])
    sign(app, "A low ceiling", (5.1, 1.9, -1.5), yaw=-40)


def _add_lift(app: ot.App) -> None:
    lift = block(app.scene, (3.02, -0.1, -9), (5, 0.05, -7), color=COLORS[2])
    sign(app, "Lift", (4, 3.2, -8.5), yaw=-20)

    @app.update
    def rise_and_fall(frame: ot.Frame) -> None:
        """At under a quarter of a metre a second, since nobody on it has any say."""
        share = min(max(0.5 - 0.6 * math.cos(frame.time / 5), 0), 1)
        lift.position = (4.01, share * (DECK - 0.05) - 0.025, -8)


def _add_cart(app: ot.App) -> ot.Node:
    """It goes round while its rider pushes the left stick, until they pull a trigger."""
    cart, angle = app.scene.add(position=TRACK_CENTRE + (TRACK_RADIUS, 0.2, 0), name="cart"), 0.0
    block(app.scene, (-0.8, -0.15, -1), (0.8, 0, 1), color=COLORS[0], parent=cart)
    block(app.scene, (-0.8, 0, -1), (0.8, 0.8, -0.9), color=COLORS[0], parent=cart)
    app.ui.text(
        "Push the left stick to go.\nPull a trigger to get off.",
        size=0.09,
        position=(0, 0.62, -0.89),
        parent=cart,
    )

    @app.update
    def drive(frame: ot.Frame) -> None:
        nonlocal angle
        if app.player.vehicle:
            speed = 4 * app.comfort.intensity * (frame.inputs.left.stick[1] > 0.3)
            angle += math.degrees(speed * frame.dt / TRACK_RADIUS)
            if frame.pressed("left.trigger") or frame.pressed("right.trigger"):
                app.player.teleport((0, 0, 0), heading=0, transition="fade")
        place = TRACK_CENTRE + ot.Quat.from_euler(angle).apply((TRACK_RADIUS, 0.2, 0))
        cart.pose = ot.Pose(place, ot.Quat.from_euler(angle, roll=4 * math.sin(angle / 5)))

    return cart


def _add_panel(app: ot.App, cart: ot.Node) -> None:
    player = app.player
    panel = app.ui.panel(
        "Comfort course", width=0.85, position=(-1.15, 1.85, -1.5), rotation=ot.Quat.from_euler(35)
    )
    panel.label("The menu button, or Escape, has your own settings.", color="#9aa4b2")
    panel.choice(
        "Get about", ["walk", "fly", "swim"], "walk", lambda gait: setattr(player, "gait", gait)
    )
    panel.choice(
        "Your size",
        [0.5, 1, 2],
        1,
        lambda size: player.transition(lambda: setattr(player, "world_scale", size)),
    )
    ways: list[Literal["blink", "fade", "dissolve"]] = ["blink", "fade", "dissolve"]
    panel.choice(
        "To the deck by",
        ways,
        None,
        lambda way: player.teleport((0, DECK, -8), heading=180, transition=way),
    )
    panel.button("Ride the cart", lambda: player.transition(lambda: player.ride(cart)))
