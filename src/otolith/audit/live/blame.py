"""Finding the lines that move a vehicle, a platform or the scenery.

A node's setters leave no trace, which is why they are fast. So one frame, now and then, is run
under Python's line tracer, and the suspects are looked at after each of the user's lines.
"""

import os
import site
import sys
import sysconfig
from pathlib import Path
from types import FrameType
from typing import Any, Literal, TypeAlias

import otolith
from otolith.scene import Batch, Node, Survey

Deed: TypeAlias = Literal["moved", "turned"]

_MOST_LINES = 3000  # in a frame, since each is many times slower
_OURS = Path(otolith.__file__).parent
_FOLDERS = _OURS, sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()
_LIBRARIES = *(f"{folder}{os.sep}" for folder in _FOLDERS), "<frozen", "<string>"
_DEMOS = f"{_OURS / 'demos'}{os.sep}"


class Blame:
    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self.lines = {"": 0}
        """Each "file:number", and the number that stands for it."""
        self._found: dict[tuple[Node, Deed], int] = {}
        self._states: dict[Node, tuple[object, object]] = {}
        self._left = 0
        self._last: tuple[str, int] | None = None

    def number(self, place: tuple[str, int] | None) -> int:
        line = f"{place[0]}:{place[1]}" if place else ""
        return self.lines.setdefault(line, len(self.lines))

    def culprit(self, node: Node | None, deed: Deed) -> int:
        """The line that last did this to a node, or else did the other. Zero if none has."""
        if node is None:
            return 0
        found = self._found
        return (
            found.get((node, deed)) or found.get((node, "moved")) or found.get((node, "turned"), 0)
        )

    @property
    def is_tracing(self) -> bool:
        return bool(self._states)

    def start(self, suspects: list[Node]) -> None:
        self._states = {node: self._state(node) for node in suspects}
        self._left, self._last = _MOST_LINES, None
        self._others_tracer = sys.gettrace()  # a debugger's, or a coverage tool's
        self._running: list[tuple[FrameType, Any]] = []
        frame: FrameType | None = sys._getframe()
        while frame := frame and frame.f_back:  # a script's own loop is already under way
            if _is_the_users(frame):
                self._running.append((frame, frame.f_trace))
                frame.f_trace = self._on_line
        sys.settrace(self._on_call)

    def enter_engine(self) -> None:
        """What physics and animation are about to move is not the doing of `app.step()`'s line."""
        if self._states:
            self._on_line(sys._getframe(), "line", None)

    def stop(self) -> None:
        if self._states:
            sys.settrace(self._others_tracer)
            for frame, tracer in self._running:
                frame.f_trace = tracer
            self._states, self._running = {}, []

    def _on_call(self, frame: FrameType, event: str, _: object) -> Any:
        return self._on_line if self._left and _is_the_users(frame) else None

    def _on_line(self, frame: FrameType, event: str, _: object) -> Any:
        if not (self._left and self._states):
            return None
        self._left -= 1
        for node, before in self._states.items():
            now = self._states[node] = before if node.removed else self._state(node)
            deeds: tuple[Deed, Deed] = "moved", "turned"
            for deed, was, has_become in zip(deeds, before, now, strict=True):
                if self._last and was != has_become:
                    self._found[node, deed] = self.number(self._last)
        here = frame.f_back if event == "return" else frame
        self._last = (
            (here.f_code.co_filename, here.f_lineno) if here and _is_the_users(here) else None
        )
        return self._on_line

    def _state(self, node: Node) -> tuple[object, object]:
        matrix, survey, members = node.world_matrix, self._survey, None
        if isinstance(node, Batch) and (number := survey.looks[survey.row_of(node)]) >= 0:
            look = survey.appearance(number)
            members = look and look.copies["positions"][:64].tobytes()
        return (matrix[:3, 3].tobytes(), members), matrix[:3, :3].tobytes()


def _is_the_users(frame: FrameType) -> bool:
    file = frame.f_code.co_filename
    return file.startswith(_DEMOS) or not file.startswith(_LIBRARIES)
