"""A model's bytes: the GLB container, and the document in it."""

import codecs
import struct

from otolith.assets.files import Files
from otolith.assets.gltf.document import Document


class Container:
    def __init__(self, files: Files) -> None:
        self.fetch, self.reserve = files.fetch, files.reserve
        content = memoryview(files.read(files.path))
        text, self.binary = _chunks(content) if bytes(content[:4]) == b"glTF" else (content, None)
        json = bytes(text).removeprefix(codecs.BOM_UTF8).rstrip(b"\0")  # some pad with zeros
        self.document = Document(json, files.path.name)


def _chunks(glb: memoryview) -> tuple[memoryview, memoryview | None]:
    """The JSON chunk and, if there is one, the binary chunk."""
    if len(glb) < 20:
        raise ValueError("it is cut short, inside its header")
    version, length = struct.unpack_from("<II", glb, 4)
    if version != 2:
        raise ValueError(f"it is GLB version {version}, and only version 2 is read")
    if length > len(glb):
        raise ValueError(f"it is cut short: {len(glb)} of its {length} bytes are there")
    chunks: dict[bytes, memoryview] = {}
    offset = 12
    while offset + 8 <= length and len(chunks) < 2:
        size, kind = struct.unpack_from("<I4s", glb, offset)
        offset += 8 + size
        if offset > length or kind in chunks:
            raise ValueError("its chunks are damaged")
        chunks[kind] = glb[offset - size : offset]
    if b"JSON" not in chunks:
        raise ValueError("it has no JSON chunk")
    return chunks[b"JSON"], chunks.get(b"BIN\0")
