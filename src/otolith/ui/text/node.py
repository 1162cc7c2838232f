"""Text as a node."""

import math
from typing import Literal

import numpy as np

from otolith.assets import Mesh
from otolith.scene import Node
from otolith.spatial import number, one_of, positive
from otolith.ui.text.typeface import Typeface

Align = Literal["left", "center", "right"]

LONGEST = 20_000
_ALIGNS = {"left": 0.0, "center": 0.5, "right": 1.0}
_TRIANGLES = (
    np.arange(LONGEST * 4, dtype=np.uint32)[:, None] * 4 + np.array([0, 1, 2, 0, 2, 3], np.uint32)
).reshape(-1, 3)


class Text(Node):
    """It faces +Z. Its origin is half way up, and at the left, centre or right as it is aligned."""

    __slots__ = ("_align", "_block", "_size", "_text", "_typeface", "_width")

    def set_up(
        self, typeface: Typeface, text: object, size: float, width: float | None, align: Align
    ) -> None:
        self._typeface, self._align = typeface, _ALIGNS[one_of(align, "align", _ALIGNS)]
        self._size = positive(size, "size")
        self._width = None if width is None else positive(width, "width")
        self._dress(Mesh((), (), uvs=(), name="text"), typeface.material)
        self._lay_out(str(text))
        typeface.users.add(self)

    @property
    def text(self) -> str:
        return self._text

    @text.setter
    def text(self, text: object) -> None:
        if str(text) != self._text:
            self._lay_out(str(text))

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
        return round(self._block.width * self._size, 9), round(self._block.height * self._size, 9)

    def redraw(self) -> None:
        if not isinstance(mesh := self.mesh, Mesh):
            return
        corners, width, height = self._block
        positions = np.zeros((len(corners), 3), np.float32)
        positions[:, :2] = (corners[:, :2] + (-width * self._align, height / 2)) * self._size
        same_count = len(corners) == len(mesh.positions)  # then less is checked and uploaded
        mesh.update(
            positions,
            None if same_count else _TRIANGLES[: len(corners) // 2],
            mesh.normals if same_count else None,
            uvs=corners[:, 2:] / self._typeface.atlas.side,
        )

    def _lay_out(self, text: str) -> None:
        self.check_present()
        number(len(text), "the length of a text", 0, LONGEST)
        ems = self._width / self._size if self._width else math.inf
        self._block, self._text = self._typeface.lay_out(text, ems, self._align), text
        self.redraw()
