"""The panel of sliders, with a lock and an isolate button for each parameter and each page."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from otolith.tuning.parameter import Parameter
from otolith.ui import style
from otolith.ui.controls import Button, Slider
from otolith.ui.panel import Panel
from otolith.ui.stack import Stack

if TYPE_CHECKING:
    from otolith.tuning.studio.studio import Studio

_ROWS = 7  # on a page
_SHARES = 6.2, 1, 1.35


class Switches(NamedTuple):
    names: frozenset[str]
    lock: Button
    isolate: Button


class Sliders:
    """The panel's bottom edge is at its parent's origin, so its tabs stay put as pages change."""

    def __init__(self, panel: Panel, parameters: Sequence[Parameter], studio: "Studio") -> None:
        self.panel, self._studio, self._count = panel, studio, len(parameters)
        self.sliders: dict[str, Slider] = {}
        self.switches: dict[str, Switches] = {}
        self.page_switches: dict[str, Switches] = {}
        self._members = dict(_paged(parameters))
        self._pages = {title: self._add_page(title) for title in self._members}
        self._values: Mapping[str, float] = {}
        self._title = first = next(iter(self._pages))
        panel.choice("", list(self._pages), first, self._turn_to).visible = len(self._pages) > 1
        for title in reversed(self._pages):  # lays each out now, and not inside a frame
            self._turn_to(title)

    def show_values(self, values: Mapping[str, float]) -> None:
        """Those on other pages can wait until they are seen."""
        self._values = values
        for it in self._members[self._title]:
            if values and self.sliders[it.name].value != values[it.name]:
                self.sliders[it.name].value = values[it.name]

    def show_locks(self, locked: Collection[str]) -> None:
        free = self.switches.keys() - locked
        for it in (*self.switches.values(), *self.page_switches.values()):
            it.lock.light(it.names.isdisjoint(free))
            it.isolate.light(bool(locked) and it.names == free)

    def _add_page(self, title: str) -> Stack:
        page, members = self.panel.section(), self._members[title]
        for it in members:
            line, slid = page.columns(*_SHARES), partial(self._studio.slide, it.name)
            self.sliders[it.name] = line.slider(
                spaced(it.name), it.low, it.high, it.default, slid, step=it.step
            )
            self.switches[it.name] = self._add_switches(line, [it.name])
        if 1 < len(members) < self._count:
            line = page.columns(*_SHARES)
            line.label("All of these", align="right", color=style.FAINT)
            self.page_switches[title] = self._add_switches(line, [it.name for it in members])
        return page

    def _add_switches(self, line: Stack, names: Sequence[str]) -> Switches:
        lock = line.button("Lock", partial(self._studio.toggle_lock, *names))
        isolate = line.button("Isolate", partial(self._studio.toggle_isolation, *names))
        isolate.enabled = self._count > 1
        return Switches(frozenset(names), lock, isolate)

    def _turn_to(self, title: str) -> None:
        self._title = title
        for each, page in self._pages.items():
            page.visible = each == title
        self.show_values(self._values)
        self.panel.position = 0, self.panel.extent[1] + 0.006, 0


def spaced(name: str) -> str:
    return name.replace("_", " ")


def _paged(parameters: Sequence[Parameter]) -> Iterator[tuple[str, list[Parameter]]]:
    """A page for each group, or several for a long one."""
    groups: dict[str, list[Parameter]] = {}
    for it in parameters:
        groups.setdefault(it.group or "Other", []).append(it)
    for title, members in groups.items():
        for page, start in enumerate(range(0, len(members), _ROWS), 1):
            yield title + f" ({page})" * (len(members) > _ROWS), members[start : start + _ROWS]
