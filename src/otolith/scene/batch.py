"""Many copies of one mesh, moved as arrays."""

from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from otolith.scene.instances import Column, Floats, checked_rows
from otolith.scene.node import Node

if TYPE_CHECKING:
    from otolith.scene.scene import Scene


class Batch(Node):
    """A node that draws its mesh once for each row of `positions`. Make one with `scene.add_many`.

    Write its arrays in place (`batch.positions[:] = array`) or assign them. They are relative to
    the batch's own transform, so the batch also moves, hides and fades as one.
    """

    __slots__ = ("_columns",)
    _columns: dict[str, Column]

    def __init__(self, scene: "Scene", name: str) -> None:
        super().__init__(scene, name)
        self._columns = {"positions": Column("positions", np.zeros((0, 3), np.float32))}

    def __len__(self) -> int:
        return len(self._columns["positions"].array)

    def __bool__(self) -> bool:
        return True

    @property
    def positions(self) -> Floats:
        return self._lend("positions")

    @positions.setter
    def positions(self, values: ArrayLike) -> None:
        self.update(values)

    @property
    def rotations(self) -> Floats:
        """A quaternion (x, y, z, w) each."""
        return self._lend("rotations")

    @rotations.setter
    def rotations(self, values: ArrayLike) -> None:
        self.update(rotations=values)

    @property
    def scales(self) -> Floats:
        """Three each. Assigning takes one each, too."""
        return self._lend("scales")

    @scales.setter
    def scales(self, values: ArrayLike) -> None:
        self.update(scales=values)

    @property
    def colors(self) -> Floats:
        """sRGB from 0 to 1, with alpha if it was given."""
        return self._lend("colors")

    @colors.setter
    def colors(self, values: ArrayLike) -> None:
        self.update(colors=values)

    def update(
        self,
        positions: ArrayLike | None = None,
        *,
        rotations: ArrayLike | None = None,
        scales: ArrayLike | None = None,
        colors: ArrayLike | None = None,
    ) -> None:
        """Assign several arrays together, as a change in their length needs."""
        self.check_present()
        new = {} if positions is None else {"positions": checked_rows("positions", positions, None)}
        count = len(new["positions"]) if new else len(self)
        for kind, values in (("rotations", rotations), ("scales", scales), ("colors", colors)):
            if values is not None:
                new[kind] = checked_rows(kind, values, count)
            elif kind in self._columns and count != len(self):
                raise ValueError(
                    f"batch {self.name!r} would have {count} positions but {len(self)} {kind}. "
                    f"Change both at once: update(positions, {kind}=...)"
                )
        if len(new) > 1:  # one may be a view of an array that another is about to overwrite
            new = {kind: rows.copy() for kind, rows in new.items()}
        for kind, rows in new.items():
            if kind in self._columns and self._columns[kind].array.shape == rows.shape:
                self._lend(kind)[:] = rows  # arrays that people hold stay in use
            else:
                self._columns[kind] = Column(kind, rows)
                self._announce()
                self._shape_changed()

    def accept(self, column: Column) -> None:
        """Take an array as it now is, after it was lent out."""
        if fault := column.accept():
            raise ValueError(f"in batch {self.name!r}, {fault}")
        if column.kind != "colors":
            self._shape_changed()
        self._announce(only_moved=column.kind == "positions")

    def _lend(self, kind: str) -> Floats:
        column = self._columns.get(kind)
        if column is None:
            self.check_present()
            column = self._columns[kind] = Column(kind, checked_rows(kind, None, len(self)))
        self._scene.lent[column] = self
        return column.array

    def _announce(self, only_moved: bool = False) -> None:
        if self._look:
            self._scene.looks.announce(self._look.id, only_moved)

    def _outline(self) -> NDArray[Any]:
        if not (self._look and len(self)):
            return np.empty((0, 3))
        arrays = {kind: column.array[:, None] for kind, column in self._columns.items()}
        box = np.stack(np.meshgrid(*np.transpose(self._look.mesh.bounds)), -1).reshape(1, 8, 3)
        corners = box * arrays.get("scales", 1)
        if "rotations" in arrays:
            q = arrays["rotations"] / np.linalg.norm(arrays["rotations"], axis=2, keepdims=True)
            corners = corners + 2 * np.cross(
                q[..., :3], np.cross(q[..., :3], corners) + q[..., 3:] * corners
            )
        return np.reshape(corners + arrays["positions"], (-1, 3))

    def _release(self) -> None:
        super()._release()
        lent = self._scene.lent
        for column in [column for column, batch in lent.items() if batch is self]:
            del lent[column]
        self._columns = {}
