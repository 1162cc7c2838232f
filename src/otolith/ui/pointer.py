"""Working panels by a ray or by a fingertip."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from otolith.player import PlayerMotion
from otolith.spatial import Pose, Vec3
from otolith.ui.face import Face, Spot

if TYPE_CHECKING:
    from otolith.ui.panel import Panel
    from otolith.ui.widget import Widget

# Real metres in front of a panel.
_NEAR, _TOUCHING, _LIFTED = 0.08, 0.008, 0.02


class Pointer:
    """A press acts at once, since pulling a trigger shakes the aim. A slider is then dragged."""

    def __init__(self, player: PlayerMotion, feel: Callable[[float, float], None] | None) -> None:
        self._player, self._feel = player, feel
        self._hovered: Widget | None = None
        self._dragging: tuple[Panel, Widget, float] | None = None
        self._down = True
        self._poking: tuple[Panel, int] | None = None

    def update(self, faces: list[Face], ray: Pose, tip: Vec3 | None, pressing: bool) -> Spot | None:
        """Returns the place that the ray or the fingertip is on."""
        rig, was_down = self._player.rig, self._down
        among = [it for it in faces if it.panel is self._dragging[0]] if self._dragging else faces
        if self._dragging and not (self._dragging[1].visible and among):
            self._dragging, among = None, faces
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
        found = spot.panel.target_at(spot.x, spot.y) if spot else None
        self._hover(found.widget if found else None)
        if spot and found and self._down and not was_down:
            if self._feel:
                self._feel(0.5, 0.02)
            if found.widget.press(spot.x - found.left):
                self._dragging = spot.panel, found.widget, found.left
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

    def _touched(self, faces: list[Face], tip: Vec3) -> Spot | None:
        for face in faces:
            if spot := face.touched(tip, _NEAR * self._player.rig.scale):
                return spot
        return None

    def _pointed_at(self, faces: list[Face], ray: Pose) -> Spot | None:
        start, forward, first = ray.position, ray.forward, None
        for face in faces:
            spot = face.met(start, forward)
            if spot and (self._dragging or spot.panel.covers(spot.x, spot.y)):
                first = min(first, spot, key=_depth) if first else spot
        around = self._player.body.around
        if first and around.world and not first.panel.overlay:
            return first if around.is_clear(start, first.point.lerp(start, 1e-3)) else None
        return first


def _depth(spot: Spot) -> tuple[bool, float]:
    return not spot.panel.overlay, spot.distance
