"""Widgets that people work. Assigning `value` shows it, and does not call the listeners."""

import math
from collections.abc import Sequence
from numbers import Integral
from typing import TYPE_CHECKING, Generic, TypeVar

from otolith.scene import Node
from otolith.signals import Signal
from otolith.spatial import number, one_of, positive
from otolith.ui import style
from otolith.ui.style import GAP, ROW
from otolith.ui.widget import Widget, put

if TYPE_CHECKING:
    from otolith.ui.panel import Panel

T = TypeVar("T")

_LABEL_SHARE = 0.3


class Button(Widget):
    interactive = True

    def __init__(self, panel: "Panel", parent: Node, text: object) -> None:
        super().__init__(panel, parent)
        self.on_click = Signal["Button"]()
        self._face, self._words = self._plate(1), self._text(text, "center")
        self._lit, self.natural_width = False, self._words.extent[0] + 2 * GAP

    @property
    def text(self) -> str:
        return self._words.text

    @text.setter
    def text(self, text: object) -> None:
        self._words.width, self._words.text = None, text
        self.natural_width = self._words.extent[0] + 2 * GAP
        self._panel.needs_layout()

    def light(self, lit: bool) -> None:
        if lit != self._lit:
            self._lit = lit
            self._paint()

    def arrange(self, width: float) -> None:
        self._words.width = max(width - GAP, 0.1)
        self.width, self.height = width, max(ROW, self._words.extent[1] + GAP)
        put(self._face, width / 2, -self.height / 2, (width, self.height))
        put(self._words, width / 2, -self.height / 2)

    def press(self, x: float) -> bool:
        self.on_click.emit(self)
        return False

    def _paint(self) -> None:
        self._face.color = (
            style.ACCENT if self._lit else style.HOVERED if self._hovered else style.CONTROL
        )


class Field(Widget, Generic[T]):
    """A value with its name to the left."""

    interactive = True
    _value: T

    def __init__(self, panel: "Panel", parent: Node, label: object) -> None:
        super().__init__(panel, parent)
        self.on_change = Signal[T]()
        self._label = self._text(label)

    @property
    def value(self) -> T:
        return self._value

    @value.setter
    def value(self, value: T) -> None:
        self._value = self._checked(value)
        self._paint()

    def _checked(self, value: T) -> T:
        raise NotImplementedError

    def _choose(self, value: T) -> None:
        before, self.value = self._value, value
        if self._value != before:
            self.on_change.emit(self._value)

    def _fit_label(self, width: float, room: float) -> float:
        """Returns where the rest may start."""
        self._label.width = max(room - GAP, 0.1)
        self.width, self.height = width, max(ROW, self._label.extent[1])
        put(self._label, 0, -self.height / 2)
        return room if self._label.text else 0.0


class Toggle(Field[bool]):
    def __init__(self, panel: "Panel", parent: Node, label: object, value: bool) -> None:
        super().__init__(panel, parent, label)
        self._track, self._knob = self._plate(1), self._plate(2, style.TEXT)
        self.value = value

    def arrange(self, width: float) -> None:
        self._fit_label(width, width - 3)
        put(self._track, width - 1.4, -self.height / 2, (2.8, 1.5), corner=1)
        self._paint()

    def press(self, x: float) -> bool:
        self._choose(not self._value)
        return False

    def _checked(self, value: bool) -> bool:
        return bool(value)

    def _paint(self) -> None:
        self._track.color = (
            style.ACCENT if self._value else style.HOVERED if self._hovered else style.CONTROL
        )
        side = 1.25 if self._hovered else 1.1
        put(
            self._knob,
            self.width - (0.75 if self._value else 2.05),
            -self.height / 2,
            (side, side),
            corner=1,
        )


class Slider(Field[float]):
    def __init__(
        self,
        panel: "Panel",
        parent: Node,
        label: object,
        low: float,
        high: float,
        value: float | None,
        step: float | None,
    ) -> None:
        self._low = number(low, "a slider's low end")
        self._high = self._low + positive(high - low, "a slider's high end less its low end")
        self._step = None if step is None else positive(step, "step")
        self._is_whole = all(isinstance(it, Integral) for it in (low, high, step))
        start = self._checked(low if value is None else value)
        super().__init__(panel, parent, label)
        self._track, self._filled = self._plate(1), self._plate(2, style.ACCENT)
        self._knob, self._readout = self._plate(3, style.TEXT), self._text("", "right")
        self._left, self._length = 0.0, 1.0
        self.value = start

    def arrange(self, width: float) -> None:
        self._left = self._fit_label(width, _LABEL_SHARE * width) + 0.6
        self._length = max(width - self._left - 3.8, 0.1)
        put(self._track, self._left + self._length / 2, -self.height / 2, (self._length, 0.4))
        put(self._readout, width, -self.height / 2)
        self._paint()

    def press(self, x: float) -> bool:
        on_track = self._left - 0.8 <= x <= self._left + self._length + 0.8
        if on_track:
            self.drag(x)
        return on_track

    def drag(self, x: float) -> None:
        share = min(max((x - self._left) / self._length, 0.0), 1.0)
        self._choose(self._high if share == 1 else self._low + share * (self._high - self._low))

    def place_of(self, value: float) -> float:
        """How far across the knob is, at a value."""
        share = (self._checked(value) - self._low) / (self._high - self._low)
        return self._left + share * self._length

    def _checked(self, value: float) -> float:
        value = number(value, "a slider's value", self._low, self._high)
        if self._step:
            steps = round((value - self._low) / self._step)
            value = min(round(self._low + steps * self._step, 12), self._high)
        return int(value) if self._is_whole else value

    def _paint(self) -> None:
        filled = self.place_of(self._value) - self._left
        put(self._filled, self._left + filled / 2, -self.height / 2, (1, 0.4), corner=0)
        self._filled.scale = filled, 1, 1
        side = 1.35 if self._hovered else 1.1
        put(self._knob, self._left + filled, -self.height / 2, (side, side), corner=1)
        digits = max(2 - math.floor(math.log10(self._high - self._low)), 0)
        self._readout.text = f"{self._value if self._step else round(self._value, digits):g}"


class Choice(Field[T | None]):
    """One of several options, side by side and on as many lines as they need."""

    interactive = False  # its buttons are

    def __init__(
        self, panel: "Panel", parent: Node, label: object, options: Sequence[T], value: T | None
    ) -> None:
        self._options = list(options)
        if not self._options or isinstance(options, str):
            raise ValueError(f"a choice needs a list of options, not {options!r}")
        self._checked(value)
        super().__init__(panel, parent, label)
        self.buttons = [Button(panel, self.node, option) for option in self._options]
        for button in self.buttons:
            button.on_click(lambda button: self._choose(self._options[self.buttons.index(button)]))
        self.value = value

    def arrange(self, width: float) -> None:
        left, gap = self._fit_label(width, _LABEL_SHARE * width), GAP / 2
        fit = (width - left + gap) // (max(button.natural_width for button in self.buttons) + gap)
        columns = math.ceil(len(self.buttons) / math.ceil(len(self.buttons) / max(fit, 1)))
        each, top = (width - left + gap) / columns, 0.0
        for first in range(0, len(self.buttons), columns):
            line = self.buttons[first : first + columns]
            for column, button in enumerate(line):
                button.arrange(each - gap)
                put(button.node, left + column * each, -top)
            top += max(button.height for button in line) + gap
        self.height = max(self.height, top - gap)

    def _held(self) -> Sequence[Widget]:
        return self.buttons

    def _checked(self, value: T | None) -> T | None:
        return None if value is None else one_of(value, "a choice's value", self._options)

    def _paint(self) -> None:
        for option, button in zip(self._options, self.buttons, strict=True):
            button.light(option == self._value)
