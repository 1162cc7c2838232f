"""Finding what has changed in the scene's arrays, by comparing them with what a page was sent."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from otolith.assets.rows import Floats
from otolith.devices.browser import wire
from otolith.devices.browser.wire import CASTS_SHADOW, OVERLAY
from otolith.jit import borrowing_kernel
from otolith.scene.table import NodeTable
from otolith.scene.transforms import Doubles, Records

Words = NDArray[np.uint32]

_MOVE, _STATE = 11, len(wire.STATE_FIELDS)


class SentArray:
    def __init__(self) -> None:
        self._sent: Words = np.zeros(0, np.uint32)

    def patch(self, array: NDArray[Any]) -> wire.Patch | None:
        """From its first change to its last. It is good until the next call."""
        words = array.reshape(-1).view(np.uint32)
        if len(words) != len(self._sent):
            self._sent, start, stop = words.copy(), 0, len(words)
        else:
            start, stop = _changed_span(words, self._sent)
            if start == stop:
                return None
            self._sent[start:stop] = words[start:stop]
        return wire.Patch(words.nbytes, 4 * start, wire.raw(self._sent[start:stop]))


class SentNodes:
    def __init__(self, table: NodeTable) -> None:
        self._table = table
        self._sent = np.zeros((0, _MOVE + _STATE), np.float32)

    def add_to(self, update: wire.Update) -> None:
        table, count = self._table, len(self._table.nodes)
        if len(self._sent) < count:
            rows = len(table.local)
            unsent = np.full((rows - len(self._sent), _MOVE + _STATE), np.nan, np.float32)
            self._sent = np.concatenate([self._sent, unsent])
            self._moves = np.empty((rows, _MOVE), np.float32)
            self._states = np.empty((rows, _STATE), np.float32)
        if count:
            moves, states = _changed_nodes(
                table.local, table.state, count, self._sent, self._moves, self._states
            )
            update.moves = wire.raw(self._moves[:moves]) if moves else None
            update.states = wire.raw(self._states[:states]) if states else None


@borrowing_kernel
def _changed_span(now: Words, sent: Words) -> tuple[int, int]:
    start, stop = 0, len(now)
    while start < stop and now[np.uint64(start)] == sent[np.uint64(start)]:
        start += 1
    while start < stop and now[np.uint64(stop - 1)] == sent[np.uint64(stop - 1)]:
        stop -= 1
    return start, stop


@borrowing_kernel
def _changed_nodes(
    local: Doubles, nodes: Records, count: int, sent: Floats, moves: Floats, states: Floats
) -> tuple[int, int]:
    """Every row is written out, and those that differ from what was sent are stepped past."""
    moved = changed = 0
    for row in range(count):
        move, state, node = np.uint32(moved), np.uint32(changed), nodes[row]
        moves[move, 0] = states[state, 0] = row
        for column in range(1, _MOVE):
            moves[move, column] = local[row, column - 1]
        states[state, 1], states[state, 2], states[state, 3] = node.parent, node.look, node.deformer
        for part in range(3):
            states[state, 4 + part] = node.color[part]
        states[state, 7], states[state, 8] = node.shown, node.order
        states[state, 9] = (
            node.audience | OVERLAY * node.overlaid | CASTS_SHADOW * node.casts_shadow
        )

        differs = False
        for column in range(_MOVE):
            differs |= moves[move, column] != sent[row, column]
            sent[row, column] = moves[move, column]
        moved += differs
        differs = False
        for column in range(_STATE):
            differs |= states[state, column] != sent[row, _MOVE + column]
            sent[row, _MOVE + column] = states[state, column]
        changed += differs
    return moved, changed


def compile_kernels() -> None:
    _changed_span(*np.zeros((2, 1), np.uint32))
    table, scratch = NodeTable(), np.zeros((0, 0), np.float32)
    _changed_nodes(table.local, table.state, 0, scratch, scratch, scratch)
