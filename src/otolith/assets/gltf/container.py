"""A model's bytes: the GLB container, and the document in it."""

import logging
import struct
from pathlib import Path

import msgspec

from otolith.assets.files import Files
from otolith.assets.gltf import schema

log = logging.getLogger("otolith")

EXTENSIONS = {
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "VRM",
    "VRMC_vrm",
}


class Container:
    def __init__(self, files: Files) -> None:
        self.fetch, self.reserve = files.fetch, files.reserve
        content = memoryview(files.read(files.path))
        text, self.binary = _chunks(content) if bytes(content[:4]) == b"glTF" else (content, None)
        try:
            json = str(text, "utf-8-sig").rstrip("\0")  # some exporters pad with zeros
            _check(msgspec.json.decode(json, type=schema.Header), files.path)
            self.document = _document(json)
        except msgspec.ValidationError as error:
            raise ValueError(f"it is not valid glTF: {error}") from None
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise ValueError(f"it is neither a GLB file nor glTF's UTF-8 JSON: {error}") from None


def _document(json: str) -> schema.Document:
    try:
        return msgspec.json.decode(json, type=schema.Document)
    except msgspec.ValidationError:  # glTF lets an integer be written as 4.0 or 1e3
        values = msgspec.json.Decoder(float_hook=_whole_if_it_is).decode(json)
        return msgspec.convert(values, schema.Document)


def _whole_if_it_is(text: str) -> float:
    return int(value) if (value := float(text)).is_integer() else value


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


def _check(header: schema.Header, path: Path) -> None:
    if header.asset.version.partition(".")[0] != "2":
        raise ValueError(f"it is glTF {header.asset.version}, and only version 2 is read")
    if header.asset.min_version not in (None, "2.0"):
        raise ValueError(f"it needs glTF {header.asset.min_version}, and only 2.0 is read")
    if unknown := set(header.extensions_required) - EXTENSIONS:
        raise ValueError(f"it requires {', '.join(sorted(unknown))}, which Otolith does not read")
    if skipped := set(header.extensions_used) - EXTENSIONS:
        log.warning("%s is shown without %s.", path.name, ", ".join(sorted(skipped)))
