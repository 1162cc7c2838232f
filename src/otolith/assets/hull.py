"""The few vertices of a large mesh that give its hull."""

import numpy as np
from numpy.typing import NDArray

from otolith.assets.asset import read_only
from otolith.assets.measure import ROWS
from otolith.assets.mesh import Mesh
from otolith.assets.rows import Floats
from otolith.jit import inlined, kernel_for

MOST = 512
"""With so many, the hull of a ball lies within about 1% of its radius."""

_RUN = 128  # vertices that share a box; those that are near in a mesh are mostly near in space
_SAMPLE = 1024


def _evenly_round(count: int) -> NDArray[np.float64]:
    """A Fibonacci spiral."""
    up = (2 * np.arange(count) + 1) / count - 1
    turn, ring = np.arange(count) * np.pi * (3 - 5**0.5), np.sqrt(1 - up**2)
    return np.column_stack([ring * np.cos(turn), up, ring * np.sin(turn)])


_AXES = np.r_[np.eye(3), -np.eye(3)]
_DIRECTIONS = _evenly_round(MOST - len(_AXES))


def outermost(mesh: Mesh) -> Floats:
    """At most `MOST` of its vertices, which keep its box. The mesh remembers them."""
    positions = mesh.positions
    if len(positions) <= MOST:
        return positions
    if mesh.outermost is None:
        # Directions are spread as if the mesh were round, or a plate's would all meet its rim.
        sample = positions[:: len(positions) // _SAMPLE + 1]
        spread, axes = np.linalg.eigh(np.cov(sample, rowvar=False))
        ways = _DIRECTIONS / np.sqrt(np.maximum(spread, 1e-6 * spread[2] + 1e-30)) @ axes.T
        ways = np.r_[_AXES, ways / np.linalg.norm(ways, axis=1, keepdims=True)]
        rows = _furthest(positions, read_only(np.ascontiguousarray(ways.T, np.float32)))
        mesh.outermost = read_only(positions[np.unique(rows)])
    return mesh.outermost


@inlined
def _along(ways: Floats, way: int, x: float, y: float, z: float) -> float:
    return ways[0, way] * x + ways[1, way] * y + ways[2, way] * z  # type: ignore[no-any-return]


@kernel_for(ROWS, ROWS)
def _furthest(positions: Floats, ways: Floats) -> NDArray[np.int32]:
    """The vertex that lies furthest along each column of `ways`."""
    count = ways.shape[1]
    best, rows = np.full(count, -np.inf, np.float32), np.zeros(count, np.int32)
    for row in range(0, len(positions), _RUN):  # a good start rules out most boxes
        x, y, z = positions[row, 0], positions[row, 1], positions[row, 2]
        for way in range(count):
            reach = _along(ways, way, x, y, z)
            rows[way] = row if reach > best[way] else rows[way]
            best[way] = max(best[way], reach)

    run, bounds = np.empty((3, _RUN), np.float32), np.empty(count, np.float32)
    for first in range(0, len(positions), _RUN):
        size = min(_RUN, len(positions) - first)
        bounds[:] = 0
        for axis in range(3):
            low = high = positions[first, axis]
            for index in range(size):
                run[axis, index] = value = positions[first + index, axis]
                low, high = min(low, value), max(high, value)
            for way in range(count):
                bounds[way] += max(ways[axis, way] * low, ways[axis, way] * high)
        for way in range(count):
            if bounds[way] > best[way]:
                beyond = False
                for index in range(size):  # which, unlike the search, is done in vectors
                    reach = _along(ways, way, run[0, index], run[1, index], run[2, index])
                    beyond |= reach > best[way]
                for index in range(size if beyond else 0):
                    reach = _along(ways, way, run[0, index], run[1, index], run[2, index])
                    if reach > best[way]:
                        best[way], rows[way] = reach, first + index
    return rows
