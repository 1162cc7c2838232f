"""Kernels that find what each ray of the field meets, and where that was a frame ago.

They go object by object, as a rasteriser does, and try only the rays that an object's sphere
covers. A thing that slips between the rays, such as a star or a word, is kept as a speck in its
cell: a field of dots makes people as ill as a wall does. All is in the head's axes, in real metres.
"""

import math
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from otolith.audit.sight.field import COLUMNS, ROWS
from otolith.audit.sight.tree import Singles, Triangles, first_hit
from otolith.audit.trace import Floats, Rows
from otolith.headset import NEAR
from otolith.jit import borrowing_kernel, inlined, routine
from otolith.scene.transforms import Doubles, product, stored_matrix
from otolith.spatial.kernels import V3, add, cross, dot, normalized, rotate, times

Matrix: TypeAlias = tuple[float, ...]
Grid: TypeAlias = tuple[float, float, float, float]

SURFACES, SPECKS, OVERLAYS = range(3)
HIT = np.dtype(
    [
        ("depth", "f8"),
        ("now", "f8", 3),
        ("before", "f8", 3),
        ("area", "f8"),  # of all the specks in the cell, in steradians
        ("size", "f8"),  # the radius of the thing
        ("row", "i4"),
        ("inside", "?"),  # the eye is within something that is no thicker than a wall
    ],
    align=True,
)

_TOO_SMALL, _TOO_LARGE = 0.02, 0.5  # radians: for rays to be worth trying, and to be a speck
_FILLED = 0.5  # how much of its sphere's outline a speck is taken to fill
_THICKEST_WALL = 2.0


class Copies(NamedTuple):
    """A batch's arrays. The last two have no rows where it has none."""

    positions: Singles
    rotations: Singles
    scales: Singles


@borrowing_kernel
def cast(
    hits: Rows,
    directions: Floats,
    grid: Grid,
    head_from_world: Matrix,
    rows: Any,
    state: Any,
    world: Doubles,
    world_before: Doubles,
    copies: Copies,
    copies_before: Copies,
    positions: Singles,
    positions_before: Singles,
    triangles: Triangles,
    boxes: Singles,
    dot_radius: float,
) -> None:
    """The nodes in `rows` share a mesh. With no triangles, each of its positions is a dot."""
    centre = _middle(boxes, 0), _middle(boxes, 1), _middle(boxes, 2)
    extent = boxes[1, 3] - boxes[1, 0], boxes[1, 4] - boxes[1, 1], boxes[1, 5] - boxes[1, 2]
    reach = math.sqrt(dot(extent, extent)) / 2
    shrink = math.hypot(math.hypot(head_from_world[0], head_from_world[1]), head_from_world[2])
    for row in rows:
        node = product(head_from_world, stored_matrix(world, row))
        earlier = product(head_from_world, stored_matrix(world_before, row))
        solid, loose = (OVERLAYS, OVERLAYS) if state[row].overlaid else (SURFACES, SPECKS)
        stretch = state[row].stretch * shrink
        for copy in range(len(copies.positions)):
            if not len(triangles):
                for index in range(len(positions)):
                    point = _apply(node, _place(copies, copy, _at(positions, index)))
                    cell, radius = _cell(grid, point), dot_radius * stretch
                    if cell >= 0 and _is_nearest_speck(hits[loose, cell], point, radius):
                        then = _place(copies_before, copy, _at(positions_before, index))
                        _keep(hits[loose, cell], row, radius, point, _apply(earlier, then))
                continue

            middle = _apply(node, _place(copies, copy, centre))
            radius = reach * stretch * (max(_at(copies.scales, copy)) if len(copies.scales) else 1)
            if middle[2] > radius:
                continue
            seems, met = radius / math.sqrt(dot(middle, middle)), False
            first, stop = _covered(middle[0], middle[2], radius, grid[0], grid[1], COLUMNS)
            low, high = _covered(middle[1], middle[2], radius, grid[2], grid[3], ROWS)
            if seems > _TOO_SMALL and first < stop and low < high:
                origin = _apply(node, _place(copies, copy, (0.0, 0.0, 0.0)))
                x = _between(origin, _apply(node, _place(copies, copy, (1.0, 0.0, 0.0))))
                y = _between(origin, _apply(node, _place(copies, copy, (0.0, 1.0, 0.0))))
                z = _between(origin, _apply(node, _place(copies, copy, (0.0, 0.0, 1.0))))
                volume = dot(x, cross(y, z))
                if not abs(volume) > 0:
                    continue
                inverse = cross(y, z), cross(z, x), cross(x, y)
                eye = _unturned(inverse, origin, -1 / volume)
                within = _is_within(_between(centre, eye), extent, (x, y, z))
                for line in range(low, high):
                    for ray in range(line * COLUMNS + first, line * COLUMNS + stop):
                        hit, way = hits[solid, ray], _at(directions, ray)
                        along = _unturned(inverse, way, 1 / volume)
                        depth, triangle, from_behind = first_hit(
                            positions, triangles, boxes, eye, along, NEAR, hit.depth
                        )
                        if triangle >= 0:
                            corner = triangles[triangle, 0]
                            bend = _between(_at(positions, corner), _at(positions_before, corner))
                            then = _place(
                                copies_before, copy, add(add(eye, times(along, depth)), bend)
                            )
                            _keep(hit, row, radius, times(way, depth), _apply(earlier, then))
                            hit.inside, met = within and from_behind, True
            cell = _cell(grid, middle) if seems < _TOO_LARGE and not met else -1
            if cell >= 0 and _is_nearest_speck(hits[loose, cell], middle, radius):
                then = _apply(earlier, _place(copies_before, copy, centre))
                _keep(hits[loose, cell], row, radius, middle, then)


@inlined
def _place(copies: Copies, copy: int, point: V3) -> V3:
    if len(copies.scales):
        x, y, z = _at(copies.scales, copy)
        point = point[0] * x, point[1] * y, point[2] * z
    if len(copies.rotations):
        turn = _at(copies.rotations, copy) + (np.float64(copies.rotations[copy, 3]),)
        point = rotate(normalized(turn), point)
    return add(point, _at(copies.positions, copy))


@routine
def _covered(
    along: float, z: float, radius: float, edge: float, step: float, count: int
) -> tuple[int, int]:
    """The rays, in one direction of the grid, that could pass through a sphere."""
    if -z <= radius:
        return 0, count
    spread, squeeze = radius * math.sqrt(along**2 + z**2 - radius**2), 1 / (z**2 - radius**2)
    low, high = (-along * z - spread) * squeeze, (-along * z + spread) * squeeze
    first, last = (low - edge) / step - 0.5, (high - edge) / step - 0.5
    return math.ceil(min(max(first, 0), count)), math.floor(min(max(last + 1, 0), count))


@routine
def _cell(grid: Grid, point: V3) -> int:
    column = (-point[0] / point[2] - grid[0]) / grid[1]
    line = (-point[1] / point[2] - grid[2]) / grid[3]
    in_view = point[2] < -NEAR and 0 <= column < COLUMNS and 0 <= line < ROWS
    return int(line) * COLUMNS + int(column) if in_view else -1


@routine
def _is_nearest_speck(hit: Any, point: V3, radius: float) -> bool:
    square = dot(point, point)
    hit.area += _FILLED * math.pi * radius**2 / square
    return bool(square < hit.depth**2 and radius > 0)


@routine
def _keep(hit: Any, row: int, radius: float, now: V3, before: V3) -> None:
    hit.depth, hit.row, hit.size = math.sqrt(dot(now, now)), row, radius
    for axis in range(3):
        hit.now[axis], hit.before[axis] = now[axis], before[axis]


@routine
def _is_within(offset: V3, extent: V3, axes: tuple[V3, V3, V3]) -> bool:
    thinnest = math.inf
    for axis in range(3):
        if abs(offset[axis]) > extent[axis] / 2:
            return False
        thinnest = min(thinnest, extent[axis] * math.sqrt(dot(axes[axis], axes[axis])))
    return thinnest <= _THICKEST_WALL


@routine
def _apply(m: Matrix, p: V3) -> V3:
    return (
        m[0] * p[0] + m[1] * p[1] + m[2] * p[2] + m[3],
        m[4] * p[0] + m[5] * p[1] + m[6] * p[2] + m[7],
        m[8] * p[0] + m[9] * p[1] + m[10] * p[2] + m[11],
    )


@routine
def _unturned(inverse: tuple[V3, V3, V3], v: V3, factor: float) -> V3:
    return times((dot(inverse[0], v), dot(inverse[1], v), dot(inverse[2], v)), factor)


@routine
def _between(start: V3, end: V3) -> V3:
    return end[0] - start[0], end[1] - start[1], end[2] - start[2]


@routine
def _at(rows: Any, index: int) -> V3:
    return np.float64(rows[index, 0]), np.float64(rows[index, 1]), np.float64(rows[index, 2])


@routine
def _middle(boxes: Singles, axis: int) -> float:
    return (np.float64(boxes[1, axis]) + np.float64(boxes[1, axis + 3])) / 2
