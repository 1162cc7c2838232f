"""Kernels that find what each ray of the field meets, and where that was a frame ago.

They go object by object, as a rasteriser does, and try only the rays that an object's sphere
covers. A thing that slips between the rays, such as a star or a word, is kept as a speck in its
cell: a field of dots makes people as ill as a wall does. All is in the head's axes, in real metres.
"""

import math
from typing import Any, TypeAlias

import numpy as np

from otolith.audit.sight.field import COLUMNS, ROWS
from otolith.audit.sight.matrices import Matrix, apply, columns, product, turn, vector
from otolith.audit.sight.tree import Singles, Triangles, first_hit
from otolith.audit.trace import Flags, Floats, Rows
from otolith.headset import NEAR
from otolith.jit import borrowing_kernel, inlined, routine
from otolith.spatial.kernels import V3, add, cross, dot, length, normalized, rotate, subtract, times

Grid: TypeAlias = tuple[float, float, float, float]

SURFACES, SPECKS, OVERLAYS = range(3)

_TOO_SMALL, _TOO_LARGE = 0.02, 0.5  # radians: for rays to be worth trying, and to be a speck
_FILLED = 0.5  # how much of its sphere's outline a speck is taken to fill
_THICKEST_WALL = 2.0


Rays: TypeAlias = tuple[int, int, int, int]
"""Where some of the field's columns start and stop, and then some of its rows."""
Copies: TypeAlias = tuple[Singles, Singles, Singles]
"""A batch's positions, rotations and scales. The last two have no rows where it has none."""
Body: TypeAlias = tuple[Singles, Singles, Triangles, Singles]
"""A mesh's positions now and before, its triangles, and their boxes."""


@borrowing_kernel
def cast(
    hits: Rows,
    directions: Floats,
    grid: Grid,
    head_from_world: Floats,
    rows: Any,
    stretches: Floats,
    overlaid: Flags,
    matrices: Floats,
    matrices_before: Floats,
    copies: Copies,
    copies_before: Copies,
    body: Body,
    dot_radius: float,
) -> None:
    """The nodes in `rows` share a mesh. With no triangles, each of its positions is a dot."""
    positions, positions_before, triangles, boxes = body
    head, (centre, extent) = columns(head_from_world), _box(boxes)
    reach = length(extent) / 2
    for row in rows:
        node = product(head, columns(matrices[row]))
        earlier = product(head, columns(matrices_before[row]))
        solid, loose = (OVERLAYS, OVERLAYS) if overlaid[row] else (SURFACES, SPECKS)
        for copy in range(len(copies[0])):
            if not len(triangles):
                now, before = _of_copy(node, copies, copy), _of_copy(earlier, copies_before, copy)
                for it in range(len(positions)):
                    point, radius = apply(now, vector(positions[it])), dot_radius * stretches[row]
                    cell = _cell(grid, point)
                    if cell >= 0 and _is_nearest_speck(hits[loose, cell], point, radius):
                        then = apply(before, vector(positions_before[it]))
                        _keep(hits[loose, cell], row, radius, point, then)
                continue
            middle = apply(node, _in_copy(copies, copy, centre))
            radius = (
                reach * stretches[row] * (max(vector(copies[2][copy])) if len(copies[2]) else 1)
            )
            if middle[2] > radius:
                continue
            square = dot(middle, middle)
            if radius**2 > _TOO_SMALL**2 * square:
                first, stop = _covered(middle[0], middle[2], radius, grid[0], grid[1], COLUMNS)
                low, high = _covered(middle[1], middle[2], radius, grid[2], grid[3], ROWS)
                rays, nearest = (first, stop, low, high), math.sqrt(square) - radius
                if _any_reaches(hits[solid], rays, nearest):
                    now = _of_copy(node, copies, copy)
                    before = _of_copy(earlier, copies_before, copy)
                    thing = row, radius, nearest
                    if _trace(hits[solid], directions, rays, thing, now, before, body):
                        continue
                if radius**2 > _TOO_LARGE**2 * square:
                    continue
            cell = _cell(grid, middle)
            if cell >= 0 and _is_nearest_speck(hits[loose, cell], middle, radius):
                then = apply(earlier, _in_copy(copies_before, copy, centre))
                _keep(hits[loose, cell], row, radius, middle, then)


@routine
def _any_reaches(hits: Rows, rays: Rays, depth: float) -> bool:
    for line in range(rays[2], rays[3]):
        for ray in range(line * COLUMNS + rays[0], line * COLUMNS + rays[1]):
            if hits[ray].depth >= depth:
                return True
    return False


@routine
def _trace(
    hits: Rows,
    directions: Floats,
    rays: Rays,
    thing: tuple[int, float, float],
    now: Matrix,
    before: Matrix,
    body: Body,
) -> bool:
    """Try some rays on one copy of a mesh, and say whether any met it."""
    (row, radius, nearest), (positions, positions_before, triangles, boxes) = thing, body
    (x, y, z, origin), (centre, extent), met = now, _box(boxes), False
    volume = dot(x, cross(y, z))
    if not abs(volume) > 0:
        return False
    inverse = cross(y, z), cross(z, x), cross(x, y)
    eye = _unturned(inverse, origin, -1 / volume)
    within = _is_within(subtract(eye, centre), extent, (x, y, z))
    for line in range(rays[2], rays[3]):
        for ray in range(line * COLUMNS + rays[0], line * COLUMNS + rays[1]):
            hit, way = hits[ray], vector(directions[ray])
            if hit.depth < nearest:
                continue
            along = _unturned(inverse, way, 1 / volume)
            depth, triangle, from_behind = first_hit(
                positions, triangles, boxes, eye, along, NEAR, hit.depth
            )
            if triangle >= 0:
                corner = triangles[triangle, 0]
                bend = subtract(vector(positions_before[corner]), vector(positions[corner]))
                then = apply(before, add(add(eye, times(along, depth)), bend))
                _keep(hit, row, radius, times(way, depth), then)
                hit.inside, met = within and from_behind, True
    return met


@routine
def is_in_view(middle: V3, radius: float, grid: Grid) -> bool:
    """Whether a sphere is on the inner side of each of the field's four edges."""
    (x, y, z), (left, across, bottom, up) = middle, grid
    right, top = left + COLUMNS * across, bottom + ROWS * up
    beside = max(
        -(x + left * z) / math.sqrt(1 + left**2), (x + right * z) / math.sqrt(1 + right**2)
    )
    above = max(-(y + bottom * z) / math.sqrt(1 + bottom**2), (y + top * z) / math.sqrt(1 + top**2))
    return max(beside, above, z) < radius


@inlined
def _in_copy(copies: Copies, copy: int, point: V3) -> V3:
    return add(_as_copy_is(copies, copy, point), vector(copies[0][copy]))


@inlined
def _as_copy_is(copies: Copies, copy: int, way: V3) -> V3:
    """Scaled and turned."""
    _, rotations, scales = copies
    if len(scales):
        way = way[0] * scales[copy, 0], way[1] * scales[copy, 1], way[2] * scales[copy, 2]
    if len(rotations):
        way = rotate(normalized(vector(rotations[copy]) + (np.float64(rotations[copy, 3]),)), way)
    return way


@routine
def _of_copy(node: Matrix, copies: Copies, copy: int) -> Matrix:
    return (
        turn(node, _as_copy_is(copies, copy, (1.0, 0.0, 0.0))),
        turn(node, _as_copy_is(copies, copy, (0.0, 1.0, 0.0))),
        turn(node, _as_copy_is(copies, copy, (0.0, 0.0, 1.0))),
        apply(node, vector(copies[0][copy])),
    )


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
    hit.depth, hit.row, hit.size = length(now), row, radius
    for axis in range(3):
        hit.now[axis], hit.before[axis] = now[axis], before[axis]


@routine
def _is_within(offset: V3, extent: V3, axes: tuple[V3, V3, V3]) -> bool:
    thinnest = math.inf
    for axis in range(3):
        if abs(offset[axis]) > extent[axis] / 2:
            return False
        thinnest = min(thinnest, extent[axis] * length(axes[axis]))
    return thinnest <= _THICKEST_WALL


@routine
def _unturned(inverse: tuple[V3, V3, V3], v: V3, factor: float) -> V3:
    return times((dot(inverse[0], v), dot(inverse[1], v), dot(inverse[2], v)), factor)


@routine
def _box(boxes: Singles) -> tuple[V3, V3]:
    """The middle and the size of the root."""
    low, high = vector(boxes[1]), vector(boxes[1, 3:])
    return times(add(low, high), 0.5), subtract(high, low)
