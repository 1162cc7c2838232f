"""Widgets one after another, down or across, and the calls that add them."""

from collections.abc import Callable, Sequence
from itertools import chain, repeat
from typing import TYPE_CHECKING, Any, TypeVar

from otolith.assets import ColorLike
from otolith.scene import Node
from otolith.signals import callback
from otolith.spatial import positive
from otolith.ui import style
from otolith.ui.controls import Button, Choice, Field, Slider, Toggle
from otolith.ui.displays import Label, Picture
from otolith.ui.text.node import Align
from otolith.ui.widget import Widget, put

if TYPE_CHECKING:
    from otolith.ui.panel import Panel

T = TypeVar("T")
W = TypeVar("W", bound=Widget)


class Holder:
    """The calls of a panel, and of the columns and sections on it."""

    __slots__ = ()

    def _holder(self) -> "Stack":
        raise NotImplementedError

    def label(
        self,
        text: object,
        *,
        size: float = 1.0,
        align: Align = "left",
        color: ColorLike = style.TEXT,
    ) -> Label:
        """Wrapped text. `size` is relative to the panel's."""
        return self._holder().add(Label, text, size, align, color)

    def image(self, source: Any) -> Picture:
        """An image or its file, an array, a texture or a matplotlib figure."""
        return self._holder().add(Picture, source)

    def button(self, text: object, on_click: Callable[[], object] | None = None) -> Button:
        on_click = on_click and callback(on_click)
        button = self._holder().add(Button, text)
        if on_click:
            button.on_click(lambda _: on_click())
        return button

    def toggle(
        self, label: object, value: bool = False, on_change: Callable[[bool], object] | None = None
    ) -> Toggle:
        return _listened(self._holder().add(Toggle, label, value), on_change)

    def slider(
        self,
        label: object,
        low: float = 0.0,
        high: float = 1.0,
        value: float | None = None,
        on_change: Callable[[float], object] | None = None,
        *,
        step: float | None = None,
    ) -> Slider:
        return _listened(self._holder().add(Slider, label, low, high, value, step), on_change)

    def choice(
        self,
        label: object,
        options: Sequence[T],
        value: T | None = None,
        on_change: Callable[[T], object] | None = None,
    ) -> Choice[T]:
        """Nothing is chosen until `value` is given or someone chooses."""
        return _listened(self._holder().add(Choice, label, options, value), on_change)

    def columns(self, *shares: float) -> "Stack":
        """What is added to this stands side by side. Each takes its share of the width, or 1."""
        return self._holder().add(Stack, True, [positive(it, "a column's share") for it in shares])

    def section(self) -> "Stack":
        """What is added to this can be hidden, disabled or removed together."""
        return self._holder().add(Stack, False)

    def clear(self) -> None:
        for widget in self._holder().widgets:
            if not widget.node.removed:
                widget.remove()


class Stack(Widget, Holder):
    def __init__(
        self, panel: "Panel", parent: Node, across: bool, shares: Sequence[float] = ()
    ) -> None:
        super().__init__(panel, parent)
        self.widgets: list[Widget] = []
        self._across, self._shares = across, shares

    def add(self, kind: type[W], *arguments: object) -> W:
        before = self.node.children
        try:
            widget = kind(self._panel, self.node, *arguments)
        except BaseException:
            for half_made in set(self.node.children) - set(before):
                half_made.remove()
            raise
        self.widgets.append(widget)
        self._panel.needs_layout()
        return widget

    def arrange(self, width: float) -> None:
        self.widgets = [widget for widget in self.widgets if not widget.node.removed]
        shares = zip(self.widgets, chain(self._shares, repeat(1.0)), strict=False)
        shown = {widget: share for widget, share in shares if widget.visible}
        each = (width + style.GAP) / (sum(shown.values()) if self._across and shown else 1)
        self.width, self.height, left = width, 0.0, 0.0
        for index, (widget, share) in enumerate(shown.items()):
            widget.arrange(max(each * share - style.GAP, 0.1))
            top = 0.0 if self._across or not index else self.height + style.GAP
            put(widget.node, left, -top)
            self.height = max(self.height, top + widget.height)
            left += each * share * self._across

    def _held(self) -> Sequence[Widget]:
        return self.widgets

    def _holder(self) -> "Stack":
        return self


F = TypeVar("F", bound=Field[Any])


def _listened(field: F, listener: Callable[[Any], object] | None) -> F:
    if listener:
        field.on_change(listener)
    return field
