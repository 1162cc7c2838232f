"""Finding what has changed in the scene's arrays, by comparing them with what a page was sent."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from otolith.assets.rows import Floats
from otolith.devices.browser import wire
from otolith.devices.browser.wire import CASTS_SHADOW, OVERLAY
from otolith.jit import borrowing_kernel, inlined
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


class SentPool(SentArray):
    """Most are small and seldom change, and bytes are quicker to compare than arrays."""

    _content = b""

    def patch(self, array: NDArray[Any]) -> wire.Patch | None:
        before, self._content = self._content, array.tobytes()
        return None if before == self._content else super().patch(array)


class SentNodes:
    def __init__(self, table: NodeTable) -> None:
        self._table, self._since = table, -1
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
                table.local, table.state[:count], self._since, self._sent, self._moves, self._states
            )
            self._since = table.revision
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
    local: Doubles, nodes: Records, since: int, sent: Floats, moves: Floats, states: Floats
) -> tuple[int, int]:
    moved = changed = 0
    for row in range(len(nodes)):
        node, it = nodes[row], local[row]
        if node.moved_at > since:  # which it also is when only its parent has moved
            move = it[0], it[1], it[2], it[3], it[4], it[5], it[6], it[7], it[8], it[9]
            moved += _note(move, row, sent, 0, moves, moved)
        flags = node.audience | OVERLAY * node.overlaid | CASTS_SHADOW * node.casts_shadow
        state = (
            np.float32(node.parent), np.float32(node.look), np.float32(node.deformer),
            node.color[0], node.color[1], node.color[2],
            node.shown, np.float32(node.order), np.float32(flags),
        )  # fmt: skip
        changed += _note(state, row, sent, _MOVE, states, changed)
    return moved, changed


@inlined
def _note(
    values: tuple[Any, ...], row: int, sent: Floats, first: int, out: Floats, at: int
) -> bool:
    """Write the row and its values to `out`, if they differ from those that were sent."""
    differs = False
    for index in range(len(values)):
        differs |= np.float32(values[index]) != sent[row, first + index]
    if differs:
        out[np.uint32(at), 0] = row
        for index in range(len(values)):
            out[np.uint32(at), 1 + index] = sent[row, first + index] = values[index]
    return differs


def compile_kernels() -> None:
    _changed_span(*np.zeros((2, 1), np.uint32))
    table, scratch = NodeTable(), np.zeros((0, 0), np.float32)
    _changed_nodes(table.local, table.state[:0], 0, scratch, scratch, scratch)
