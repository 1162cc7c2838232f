"""The studio's panel. It shows things and reports presses, and decides nothing."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import groupby
from typing import NamedTuple, Protocol

import otolith as ot
from otolith.tuning.parameter import Parameter
from otolith.tuning.studio.moves import Outcome
from otolith.tuning.studio.tunable import Tunable
from otolith.ui import style
from otolith.ui.controls import Button, Slider
from otolith.ui.stack import Stack

_ROWS = 7  # on a page
_SHARES = 6.2, 1, 1.35
# To the left of the subject and within an arm's reach, in real metres from the eyes.
_PLACE = ot.Pose(rotation=ot.Quat.from_euler(yaw=29)) @ ot.Pose((0, 0.17, -0.75))


class Actions(Protocol):
    def rate(self, liked: bool) -> None: ...
    def dismiss(self) -> None: ...
    def slide(self, name: str, value: float) -> None: ...
    def toggle_lock(self, *names: str) -> None: ...
    def toggle_isolation(self, *names: str) -> None: ...
    def show_best(self) -> None: ...
    def export(self, best: bool = True) -> None: ...
    def undo(self) -> None: ...


class Row(NamedTuple):
    """For one parameter or, with no slider, for a whole page of them."""

    names: tuple[str, ...]
    slider: Slider | None
    lock: Button
    isolate: Button


class Menu:
    def __init__(self, tunable: Tunable, actions: Actions) -> None:
        app, self._actions = tunable.app, actions
        self._player, self._count = app.player, len(tunable.parameters)
        self.panel = panel = app.ui.panel(width=0.54, text_size=0.016, parent=app.player.room_node)
        app.scene.fixture(panel)
        panel.label(tunable.question, size=1.25)
        self._hint = panel.label("Point at one, or click on it.")
        self._about_one = panel.section()
        verdicts = self._about_one.columns()
        verdicts.button("Thumbs up", partial(actions.rate, True))
        verdicts.button("Thumbs down", partial(actions.rate, False))
        verdicts.button("Dismiss" if len(tunable.subjects) > 1 else "Skip", actions.dismiss)

        self.rows: dict[str, Row] = {}
        """By the parameter's name."""
        self.page_rows: dict[str, Row] = {}
        pages = dict(_paged(tunable.parameters))
        tabs = self._about_one.choice("", list(pages), next(iter(pages)), self._turn_to)
        tabs.visible = len(pages) > 1
        self._pages = {title: self._add_page(title, it) for title, it in pages.items()}

        self._status, self._message = panel.label("", color=style.FAINT), panel.label("")
        footer = panel.columns()
        footer.button("Undo", actions.undo)
        footer.button("Show best", actions.show_best)
        footer.button("Export best", actions.export)
        self._export_one = footer.button("Export this", partial(actions.export, False))
        self._values: Mapping[str, float] | None = None
        self._turn_to(next(iter(pages)))

    def come_to_player(self, towards: ot.Vec3 | None = None) -> None:
        """Stand beside the line from the player to a place, or beside their line of sight."""
        player = self._player
        head = player.head.upright()
        if towards is not None and (way := (towards - head.position).flat).length:
            head = ot.Pose(head.position, ot.Quat.facing(way))
        self.panel.world_pose = head @ ot.Pose(_PLACE.position * player.scale, _PLACE.rotation)

    def show_values(self, values: Mapping[str, float] | None) -> None:
        """Those of the selected subject, if there is one."""
        self._hint.visible = values is None
        self._about_one.visible = self._export_one.enabled = values is not None
        self._values = values
        for name in self._pages[self._page][1] if values else ():  # the rest can wait to be seen
            if values and (slider := self.rows[name].slider) and slider.value != values[name]:
                slider.value = values[name]

    def show_outcome(self, outcome: Outcome) -> None:
        locked = outcome.locked.keys()
        for row in (*self.rows.values(), *self.page_rows.values()):
            rest = self._count - len(row.names)
            row.lock.light(locked >= set(row.names))
            row.isolate.light(0 < rest == len(locked) and locked.isdisjoint(row.names))
        matters = ", ".join(map(_spaced, outcome.matters))
        status = f"{outcome.rated} rated, {len(locked)} of {self._count} locked."
        self._status.text = status + f" What matters most: {matters}." * bool(matters)
        self._message.text = outcome.message or self._message.text

    def _add_page(self, title: str, parameters: Sequence[Parameter]) -> tuple[Stack, list[str]]:
        page = self._about_one.section()
        for it in parameters:
            line = page.columns(*_SHARES)
            slid = partial(self._slid, it)
            slider = line.slider(_spaced(it.name), it.low, it.high, None, slid, step=it.step)
            self.rows[it.name] = self._finish_row(line, [it], slider)
        if 1 < len(parameters) < self._count:
            line = page.columns(*_SHARES)
            line.label("All of these", align="right", color=style.FAINT)
            self.page_rows[title] = self._finish_row(line, parameters, None)
        return page, [it.name for it in parameters]

    def _finish_row(self, line: Stack, members: Sequence[Parameter], slider: Slider | None) -> Row:
        names = tuple(it.name for it in members)
        lock = line.button("Lock", partial(self._actions.toggle_lock, *names))
        isolate = line.button("Isolate", partial(self._actions.toggle_isolation, *names))
        isolate.enabled = self._count > 1
        return Row(names, slider, lock, isolate)

    def _slid(self, parameter: Parameter, value: float) -> None:
        self._message.text = parameter.about
        self._actions.slide(parameter.name, value)

    def _turn_to(self, title: str) -> None:
        self._page = title
        for each, (page, _) in self._pages.items():
            page.visible = each == title
        self.show_values(self._values)


def _paged(parameters: Sequence[Parameter]) -> Iterator[tuple[str, list[Parameter]]]:
    """A page for each group, or several for a long one."""
    titles = [it.group or "Other" for it in parameters]
    pairs = sorted(zip(titles, parameters, strict=True), key=lambda it: titles.index(it[0]))
    for title, group in groupby(pairs, key=lambda it: it[0]):
        members = [parameter for _, parameter in group]
        for page, start in enumerate(range(0, len(members), _ROWS), 1):
            yield title + f" ({page})" * (len(members) > _ROWS), members[start : start + _ROWS]


def _spaced(name: str) -> str:
    return name.replace("_", " ")
