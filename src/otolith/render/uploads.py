"""The GPU's copies of meshes and textures. Each `sync` uploads only what has changed."""

from typing import Any

import moderngl
import numpy as np
from numpy.typing import NDArray

from otolith.assets import Geometry, Texture
from otolith.assets.pixels import with_alpha
from otolith.render import gl
from otolith.render.context import Context
from otolith.render.programs import UNITS

_ATTRIBUTES = "positions", "normals", "uvs", "second_uvs", "colors", "tangents", "joints", "weights"
_LOCATIONS = {name: location for location, name in enumerate(_ATTRIBUTES)}
_WRAPS = {"repeat": gl.REPEAT, "clamp": gl.CLAMP_TO_EDGE, "mirror": gl.MIRRORED_REPEAT}


def fill(buffer: moderngl.Buffer, array: NDArray[Any], start: float = 0, stop: float = 1) -> None:
    """Replace a buffer's content, without waiting for the draws that still read the old.

    `start` and `stop` are shares of it, for what comes a slice at a time.
    """
    if not start:
        buffer.orphan(max(array.nbytes, buffer.size))
    first, last = round(start * len(array)), round(stop * len(array))
    if last > first:
        buffer.write(array[first:last], first * array.strides[0])


class MeshUpload:
    def __init__(self, context: Context, mesh: Geometry, any_program: moderngl.Program) -> None:
        self._mgl, self._mesh = context.mgl, mesh
        self._uploaded: dict[str, NDArray[Any]] = {}
        self._arrived = 1.0
        self._buffers = {"triangles": context.mgl.buffer(reserve=4)}
        self._vertex_array = context.mgl.vertex_array(any_program, [], self._buffers["triangles"])
        self.name: int = self._vertex_array.glo

    def sync(self) -> None:
        before, self._arrived = self._arrived, self._mesh.arrived
        for kind, array in self._mesh.arrays.items():
            old = self._uploaded.get(kind)
            if (array is old and before == 1) or kind == "morphs":
                continue
            if kind not in self._buffers:
                self._buffers[kind] = self._mgl.buffer(reserve=4)
            fill(self._buffers[kind], array, before if array is old else 0, self._arrived)
            if kind in _LOCATIONS and (old is None or old.shape[1] != array.shape[1]):
                layout, stride = f"{array.shape[1]}f", array.shape[1] * array.itemsize
                self._vertex_array.bind(
                    _LOCATIONS[kind], "f", self._buffers[kind], layout, stride=stride
                )
        self._uploaded = self._mesh.arrays

    def release(self) -> None:
        self._vertex_array.release()
        for buffer in self._buffers.values():
            buffer.release()


class WeldedMeshUpload(MeshUpload):
    """For a batch's small mesh. Corners that are alike in every way take one index, so that the GPU
    shades them once for each member. A flat-shaded mesh, as from an STL file, has many."""

    def sync(self) -> None:
        arrays, before = self._mesh.arrays, self._uploaded
        super().sync()
        if arrays is not before:
            rows = np.hstack([arrays[it] for it in _ATTRIBUTES if it in arrays]) + 0  # -0.0 is 0.0
            whole_rows = rows.view(f"V{rows.strides[0]}").ravel()
            _, first, kinds = np.unique(whole_rows, return_index=True, return_inverse=True)
            fill(self._buffers["triangles"], first[kinds].astype(np.uint32)[arrays["triangles"]])


class TextureUpload:
    def __init__(self, context: Context, texture: Texture, srgb: bool, field: bool) -> None:
        """A distance `field` gets no mipmaps and no anisotropy, which would blur it."""
        self._context, self._texture, self._srgb, self._field = context, texture, srgb, field
        self._shape: tuple[int, ...] = ()
        self._image: moderngl.Texture | None = None
        self.name = self._revision = self._rows = 0

    def sync(self) -> None:
        texture, pixels = self._texture, self._texture.pixels
        if texture.revision == self._revision:
            return
        if self._image is None or self._shape != pixels.shape:
            self.release()
            self._image, self._shape = self._allocate(*pixels.shape[:2]), pixels.shape
            self.name, self._rows = self._image.glo, 0
        if texture.arrived < 1 or self._rows:  # it comes a strip at a time
            top, self._rows = self._rows, round(texture.arrived * len(pixels))
            changed = [(0, top, pixels.shape[1], self._rows - top)]
        else:
            changed = texture.changed_since(self._revision)
        for x, y, width, height in changed:
            part = with_alpha(pixels[y : y + height, x : x + width])
            if part.size:
                self._image.write(part, (x, y, width, height))
        if texture.arrived < 1:
            return
        if not self._field:
            self._image.build_mipmaps()
            if not texture.smooth:
                self._image.filter = gl.LINEAR_MIPMAP_LINEAR, gl.NEAREST
        self._revision, self._rows = texture.revision, 0

    def release(self) -> None:
        if self._image:
            self._image.release()

    def _allocate(self, height: int, width: int) -> moderngl.Texture:
        storage = gl.SRGB8_ALPHA8 if self._srgb else gl.RGBA8
        image = self._context.mgl.texture((width, height), 4, internal_format=storage)
        # With anisotropy some drivers smooth whatever the filter, and software ones take 30 times
        # as long over a magnified texture.
        if self._texture.smooth and not (self._field or self._context.is_software):
            image.anisotropy = 8
        image.use(len(UNITS))
        for axis, wrap in zip(
            (gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T), self._texture.wrap, strict=True
        ):
            self._context.gl.TexParameteri(gl.TEXTURE_2D, axis, _WRAPS[wrap])
        return image
