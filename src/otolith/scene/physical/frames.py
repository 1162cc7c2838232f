"""Kernels between nodes' transforms and bodies' rigid poses.

A body's rotation is the product of the rotations down to its node. Whatever else is in the node's
matrix (scale, mirroring, shear) goes into its shapes.
"""

import math

import numpy as np
from numpy.typing import NDArray

from otolith.jit import borrowing_kernel, kernel
from otolith.scene.transforms import NONE, Doubles, Records, current_matrix
from otolith.spatial.kernels import V4, cross, dot, multiply, normalized

Rows = NDArray[np.int64]


@borrowing_kernel
def find_moved(local: Doubles, state: Records, rows: Rows, seen: Doubles, moved: Rows) -> int:
    """List in `moved` each place in `rows` whose world matrix is not as last seen. NaN differs."""
    count = 0
    for slot in range(len(rows)):
        if rows[slot] != NONE:
            matrix, differs = current_matrix(local, state, rows[slot]), False
            for column in range(12):
                differs |= matrix[column] != seen[slot, column]
            if differs:
                moved[count] = slot
                count += 1
    return count


@borrowing_kernel
def any_differ(local: Doubles, rows: Rows, seen: Doubles) -> bool:
    differ = False
    for index in range(len(rows)):
        for column in range(10):
            differ |= local[rows[index], column] != seen[index, column]
    return differ


@borrowing_kernel
def world_rotation(local: Doubles, state: Records, row: int) -> V4:
    q = 0.0, 0.0, 0.0, 1.0
    while row != NONE:
        q = multiply((local[row, 3], local[row, 4], local[row, 5], local[row, 6]), q)
        row = state[row].parent
    return normalized(q)


@kernel
def take_poses(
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
def show_poses(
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
