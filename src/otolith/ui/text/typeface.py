"""From a string to quads. Each word is shaped once, so changing a label mostly joins old ones."""

import dataclasses
import functools
import os
import unicodedata
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakSet

import numpy as np
from numpy.typing import NDArray

from otolith.assets import Material
from otolith.ui.text import lines
from otolith.ui.text.atlas import Atlas, Quad
from otolith.ui.text.fonts import Font, built_in, read_font

if TYPE_CHECKING:
    from otolith.ui.text.node import Text

LINE = 1.3
"""Ems from one line to the next."""
_BASELINE = 0.97
_BOX = np.array(
    [
        (0.08, 0),
        (0.52, 0),
        (0.52, 0.7),
        (0.08, 0.7),
        (0.14, 0.06),
        (0.14, 0.64),
        (0.46, 0.64),
        (0.46, 0.06),
    ]
)
_BOX_WIDTH = 0.6


class Block(NamedTuple):
    """Laid-out text, in ems from its top left corner."""

    corners: NDArray[np.float32]
    """Four rows a glyph: x, y, and the atlas's pixel."""
    width: float
    height: float


class Typeface:
    """A font file, or else the built-in FiraGO, and the fonts that stand in for what it lacks."""

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self._fonts = (read_font(path), *built_in()) if path else built_in()
        self.atlas = Atlas()
        self.material = Material(
            texture=self.atlas.texture, alpha="distance", unlit=True, double_sided=True
        )
        self.outlined = dataclasses.replace(self.material, alpha_cutoff=0.3)
        self.users: WeakSet[Text] = WeakSet()
        self._quad = functools.cache(self._draw_glyph)
        self._font_for = functools.cache(self._find_font)
        self._word = functools.lru_cache(4096)(self._shape_word)
        loops = (np.c_[it, np.roll(it, -1, axis=0)] for it in (_BOX[:4], _BOX[4:]))
        self._box = self.atlas.add(np.concatenate(list(loops)))

    def lay_out(self, text: str, width: float, align: float) -> Block:
        """`align` is 0 for left, 0.5 for centred and 1 for right."""
        rows = [
            [self._word(*run) for run in lines.from_left_to_right(line, backwards)]
            for paragraph in text.splitlines() or [""]
            for backwards in [lines.starts_on_the_right(paragraph)]
            for line in self._wrap(paragraph, width, backwards)
        ]
        widths = [sum(advance for _, advance in row) for row in rows]
        widest, glyphs, places, counts = max(widths), [], [], []
        for number, row in enumerate(rows):
            x = (widest - widths[number]) * align
            for corners, advance in row:
                glyphs.append(corners)
                places.append((x, -_BASELINE - number * LINE, 0.0, 0.0))
                counts.append(len(corners))
                x += advance
        joined = (
            np.concatenate(glyphs) + np.array(places, np.float32).repeat(counts, 0)
            if glyphs
            else np.zeros((0, 4), np.float32)
        )
        return Block(joined, widest, len(rows) * LINE)

    def _wrap(self, paragraph: str, width: float, backwards: bool) -> list[list[str]]:
        rows: list[list[str]] = [[]]
        pending, used = lines.words(paragraph)[::-1], 0.0
        while pending:
            word = pending.pop()
            advance = self._word(word, backwards)[1]
            if advance > width and len(lines.letters(word)) > 1:  # too long for any line
                pending += lines.letters(word)[::-1]
                continue
            if used + advance > width + 1e-6 and rows[-1] and not word.isspace():
                while rows[-1] and rows[-1][-1].isspace():
                    rows[-1].pop()
                rows, used = [*rows, []], 0.0
            rows[-1].append(word)
            used += advance
        return rows

    def _shape_word(self, word: str, backwards: bool) -> tuple[NDArray[np.float32], float]:
        corners, pen = [], 0.0
        runs = [
            (font, "".join(run))
            for font, run in groupby(word.replace("\t", "    "), self._font_for)
        ]
        for font, run in runs[:: -1 if backwards else 1]:
            glyphs, advance = (
                font.shape(run, backwards)
                if font
                else ([(0, _BOX_WIDTH * at, 0.0) for at in range(len(run))], _BOX_WIDTH * len(run))
            )
            for glyph, x, y in glyphs:
                if quad := self._quad(font, glyph) if font else self._box:
                    left, top, right, bottom, u0, v0, u1, v1 = quad
                    left, right, top, bottom = left + pen + x, right + pen + x, top + y, bottom + y
                    corners += [
                        (left, top, u0, v0),
                        (left, bottom, u0, v1),
                        (right, bottom, u1, v1),
                        (right, top, u1, v0),
                    ]
            pen += advance
        return np.array(corners, np.float32).reshape(-1, 4), pen

    def _find_font(self, character: str) -> Font | None:
        unseen = unicodedata.category(character) == "Cf" or "\ufe00" <= character <= "\ufe0f"
        return next((font for font in self._fonts if unseen or font.has(character)), None)

    def _draw_glyph(self, font: Font, glyph: int) -> Quad | None:
        side, quad = self.atlas.side, self.atlas.add(font.outline(glyph))
        if self.atlas.side != side:
            for text in self.users:
                text.redraw()
        return quad
