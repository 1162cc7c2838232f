"""Kernels over a mesh's vertices, quick enough to run on every frame."""

import math
from typing import Any

import numpy as np
from numba import types
from numpy.typing import NDArray

from otolith.jit import inlined, kernel_for

ROWS = types.Array(types.float32, 2, "C", readonly=True)
_TRIANGLES = types.Array(types.uint32, 2, "C", readonly=True)
_1, _2, _3 = map(np.uint64, (1, 2, 3))  # an unsigned index is not tested for wrapping round
_LANES = 48  # 16 vertices side by side, which lets the compiler use vector instructions


@kernel_for(ROWS)
def all_finite(array: NDArray[np.float32]) -> bool:
    bits = array.reshape(-1).view(np.uint32)
    largest = np.uint32(0)
    for index in range(len(bits)):
        largest = max(largest, np.uint32(bits[index] & np.uint32(0x7FFFFFFF)))
    return bool(largest < 0x7F800000)  # the exponent of infinity and NaN


@kernel_for(_TRIANGLES)
def highest(triangles: NDArray[np.uint32]) -> int:
    corners = triangles.reshape(-1)
    largest = np.uint32(0)
    for index in range(len(corners)):
        largest = max(largest, corners[index])
    return int(largest)


@kernel_for(ROWS)
def extent(positions: NDArray[np.float32]) -> NDArray[np.float32]:
    """The low corner and the high corner, as two rows."""
    corners = np.zeros((2, 3), np.float32)
    values = positions.reshape(-1)
    low = np.full(_LANES, np.inf, np.float32)
    high = -low
    for start in range(0, len(values), _LANES):
        block = values[start : start + _LANES]
        for lane in range(len(block)):
            low[lane] = min(low[lane], block[lane])
            high[lane] = max(high[lane], block[lane])
    if len(values):
        for axis in range(3):
            corners[0, axis], corners[1, axis] = low[axis::3].min(), high[axis::3].max()
    return corners


@inlined
def _add(sums: NDArray[np.float32], at: Any, x: float, y: float, z: float) -> None:
    sums[at] += x
    sums[at + _1] += y
    sums[at + _2] += z


@kernel_for(ROWS, _TRIANGLES)
def smooth_normals(
    positions: NDArray[np.float32], triangles: NDArray[np.uint32]
) -> NDArray[np.float32]:
    """At each vertex, the mean of its triangles' normals, weighted by their areas."""
    normals = np.zeros(positions.shape, np.float32)
    p, sums, corners = positions.reshape(-1), normals.reshape(-1), triangles.reshape(-1)
    for row in range(len(triangles)):
        first = np.uint64(3 * row)
        a, b, c = _3 * corners[first], _3 * corners[first + _1], _3 * corners[first + _2]
        ux, uy, uz = p[b] - p[a], p[b + _1] - p[a + _1], p[b + _2] - p[a + _2]
        vx, vy, vz = p[c] - p[a], p[c + _1] - p[a + _1], p[c + _2] - p[a + _2]
        x, y, z = uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx
        _add(sums, a, x, y, z)
        _add(sums, b, x, y, z)
        _add(sums, c, x, y, z)
    for row in range(len(normals)):
        at = np.uint64(3 * row)
        x, y, z = np.float64(sums[at]), np.float64(sums[at + _1]), np.float64(sums[at + _2])
        squared = x * x + y * y + z * z
        share = 1 / math.sqrt(squared)
        sums[at] = x * share if squared else 0.0
        sums[at + _1] = y * share if squared else 1.0
        sums[at + _2] = z * share if squared else 0.0
    return normals
