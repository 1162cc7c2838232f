"""Kernels that find what each ray of the field meets, and where that was a frame ago.

They go object by object, as a rasteriser does, and try only the rays that an object's sphere
covers. A thing that slips between the rays, such as a star or a word, is kept as a speck in its
cell: a field of dots makes people as ill as a wall does. All is in the head's axes, in real metres.
"""

import math
from typing import Any, TypeAlias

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


Copies: TypeAlias = tuple[Singles, Singles, Singles]
"""A batch's positions, rotations and scales. The last two have no rows where it has none."""
Body: TypeAlias = tuple[Singles, Singles, Triangles, Singles]
"""A mesh's positions now and before, its triangles, and their boxes."""
Placing: TypeAlias = tuple[Matrix, Copies, int]
"""From a node's axes to the head's, and which of its copies is meant."""


@borrowing_kernel
def cast(
    hits: Rows,
    directions: Floats,
    grid: Grid,
    head_from_world: Matrix,
    scale: float,
    start: int,
    stop: int,
    rows: Any,
    stretches: Any,
    overlaid: Any,
    world: Doubles,
    world_before: Doubles,
    copies: Copies,
    copies_before: Copies,
    body: Body,
    dot_radius: float,
) -> None:
    """Some of `rows`, which share a mesh. With no triangles, each of its positions is a dot."""
    positions, positions_before, triangles, boxes = body
    centre, extent = _box(boxes)
    reach = math.sqrt(dot(extent, extent)) / 2
    for index in range(start, stop):
        row, stretch = rows[index], stretches[index] / scale
        node = product(head_from_world, stored_matrix(world, row))
        earlier = product(head_from_world, stored_matrix(world_before, row))
        solid, loose = (OVERLAYS, OVERLAYS) if overlaid[index] else (SURFACES, SPECKS)
        for copy in range(len(copies[0])):
            now, before = (node, copies, copy), (earlier, copies_before, copy)
            if not len(triangles):
                for it in range(len(positions)):
                    point, radius = _place(now, _at(positions, it)), dot_radius * stretch
                    cell = _cell(grid, point)
                    if cell >= 0 and _is_nearest_speck(hits[loose, cell], point, radius):
                        then = _place(before, _at(positions_before, it))
                        _keep(hits[loose, cell], row, radius, point, then)
                continue
            middle, radius = _place(now, centre), reach * stretch * _largest_scale(copies, copy)
            if middle[2] > radius:
                continue
            square = dot(middle, middle)
            if radius**2 > _TOO_SMALL**2 * square:
                thing = row, middle, radius
                met = _trace(hits[solid], directions, grid, thing, now, before, body)
                if met or radius**2 > _TOO_LARGE**2 * square:
                    continue
            cell = _cell(grid, middle)
            if cell >= 0 and _is_nearest_speck(hits[loose, cell], middle, radius):
                _keep(hits[loose, cell], row, radius, middle, _place(before, centre))


@routine
def _trace(
    hits: Rows,
    directions: Floats,
    grid: Grid,
    thing: tuple[int, V3, float],
    now: Placing,
    before: Placing,
    body: Body,
) -> bool:
    """Try the rays that could meet one copy of a mesh, and say whether any did."""
    (row, middle, radius), (positions, positions_before, triangles, boxes) = thing, body
    first, stop = _covered(middle[0], middle[2], radius, grid[0], grid[1], COLUMNS)
    low, high = _covered(middle[1], middle[2], radius, grid[2], grid[3], ROWS)
    nearest, hidden = math.sqrt(dot(middle, middle)) - radius, True
    for line in range(low, high):
        for ray in range(line * COLUMNS + first, line * COLUMNS + stop):
            hidden &= hits[ray].depth < nearest
    if hidden:
        return False

    origin, met = _place(now, (0.0, 0.0, 0.0)), False
    x = _between(origin, _place(now, (1.0, 0.0, 0.0)))
    y = _between(origin, _place(now, (0.0, 1.0, 0.0)))
    z = _between(origin, _place(now, (0.0, 0.0, 1.0)))
    volume = dot(x, cross(y, z))
    if not abs(volume) > 0:
        return False
    inverse, (centre, extent) = (cross(y, z), cross(z, x), cross(x, y)), _box(boxes)
    eye = _unturned(inverse, origin, -1 / volume)
    within = _is_within(_between(centre, eye), extent, (x, y, z))
    for line in range(low, high):
        for ray in range(line * COLUMNS + first, line * COLUMNS + stop):
            hit, way = hits[ray], _at(directions, ray)
            along = _unturned(inverse, way, 1 / volume)
            depth, triangle, from_behind = first_hit(
                positions, triangles, boxes, eye, along, NEAR, hit.depth
            )
            if triangle >= 0:
                corner = triangles[triangle, 0]
                bend = _between(_at(positions, corner), _at(positions_before, corner))
                then = _place(before, add(add(eye, times(along, depth)), bend))
                _keep(hit, row, radius, times(way, depth), then)
                hit.inside, met = within and from_behind, True
    return met


@routine
def is_in_view(middle: V3, radius: float, grid: Grid) -> bool:
    first, stop = _covered(middle[0], middle[2], radius, grid[0] - grid[1], grid[1], COLUMNS + 2)
    low, high = _covered(middle[1], middle[2], radius, grid[2] - grid[3], grid[3], ROWS + 2)
    return middle[2] < radius and ((first < stop and low < high) or _cell(grid, middle) >= 0)


@inlined
def _place(placing: Placing, point: V3) -> V3:
    matrix, (positions, rotations, scales), copy = placing
    if len(scales):
        x, y, z = _at(scales, copy)
        point = point[0] * x, point[1] * y, point[2] * z
    if len(rotations):
        point = rotate(normalized(_at(rotations, copy) + (np.float64(rotations[copy, 3]),)), point)
    return apply(matrix, add(point, _at(positions, copy)))


@inlined
def _largest_scale(copies: Copies, copy: int) -> float:
    return max(_at(copies[2], copy)) if len(copies[2]) else 1.0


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
def apply(m: Matrix, p: V3) -> V3:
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
def _box(boxes: Singles) -> tuple[V3, V3]:
    """The middle and the size of the root."""
    low, high = _at(boxes[:, :3], 1), _at(boxes[:, 3:], 1)
    return times(add(low, high), 0.5), _between(low, high)
