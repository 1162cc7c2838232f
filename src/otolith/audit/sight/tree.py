"""A bounding volume hierarchy over one mesh.

The triangles are put in order once, and the tree over them is a complete binary one, kept as a
heap. So it has no links, and a mesh that bends needs only its boxes fitted again.
"""

import numpy as np
from numpy.typing import NDArray

from otolith.jit import inlined, kernel
from otolith.spatial.kernels import V3, cross, dot, subtract

Singles = NDArray[np.float32]
Triangles = NDArray[np.uint32]

_LEAF = 4


def sorted_in_space(positions: Singles, triangles: Triangles) -> Triangles:
    """Each run of them that will share a box is halved across its longest side."""
    size = _LEAF << max((len(triangles) - 1) // _LEAF, 0).bit_length()
    middles = np.full((3, size), np.inf, np.float32)  # the padding stays at the end
    middles[:, : len(triangles)] = positions[triangles].sum(axis=1).T
    order = np.arange(size)
    while size > _LEAF and len(triangles):
        runs = middles[:, order].reshape(3, -1, size)
        tops = np.where(runs < np.inf, runs, -np.inf).max(axis=2)
        keys = runs[np.argmax(tops - runs.min(axis=2), axis=0), np.arange(runs.shape[1])]
        size //= 2
        halves = np.argpartition(keys, size)
        order = np.take_along_axis(order.reshape(keys.shape), halves, axis=1).ravel()
    return triangles[order[order < len(triangles)]]


@kernel
def fitted_boxes(positions: Singles, triangles: Triangles) -> Singles:
    """Low and high corners. Box 1 is the root, and box n holds boxes 2n and 2n + 1."""
    leaves = 1
    while leaves * _LEAF < len(triangles):
        leaves *= 2
    boxes = np.empty((2 * leaves, 6), np.float32)
    boxes[:, :3], boxes[:, 3:] = np.inf, -np.inf
    for row in range(len(triangles)):
        box = leaves + row // _LEAF
        for corner in range(3):
            for axis in range(3):
                value = positions[triangles[row, corner], axis]
                boxes[box, axis] = min(boxes[box, axis], value)
                boxes[box, axis + 3] = max(boxes[box, axis + 3], value)
    for box in range(leaves - 1, 0, -1):
        for axis in range(3):
            boxes[box, axis] = min(boxes[2 * box, axis], boxes[2 * box + 1, axis])
            boxes[box, axis + 3] = max(boxes[2 * box, axis + 3], boxes[2 * box + 1, axis + 3])
    return boxes


@inlined
def first_hit(
    positions: Singles,
    triangles: Triangles,
    boxes: Singles,
    start: V3,
    along: V3,
    near: float,
    far: float,
) -> tuple[float, int, bool]:
    """The distance, the triangle or else -1, and whether it was met from behind."""
    found, from_behind, leaves, box = -1, False, len(boxes) // 2, 1
    per = 1 / (along[0] or 1e-30), 1 / (along[1] or 1e-30), 1 / (along[2] or 1e-30)
    while box:
        enters, exits = near, far
        for axis in range(3):
            low = (boxes[box, axis] - start[axis]) * per[axis]
            high = (boxes[box, axis + 3] - start[axis]) * per[axis]
            enters = max(enters, low if per[axis] > 0 else high)
            exits = min(exits, high if per[axis] > 0 else low)
        if enters <= exits * 1.000001:
            if box < leaves:
                box *= 2
                continue
            for row in range(
                (box - leaves) * _LEAF, min((box - leaves + 1) * _LEAF, len(triangles))
            ):
                a = _from(start, positions, triangles[row, 0])
                b = _from(start, positions, triangles[row, 1])
                c = _from(start, positions, triangles[row, 2])
                sides = dot(along, cross(a, b)), dot(along, cross(b, c)), dot(along, cross(c, a))
                if min(sides) >= 0 or max(sides) <= 0:
                    normal = cross(subtract(b, a), subtract(c, a))
                    distance = dot(a, normal) / dot(along, normal)
                    if near <= distance < far:
                        far, found, from_behind = distance, row, dot(along, normal) > 0
        while box & 1:  # on to the next box: up out of right-hand children, and then across
            box //= 2
        box += box > 0
    return far, found, from_behind


@inlined
def _from(start: V3, positions: Singles, row: int) -> V3:
    return positions[row, 0] - start[0], positions[row, 1] - start[1], positions[row, 2] - start[2]
