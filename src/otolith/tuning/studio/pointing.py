"""Picking a subject out by pointing at it, and marking the one that is picked."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import otolith as ot
from otolith.interaction import WorkingHand
from otolith.tuning.tunable import Subject

_FORGIVENESS = math.radians(4)  # by which a ray may miss something that is small, far or fast
_DWELL = 0.3  # seconds, since a finger sweeps over things on its way to the menu
_READING, _AFTER_PRESS = 0.7, 1.0  # seconds
_MARK = "#ffd43b"


class _Target:
    """A subject's node, as the sphere round it."""

    def __init__(self, node: ot.Node) -> None:
        low, high = node.bounds
        self.node, self.radius = node, max(high - low) / 2
        self._offset = node.world_pose.inverse().apply(low.lerp(high, 0.5))

    @property
    def centre(self) -> ot.Vec3:
        return self.node.world_pose.apply(self._offset)

    def miss(self, ray: ot.Pose) -> float:
        """From 0 for a ray through its middle, to 1 for one that is only just near enough."""
        if self.node.removed or not self.node.shown:
            return math.inf
        way = self.centre - ray.position
        angle = math.atan2(way.cross(ray.forward).length, way.dot(ray.forward))
        return angle / (math.atan2(self.radius, way.length) + _FORGIVENESS)


@dataclass
class _Habit:
    """What one hand has been doing. Times are in seconds."""

    pressing: bool = True
    dwelt_on: int | None = None
    dwelt: float = 0.0
    on_menu: float = 0.0
    since_press: float = math.inf


class Pointing:
    """A finger or a grip picks what it stays on. A trigger, a pinch or a click picks at once."""

    def __init__(
        self, app: ot.App, subjects: Sequence[Subject], pick: Callable[[int], object]
    ) -> None:
        self._app, self._pick = app, pick
        self._targets = [_Target(it.node) for it in subjects if it.node and len(subjects) > 1]
        self._habits = {hand: _Habit() for hand in app.hands}
        self._mark = app.scene.fixture(
            app.scene.add(
                ot.cone(0.5, 1), rotation=ot.Quat.from_euler(roll=180), color=_MARK, unlit=True,
                casts_shadow=False, visible=False, name="selected",
            )
        )  # fmt: skip

    def update(self, frame: ot.Frame, selected: int | None) -> None:
        for hand, habit in self._habits.items():
            self._follow(hand, habit, frame)
        target = self._targets[selected] if self._targets and selected is not None else None
        self._mark.visible = bool(target and not target.node.removed)
        if target and self._mark.visible:
            centre = target.centre
            size = 0.025 * centre.distance(self._app.player.head.position)
            above = min(target.radius, 0.5 * math.sqrt(target.radius)) + size
            self._mark.position, self._mark.scale = centre + (0, above, 0), size

    def remove(self) -> None:
        self._mark.remove()

    def was_working(self, hand: WorkingHand) -> bool:
        """Scrubbing a slider, hunting along the menu or chasing a subject can look like a wave."""
        habit = self._habits[hand]
        return habit.on_menu > _READING or habit.since_press < _AFTER_PRESS

    def _follow(self, hand: WorkingHand, habit: _Habit, frame: ot.Frame) -> None:
        # The player's aim is the right hand's, unless a mouse or a gamepad has taken it over.
        app, leads = self._app, hand.side == "right"
        pressing = hand.pressing or (leads and frame.held("gamepad.a"))
        pressed, habit.pressing = pressing and not habit.pressing, pressing
        habit.on_menu = (habit.on_menu + frame.dt) * hand.on_panel
        working = hand.on_panel and (pressing or app.ui.dragging)
        habit.since_press = 0.0 if working else habit.since_press + frame.dt

        found = None
        if self._targets and (hand.place.tracked or pressing) and not (hand.on_panel or hand.held):
            ray = app.player.aim if leads else hand.place.aim
            found = self._along(ray, habit.dwelt_on if habit.dwelt else None)
        pointing = hand.gesture == "point"
        before = habit.dwelt * (found == habit.dwelt_on)
        habit.dwelt_on, habit.dwelt = found, (before + frame.dt) * pointing
        if found is None:
            return
        if pointing or not hand.place.input.joints:  # an idle bare hand draws no beam
            hand.pointed_at = self._targets[found].centre
        if pressed or before < _DWELL <= habit.dwelt:
            hand.place.vibrate(0.4, 0.03)
            habit.since_press = 0.0
            self._pick(found)

    def _along(self, ray: ot.Pose, followed: int | None) -> int | None:
        """A finger that is following one is not drawn off by another that crosses it."""
        misses = [target.miss(ray) for target in self._targets]
        if followed is not None and misses[followed] < 0.5:
            return followed
        return misses.index(min(misses)) if min(misses) < 1 else None
