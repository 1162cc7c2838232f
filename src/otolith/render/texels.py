"""Rows of numbers on the GPU, which a shader fetches by index."""

import itertools
from typing import Any

import numpy as np
from numpy.typing import NDArray

from otolith.assets import Geometry
from otolith.render import gl
from otolith.render.context import Context
from otolith.render.programs import UNITS
from otolith.render.uploads import fill
from otolith.scene.instances import Column

_TURNS = 6  # three frames, of a shadow pass and an eye pass each


class TexelBuffer:
    """Each row is three or four floats."""

    def __init__(self, context: Context, width: int, unit: int = len(UNITS)) -> None:
        self._gl = api = context.gl
        self.buffer = context.mgl.buffer(reserve=16, dynamic=True)
        self.name = api.create("Texture")
        api.ActiveTexture(gl.TEXTURE0 + unit)
        api.BindTexture(gl.TEXTURE_BUFFER, self.name)
        api.TexBuffer(gl.TEXTURE_BUFFER, gl.RGBA32F if width == 4 else gl.RGB32F, self.buffer.glo)

    def release(self) -> None:
        self._gl.delete("Texture", self.name)
        self.buffer.release()


class Stream:
    """Texels that are written afresh for each pass.

    Buffers take turns, so that a write finds one that the GPU has finished with, and the driver
    need not allocate another.
    """

    def __init__(self, context: Context, unit: int) -> None:
        self._gl, self._unit = context.gl, unit
        self._turns = itertools.cycle([TexelBuffer(context, 4, unit) for _ in range(_TURNS)])

    def write(self, texels: NDArray[np.float32]) -> None:
        if texels.size:
            turn = next(self._turns)
            if texels.nbytes > turn.buffer.size:
                turn.buffer.orphan(2 * texels.nbytes)
            turn.buffer.write(texels)
            self._gl.ActiveTexture(gl.TEXTURE0 + self._unit)
            self._gl.BindTexture(gl.TEXTURE_BUFFER, turn.name)


class MorphUpload(TexelBuffer):
    def __init__(self, context: Context, mesh: Geometry) -> None:
        super().__init__(context, 3)
        self._mesh = mesh
        self._uploaded: NDArray[Any] | None = None

    def sync(self) -> None:
        if self._uploaded is not self._mesh.arrays["morphs"]:
            self._uploaded = self._mesh.arrays["morphs"]
            fill(self.buffer, self._uploaded)


class ColumnUpload(TexelBuffer):
    def __init__(self, context: Context, column: Column) -> None:
        super().__init__(context, column.array.shape[1])
        self._column, self._revision = column, -1

    def sync(self) -> None:
        if self._revision != self._column.revision:
            self._revision = self._column.revision
            fill(self.buffer, self._column.array)
