"""Many ordinary nodes, moved as arrays."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike, NDArray

from otolith.jit import borrowing_kernel
from otolith.scene.node import Node
from otolith.scene.transforms import NONE, POSITION, ROTATION, SCALE, Doubles


class Group:
    """Assign an array with a row for each node, in place of a loop over them.

    It is for what a batch cannot hold, such as joints, or nodes with different meshes. As with a
    node's own properties, values are relative to the parent. A removed node is passed over.
    """

    __slots__ = ("_rows", "_table", "nodes")

    def __init__(self, nodes: Iterable[Node]) -> None:
        self.nodes = tuple(nodes)
        if not (self.nodes and isinstance(self.nodes[0], Node)):
            raise ValueError("a group needs one or more nodes from scene.add")
        scene = self.nodes[0]._scene
        for node in self.nodes:
            scene.check_member(node)
        self._table = scene.table
        self._rows = scene.table.link([node.row for node in self.nodes])
        self.positions = self.positions  # compiles the kernel

    def __len__(self) -> int:
        return len(self.nodes)

    @property
    def positions(self) -> Doubles:
        """A read-only copy, with NaN for a removed node."""
        return self._read(POSITION)

    @positions.setter
    def positions(self, values: ArrayLike) -> None:
        self._write(POSITION, values, "positions")

    @property
    def rotations(self) -> Doubles:
        return self._read(ROTATION)

    @rotations.setter
    def rotations(self, values: ArrayLike) -> None:
        self._write(ROTATION, values, "rotations")

    @property
    def scales(self) -> Doubles:
        return self._read(SCALE)

    @scales.setter
    def scales(self, values: ArrayLike) -> None:
        self._write(SCALE, values, "scales")

    def _read(self, columns: slice) -> Doubles:
        rows = self._rows.values
        values = np.where(rows[:, None] == NONE, np.nan, self._table.local[rows, columns])
        values.setflags(write=False)
        return values

    def _write(self, columns: slice, values: ArrayLike, what: str) -> None:
        array, shape = np.asarray(values, np.float64), (len(self), columns.stop - columns.start)
        if array.shape != shape:
            raise ValueError(f"the group's {what} must have the shape {shape}, not {array.shape}")
        if not array.flags.carray:  # another kind of array would compile the kernel again
            array = array.copy()
        _scatter(array, self._rows.values, self._table.local, columns.start)


@borrowing_kernel
def _scatter(values: Doubles, rows: NDArray[np.int32], local: Doubles, first: int) -> None:
    for index in range(len(rows)):
        if rows[index] != NONE:
            for column in range(values.shape[1]):
                local[rows[index], first + column] = values[index, column]
