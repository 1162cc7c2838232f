"""The simulated user, who looks round, walks, and tries every control.

They go through a fixed round, whose angles and timing come from the seed. The most telling things
come first, so that a short audit still sees them, and they come back to where they started, which
is where most apps happen. A script that works the device itself is left to it.
"""

import itertools
import random
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from otolith.app import App
from otolith.audit.live.caution import Caution
from otolith.audit.live.figure import Action, Figure, together
from otolith.devices import Headless
from otolith.inputs import NO_HAND
from otolith.spatial import ZERO, Pose, Quat, Vec3
from otolith.testing import widgets
from otolith.ui.widget import Widget

T = TypeVar("T")

_BUTTONS = (
    *("right.trigger", "left.trigger", "right.primary", "right.grip"),
    *("left.primary", "left.grip", "right.secondary", "left.secondary"),
)
_SPARED = {"escape", "home", "tab", "f1", "q", "quit", "exit"}  # keys, and the words on buttons
_FIRST_ROUNDS = 30.0  # seconds for which they keep to the ground that they started on
_UNTOUCHED = Pose((0, 1.6, 0)), NO_HAND, NO_HAND, frozenset[str](), None, None


class Visitor:
    def __init__(self, app: App, device: Headless, seed: int) -> None:
        self._app, self._player, self._device = app, app.player, device
        self._random, self._caution = random.Random(seed), Caution(app)
        self._asked_for: dict[str, None] = {}
        self._left_as: object = _UNTOUCHED
        self._bumps = 0
        self._life = self._live()
        self.gave_way_at: float | None = None
        """When the script took the device over."""

    def act(self) -> None:
        """Set the device for the next frame."""
        frame = self._app.frame
        time = frame.inputs.time + frame.inputs.period if frame else 0.0
        if self.gave_way_at is None and self._state() != self._left_as:
            self.gave_way_at = time
        if self.gave_way_at is None:
            if not frame:
                height = self._player.profile.eye_height
                seated = self._app.comfort.posture == "seated"
                self._figure = Figure(self._device, height * (0.75 if seated else 1))
            self._figure.time = time
            next(self._life)
            self._figure.take_pose()
            self._left_as = self._state()

    def overhear(self, keys: frozenset[str]) -> frozenset[str]:
        """The same keys. Those that the app asks about are the ones to try."""
        overheard = _Keys(keys)
        overheard.asked_for = self._asked_for
        return overheard

    def _state(self) -> tuple[object, ...]:
        it = self._device
        return (
            it.head,
            it.left.report(),
            it.right.report(),
            frozenset(it.keys),
            it.mouse,
            it.gamepad,
        )

    def _live(self) -> Action:
        me, about = self._figure, self._about
        self._player.on_bump(lambda _: setattr(self, "_bumps", self._bumps + 1))
        buttons, keys = itertools.cycle(_BUTTONS), _in_turn(self._keys)
        controls = _in_turn(lambda: filter(_may_be_pressed, widgets.in_view(self._app)))
        yield from me.wait(about(1.3))
        for side in itertools.cycle((1, -1)):
            start = self._player.feet
            yield from self._go_out()
            yield from self._turn(side)
            yield from together(self._look_round(side), self._press(buttons, 2))
            if home := me.time < _FIRST_ROUNDS or self._random.random() < 0.5:
                yield from self._go_back(start)
            yield from together(self._step(Vec3(0, 0, -1.0), not home), self._press(buttons, 2))
            for widget in filter(None, itertools.islice(controls, 2)):
                yield from self._click(widget)
            for way in (side, 0), (-side, 0):
                yield from self._slide(way, 1.2)
                yield from me.wait(0.8)
            aside = Vec3(side * about(0.5), about(-0.15), 0)
            yield from together(self._step(aside, heeds_walls=True), self._press(keys, 3))
            for up in 1, -1:
                yield from me.push("right", (0, up), 0.7)
                yield from me.wait(0.6)
            yield from me.wait(about(1.5))

    def _press(self, controls: Iterator[str | None], count: int) -> Action:
        for control in filter(None, itertools.islice(controls, count)):
            yield from self._figure.hold(control, self._about(1.2))

    def _look_round(self, side: int) -> Action:
        me, about = self._figure, self._about
        yield from me.look(side * about(50), about(-12))
        yield from me.look(-side * about(50), about(15), side * about(5))
        yield from me.look(0, about(-25))
        yield from me.look(0)

    def _turn(self, side: int) -> Action:
        """And straight back, so that they still face the way that the app goes."""
        seconds = 0.55 if self._app.comfort.turn == "smooth" else 0.45
        for way in side, -side:
            yield from self._figure.push("right", (way, 0), seconds)
            yield from self._figure.wait(0.25)

    def _go_out(self) -> Action:
        if self._app.comfort.move != "teleport":
            yield from self._slide((0, 1), self._about(4.2))
            yield from self._figure.wait(0.4)
            return
        caution, uniform = self._caution, self._random.uniform
        ground, early = caution.ground_at(self._player.feet)[0], self._figure.time < _FIRST_ROUNDS

        def will_do(spot: Vec3) -> bool:
            return not (early and caution.ground_at(spot)[0] is not ground) and caution.likes(spot)

        aims = [(uniform(-25, 25) * turn, uniform(-40, -15)) for turn in range(8)]
        yield from self._teleport(aims, will_do, seconds=2.0)

    def _go_back(self, start: Vec3) -> Action:
        player = self._player
        way = player.rig.rotation.inverse().apply(start - player.feet).flat / player.scale
        if way.length < 0.3:
            return
        if self._app.comfort.move != "teleport":
            ahead = player.head.forward.flat
            yield from self._slide((0, -1), 5.0, lambda: ahead.dot(player.feet - start) <= 0)
            yield from self._figure.wait(0.4)
            return
        yaw = Quat.facing(way + self._figure.place - self._figure.hand_at("left").flat).heading
        aims = [(yaw, pitch) for pitch in range(-70, 20, 2)]
        yield from self._teleport(aims, lambda it: it.distance(start) < 0.15 * player.scale, 0)

    def _teleport(
        self, aims: Iterable[tuple[float, float]], will_do: Callable[[Vec3], bool], seconds: float
    ) -> Action:
        """The stick is held for a while in any case, since the app may have its own use for it."""
        me, hand, end = self._figure, self._device.left, self._figure.time + seconds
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

    def _slide(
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

    def _step(self, way: Vec3, heeds_walls: bool) -> Action:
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

    def _click(self, widget: Widget) -> Action:
        me, player = self._figure, self._player
        target = player.rig.inverse().apply(widgets.place_of(widget)) / player.scale
        me.aims["right"] = Quat.facing(target - me.hand_at("right"))
        yield from me.wait(0.15)
        yield from me.hold("right.trigger", 0.15)
        me.relax()

    def _keys(self) -> list[str]:
        return [key for key in self._asked_for if key not in _SPARED]

    def _about(self, amount: float) -> float:
        return amount * self._random.uniform(0.85, 1.15)


class _Keys(frozenset[str]):
    asked_for: dict[str, None]

    def __contains__(self, key: object) -> bool:
        self.asked_for[str(key)] = None
        return super().__contains__(key)


def _may_be_pressed(widget: Widget) -> bool:
    return _SPARED.isdisjoint(widgets.wording(widget).lower().split())


def _in_turn(there_are: Callable[[], Iterable[T]]) -> Iterator[T | None]:
    """Whichever has waited longest for its turn, or None while there are none."""
    turns: dict[T, int] = {}
    for turn in itertools.count(1):
        choice = min(there_are(), key=lambda it: turns.get(it, 0), default=None)
        if choice is not None:
            turns[choice] = turn
        yield choice
