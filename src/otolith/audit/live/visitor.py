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
from otolith.audit.live.figure import Action, Figure, together
from otolith.audit.live.travel import FIRST_ROUNDS, Travel
from otolith.devices import Headless
from otolith.inputs import NO_HAND
from otolith.spatial import Pose, Quat, Vec3
from otolith.testing import widgets
from otolith.ui.widget import Widget

T = TypeVar("T")

_BUTTONS = (
    *("right.trigger", "left.trigger", "right.primary", "right.grip"),
    *("left.primary", "left.grip", "right.secondary", "left.secondary"),
)
_SPARED = {"escape", "home", "tab", "f1", "q", "quit", "exit"}  # keys, and the words on buttons
_UNTOUCHED = Pose((0, 1.6, 0)), NO_HAND, NO_HAND, frozenset[str](), None, None


class Visitor:
    def __init__(self, app: App, device: Headless, seed: int) -> None:
        self._app, self._player, self._device = app, app.player, device
        self._random = random.Random(seed)
        self._asked_for: dict[str, None] = {}
        self._left_as: object = _UNTOUCHED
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
        travel = Travel(self._app, me, self._random)
        buttons, keys = itertools.cycle(_BUTTONS), _in_turn(self._keys)
        controls = _in_turn(lambda: filter(_may_be_pressed, widgets.in_view(self._app)))
        yield from me.wait(about(1.3))
        for side in itertools.cycle((1, -1)):
            start = self._player.feet
            yield from travel.go_out()
            yield from self._turn(side)
            yield from together(self._look_round(side), self._press(buttons, 2))
            if home := me.time < FIRST_ROUNDS or self._random.random() < 0.5:
                yield from travel.go_back(start)
            yield from together(travel.step(Vec3(0, 0, -1.0), not home), self._press(buttons, 2))
            for widget in filter(None, itertools.islice(controls, 2)):
                yield from self._click(widget)
            for way in (side, 0), (-side, 0):
                yield from travel.slide(way, 1.2)
                yield from me.wait(0.8)
            aside = Vec3(side * about(0.5), about(-0.15), 0)
            yield from together(travel.step(aside, heeds_walls=True), self._press(keys, 3))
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
