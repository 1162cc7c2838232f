"""Pictures to put on surfaces."""

import operator
import os
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image

from otolith.assets.asset import Asset, read_only
from otolith.assets.images import MAX_SIDE, decode_image, image_pixels
from otolith.assets.pixels import as_bytes
from otolith.spatial import one_of

Wrap = Literal["repeat", "clamp", "mirror"]
Rectangle = tuple[int, int, int, int]
"""Left, top, width and height."""

_WRAPS = "repeat", "clamp", "mirror"
_PATCHES_KEPT = 256


class Texture(Asset):
    """An image file, or an array of grey, RGB or RGBA with the top row first.

    Integers run from 0 to 255 and floats from 0 to 1. Assign `pixels` to change the picture, on
    every frame if you like. `smooth=False` shows each pixel as a sharp square. `wrap` says what
    lies beyond the edges, for both directions or for each.
    """

    def __init__(
        self,
        source: ArrayLike | Image.Image | os.PathLike[str],
        *,
        smooth: bool = True,
        wrap: Wrap | tuple[Wrap, Wrap] = "repeat",
    ) -> None:
        super().__init__()
        across, down = (wrap, wrap) if isinstance(wrap, str) else wrap
        self._wrap = one_of(across, "wrap", _WRAPS), one_of(down, "wrap", _WRAPS)
        self._smooth = smooth
        self.revision = 0
        if isinstance(source, str | os.PathLike):
            source = decode_image(Path(source).read_bytes(), os.fspath(source), upright=True)
        self.pixels = image_pixels(source) if isinstance(source, Image.Image) else source

    @property
    def smooth(self) -> bool:
        return self._smooth

    @property
    def wrap(self) -> tuple[Wrap, Wrap]:
        return self._wrap

    @property
    def pixels(self) -> NDArray[np.uint8]:
        """Read-only, with the shape (height, width, 3 or 4)."""
        return self._pixels

    @pixels.setter
    def pixels(self, values: ArrayLike) -> None:
        self._canvas = _checked(values)
        self._pixels = read_only(self._canvas.view())
        self._patches: tuple[Rectangle, ...] = ()
        self._changed()

    @property
    def nbytes(self) -> int:
        return self._pixels.nbytes

    def paint(self, x: int, y: int, pixels: ArrayLike) -> None:
        """Replace the rectangle whose top left is `x` across and `y` down, and upload only that."""
        patch, x, y = _checked(pixels), operator.index(x), operator.index(y)
        (rows, columns, given), (height, width, channels) = patch.shape, self._canvas.shape
        if not (0 <= x <= width - columns and 0 <= y <= height - rows):
            raise ValueError(f"{columns}×{rows} pixels at ({x}, {y}) do not fit in {self}")
        if given > channels:
            raise ValueError(f"the pixels have an alpha channel, and {self} has none")
        if not self._canvas.flags.writeable:
            self._canvas = self._canvas.copy()
            self._pixels = read_only(self._canvas.view())
        area = self._canvas[y : y + rows, x : x + columns]
        area[..., :given], area[..., given:] = patch, 255
        self._patches = (*self._patches[1 - _PATCHES_KEPT :], (x, y, columns, rows))
        self._changed()

    def changed_since(self, revision: int) -> list[Rectangle]:
        """The parts that a copy needs again, if it was made at an earlier `revision`."""
        behind, (height, width, _) = self.revision - revision, self._pixels.shape
        if behind > len(self._patches):
            return [(0, 0, width, height)]
        return list(self._patches[len(self._patches) - behind :])

    def _changed(self) -> None:
        self.revision += 1
        self._announce_change()

    def __repr__(self) -> str:
        height, width, _ = self._pixels.shape
        return f"<Texture {width}×{height}>"


def _checked(values: ArrayLike) -> NDArray[np.uint8]:
    """As RGB or RGBA bytes that nobody else can change."""
    array = np.asarray(values)
    if array.ndim == 2:
        array = array[..., None]
    if array.ndim != 3 or array.shape[2] not in (1, 3, 4) or array.dtype.kind not in "biuf":
        raise ValueError(
            "pixels must be numbers with the shape (height, width) or (height, width, 3 or 4), "
            f"not {array.dtype} with the shape {np.shape(values)}"
        )
    if not (array.size and max(array.shape) <= MAX_SIDE):
        raise ValueError(f"a texture's sides are 1 to {MAX_SIDE} pixels, not {array.shape[:2]}")
    pixels: NDArray[np.uint8] | None = array
    if array.dtype.kind in "fb":
        pixels = as_bytes(array)
    elif array.dtype != np.uint8:
        pixels = (
            array.astype(np.uint8, order="C") if 0 <= array.min() <= array.max() <= 255 else None
        )
    elif not (isinstance(array.base, bytes) and array.flags.c_contiguous):  # as a decoder's are
        pixels = array.copy()
    if pixels is None:
        top = 1 if array.dtype.kind == "f" else 255
        raise ValueError(
            f"pixels of type {array.dtype} must run from 0 to {top}, "
            f"not from {array.min()} to {array.max()}"
        )
    return pixels.repeat(3, 2) if pixels.shape[2] == 1 else pixels
