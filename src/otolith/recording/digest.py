"""One number for the state of the app's nodes, by which a replay is checked.

The engine's own nodes differ between devices, and shift the rows of the app's. So the digest is a
sum over nodes, in which order does not count, and theirs are taken out of it again.
"""

import zlib

import numpy as np
from numpy.typing import NDArray

from otolith.jit import borrowing_kernel, inlined, keep_scalar
from otolith.recording.schema import FORMAT
from otolith.scene import Look, Node, Scene
from otolith.scene.instances import Column, Floats
from otolith.scene.transforms import NONE, REST, Doubles, Records


class Digest:
    def __init__(self, scene: Scene, format: int = FORMAT) -> None:
        self._checksum = _crc if format == 1 else _checksum
        self._scene, self._changed_looks = scene, scene.looks.subscribe()
        self._fixtures: set[Node] = set()
        self._engine_rows = np.zeros(0, np.uint32)
        self._batches: dict[int, Look] = {}
        self._columns: dict[Column, tuple[int, int]] = {}
        """The app's batches' arrays, each with a revision and its checksum at that revision."""
        self._checksum(np.zeros((0, 3), np.float32))  # compiles
        self.take()

    def take(self) -> int:
        scene, table = self._scene, self._scene.table
        if scene.fixtures != self._fixtures:
            self._fixtures = set(scene.fixtures)
            self._engine_rows = np.array([node._row for node in self._fixtures], np.uint32)
        total = _sum_rows(table.local, table.state, len(table.nodes), self._engine_rows)
        if self._changed_looks:
            self._find_batches()
        for column, (revision, checksum) in self._columns.items():
            if revision != column.revision:
                self._columns[column] = _, checksum = column.revision, self._checksum(column.array)
            total += checksum
        return total % 2**63

    def close(self) -> None:
        self._scene.looks.unsubscribe(self._changed_looks)

    def _find_batches(self) -> None:
        looks, batches, any_changed = self._scene.looks.by_id, self._batches, False
        for look_id in self._changed_looks:
            any_changed |= batches.pop(look_id, None) is not None
            if (look := looks[look_id]) and look.columns:
                batches[look_id], any_changed = look, True
        self._changed_looks.clear()
        if any_changed:
            engines = {node._look for node in self._fixtures}
            self._columns = {
                column: self._columns.get(column, (NONE, 0))
                for look in batches.values()
                if look not in engines
                for column in (look.columns or {}).values()
            }


def _crc(array: Floats) -> int:
    return zlib.crc32(array.data)


@borrowing_kernel
def _checksum(array: Floats) -> int:
    """Each word is multiplied by a number of its place, in a loop that takes many words a step."""
    words, total = array.reshape(-1).view(np.uint32), np.uint64(0)
    for index in range(len(words)):
        key = np.uint32(np.uint32(2 * index + 1) * np.uint32(0x9E3779B1))
        product = np.uint64(words[index] ^ key) * np.uint64(key)
        total += product ^ product >> np.uint64(29)
    return int(total >> np.uint64(1))


@borrowing_kernel
def _sum_rows(local: Doubles, state: Records, count: int, left_out: NDArray[np.uint32]) -> int:
    """A row that is free counts for nothing, and so does a group that was left as it was made."""
    blank = np.uint64(0)
    for value in REST:
        blank = _fold(blank, value)
    blank = _mix(_fold(blank, _appearance(1.0, 1.0, 1.0, 1.0, True, False)))
    total = np.uint64(0)
    for row in range(count):
        total += _hash_row(local, state, np.uint32(row)) - blank
        keep_scalar()
    for other in left_out:
        total -= _hash_row(local, state, other) - blank
    return int(total >> np.uint64(1))


@inlined
def _hash_row(local: Doubles, state: Records, row: np.uint32) -> np.uint64:
    bits, node = np.uint64(0), state[row]
    for column in range(10):
        bits = _fold(bits, local[row, column])
    red, green, blue = node.color[0], node.color[1], node.color[2]
    drawn = node.look != NONE
    return _mix(_fold(bits, _appearance(red, green, blue, node.opacity, node.visible, drawn)))


@inlined
def _appearance(
    red: float, green: float, blue: float, opacity: float, visible: bool, drawn: bool
) -> float:
    return 1.0 * red + 3.1 * green + 7.3 * blue + 17.9 * opacity + (64 * visible + 128 * drawn)


@inlined
def _fold(bits: np.uint64, value: float) -> np.uint64:
    turned = bits << np.uint64(19) | bits >> np.uint64(45)
    return turned + np.float64(value).view(np.uint64)


@inlined
def _mix(bits: np.uint64) -> np.uint64:
    bits = (bits ^ bits >> np.uint64(32)) * np.uint64(0x9E3779B97F4A7C15)
    return bits ^ bits >> np.uint64(29)
