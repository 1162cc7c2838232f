"""Finding what is on the panels, as a person would: by what it says."""

from collections.abc import Iterator

import otolith as ot
from otolith.ui.controls import Button, Field, Slider, Toggle
from otolith.ui.text import Text
from otolith.ui.widget import Widget


def in_view(app: ot.App) -> Iterator[Widget]:
    """The buttons and fields that could be worked now."""
    for panel in app.ui.workable:
        yield from (target.widget for target in panel.targets)


def legible(app: ot.App) -> Iterator[str]:
    """All the text that is shown, wherever the player is looking."""
    for node in app.scene.table.nodes:
        if isinstance(node, Text) and node.shown and _opacity(node) > 0.3:
            yield node.text


def find(app: ot.App, text: str) -> Widget:
    widgets = list(in_view(app))
    found = [widget for widget in widgets if wording(widget) == text]
    if len(found) != 1:
        there = [words for widget in widgets if (words := wording(widget))]
        raise AssertionError(f"{len(found)} widgets that can be worked say {text!r}, among {there}")
    return found[0]


def wording(widget: Widget) -> str:
    if isinstance(widget, Field):
        return widget._label.text
    return widget.text if isinstance(widget, Button) else ""


def place_of(widget: Widget, value: float | None = None) -> ot.Vec3:
    """In the world: its middle, or where a slider has a value."""
    widget._panel.lay_out()
    across = widget.width / 2
    if isinstance(widget, Slider) and value is not None:
        across = widget.place_of(value)
    return ot.Vec3(*(widget.node.world_matrix @ (across, -widget.height / 2, 0, 1))[:3].tolist())


def is_set_to(widget: Widget, value: float | None) -> bool:
    return isinstance(widget, Toggle) and value is not None and widget.value == bool(value)


def _opacity(node: ot.Node | None) -> float:
    return node.opacity * _opacity(node.parent) if node else 1.0
