"""Bodies of several parts. A part that moves within its body gives the body a new shape."""

import numpy as np
from numpy.typing import NDArray

from otolith.jit import borrowing_kernel
from otolith.scene.node import Node
from otolith.scene.table import NodeTable
from otolith.scene.transforms import Doubles


class Compounds:
    def __init__(self, table: NodeTable) -> None:
        self._table = table
        self._inner: dict[Node, list[Node]] = {}
        self._rows, self._seen = np.zeros(0, np.int64), np.zeros((0, 10))
        self._stale = False

    def add(self, root: Node, parts: tuple[Node, ...]) -> None:
        """Watch the parts, and the nodes that lead down to them from the root."""
        inner: dict[Node, None] = {}
        for part in parts:
            node: Node | None = part
            while node and node is not root and node not in inner:
                inner[node], node = None, node.parent
        if inner:
            self._inner[root], self._stale = list(inner), True

    def remove(self, root: Node) -> None:
        self._stale |= self._inner.pop(root, None) is not None

    def settle(self) -> None:
        """If any were added or removed, take every part to be where its body has it."""
        if self._stale:
            rows = [it.row for nodes in self._inner.values() for it in nodes if not it.removed]
            self._rows = np.array(rows, np.int64)
            self._seen, self._stale = self._table.local[self._rows], False

    def moved(self) -> list[Node]:
        table = self._table
        if not _any_differ(table.local, self._rows, self._seen):
            return []
        now = table.local[self._rows]
        rows, self._seen = self._rows[(now != self._seen).any(axis=1)], now
        return list(filter(None, map(table.nodes.__getitem__, rows.tolist())))


@borrowing_kernel
def _any_differ(local: Doubles, rows: NDArray[np.int64], seen: Doubles) -> bool:
    differ = False
    for index in range(len(rows)):
        for column in range(10):
            differ |= local[rows[index], column] != seen[index, column]
    return differ
