"""Arrays out of a model's buffers, whether interleaved, sparse, quantised or compressed."""

import functools
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray

from otolith.assets.deforming import Morph
from otolith.assets.gltf import schema
from otolith.assets.gltf.container import Container
from otolith.assets.rows import Floats, float_rows
from otolith.errors import import_extra

_CODES = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5125: "<u4", 5126: "<f4"}
_DTYPES = {kind: np.dtype(code) for kind, code in _CODES.items()}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT2": 4, "MAT3": 9, "MAT4": 16}


class Accessors:
    def __init__(self, container: Container) -> None:
        self._container, self._document = container, container.document
        self._buffer = functools.cache(self._load_buffer)
        self._unpacked = functools.cache(self._unpack)
        self.times = functools.cache(self._load_times)

    def read(self, index: int) -> NDArray[Any]:
        """An accessor's rows. Normalised integers come as floats."""
        accessor = self._document.accessors.once(index)
        shape, kind = (accessor.count, _WIDTHS[accessor.type]), accessor.component_type
        self._container.reserve(4 * shape[0] * shape[1])
        if accessor.buffer_view is None:
            rows = np.zeros(shape, _DTYPES[kind])
        else:
            rows = self._rows(accessor.buffer_view, accessor.byte_offset, shape, kind)
        if sparse := accessor.sparse:
            at, values = sparse.indices, sparse.values
            places = self._rows(
                at.buffer_view, at.byte_offset, (sparse.count, 1), at.component_type
            )
            if places.max() >= len(rows):
                raise ValueError(f"sparse accessor {index} sets row {places.max()} of {len(rows)}")
            rows = rows.copy()
            rows[places[:, 0]] = self._rows(
                values.buffer_view, values.byte_offset, (sparse.count, shape[1]), kind
            )
        return _normalised(rows) if accessor.normalized else rows

    def view(self, index: int) -> tuple[memoryview, int]:
        """A buffer view's bytes, and its stride or 0."""
        view = self._document.buffer_views.once(index)
        packed = view.extensions.meshopt
        if packed and self._document.buffers[view.buffer].uri and not find_spec("meshopt"):
            packed = None  # the file has it uncompressed too
        return self._unpacked(packed) if packed else self._bytes(view), view.byte_stride

    def floats(self, index: int, width: int, what: str) -> Floats:
        return float_rows(self.read(index), width, what)

    def morph(self, target: dict[str, int], vertices: int) -> Morph:
        self._container.reserve(2 * 12 * vertices)
        moved, turned = target.get("POSITION"), target.get("NORMAL")
        return Morph(
            np.zeros((vertices, 3), np.float32) if moved is None else self.read(moved),
            None if turned is None else self.read(turned),
        )

    def primitive(
        self, primitive: schema.Primitive, names: tuple[str, ...]
    ) -> tuple[dict[str, NDArray[Any]], NDArray[Any] | None]:
        """Those of the named attributes that a primitive has, and its indices."""
        present = {name: index for name, index in primitive.attributes.items() if name in names}
        attributes: dict[str, NDArray[Any]] = {}
        if draco := self.draco_of(primitive):
            attributes, indices = self._draco(draco, present)
        else:
            indices = None if primitive.indices is None else self.read(primitive.indices)
        for name, index in present.items():
            if name not in attributes:
                attributes[name] = self.read(index)
        return attributes, None if indices is None else indices.reshape(-1)

    def draco_of(self, primitive: schema.Primitive) -> schema.Draco | None:
        """None if it can be read without Draco's package, and that is missing."""
        draco, positions = primitive.extensions.draco, primitive.attributes.get("POSITION")
        if draco and positions is not None and not find_spec("DracoPy"):
            return draco if self._document.accessors[positions].buffer_view is None else None
        return draco

    def _draco(
        self, draco: schema.Draco, wanted: dict[str, int]
    ) -> tuple[dict[str, NDArray[Any]], NDArray[Any] | None]:
        codec = import_extra("DracoPy", extra="models", needed_for="A Draco-compressed model")
        content = bytes(self.view(draco.buffer_view)[0])
        declared = {it: self._document.accessors[wanted[it]] for it in wanted}
        self._container.reserve(sum(4 * it.count * _WIDTHS[it.type] for it in declared.values()))
        try:
            mesh = codec.decode(content)
        except Exception as error:  # the binding's errors have no base class of their own
            raise ValueError(f"its Draco data is damaged: {error}") from None
        attributes = {}
        for name in wanted.keys() & draco.attributes.keys():
            if (found := mesh.get_attribute_by_unique_id(draco.attributes[name])) is None:
                raise ValueError(f"its Draco data lacks {name}")
            rows = np.asarray(found["data"])
            attributes[name] = _normalised(rows) if declared[name].normalized else rows
        return attributes, np.asarray(mesh.faces) if hasattr(mesh, "faces") else None

    def _rows(self, view: int, offset: int, shape: tuple[int, int], kind: int) -> NDArray[Any]:
        (content, stride), dtype = self.view(view), _DTYPES[kind]
        row = shape[1] * dtype.itemsize
        stride = stride or row
        if offset + stride * max(shape[0] - 1, 0) + row > len(content):
            raise ValueError(f"an accessor runs past the end of buffer view {view}")
        return np.ndarray(shape, dtype, content, offset, (stride, dtype.itemsize))

    def _load_times(self, index: int) -> Floats:
        times = self.floats(index, 1, "an animation's times").reshape(-1)
        if not len(times) or (times[1:] < times[:-1]).any():
            raise ValueError(f"the times in accessor {index} are missing or out of order")
        return times

    def _bytes(self, span: schema.BufferView | schema.Meshopt) -> memoryview:
        content = self._buffer(span.buffer)[span.byte_offset : span.byte_offset + span.byte_length]
        if len(content) < span.byte_length:
            raise ValueError(f"a buffer view runs past the end of buffer {span.buffer}")
        return content

    def _unpack(self, packed: schema.Meshopt) -> memoryview:
        codec = import_extra("meshopt", extra="models", needed_for="A meshopt-compressed model")
        self._container.reserve(packed.count * packed.byte_stride)
        undo = None if packed.filter == "NONE" else packed.filter
        content = bytes(self._bytes(packed))
        try:
            rows = codec.decode_gltf_buffer(
                content, packed.count, packed.byte_stride, packed.mode, undo
            )
        except (ValueError, RuntimeError) as error:
            raise ValueError(f"its meshopt data is damaged: {error}") from None
        return memoryview(rows).cast("B")

    def _load_buffer(self, index: int) -> memoryview:
        buffer = self._document.buffers[index]
        binary = self._container.binary if index == 0 else None
        content = self._container.fetch(buffer.uri) if buffer.uri else binary
        if content is None or len(content) < buffer.byte_length:
            there = len(content or b"")
            raise ValueError(f"buffer {index} is cut short: {there} of {buffer.byte_length} bytes")
        return memoryview(content)


def _normalised(rows: NDArray[Any]) -> NDArray[Any]:
    if rows.dtype.kind == "f":
        return rows
    scaled: NDArray[Any] = np.maximum(rows / np.float32(np.iinfo(rows.dtype).max), -1)
    return scaled
