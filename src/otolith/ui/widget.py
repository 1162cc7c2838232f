"""What all the things on a panel share.

A widget's node is at its top left corner, with x to the right and y up, in ems of the panel's text.
"""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from otolith.assets import ColorLike, Material
from otolith.scene import Node
from otolith.settings import Spelt
from otolith.ui import style
from otolith.ui.text.node import Align, Text

if TYPE_CHECKING:
    from otolith.ui.panel import Panel


class Target(NamedTuple):
    """A widget that takes presses, and its top left corner on the panel."""

    widget: "Widget"
    left: float
    top: float


class Widget(Spelt):
    interactive = False

    def __init__(self, panel: "Panel", parent: Node) -> None:
        self._panel = panel
        self.node = panel.make_part(parent)
        self.width = self.height = 0.0
        self._hovered, self._enabled = False, True

    @property
    def visible(self) -> bool:
        """A hidden widget takes no room."""
        return not self.node.removed and self.node.visible

    @visible.setter
    def visible(self, visible: bool) -> None:
        if visible != self.node.visible:
            self.node.visible = visible
            self._panel.needs_layout()

    @property
    def enabled(self) -> bool:
        return self._enabled

    @enabled.setter
    def enabled(self, enabled: bool) -> None:
        self._enabled, self.node.opacity = bool(enabled), 1.0 if enabled else 0.25
        self._panel.forget_targets()

    def remove(self) -> None:
        self.node.remove()
        self._panel.needs_layout()

    def arrange(self, width: float) -> None:
        """Fit a width, and set `height`."""
        raise NotImplementedError

    def targets(self, left: float = 0.0, top: float = 0.0) -> Iterator[Target]:
        """Itself or what it holds, as far as they can be worked, given its holder's corner."""
        if self.visible and self._enabled:
            x, y, _ = self.node.position
            if self.interactive:
                yield Target(self, left + x, top + y)
            for widget in self._held():
                yield from widget.targets(left + x, top + y)

    def hover(self, hovered: bool) -> None:
        self._hovered = hovered
        if not self.node.removed:
            self._paint()

    def press(self, x: float) -> bool:
        """Returns whether it is now being dragged."""
        return False

    def drag(self, x: float) -> None:
        pass

    def _held(self) -> "Sequence[Widget]":
        return ()

    def _paint(self) -> None:
        pass

    def _plate(
        self, layer: int, color: ColorLike = style.CONTROL, material: Material = style.FLAT
    ) -> Node:
        return self._panel.make_part(self.node, layer, color=color, material=material)

    def _text(self, text: object, align: Align = "left", size: float = 1.0) -> Text:
        return self._panel.make_text(self.node, text, size, align)


def put(
    node: Node,
    x: float,
    y: float,
    size: tuple[float, float] | None = None,
    corner: float = style.CORNER,
) -> None:
    """Place a part, keeping its layer. With a size, it becomes a plate."""
    node.position = x, y, node.position.z
    if size:
        node.mesh = style.plate(round(size[0], 4), round(size[1], 4), corner)
