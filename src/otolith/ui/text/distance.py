"""A glyph's picture, in which each pixel holds its distance from the outline."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from otolith.assets.asset import read_only
from otolith.jit import inlined, kernel

EM = 64
"""Pixels."""
_SPREAD = 8  # the pixels on each side of an edge over which the field runs from 0 to 255


class Field(NamedTuple):
    left: int
    top: int
    """Pixels from the glyph's origin."""
    pixels: NDArray[np.uint8]


def distance_field(outline: NDArray[np.float64]) -> Field:
    pieces = outline * EM
    if not len(pieces):
        return Field(0, 0, np.zeros((0, 0), np.uint8))
    left, bottom = (math.floor(it) - _SPREAD for it in pieces[:, :2].min(axis=0))
    right, top = (math.ceil(it) + _SPREAD for it in pieces[:, :2].max(axis=0))
    in_pixels = (pieces - (left, top, left, top)) * (1, -1, 1, -1) - 0.5
    return Field(left, top, read_only(_measure(in_pixels, top - bottom, right - left)))


@kernel
def _measure(pieces: NDArray[np.float64], height: int, width: int) -> NDArray[np.uint8]:
    nearest = np.full((height, width), _SPREAD**2, np.float32)
    crossings = np.zeros((height, width), np.int32)
    for index in range(len(pieces)):
        ax, ay, bx, by = pieces[index, 0], pieces[index, 1], pieces[index, 2], pieces[index, 3]
        for row in range(math.ceil(min(ay, by)), math.ceil(max(ay, by))):
            column = math.ceil(ax + (row - ay) * (bx - ax) / (by - ay))
            crossings[row, column] += 1 if by > ay else -1
        if _is_edge(pieces, ax, ay, bx - ax, by - ay):
            _bring_near(nearest, ax, ay, bx - ax, by - ay)
    pixels = np.empty((height, width), np.uint8)
    for row in range(height):
        winding = 0
        for column in range(width):
            winding += crossings[row, column]
            depth = math.sqrt(nearest[row, column]) / _SPREAD
            pixels[row, column] = int(128 + 127.5 * (depth if winding else -depth))
    return pixels


@inlined
def _is_edge(pieces: NDArray[np.float64], ax: float, ay: float, dx: float, dy: float) -> bool:
    """Where a font draws one stroke over another, a piece has ink on both sides."""
    if not (dx or dy):
        return False
    x, y, nudge = ax + dx / 2, ay + dy / 2, 0.01 / math.hypot(dx, dy)
    return not (
        _is_inside(pieces, x + dy * nudge, y - dx * nudge)
        and _is_inside(pieces, x - dy * nudge, y + dx * nudge)
    )


@inlined
def _bring_near(nearest: NDArray[np.float32], ax: float, ay: float, dx: float, dy: float) -> None:
    """Lower the squared distance of each pixel round a piece, if that piece is the nearest yet."""
    left, top = max(int(ax + min(dx, 0)) - _SPREAD, 0), max(int(ay + min(dy, 0)) - _SPREAD, 0)
    right, bottom = int(ax + max(dx, 0)) + _SPREAD + 1, int(ay + max(dy, 0)) + _SPREAD + 1
    per_squared = 1 / (dx * dx + dy * dy)
    for row in range(top, min(bottom, len(nearest))):
        line, y = nearest[row, left:right], row - ay
        for column in range(len(line)):
            x = left + column - ax
            along = min(max((x * dx + y * dy) * per_squared, 0.0), 1.0)
            line[column] = min(line[column], (x - along * dx) ** 2 + (y - along * dy) ** 2)


@kernel
def _is_inside(pieces: NDArray[np.float64], x: float, y: float) -> bool:
    winding = 0
    for row in range(len(pieces)):
        ax, ay, bx, by = pieces[row, 0], pieces[row, 1], pieces[row, 2], pieces[row, 3]
        if (ay > y) != (by > y) and x < ax + (y - ay) * (bx - ax) / (by - ay):
            winding += 1 if by > ay else -1
    return winding != 0
