"""What the audit needs to know of each node, as arrays with a row for each of the scene's."""

from typing import Any

import numpy as np

from otolith.app import App
from otolith.audit.trace import Flags, Floats, Rows
from otolith.jit import kernel
from otolith.scene import Node
from otolith.scene.transforms import NONE, WEARER

FIXTURE, ON_HEAD, ON_HUD, _THEIR_OWN = 1, 2, 4, 8

_ANCHORS = ("head", ON_HEAD), ("HUD", ON_HUD), ("left hand", _THEIR_OWN), ("right hand", _THEIR_OWN)
FAINTEST = 0.3
"""Anything of less opacity is looked through."""

_MOVED = 0.01  # real metres
_NODE = np.dtype(
    [
        ("marks", "u1"),  # its own
        ("kind", "u1"),  # with its ancestors'
        ("counts", "?"),
        ("place", "f8", 3),
        ("placed_from", "f8", 3),  # where the head was when the app last put one near the other
        ("kept_up", "u1"),  # with a turning head, on so many looks running
    ],
    align=True,
)


class Census:
    """The engine's own furniture does not count, nor does what the player holds or wears."""

    def __init__(self, app: App) -> None:
        self._app = app
        self.nodes: Rows = np.zeros(1, _NODE)  # a ray that meets nothing looks up the last
        self._fixtures: set[Node] = set()
        self._fixture_rows = np.zeros(0, np.intp)
        self._anchors: list[tuple[Node, int]] = []
        self._moved_by: object = None

    def take(self) -> Flags:
        """Which rows count."""
        app, player, table = self._app, self._app.player, self._app.scene.table
        if (more := len(table.nodes) - len(self.nodes)) > 0:
            self.nodes = np.concatenate([self.nodes, np.zeros(more, _NODE)])
        if self._fixtures != app.scene.fixtures:
            self._fixtures = app.scene.fixtures.copy()
            self._fixture_rows = np.array([it.row for it in self._fixtures], np.intp)
            roots = {it.name: it for it in self._fixtures if it.parent is None}
            self._anchors = [(roots[name], mark) for name, mark in _ANCHORS if name in roots]
        marks = self.nodes["marks"]
        marks[:], marks[self._fixture_rows] = 0, FIXTURE
        own = [(it, _THEIR_OWN) for it in (player.worn, *(hand.held for hand in app.hands))]
        for node, mark in (*self._anchors, *own):
            if node and not node.removed:
                marks[node.row] |= mark
        put_there = player.vehicle is not None or player.moved_by is not self._moved_by
        self._moved_by, head = player.moved_by, player.head.position[:]
        _update(self.nodes, table.state, table.world, head, _MOVED * player.scale, put_there)
        return np.ascontiguousarray(self.nodes["counts"])


@kernel
def _update(
    nodes: Rows, state: Any, world: Floats, head: Any, tolerance: float, put_there: bool
) -> None:
    for row in range(len(nodes)):
        node, own = nodes[row], state[row]
        counted, node.counts = node.counts, False
        if own.look == NONE or own.shown < FAINTEST or not own.audience & WEARER:
            continue
        node.kind, engines, above = node.marks, node.marks & FIXTURE, own.parent
        while above != NONE:
            node.kind |= nodes[above].marks & ~FIXTURE
            engines, above = engines & nodes[above].marks, state[above].parent
        node.counts = not ((engines and not node.kind & ON_HUD) or node.kind & _THEIR_OWN)
        moved = put_there or not counted
        for axis in range(3):
            moved |= abs(world[row, 4 * axis + 3] - node.place[axis]) > tolerance
        if moved:
            for axis in range(3):
                node.place[axis], node.placed_from[axis] = world[row, 4 * axis + 3], head[axis]
        if not counted:
            node.kept_up = 0
