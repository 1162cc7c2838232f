"""Text as a node."""

import functools
import math
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from otolith.assets import Mesh
from otolith.assets.asset import read_only
from otolith.assets.rows import Floats
from otolith.scene import Node
from otolith.spatial import Vec3, one_of, positive
from otolith.ui.text.layout import ABSENT, Box, lay_out
from otolith.ui.text.typeface import Typeface

Align = Literal["left", "center", "right"]

LONGEST = 20_000
_ALIGNS = {"left": 0.0, "center": 0.5, "right": 1.0}


class Text(Node):
    """It faces +Z. Its origin is half way up, and at the left, centre or right as it is aligned."""

    __slots__ = ("_align", "_extent", "_quads", "_size", "_text", "_typeface", "_width")

    def set_up(
        self, typeface: Typeface, text: object, size: float, width: float | None, align: Align
    ) -> None:
        self._typeface, self._align = typeface, _ALIGNS[one_of(align, "align", _ALIGNS)]
        self._size = positive(size, "size")
        self._width = None if width is None else positive(width, "width")
        self._quads = _Quads((), (), uvs=(), name="text")
        self._dress(self._quads, typeface.material)
        self._lay_out(str(text))
        typeface.users.add(self)

    @property
    def text(self) -> str:
        return self._text

    @text.setter
    def text(self, text: object) -> None:
        if (text := str(text)) != self._text:
            self._lay_out(text)

    @property
    def size(self) -> float:
        """The em, in metres. Capitals are 0.7 of it."""
        return self._size

    @size.setter
    def size(self, metres: float) -> None:
        self._size = positive(metres, "size")
        self._lay_out(self._text)

    @property
    def width(self) -> float | None:
        """The metres at which it wraps."""
        return self._width

    @width.setter
    def width(self, metres: float | None) -> None:
        if metres != self._width:
            self._width = None if metres is None else positive(metres, "width")
            self._lay_out(self._text)

    @property
    def extent(self) -> tuple[float, float]:
        """The width and height that it takes up, to the nanometre."""
        return round(self._extent[0], 9), round(self._extent[1], 9)

    def redraw(self) -> None:
        if not self.removed:
            self._lay_out(self._text)

    def _lay_out(self, text: str) -> None:
        self.check_present()
        if len(text) > LONGEST:
            raise ValueError(f"a text has up to {LONGEST} characters, not {len(text)}")
        atlas = self._typeface.atlas
        shaped = atlas.family.shape(text)
        positions, uvs, box, width, height = lay_out(
            shaped, atlas.spots, atlas.width, atlas.height,
            self._size, self._width or math.inf, self._align,
        )  # fmt: skip
        if width == ABSENT:
            self._typeface.admit(shaped)
            self._lay_out(text)
        else:
            self._text, self._extent = text, (width, height)
            self._quads.replace(positions, uvs, box)


class _Quads(Mesh):
    def replace(self, positions: Floats, uvs: Floats, box: Box) -> None:
        """As `update`, for arrays that are new and known to be sound."""
        left, bottom, right, top = box
        triangles, normals = _facing_front(len(positions))
        self.arrays = {
            "positions": read_only(positions),
            "uvs": read_only(uvs),
            "triangles": triangles,
            "normals": normals,
        }
        self.bounds = Vec3(left, bottom, 0.0), Vec3(right, top, 0.0)
        self._announce_change()


@functools.lru_cache(256)
def _facing_front(corners: int) -> tuple[NDArray[np.uint32], Floats]:
    """The triangles and normals of quads. The same arrays again are not uploaded again."""
    enough = 1 << (corners - 1).bit_length()
    if corners != enough:
        triangles, normals = _facing_front(enough)
        return triangles[: corners // 2], normals[:corners]
    triangles = np.add.outer(np.arange(0, corners, 4), (0, 1, 2, 0, 2, 3)).astype(np.uint32)
    normals = np.tile(np.array((0, 0, 1), np.float32), (corners, 1))
    return read_only(triangles.reshape(-1, 3)), read_only(normals)
