"""The arrays of a batch, which people write in place."""

import sys

import numpy as np
from numpy.typing import ArrayLike, NDArray

from otolith.assets import color_array, float_rows
from otolith.assets.measure import ROWS, all_finite
from otolith.jit import kernel_for

Floats = NDArray[np.float32]

MAX_INSTANCES = 2**24
"""The largest count whose indices float32 holds exactly."""

_DEFAULTS = {"rotations": (0, 0, 0, 1), "scales": (1, 1, 1), "colors": (1, 1, 1)}


class Column:
    """One array. Nothing reports a write in place, so it counts as changing for as long as
    anyone outside holds it or a view of it. An array that nobody touches costs nothing."""

    __slots__ = ("_own_references", "array", "kind", "largest", "revision")

    def __init__(self, kind: str, array: Floats) -> None:
        self.kind = kind
        self.array = array.copy()  # owns its memory, so that every view refers to it
        self.revision = 0
        self.largest = 1.0
        """For scales: the largest of them."""
        self._own_references = sys.getrefcount(self.array)
        self.accept()

    @property
    def is_held(self) -> bool:
        return sys.getrefcount(self.array) > self._own_references

    def accept(self) -> str | None:
        """Take the array as it now is. Returns what is wrong with it, if anything."""
        self.revision += 1
        if self.kind == "scales" and len(self.array):
            self.largest = float(self.array.max())
        return _fault(self.kind, self.array)


def _fault(kind: str, array: Floats) -> str | None:
    if not all_finite(array):
        wrong, reason = ~np.isfinite(array).all(axis=1), "NaN and infinity cannot be drawn"
    elif kind == "rotations" and _has_zero_row(array):
        wrong, reason = ~array.any(axis=1), "a zero quaternion is not a rotation"
    elif kind == "scales" and array.min(initial=0) < 0:
        wrong, reason = (array < 0).any(axis=1), "a batch's scales cannot be negative"
    else:
        return None
    row = int(np.argmax(wrong))
    return f"{kind}[{row}] is {array[row].tolist()}: {reason}"


def checked_rows(kind: str, values: ArrayLike | None, count: int | None) -> Floats:
    """`count` rows, which may be `values` itself. One value serves for all, and None is the
    default."""
    values = _DEFAULTS[kind] if values is None else values
    if count is None:
        rows = float_rows(values, 3, kind, copy=False)
        if len(rows) > MAX_INSTANCES:
            raise ValueError(f"a batch holds up to {MAX_INSTANCES:,} objects, not {len(rows):,}")
    elif kind == "colors":
        rows = color_array(values, count)
    else:
        width, array = len(_DEFAULTS[kind]), np.asarray(values)
        if kind == "scales" and array.shape in ((), (count,), (count, 1)):
            array = np.broadcast_to(array.reshape(-1, 1), (count, 3))
        elif array.shape == (width,):
            array = np.broadcast_to(array, (count, width))
        rows = float_rows(array, width, kind, count, copy=False)
    if kind in ("rotations", "scales") and (fault := _fault(kind, rows)):
        raise ValueError(fault)
    return rows


@kernel_for(ROWS)
def _has_zero_row(q: Floats) -> bool:
    found = False
    for row in range(len(q)):
        found |= abs(q[row, 0]) + abs(q[row, 1]) + abs(q[row, 2]) + abs(q[row, 3]) < 1e-12
    return found
