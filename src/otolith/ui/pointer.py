"""Working panels by a ray or by a fingertip."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, NamedTuple

from otolith.player import PlayerMotion
from otolith.spatial import Pose, Vec3

if TYPE_CHECKING:
    from otolith.ui.panel import Panel
    from otolith.ui.widget import Widget

# Real metres in front of a panel.
_NEAR, _TOUCHING, _LIFTED = 0.08, 0.008, 0.02


class Spot(NamedTuple):
    panel: "Panel"
    x: float
    y: float
    point: Vec3
    distance: float


class Pointer:
    """A press acts at once, since pulling a trigger shakes the aim. A slider is then dragged."""

    def __init__(self, player: PlayerMotion, feel: Callable[[float, float], None] | None) -> None:
        self._player, self._feel = player, feel
        self._hovered: Widget | None = None
        self._dragging: tuple[Panel, Widget, float] | None = None
        self._down = True
        self._poking: tuple[Panel, int] | None = None

    def update(
        self, panels: list["Panel"], ray: Pose, tip: Vec3 | None, pressing: bool
    ) -> Spot | None:
        """Returns the place that the ray or the fingertip is on."""
        rig, was_down = self._player.rig, self._down
        if self._dragging and not (self._dragging[1].visible and self._dragging[0] in panels):
            self._dragging = None
        among = [self._dragging[0]] if self._dragging else panels
        touch = tip and self._touched(among, tip)
        if touch:
            # A finger presses only by coming from in front, and not by being teleported through.
            arrived = self._poking != (touch.panel, rig.cuts)
            self._down = touch.distance < (_LIFTED if was_down else _TOUCHING) * rig.scale
            was_down |= arrived
            self._down |= pressing
        else:
            self._down = pressing
        self._poking = (touch.panel, rig.cuts) if touch else None
        spot = touch or self._pointed_at(among, ray)

        if self._dragging and self._down and spot:
            self._dragging[1].drag(spot.x - self._dragging[2])
            return spot
        self._dragging = None
        found = spot.panel.find_widget(spot.x, spot.y) if spot else None
        self._hover(found[0] if found else None)
        if spot and found and self._down and not was_down:
            widget, x, _ = found
            if self._feel:
                self._feel(0.5, 0.02)
            if widget.press(x):
                self._dragging = spot.panel, widget, spot.x - x
        return spot

    @property
    def dragging(self) -> bool:
        return self._dragging is not None

    def rest(self) -> None:
        """What is held down when it next points at something is not a press."""
        self._down, self._dragging, self._poking = True, None, None
        self._hover(None)

    def _hover(self, widget: "Widget | None") -> None:
        if widget is not self._hovered:
            if self._hovered:
                self._hovered.hover(False)
            if widget:
                widget.hover(True)
            self._hovered = widget

    def _touched(self, panels: Iterable["Panel"], tip: Vec3) -> Spot | None:
        for panel in panels:
            spot = _meet(panel, tip, None)
            if (
                spot
                and abs(spot.distance) < _NEAR * self._player.rig.scale
                and panel.covers(spot.x, spot.y)
            ):
                return spot
        return None

    def _pointed_at(self, panels: Iterable["Panel"], ray: Pose) -> Spot | None:
        spots = (_meet(panel, ray.position, ray.forward) for panel in panels)
        ahead = [
            it
            for it in spots
            if it and it.distance > 0 and (self._dragging or it.panel.covers(it.x, it.y))
        ]
        spot = min(ahead, key=lambda it: (not it.panel.overlay, it.distance), default=None)
        if (
            spot
            and not spot.panel.overlay
            and not self._player.body.around.is_clear(
                ray.position, spot.point.lerp(ray.position, 1e-3)
            )
        ):
            return None
        return spot


def _meet(panel: "Panel", start: Vec3, direction: Vec3 | None) -> Spot | None:
    """Where a ray meets the front of a panel's plane or, with no direction, the nearest point."""
    origin, right, up = panel.axes()
    normal = right.cross(up).normalized()
    direction = direction or -normal
    if (approach := -direction.dot(normal)) < 1e-6:
        return None
    distance = (start - origin).dot(normal) / approach
    point = start + direction * distance
    offset = point - origin
    return Spot(
        panel, offset.dot(right) / right.dot(right), offset.dot(up) / up.dot(up), point, distance
    )
