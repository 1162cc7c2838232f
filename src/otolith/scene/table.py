"""The arrays behind the nodes, a row each."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np

from otolith.scene.pool import Pool, Span
from otolith.scene.transforms import (
    NONE,
    REST,
    SHADOW,
    SPECTATOR,
    STATE,
    WEARER,
    Records,
    current_matrix,
    resolve,
)

if TYPE_CHECKING:
    from otolith.scene.node import Node

_FRESH = np.zeros((), STATE)
_FRESH["parent"] = _FRESH["look"] = _FRESH["deformer"] = NONE
_FRESH["seen_by"] = WEARER | SHADOW | SPECTATOR
_FRESH["color"] = _FRESH["opacity"] = _FRESH["visible"] = _FRESH["casts_shadow"] = 1
_FRESH_BYTES, _REST_CELLS = _FRESH.tobytes(), np.array(REST).data
_STATE_SIZE = STATE.itemsize


class NodeTable:
    def __init__(self) -> None:
        self.nodes: list[Node | None] = []
        self.local = np.zeros((0, 10))
        """Position, rotation and scale, relative to the parent."""
        self.world = np.zeros((0, 12))
        """World matrices as three rows of four, as of the last `resolve`."""
        self.state: Records = np.zeros(0, STATE)
        self.fields: dict[str, Any] = {}
        """A memoryview of each column of `state`, which is quicker for one value than NumPy."""
        self.revision = 0
        self.links = Pool("i4")
        """Rows that skins and clips refer to. One becomes NONE when its node is removed."""
        self._linked: set[int] = set()
        self._seen = np.zeros((0, 10))
        self._free: list[int] = []
        self._grow()

    def allocate(self, node: "Node") -> int:
        if self._free:
            row = self._free.pop()
            self.nodes[row] = node
        else:
            if (row := len(self.nodes)) == len(self.local):
                self._grow()
            self.nodes.append(node)
            self._reset(row)
        self._seen_x[row] = math.nan  # differs from anything, so the row counts as moved
        return row

    def release(self, row: int) -> None:
        self.nodes[row] = None
        self._reset(row)
        self._free.append(row)
        if row in self._linked:
            self._linked.remove(row)
            self.links.array[self.links.array == row] = NONE

    def link(self, rows: list[int]) -> Span:
        self._linked.update(rows)
        return self.links.add(rows)

    def cells(self, row: int) -> "memoryview[float]":
        """A row of `local`. A memoryview takes a Python float three times faster than NumPy."""
        return self._cells[10 * row : 10 * row + 10]

    def set_parent(self, row: int, parent: int) -> None:
        self.fields["parent"][row] = parent
        self._seen_x[row] = math.nan

    def set_color(self, row: int, linear: tuple[float, float, float]) -> None:
        self._red[row], self._green[row], self._blue[row] = linear

    def resolve(self) -> "Node | None":
        """Compute every world matrix. Returns a node whose transform is not valid, if any."""
        self.revision += 1
        arrays = self.local, self._seen, self.world, self.state, self._chain
        row = resolve(*arrays, len(self.nodes), self.revision)
        return None if row == NONE else self.nodes[row]

    def current_matrix(self, row: int) -> tuple[float, ...]:
        return current_matrix(self.local, self.state, row)

    def warm_up(self) -> None:
        current_matrix(np.array([REST]), _FRESH.reshape(1), 0)

    def _reset(self, row: int) -> None:
        self._cells[10 * row : 10 * row + 10] = _REST_CELLS
        self._state_bytes[_STATE_SIZE * row : _STATE_SIZE * (row + 1)] = _FRESH_BYTES
        self._seen_x[row] = math.nan

    def _grow(self) -> None:
        rows = max(256, 4 * len(self.local))
        for name in ("local", "_seen", "world", "state"):
            old = getattr(self, name)
            new = np.zeros((rows, *old.shape[1:]), old.dtype)
            new[: len(old)] = old
            setattr(self, name, new)
        self._chain = np.zeros(rows, np.int32)
        self._cells = self.local.reshape(-1).data.cast("B").cast("d")
        self._state_bytes = self.state.view(np.uint8).data
        self._seen_x: Any = self._seen[:, 0].data
        self.fields = {name: self.state[name].data for name in STATE.names or ()}
        self._red, self._green, self._blue = (it.data for it in self.state["color"].T)
        for row, node in enumerate(self.nodes):
            if node is not None:
                node._cells = self.cells(row)
