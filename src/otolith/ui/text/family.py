"""A font with those that stand in for what it lacks: its words shaped, and its glyphs drawn.

Both depend on nothing but the font files, so each is done once for all the apps in a process.
"""

import functools
import itertools
import os
import unicodedata
from pathlib import Path

import numpy as np
import pymupdf_fonts

from otolith.errors import FileError
from otolith.ui.text import words
from otolith.ui.text.distance import Field, distance_field
from otolith.ui.text.fonts import Font
from otolith.ui.text.layout import ENDS_WORD, GLYPH, NEWLINE, SPACE, STARTS_LETTER, STARTS_WORD

_BUILT_IN = ("figo", "math", "symbol2")  # FiraGO, then Noto's mathematics and symbols
_BOX, _BOX_WIDTH = 0, 0.6  # the glyph for a character that no font has
_BOX_LOOPS = np.array([
    [(0.08, 0), (0.52, 0), (0.52, 0.7), (0.08, 0.7)],
    [(0.14, 0.06), (0.14, 0.64), (0.46, 0.64), (0.46, 0.06)],
])  # fmt: skip


class Family:
    """The glyphs of all its fonts are numbered in one series."""

    def __init__(self, *fonts: Font) -> None:
        self.fonts = fonts
        *firsts, self.glyph_count = itertools.accumulate((1, *(it.glyph_count for it in fonts)))
        self._firsts = dict(zip(fonts, firsts, strict=True))
        self._word = functools.lru_cache(8192)(self._shape_word)
        self._font_for = functools.lru_cache(8192)(self._find_font)
        self.field = functools.lru_cache(4096)(self._draw)

    def shape(self, text: str) -> bytes:
        """A `GLYPH` for each glyph, in reading order."""
        if text.isascii() or not words.has_right_to_left(text):
            return b"".join(map(self._word, words.words(text)))
        return b"".join(itertools.starmap(self._word, words.words_with_levels(text)))

    def _shape_word(self, word: str, level: int = 0) -> bytes:
        if word[0] in words.NEWLINES:
            return np.array((0, 0, 0, 0, NEWLINE, 0), GLYPH).tobytes()
        glyphs = []
        for font, characters in itertools.groupby(word.replace("\t", "    "), self._font_for):
            run, before = "".join(characters), -1
            boxes = ((_BOX, index, 0.0, 0.0, _BOX_WIDTH) for index in range(len(run)))
            first = self._firsts[font] if font else 0
            for glyph, index, x, y, advance in font.shape(run, level == 1) if font else boxes:
                kind = SPACE | ENDS_WORD if run[index] == " " else STARTS_LETTER * (index != before)
                glyphs.append((advance, x, y, first + glyph, kind, level))
                before = index
        shaped, is_wide = np.array(glyphs, GLYPH), words.is_wide(word)
        if is_wide:
            shaped["kind"][:1] |= STARTS_WORD
        if is_wide or (word[-1] == "-" and len(word) > 1):  # a dash alone may be a minus sign
            shaped["kind"][-1:] |= ENDS_WORD
        return shaped.tobytes()

    def _find_font(self, character: str) -> Font | None:
        unseen = unicodedata.category(character) == "Cf" or "\ufe00" <= character <= "\ufe0f"
        return next((font for font in self.fonts if unseen or font.has(character)), None)

    def _draw(self, glyph: int) -> Field:
        for font, first in reversed(self._firsts.items()):
            if glyph >= first:
                return distance_field(font.outline(glyph - first))
        return distance_field(np.dstack([_BOX_LOOPS, np.roll(_BOX_LOOPS, -1, 1)]).reshape(-1, 4))


@functools.cache
def built_in() -> Family:
    return Family(*(Font(pymupdf_fonts.myfont(name)) for name in _BUILT_IN))


def read_family(path: str | os.PathLike[str]) -> Family:
    family = _led_by(Path(path).read_bytes())
    if not family.fonts[0].glyph_count:
        raise FileError(f"{path} is not a TrueType or OpenType font.")
    return family


@functools.lru_cache(8)
def _led_by(content: bytes) -> Family:
    return Family(Font(content), *built_in().fonts)
