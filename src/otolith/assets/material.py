"""How a surface answers light: glTF's metallic-roughness model."""

import math
import os
from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

from numpy.typing import ArrayLike

from otolith.assets.asset import Asset
from otolith.assets.color import Color, ColorLike, parse_color
from otolith.assets.shader import Shader
from otolith.assets.texture import Texture
from otolith.spatial import number, one_of


@dataclass(frozen=True)
class Map:
    """A texture, and how it lies on a mesh. It is scaled, turned (in degrees) and then offset."""

    texture: Texture
    offset: tuple[float, float] = (0.0, 0.0)
    rotation: float = 0.0
    scale: tuple[float, float] = (1.0, 1.0)
    uv_set: Literal[0, 1] = 0

    def __post_init__(self) -> None:
        if not isinstance(self.texture, Texture):
            raise TypeError(f"a map needs an ot.Texture, not {type(self.texture).__name__}")
        number(self.rotation, "a map's rotation")
        one_of(self.uv_set, "uv_set", (0, 1))
        vars(self).update(offset=_pair(self.offset, "offset"), scale=_pair(self.scale, "scale"))


def _pair(value: tuple[float, float], what: str) -> tuple[float, float]:
    try:
        across, down = value
        if math.isfinite(across + down):
            return float(across), float(down)
    except (TypeError, ValueError):
        pass
    raise ValueError(f"a map's {what} must be two finite numbers, not {value!r}")


TextureLike: TypeAlias = Map | Texture | ArrayLike | os.PathLike[str]

Alpha: TypeAlias = Literal["opaque", "mask", "blend", "distance"]
_ALPHAS = (*get_args(Alpha), None)

MAPS = ("texture", "metallic_roughness_map", "normal_map", "occlusion_map", "emissive_map")


@dataclass(frozen=True, init=False)
class Material:
    """An immutable value. Nodes with the same mesh and equal materials are drawn together.

    A node's own colour and opacity multiply the material's. `unlit` shows colours exactly as they
    are given. `flat` shades each triangle as a facet. `alpha` says what the alpha of the textures
    and vertex colours means: "mask" cuts holes below `alpha_cutoff` and "blend" lets the
    background through. It is "blend" by default when there is any opacity or alpha channel. With
    "distance", the texture's alpha is a signed distance field, above 0.5 inside a shape, whose edge
    is drawn one pixel wide at any size. What lies between a lower `alpha_cutoff` and 0.5 is black.
    """

    color: Color
    opacity: float
    metallic: float
    roughness: float
    emissive: Color
    emissive_strength: float
    texture: Map | None
    metallic_roughness_map: Map | None
    normal_map: Map | None
    occlusion_map: Map | None
    emissive_map: Map | None
    normal_strength: float
    occlusion_strength: float
    unlit: bool
    flat: bool
    double_sided: bool
    alpha: Alpha | None
    alpha_cutoff: float
    shader: Shader | None

    def __init__(
        self,
        color: ColorLike = "white",
        *,
        opacity: float = 1.0,
        metallic: float = 0.0,
        roughness: float = 0.7,
        emissive: ColorLike = "black",
        emissive_strength: float = 1.0,
        texture: TextureLike | None = None,
        metallic_roughness_map: TextureLike | None = None,
        normal_map: TextureLike | None = None,
        occlusion_map: TextureLike | None = None,
        emissive_map: TextureLike | None = None,
        normal_strength: float = 1.0,
        occlusion_strength: float = 1.0,
        unlit: bool = False,
        flat: bool = False,
        double_sided: bool = False,
        alpha: Alpha | None = None,
        alpha_cutoff: float = 0.5,
        shader: Shader | None = None,
    ) -> None:
        if not isinstance(shader, Shader | None):
            raise TypeError(f"shader must be an ot.Shader(fragment=...), not {shader!r}")
        given = texture, metallic_roughness_map, normal_map, occlusion_map, emissive_map
        maps = tuple([it if it is None else _as_map(it) for it in given])
        fields = vars(self)
        fields.update(
            zip(MAPS, maps, strict=True),
            color=parse_color(color),
            opacity=number(opacity, "opacity", 0, 1),
            metallic=number(metallic, "metallic", 0, 1),
            roughness=number(roughness, "roughness", 0, 1),
            emissive=parse_color(emissive, "emissive"),
            emissive_strength=number(emissive_strength, "emissive_strength", 0),
            normal_strength=number(normal_strength, "normal_strength"),
            occlusion_strength=number(occlusion_strength, "occlusion_strength", 0, 1),
            unlit=bool(unlit),
            flat=bool(flat),
            double_sided=bool(double_sided),
            alpha=one_of(alpha, "alpha", _ALPHAS),
            alpha_cutoff=number(alpha_cutoff, "alpha_cutoff", 0),
            shader=shader,
        )
        self._hash: int
        fields["_hash"] = hash(tuple(fields.values()))  # every node added looks its material up
        self.maps: tuple[Map | None, ...]
        """In the order of `MAPS`."""
        fields["maps"] = maps

    def __hash__(self) -> int:
        return self._hash

    @property
    def assets(self) -> list[Asset]:
        """Its textures and its shader."""
        textures: list[Asset] = [it.texture for it in self.maps if it]
        return [*textures, self.shader] if self.shader else textures


def _as_map(value: TextureLike) -> Map:
    if isinstance(value, Map):
        return value
    return Map(value if isinstance(value, Texture) else Texture(value))
