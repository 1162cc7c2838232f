"""From shaped glyphs to quads: breaking lines, ordering each one, and aligning them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from otolith.assets.rows import Floats
from otolith.jit import inlined, kernel
from otolith.ui.text.distance import EM

GLYPH = np.dtype(
    [("advance", "f8"), ("x", "f4"), ("y", "f4"), ("id", "i4"), ("kind", "u1"), ("level", "u1")],
    align=True,
)
"""Lengths are ems. `level` is that of Unicode's bidirectional algorithm."""
STARTS_LETTER, STARTS_WORD, ENDS_WORD, SPACE, NEWLINE = 1, 2, 4, 8, 16

SPOT = np.dtype([(name, "i2") for name in ("left", "top", "width", "height", "x", "y")])
"""Pixels: a glyph's picture from its origin, and its place in an atlas."""
ABSENT = -1
"""The width of a glyph that is not in the atlas."""

LINE = 1.3
"""Ems from one line to the next."""
_BASELINE = 0.97

Records = NDArray[np.void]
Box = tuple[float, float, float, float]


@kernel
def lay_out(
    shaped: bytes,
    spots: Records,
    atlas_width: int,
    atlas_height: int,
    size: float,
    room: float,
    align: float,
) -> tuple[Floats, Floats, Box, float, float]:
    """Four corners a glyph, their uvs, the box round them, and the text's width and height.

    `size` is the em and `room` the widest line, in metres. `align` is 0 for left and 1 for right.
    The width is `ABSENT` if a glyph is.
    """
    glyphs = np.frombuffer(shaped, GLYPH)
    lines, widths = _break_lines(glyphs, room / size + 1e-6)
    order, count = np.arange(len(glyphs)), 0
    positions = np.zeros((4 * len(glyphs), 3), np.float32)
    uvs = np.empty((4 * len(glyphs), 2), np.float32)
    low_x = low_y = np.inf
    high_x = high_y = -np.inf
    for line in range(len(lines)):
        pen, base = -align * widths[line], (len(lines) / 2 - line) * LINE - _BASELINE
        start, stop = lines[line]
        _reorder(glyphs, order, start, stop)
        for index in range(start, stop):
            glyph = glyphs[order[index]]
            spot = spots[glyph.id]
            if spot.width == ABSENT:
                return positions, uvs, (0.0, 0.0, 0.0, 0.0), float(ABSENT), 0.0
            if spot.width:
                left = (pen + glyph.x + spot.left / EM) * size
                top = (base + glyph.y + spot.top / EM) * size
                right, bottom = left + spot.width / EM * size, top - spot.height / EM * size
                u, v = spot.x / atlas_width, spot.y / atlas_height
                _put(positions, count, left, top, right, bottom)
                _put(uvs, count, u, v, u + spot.width / atlas_width, v + spot.height / atlas_height)
                low_x, low_y = min(low_x, left), min(low_y, bottom)
                high_x, high_y = max(high_x, right), max(high_y, top)
                count += 4
            pen += glyph.advance
    box = (low_x, low_y, high_x, high_y) if count else (0.0, 0.0, 0.0, 0.0)
    return positions[:count], uvs[:count], box, max(widths) * size, len(lines) * LINE * size


@inlined
def _break_lines(glyphs: Any, room: float) -> tuple[list[tuple[int, int]], list[float]]:
    """The start and the stop of each line, and its width."""
    lines, widths, start = [], [], 0
    while True:
        stop, following = _fill_line(glyphs, start, room)
        width = 0.0
        for index in range(start, stop):
            width += glyphs[index].advance
        lines.append((start, stop))
        widths.append(width)
        start = following
        if start == len(glyphs):
            return lines, widths


@kernel
def _fill_line(glyphs: Any, start: int, room: float) -> tuple[int, int]:
    """Where a line stops, and where the next starts. A word that fits no line is cut."""
    used, word, letter = 0.0, start, start
    for index in range(start, len(glyphs)):
        kind = glyphs[index].kind
        if kind & NEWLINE:
            return index, index + 1
        if kind & STARTS_WORD:
            word = index
        if kind & STARTS_LETTER:
            letter = index
        used += glyphs[index].advance
        if used > room and not kind & SPACE and letter > start:
            stop = following = word if word > start else letter
            while stop > start and glyphs[stop - 1].kind & SPACE:
                stop -= 1
            return stop, following
        if kind & ENDS_WORD:
            word = index + 1
    return len(glyphs), len(glyphs)


@inlined
def _reorder(glyphs: Any, order: NDArray[np.intp], start: int, stop: int) -> None:
    """From the deepest level to the first, reverse each run that is at least that deep."""
    for level in 2, 1:
        first = start
        for index in range(start, stop + 1):
            if index == stop or glyphs[order[index]].level < level:
                for step in range((index - first) // 2):
                    a, b = first + step, index - 1 - step
                    order[a], order[b] = order[b], order[a]
                first = index + 1


@inlined
def _put(rows: Floats, at: int, left: float, top: float, right: float, bottom: float) -> None:
    rows[at, 0] = rows[at + 1, 0] = left
    rows[at + 2, 0] = rows[at + 3, 0] = right
    rows[at, 1] = rows[at + 3, 1] = top
    rows[at + 1, 1] = rows[at + 2, 1] = bottom
