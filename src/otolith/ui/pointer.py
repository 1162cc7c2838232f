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


class Face:
    """A panel's plane on this frame, which every ray and fingertip is tried against."""

    __slots__ = ("_normal", "_origin", "_right", "_up", "panel")

    def __init__(self, panel: "Panel") -> None:
        self.panel = panel
        self._origin, self._right, self._up = panel.axes()
        self._normal = self._right.cross(self._up).normalized()

    def height_of(self, point: Vec3) -> float:
        (x, y, z), (a, b, c), (i, j, k) = point, self._origin, self._normal
        return (x - a) * i + (y - b) * j + (z - c) * k

    def nearest(self, point: Vec3) -> Spot | None:
        return self.meet(point, -self._normal)

    def meet(self, start: Vec3, direction: Vec3) -> Spot | None:
        """Where a line meets its front, even behind the start."""
        if (approach := -direction.dot(self._normal)) < 1e-6:
            return None
        distance, right, up = self.height_of(start) / approach, self._right, self._up
        point = start + direction * distance
        offset = point - self._origin
        x, y = offset.dot(right) / right.dot(right), offset.dot(up) / up.dot(up)
        return Spot(self.panel, x, y, point, distance)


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

    def _touched(self, faces: Iterable[Face], tip: Vec3) -> Spot | None:
        near = _NEAR * self._player.rig.scale
        spots = (face.nearest(tip) for face in faces if abs(face.height_of(tip)) < near)
        return next((it for it in spots if it and it.panel.covers(it.x, it.y)), None)

    def _pointed_at(self, faces: Iterable[Face], ray: Pose) -> Spot | None:
        start, forward = ray.position, ray.forward
        spots = (face.meet(start, forward) for face in faces if face.height_of(start) > 0)
        ahead = [it for it in spots if it and (self._dragging or it.panel.covers(it.x, it.y))]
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
