"""Between nodes' transforms and bodies' rigid poses.

A body's rotation is the product of the rotations down to its node. Whatever else is in the node's
matrix (scale, mirroring, shear) goes into its shapes.
"""

import math

import numpy as np
from numpy.typing import NDArray

from otolith.jit import borrowing_kernel, kernel
from otolith.scene.table import NodeTable
from otolith.scene.transforms import NONE, Doubles, Records, current_matrix
from otolith.spatial import Pose
from otolith.spatial.kernels import V4, cross, dot, multiply, normalized, rotate

Rows = NDArray[np.int64]

_OWN, _PARENT = 12, 22  # in a row of `_seen`, after the world matrix


class Poses:
    """The arrays have a row for each body, at its `slot`."""

    def __init__(self, table: NodeTable) -> None:
        self._table = table
        self._rows, self._moved = np.zeros(0, np.int64), np.zeros(0, np.int64)
        self._seen = np.zeros((0, _PARENT + 1))
        self._before, self._after = np.zeros((0, 7)), np.zeros((0, 7))
        self._showing = np.zeros(0, np.bool_)
        world_rotation(table.local, table.state, NONE)  # these compile them
        stretch_of((0.0,) * 12, (0.0, 0.0, 0.0, 1.0))

    def put(self, slot: int, row: int, pose: Pose) -> None:
        """A body is at rest here, and its node is in this row."""
        if slot >= len(self._rows):
            self._grow(slot + 16)
        self._rows[slot] = row
        self._after[slot], self._showing[slot] = (*pose.rotation, *pose.position), False
        self.accept(slot)

    def accept(self, slot: int) -> None:
        """Take its node to be where it should be."""
        table, row, seen = self._table, int(self._rows[slot]), self._seen[slot]
        seen[:_OWN], seen[_OWN:_PARENT] = table.current_matrix(row), table.local[row]
        seen[_PARENT] = table.fields["parent"][row]

    def remove(self, slot: int) -> None:
        self._rows[slot], self._showing[slot] = NONE, False

    def moved(self, only: int | None = None) -> list[int]:
        """The slots of those whose nodes something else has moved."""
        table, slots = self._table, (0, len(self._rows)) if only is None else (only, only + 1)
        count = _find_moved(table.local, table.state, self._rows, *slots, self._seen, self._moved)
        return self._moved[:count].tolist() if count else []

    def moved_itself(self, slot: int) -> bool:
        """Rather than only with what it hangs from."""
        table, row = self._table, int(self._rows[slot])
        now = [*table.local[row].tolist(), table.fields["parent"][row]]
        return bool(now != self._seen[slot, _OWN:].tolist())

    def take(self, slots: list[int], poses: NDArray[np.float32]) -> None:
        _take(np.array(slots, np.int64), poses, self._before, self._after, self._showing)

    def show(self, share: float) -> None:
        table, steps = self._table, (self._before, self._after)
        _show(table.local, table.state, self._rows, *steps, share, self._showing, self._seen)

    def _grow(self, more: int) -> None:
        self._rows = np.r_[self._rows, np.full(more, NONE)]
        self._moved, self._showing = self._rows.copy(), np.pad(self._showing, (0, more))
        self._seen, self._before, self._after = (
            np.pad(rows, ((0, more), (0, 0))) for rows in (self._seen, self._before, self._after)
        )


@borrowing_kernel
def _find_moved(
    local: Doubles, state: Records, rows: Rows, first: int, end: int, seen: Doubles, moved: Rows
) -> int:
    """List in `moved` each place in `rows` whose world matrix is not as last seen. NaN differs."""
    count = 0
    for slot in range(first, end):
        if rows[slot] != NONE:
            matrix, differs = current_matrix(local, state, rows[slot]), False
            for column in range(12):
                differs |= matrix[column] != seen[slot, column]
            if differs:
                moved[count] = slot
                count += 1
    return count


@borrowing_kernel
def world_rotation(local: Doubles, state: Records, row: int) -> V4:
    q = 0.0, 0.0, 0.0, 1.0
    while row != NONE:
        q = multiply((local[row, 3], local[row, 4], local[row, 5], local[row, 6]), q)
        row = state[row].parent
    return normalized(q)


@kernel
def stretch_of(m: tuple[float, ...], q: V4) -> Doubles:
    """What a world matrix does besides moving, and turning by `q`."""
    stretch = np.empty((3, 3))
    for column in range(3):
        axis = rotate((-q[0], -q[1], -q[2], q[3]), (m[column], m[4 + column], m[8 + column]))
        for row in range(3):
            stretch[row, column] = np.rint(axis[row] * 1e9) / 1e9 + 0.0  # with no negative zero
    return stretch


@kernel
def _take(
    slots: Rows,
    poses: NDArray[np.float32],
    before: Doubles,
    after: Doubles,
    showing: NDArray[np.bool_],
) -> None:
    """Keep the poses that a step has given, and those that it started from."""
    for slot in range(len(showing)):
        if showing[slot]:
            before[slot] = after[slot]
    for index, slot in enumerate(slots):
        if not showing[slot]:
            before[slot] = after[slot]
        after[slot], showing[slot] = poses[index], True


@borrowing_kernel
def _show(
    local: Doubles,
    state: Records,
    rows: Rows,
    before: Doubles,
    after: Doubles,
    share: float,
    showing: NDArray[np.bool_],
    seen: Doubles,
) -> None:
    """Put each moving body's node a share of the way through its last step."""
    for slot in range(len(rows)):
        if not showing[slot]:
            continue
        row, a, b = rows[slot], before[slot], after[slot]
        keep, moving = 1 - share, False
        for column in range(7):
            moving |= a[column] != b[column]
        showing[slot] = moving
        take = math.copysign(share, a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3])
        q = (
            keep * a[0] + take * b[0],
            keep * a[1] + take * b[1],
            keep * a[2] + take * b[2],
            keep * a[3] + take * b[3],
        )
        p = keep * a[4] + share * b[4], keep * a[5] + share * b[5], keep * a[6] + share * b[6]
        parent = int(state[row].parent)
        if parent != NONE:
            m = current_matrix(local, state, parent)
            x, y, z = (m[0], m[4], m[8]), (m[1], m[5], m[9]), (m[2], m[6], m[10])
            d, volume = (p[0] - m[3], p[1] - m[7], p[2] - m[11]), dot(x, cross(y, z))
            p = (
                dot(d, cross(y, z)) / volume,
                dot(d, cross(z, x)) / volume,
                dot(d, cross(x, y)) / volume,
            )
            i, j, k, w = world_rotation(local, state, parent)
            q = multiply((-i, -j, -k, w), q)
        local[row, 0], local[row, 1], local[row, 2] = p
        local[row, 3], local[row, 4], local[row, 5], local[row, 6] = normalized(q)
        matrix = current_matrix(local, state, row)
        for column in range(12):
            seen[slot, column] = matrix[column]
        for column in range(7):
            seen[slot, _OWN + column] = local[row, column]
