"""How the simulated user gets about: by teleport, by the stick, and on foot."""

import random
from collections.abc import Callable, Iterable

from otolith.app import App
from otolith.audit.live.caution import Caution
from otolith.audit.live.figure import Action, Figure
from otolith.spatial import ZERO, Quat, Vec3

FIRST_ROUNDS = 30.0
"""Seconds for which they keep to the ground that they started on."""


class Travel:
    def __init__(self, app: App, figure: Figure, chance: random.Random) -> None:
        self._app, self._player, self._figure = app, app.player, figure
        self._random, self._caution, self._bumps = chance, Caution(app), 0
        app.player.on_bump(lambda _: setattr(self, "_bumps", self._bumps + 1))

    def go_out(self) -> Action:
        if self._app.comfort.move != "teleport":
            yield from self.slide((0, 1), self._random.uniform(3.6, 4.8))
            yield from self._figure.wait(0.4)
            return
        caution, uniform = self._caution, self._random.uniform
        ground, early = caution.ground_at(self._player.feet)[0], self._figure.time < FIRST_ROUNDS

        def will_do(spot: Vec3) -> bool:
            return not (early and caution.ground_at(spot)[0] is not ground) and caution.likes(spot)

        aims = [(uniform(-25, 25) * turn, uniform(-40, -15)) for turn in range(8)]
        yield from self._teleport(aims, will_do, seconds=2.0)

    def go_back(self, start: Vec3) -> Action:
        player = self._player
        way = player.rig.rotation.inverse().apply(start - player.feet).flat / player.scale
        if way.length < 0.3:
            return
        if self._app.comfort.move != "teleport":
            ahead = player.head.forward.flat
            yield from self.slide((0, -1), 5.0, lambda: ahead.dot(player.feet - start) <= 0)
            yield from self._figure.wait(0.4)
            return
        yaw = Quat.facing(way + self._figure.place - self._figure.hand_at("left").flat).heading
        aims = [(yaw, pitch) for pitch in range(-70, 20, 2)]
        yield from self._teleport(aims, lambda it: it.distance(start) < 0.15 * player.scale, 0)

    def _teleport(
        self, aims: Iterable[tuple[float, float]], will_do: Callable[[Vec3], bool], seconds: float
    ) -> Action:
        """The stick is held for a while in any case, since the app may have its own use for it."""
        me, hand, end = self._figure, self._figure.device.left, self._figure.time + seconds
        hand.stick, chosen = (0, 1), None
        for aim in aims:
            me.aims["left"] = Quat.from_euler(*aim)
            yield
            if (spot := self._player.teleport_target) and will_do(spot):
                chosen = spot
                break
        yield from me.wait(end - me.time)
        # Apps do things at round times, which the blink would hide.
        yield from me.wait((0.03 - me.time) % 0.25)
        spot = self._player.teleport_target
        if spot and not (chosen and will_do(spot)):
            hand.stick = 0, -1  # calls it off
            yield
        hand.stick = 0, 0
        yield from me.wait(0.4)
        me.relax()

    def slide(
        self, stick: tuple[float, float], seconds: float, done: Callable[[], bool] = bool
    ) -> Action:
        player, me, looked_at = self._player, self._figure, -1.0

        def must_stop() -> bool:
            nonlocal looked_at
            if player.vehicle or me.time - looked_at < 0.1:
                return done()
            looked_at, heading = me.time, Quat.from_euler(player.head.rotation.heading)
            needed = 0.5 + 0.15 * player.velocity.length / player.scale
            return self._caution.free_way(heading.apply((stick[0], 0, -stick[1])), needed) < needed

        yield from me.push("left", stick, seconds, must_stop)

    def step(self, way: Vec3, heeds_walls: bool) -> Action:
        """Really walk there and back. They find out whether a wall is solid as people do."""
        me, player, bumps = self._figure, self._player, self._bumps
        if player.vehicle or self._app.comfort.posture == "seated":
            way *= 0.12
        else:
            towards = player.rig.rotation.apply(way.flat.normalized())
            way *= self._caution.free_way(towards, way.length, heeds_walls=heeds_walls) / way.length
        yield from me.walk(way, lambda: self._bumps > bumps or player.darkness > 0.5)
        yield from me.wait(0.3)
        yield from me.walk(ZERO)
