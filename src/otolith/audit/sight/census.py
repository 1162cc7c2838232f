"""What the audit needs to know of each node, as an array with a row for each of the scene's."""

import math
from typing import Any

import numpy as np

from otolith.app import App
from otolith.audit.sight.flow import crossing
from otolith.audit.sight.hits import Glance
from otolith.audit.sight.matrices import apply, columns, vector
from otolith.audit.trace import Floats, Rows
from otolith.jit import borrowing_kernel
from otolith.scene import Node, Survey
from otolith.spatial.kernels import V3, length, subtract

FIXTURE, ON_HEAD, ON_HUD, _THEIR_OWN = 1, 2, 4, 8

_ANCHORS = ("head", ON_HEAD), ("HUD", ON_HUD), ("left hand", _THEIR_OWN), ("right hand", _THEIR_OWN)
FAINTEST = 0.3
"""Anything of less opacity is looked through."""

_MOVED = 0.01  # real metres
_TURNING = 5.0  # degrees a second at which it shows whether a thing follows the head
_NODE = np.dtype(
    [
        ("place", "f8", 3),
        ("placed_from", "f8", 3),  # where the head was when the app last put one near the other
        ("votes", "i2"),  # of the rays that say it has kept up, less those that say not
        ("kept_up", "u1"),  # with a turning head, on so many looks running
        ("marks", "u1"),  # its own
        ("kind", "u1"),  # with its ancestors'
        ("counts", "?"),
    ],
    align=True,
)


class Census:
    """The engine's own furniture does not count, nor does what the player holds or wears."""

    def __init__(self, app: App, survey: Survey) -> None:
        self._app, self._survey = app, survey
        self.nodes: Rows = np.zeros(0, _NODE)
        self._fixtures = frozenset[Node]()
        self._fixture_rows = np.zeros(0, np.intp)
        self._anchors: list[tuple[Node, int]] = []
        self._moved_by: object = None

    def take(self, matrices: Floats) -> None:
        player, survey = self._app.player, self._survey
        if (more := len(matrices) - len(self.nodes)) > 0:
            self.nodes = np.concatenate([self.nodes, np.zeros(more, _NODE)])
        self._mark()
        put_there = player.vehicle is not None or player.moved_by is not self._moved_by
        self._moved_by = player.moved_by
        _update(
            self.nodes, survey.parents, survey.looks, survey.opacities, matrices,
            player.head.position[:], _MOVED * player.scale, put_there,
        )  # fmt: skip

    def notice_followers(self, hits: Rows, last: Floats, real: Floats, dt: float) -> None:
        """Some are moved along with the head by the app's own code. The matrices lead to where the
        view was `dt` ago, and to where the head's own motion alone would have had it."""
        if (real.trace() - 2) / 2 <= math.cos(math.radians(_TURNING) * dt):
            _vote(self.nodes, hits, last, real, dt)

    def describe(self, glance: Glance, world_from_head: Floats) -> None:
        for hits in glance:
            _describe(self.nodes, hits, world_from_head, self._app.player.scale)

    def _mark(self) -> None:
        app, row_of, marks = self._app, self._survey.row_of, self.nodes["marks"]
        if self._fixtures != (fixtures := self._survey.fixtures):
            self._fixtures = fixtures
            self._fixture_rows = np.array(list(map(row_of, fixtures)), np.intp)
            roots = {it.name: it for it in fixtures if it.parent is None}
            self._anchors = [(roots[name], mark) for name, mark in _ANCHORS if name in roots]
        marks[:], marks[self._fixture_rows] = 0, FIXTURE
        own = [(it, _THEIR_OWN) for it in (app.player.worn, *(hand.held for hand in app.hands))]
        for node, mark in (*self._anchors, *own):
            if node and not node.removed:
                marks[row_of(node)] |= mark


@borrowing_kernel
def _update(
    nodes: Rows,
    parents: Any,
    looks: Any,
    opacities: Floats,
    matrices: Floats,
    head: V3,
    tolerance: float,
    put_there: bool,
) -> None:
    for row in range(len(nodes)):
        node = nodes[row]
        counted, node.counts = node.counts, False
        if looks[row] < 0 or opacities[row] < FAINTEST:
            continue
        node.kind, engines, above = node.marks, node.marks & FIXTURE, parents[row]
        while above >= 0:
            node.kind |= nodes[above].marks & ~FIXTURE
            engines, above = engines & nodes[above].marks, parents[above]
        node.counts = not ((engines and not node.kind & ON_HUD) or node.kind & _THEIR_OWN)
        moved = put_there or not counted
        for axis in range(3):
            moved |= abs(matrices[row, axis, 3] - node.place[axis]) > tolerance
        if moved:
            for axis in range(3):
                node.place[axis], node.placed_from[axis] = matrices[row, axis, 3], head[axis]
        if not counted:
            node.kept_up = 0


@borrowing_kernel
def _vote(nodes: Rows, hits: Rows, last: Floats, real: Floats, dt: float) -> None:
    for hit in hits:
        if hit.row >= 0:
            point = vector(hit.now)
            if_still = length(crossing(point, apply(columns(real), point), dt))
            seen = length(crossing(point, apply(columns(last), vector(hit.before)), dt))
            nodes[hit.row].votes += 1 if seen < 0.1 * if_still else -1
    for hit in hits:
        if hit.row >= 0 and nodes[hit.row].votes:
            node = nodes[hit.row]
            node.kept_up, node.votes = min(node.kept_up + 1, 2) if node.votes > 0 else 0, 0


@borrowing_kernel
def _describe(nodes: Rows, hits: Rows, world_from_head: Floats, scale: float) -> None:
    for hit in hits:
        if hit.row >= 0:
            node, place = nodes[hit.row], apply(columns(world_from_head), vector(hit.now))
            then = length(subtract(place, vector(node.placed_from))) / scale
            hit.kind, hit.follows = node.kind, node.kind & ON_HEAD > 0 or node.kept_up >= 2
            hit.put_there = hit.follows or then < hit.depth + 0.05
