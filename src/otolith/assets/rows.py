"""Checks of the arrays that geometry is made from."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from otolith.assets.asset import read_only
from otolith.assets.measure import all_finite, highest

Floats = NDArray[np.float32]


def float_rows(
    values: ArrayLike, width: int, what: str, count: int | None = None, *, copy: bool = True
) -> Floats:
    """A checked, read-only copy, with the shape (count, width). Without `copy`, maybe a view."""
    try:
        if type(values) is np.ndarray and values.dtype == np.float32:
            array = values.copy() if copy else np.ascontiguousarray(values).view()
        else:
            with np.errstate(over="ignore"):
                array = np.array(values, np.float32, order="C")
    except (TypeError, ValueError) as error:
        raise ValueError(f"{what} must be rows of {width} numbers: {error}") from None
    if not array.size and not count:
        return array.reshape(0, width)
    if array.ndim != 2 or array.shape[1] != width or count not in (None, len(array)):
        rows = "n" if count is None else count
        raise ValueError(f"{what} must have the shape ({rows}, {width}), not {array.shape}")
    if not all_finite(read_only(array)):
        row = int(np.argmin(np.isfinite(array).all(axis=1)))
        raise ValueError(
            f"{what}[{row}] is {array[row].tolist()}: NaN and infinity cannot be drawn"
        )
    return array


def corner_rows(triangles: ArrayLike, count: int) -> NDArray[np.uint32]:
    array = np.asarray(triangles)
    if not array.size:
        return np.zeros((0, 3), np.uint32)
    if array.dtype.kind not in "iu" or array.shape[1:] != (3,):
        raise ValueError(
            f"triangles must be integers with the shape (n, 3), not {array.dtype} {array.shape}"
        )
    corners = read_only(np.array(array, np.uint32, order="C"))
    # A negative index wraps round to a huge one. Only 64 bits can wrap round to a small one.
    if highest(corners) >= count or (array.itemsize > 4 and (corners != array).any()):
        worst = array.min() if array.min() < 0 else array.max()
        raise ValueError(f"a triangle uses vertex {worst}, but there are {count} positions")
    return corners
