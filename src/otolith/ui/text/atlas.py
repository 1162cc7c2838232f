"""One texture that holds the distance field of every glyph that an app uses."""

import copy
import functools

import numpy as np
from numpy.typing import NDArray

from otolith.assets import Texture
from otolith.ui.text.family import Family, built_in
from otolith.ui.text.layout import ABSENT, GLYPH, SPOT

_LARGEST_SIDE = 8192
_COMMON = " ".join([*map(chr, range(33, 127)), *"‘’“”…–—·•×−°←→✓", "ff fi fl ffi ffl"])  # noqa: RUF001


class Atlas:
    def __init__(self, family: Family) -> None:
        self.family = family
        self.width, self.height = 1024, 512
        self.texture = Texture(_blank(self.height, self.width), wrap="clamp")
        self.spots = np.zeros(family.glyph_count, SPOT)
        self.spots["width"] = ABSENT
        self._x = self._y = self._shelf = 0

    def add(self, shaped: bytes) -> None:
        """Take in each of these glyphs that it lacks. This may make it larger."""
        used = np.frombuffer(shaped, GLYPH)["id"]
        lacking = dict.fromkeys(used[self.spots["width"][used] == ABSENT].tolist())
        for glyph in sorted(lacking, key=lambda it: len(self.family.field(it).pixels)):
            left, top, distances = self.family.field(glyph)
            height, width = distances.shape
            x, y = self._find_room(width, height)
            if distances.size:
                pixels = _blank(height, width)
                pixels[..., 3] = distances
                self.texture.paint(x, y, pixels)
            self.spots[glyph] = left, top, width, height, x, y

    def _find_room(self, width: int, height: int) -> tuple[int, int]:
        if self._x + width > self.width:
            self._x, self._y, self._shelf = 0, self._y + self._shelf, 0
        while self._y + height > self.height or width > self.width:
            if self.height == _LARGEST_SIDE:
                raise ValueError(
                    "text has used more different glyphs than the limit of about 10,000"
                )
            larger = _blank(2 * self.height, 2 * self.height)
            larger[: self.height, : self.width] = self.texture.pixels
            self.texture.pixels = larger
            self.width = self.height = len(larger)
        self._x, self._shelf = self._x + width, max(self._shelf, height)
        return self._x - width, self._y


def common_atlas() -> Atlas:
    """Of the built-in fonts, ready for English. It shares its pixels until it gains a glyph."""
    original, pixels = _original()
    atlas = copy.copy(original)
    atlas.texture, atlas.spots = Texture(pixels, wrap="clamp"), original.spots.copy()
    return atlas


@functools.cache
def _original() -> tuple[Atlas, NDArray[np.uint8]]:
    atlas = Atlas(built_in())
    atlas.add(atlas.family.shape(_COMMON))
    # A texture takes pixels that lie in `bytes` as they are, and copies them before painting.
    pixels = np.ndarray(atlas.texture.pixels.shape, np.uint8, atlas.texture.pixels.tobytes())
    atlas.texture.pixels = pixels
    return atlas, pixels


def _blank(height: int, width: int) -> NDArray[np.uint8]:
    return np.full((height, width), 0x00FFFFFF, "<u4").view(np.uint8).reshape(height, width, 4)
