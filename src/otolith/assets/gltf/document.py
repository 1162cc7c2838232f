"""A model's JSON. Each entry of its long lists is decoded when it is first asked for.

So a thread that reads it never holds Python's lock for long, and an entry that only some other
reader would use, in terms that a later version or an extension defines, does no harm.
"""

import logging
from collections.abc import Iterator
from typing import Generic, TypeVar

import msgspec

from otolith.assets.gltf import schema

log = logging.getLogger("otolith")

T = TypeVar("T")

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


class Entries(Generic[T]):
    def __init__(self, texts: tuple[msgspec.Raw, ...], kind: type[T], name: str) -> None:
        self._texts, self._decoder, self._name = texts, msgspec.json.Decoder(kind), name
        self._decoded: dict[int, T] = {}

    def __len__(self) -> int:
        return len(self._texts)

    def __iter__(self) -> Iterator[T]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, index: int) -> T:
        return self._decoded.get(index) or self._decoded.setdefault(index, self.once(index))

    def once(self, index: int) -> T:
        """An entry that is not kept, since freeing thousands together would hold up a frame."""
        try:
            return _decode(schema.item(self._texts, index, self._name), self._decoder)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
            raise ValueError(f"its {self._name} {index} is not valid glTF: {error}") from None


class Document:
    def __init__(self, json: bytes, name: str) -> None:
        root = _root(json)
        _check_version(root.asset)
        if unknown := ", ".join(sorted(set(root.extensions_required) - EXTENSIONS)):
            raise ValueError(f"it requires {unknown}, which Otolith does not read")
        if skipped := ", ".join(sorted(set(root.extensions_used) - EXTENSIONS)):
            log.warning("%s is shown without %s.", name, skipped)
        self.scene, self.extensions = root.scene, root.extensions
        self.scenes = Entries(root.scenes, schema.Scene, "scene")
        self.nodes = Entries(root.nodes, schema.Node, "node")
        self.meshes = Entries(root.meshes, schema.Mesh, "mesh")
        self.materials = Entries(root.materials, schema.Material, "material")
        self.textures = Entries(root.textures, schema.Texture, "texture")
        self.images = Entries(root.images, schema.Image, "image")
        self.samplers = Entries(root.samplers, schema.Sampler, "sampler")
        self.accessors = Entries(root.accessors, schema.Accessor, "accessor")
        self.buffer_views = Entries(root.buffer_views, schema.BufferView, "buffer view")
        self.buffers = Entries(root.buffers, schema.Buffer, "buffer")
        self.skins = Entries(root.skins, schema.Skin, "skin")
        self.animations = Entries(root.animations, schema.Animation, "animation")


def _root(json: bytes) -> schema.Root:
    try:
        try:
            return _decode(json, msgspec.json.Decoder(schema.Root))
        except msgspec.ValidationError:  # which would only confuse, if it is of another version
            _check_version(msgspec.json.decode(json, type=schema.Header).asset)
            raise
    except msgspec.ValidationError as error:
        raise ValueError(f"it is not valid glTF: {error}") from None
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise ValueError(f"it is neither a GLB file nor glTF's UTF-8 JSON: {error}") from None


def _decode(json: bytes | msgspec.Raw, decoder: "msgspec.json.Decoder[T]") -> T:
    try:
        return decoder.decode(json)
    except msgspec.ValidationError:  # glTF lets an integer be written as 4.0 or 1e3
        values = msgspec.json.Decoder(float_hook=_whole_if_it_is).decode(json)
        return decoder.decode(msgspec.json.encode(values))


def _whole_if_it_is(text: str) -> float:
    return int(value) if (value := float(text)).is_integer() and abs(value) < 2**63 else value


def _check_version(asset: schema.About) -> None:
    if asset.version.partition(".")[0] != "2":
        raise ValueError(f"it is glTF {asset.version}, and only version 2 is read")
    if asset.min_version not in (None, "2.0"):
        raise ValueError(f"it needs glTF {asset.min_version}, and only 2.0 is read")
