"""The parts of a glTF document that are read, with the specification's types and defaults."""

from typing import Annotated, Literal, TypeVar

from msgspec import Meta, Raw, field

from otolith.assets.gltf.base_schema import Count, Index, Number, Object, Pair, Quadruple, Triple
from otolith.assets.gltf.extension_schema import DocumentExtensions, NodeExtensions

T = TypeVar("T")


class Buffer(Object, frozen=True):
    byte_length: Index
    uri: str | None = None


class Meshopt(Object, frozen=True):
    buffer: Index
    byte_length: Count
    byte_stride: Annotated[int, Meta(ge=2, le=256)]
    count: Count
    mode: Literal["ATTRIBUTES", "TRIANGLES", "INDICES"]
    byte_offset: Index = 0
    filter: Literal["NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL"] = "NONE"


class ViewExtensions(Object, frozen=True):
    meshopt: Meshopt | None = field(default=None, name="EXT_meshopt_compression")


class BufferView(Object, frozen=True):
    buffer: Index
    byte_length: Index
    byte_offset: Index = 0
    byte_stride: Index = 0
    extensions: ViewExtensions = ViewExtensions()


class SparseIndices(Object, frozen=True):
    buffer_view: Index
    component_type: Literal[5121, 5123, 5125]
    byte_offset: Index = 0


class SparseValues(Object, frozen=True):
    buffer_view: Index
    byte_offset: Index = 0


class Sparse(Object, frozen=True):
    count: Count
    indices: SparseIndices
    values: SparseValues


class Accessor(Object, frozen=True):
    component_type: Literal[5120, 5121, 5122, 5123, 5125, 5126]
    count: Index
    type: Literal["SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"]
    buffer_view: Index | None = None
    byte_offset: Index = 0
    normalized: bool = False
    sparse: Sparse | None = None


class Image(Object, frozen=True):
    uri: str | None = None
    buffer_view: Index | None = None


class Sampler(Object, frozen=True):
    mag_filter: int = 9729
    wrap_s: Literal[10497, 33071, 33648] = 10497
    wrap_t: Literal[10497, 33071, 33648] = 10497


class Source(Object, frozen=True):
    source: Index


class TextureExtensions(Object, frozen=True):
    webp: Source | None = field(default=None, name="EXT_texture_webp")
    ktx2: Source | None = field(default=None, name="KHR_texture_basisu")


class Texture(Object, frozen=True):
    source: Index | None = None
    sampler: Index | None = None
    extensions: TextureExtensions = TextureExtensions()


class TextureTransform(Object, frozen=True):
    offset: Pair = (0.0, 0.0)
    rotation: Number = 0.0
    scale: Pair = (1.0, 1.0)
    tex_coord: Index | None = None


class TextureInfoExtensions(Object, frozen=True):
    transform: TextureTransform = field(default=TextureTransform(), name="KHR_texture_transform")


class TextureInfo(Object, frozen=True):
    index: Index
    tex_coord: Index = 0
    scale: Number = 1.0
    strength: float = 1.0
    extensions: TextureInfoExtensions = TextureInfoExtensions()

    @property
    def uv_set(self) -> int:
        override = self.extensions.transform.tex_coord
        return self.tex_coord if override is None else override


class MetallicRoughness(Object, frozen=True):
    base_color_factor: Quadruple = (1.0, 1.0, 1.0, 1.0)
    base_color_texture: TextureInfo | None = None
    metallic_factor: float = 1.0
    roughness_factor: float = 1.0
    metallic_roughness_texture: TextureInfo | None = None


class EmissiveStrength(Object, frozen=True):
    emissive_strength: Number = 1.0


class MaterialExtensions(Object, frozen=True):
    unlit: Object | None = field(default=None, name="KHR_materials_unlit")
    glow: EmissiveStrength = field(
        default=EmissiveStrength(), name="KHR_materials_emissive_strength"
    )


class Material(Object, frozen=True):
    pbr_metallic_roughness: MetallicRoughness = MetallicRoughness()
    normal_texture: TextureInfo | None = None
    occlusion_texture: TextureInfo | None = None
    emissive_texture: TextureInfo | None = None
    emissive_factor: Triple = (0.0, 0.0, 0.0)
    alpha_mode: Literal["OPAQUE", "MASK", "BLEND"] = "OPAQUE"
    alpha_cutoff: Number = 0.5
    double_sided: bool = False
    extensions: MaterialExtensions = MaterialExtensions()


class Draco(Object, frozen=True):
    buffer_view: Index
    attributes: dict[str, Index]


class PrimitiveExtensions(Object, frozen=True):
    draco: Draco | None = field(default=None, name="KHR_draco_mesh_compression")


class Primitive(Object, frozen=True):
    attributes: dict[str, Index]
    indices: Index | None = None
    material: Index | None = None
    mode: Literal[0, 1, 2, 3, 4, 5, 6] = 4
    targets: tuple[dict[str, Index], ...] = ()
    extensions: PrimitiveExtensions = PrimitiveExtensions()


class Mesh(Object, frozen=True):
    primitives: list[Primitive]
    name: str = "mesh"
    weights: tuple[Number, ...] = ()
    extras: object = None


class Node(Object, frozen=True):
    name: str = ""
    children: tuple[Index, ...] = ()
    mesh: Index | None = None
    translation: Triple = (0.0, 0.0, 0.0)
    rotation: Quadruple = (0.0, 0.0, 0.0, 1.0)
    scale: Triple = (1.0, 1.0, 1.0)
    matrix: Annotated[list[Number], Meta(min_length=16, max_length=16)] | None = None
    skin: Index | None = None
    weights: tuple[Number, ...] = ()
    extensions: NodeExtensions = NodeExtensions()


class Skin(Object, frozen=True):
    joints: Annotated[tuple[Index, ...], Meta(min_length=1)]
    inverse_bind_matrices: Index | None = None


class Target(Object, frozen=True):
    path: str
    node: Index | None = None


class Channel(Object, frozen=True):
    sampler: Index
    target: Target


class AnimationSampler(Object, frozen=True):
    input: Index
    output: Index
    interpolation: Literal["LINEAR", "STEP", "CUBICSPLINE"] = "LINEAR"


class Animation(Object, frozen=True):
    channels: tuple[Channel, ...] = ()
    samplers: tuple[AnimationSampler, ...] = ()
    name: str = ""


class Scene(Object, frozen=True):
    nodes: tuple[Index, ...] = ()


class About(Object, frozen=True):
    version: str
    min_version: str | None = None


class Header(Object, frozen=True):
    asset: About


class Root(Header, frozen=True):
    extensions_used: tuple[str, ...] = ()
    extensions_required: tuple[str, ...] = ()
    extensions: DocumentExtensions = DocumentExtensions()
    scene: Index = 0
    scenes: tuple[Raw, ...] = ()
    nodes: tuple[Raw, ...] = ()
    meshes: tuple[Raw, ...] = ()
    materials: tuple[Raw, ...] = ()
    textures: tuple[Raw, ...] = ()
    images: tuple[Raw, ...] = ()
    samplers: tuple[Raw, ...] = ()
    accessors: tuple[Raw, ...] = ()
    buffer_views: tuple[Raw, ...] = ()
    buffers: tuple[Raw, ...] = ()
    skins: tuple[Raw, ...] = ()
    animations: tuple[Raw, ...] = ()


def item(items: tuple[T, ...], index: int, kind: str) -> T:
    """What an index in the document refers to."""
    if index >= len(items):
        raise ValueError(f"it refers to {kind} {index}, but has only {len(items)}")
    return items[index]
