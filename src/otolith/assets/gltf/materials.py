"""A model's materials and their textures."""

import functools
import logging
import math

from otolith.assets.color import srgb_color
from otolith.assets.gltf import schema
from otolith.assets.gltf.container import Container
from otolith.assets.gltf.images import Images
from otolith.assets.material import Map, Material
from otolith.assets.texture import Texture, Wrap

log = logging.getLogger("otolith")

_NEAREST = 9728
_WRAPS: dict[int, Wrap] = {10497: "repeat", 33071: "clamp", 33648: "mirror"}


class Materials:
    def __init__(self, container: Container, images: Images) -> None:
        self._container, self._document, self._images = container, container.document, images
        self._pixels = functools.cache(images.take)
        self._texture = functools.cache(self._make_texture)
        self.uv_sets = functools.cache(self._find_uv_sets)
        self.get = functools.cache(self._make)

    def begin_decoding(self, index: int | None) -> None:
        for info in filter(None, _maps_of(self._source(index))):
            if (image := _image_of(self._document.textures[info.index])) is not None:
                self._images.begin(image)

    def _find_uv_sets(self, index: int | None) -> tuple[int, int]:
        """A mesh keeps two of the file's sets of texture coordinates: those that its material
        reads. Of more than two, it keeps those of the maps that matter most."""
        used = list({it.uv_set: None for it in _maps_of(self._source(index)) if it})
        if max(used, default=0) < 2:
            return 0, 1
        if len(used) > 2:
            log.warning("Material %d is shown with two of its %d sets of uvs.", index, len(used))
        return used[0], used[1] if used[1:] else used[0] + 1

    def _source(self, index: int | None) -> schema.Material:
        return schema.Material() if index is None else self._document.materials[index]

    def _make(self, index: int | None, flat: bool, is_surface: bool) -> Material:
        source, sets = self._source(index), self.uv_sets(index)
        pbr, normals = source.pbr_metallic_roughness, source.normal_texture
        occlusion = source.occlusion_texture
        base, finish, bumps, shade, glow = [
            self._map(it, sets) if it else None for it in _maps_of(source)
        ]
        *color, opacity = pbr.base_color_factor
        strength, unlit = source.extensions.glow.emissive_strength, source.extensions.unlit
        if not (is_surface or unlit):  # lines and points are not lit, and show the sum
            color = [
                it + strength * more for it, more in zip(color, source.emissive_factor, strict=True)
            ]
        return Material(
            srgb_color(color),
            opacity=_share(opacity),
            metallic=_share(pbr.metallic_factor),
            roughness=_share(pbr.roughness_factor),
            emissive=srgb_color(source.emissive_factor),
            emissive_strength=strength,
            texture=base,
            metallic_roughness_map=finish,
            normal_map=bumps,
            occlusion_map=shade,
            emissive_map=glow,
            normal_strength=normals.scale if normals else 1.0,
            occlusion_strength=_share(occlusion.strength) if occlusion else 1.0,
            unlit=unlit is not None,
            flat=flat,
            double_sided=source.double_sided,
            alpha=source.alpha_mode.lower(),  # type: ignore[arg-type]
            alpha_cutoff=source.alpha_cutoff,
        )

    def _map(self, info: schema.TextureInfo, sets: tuple[int, int]) -> Map | None:
        if info.uv_set not in sets:
            return None
        texture = self._document.textures[info.index]
        if (image := _image_of(texture)) is None:
            return None
        samplers = self._document.samplers
        sampler = schema.Sampler() if texture.sampler is None else samplers.once(texture.sampler)
        transform = info.extensions.transform
        return Map(
            self._texture(image, sampler),
            transform.offset,
            math.degrees(transform.rotation),
            transform.scale,
            0 if info.uv_set == sets[0] else 1,
        )

    def _make_texture(self, image: int, sampler: schema.Sampler) -> Texture:
        pixels = self._pixels(image)
        self._container.reserve(pixels.nbytes)
        wrap = _WRAPS[sampler.wrap_s], _WRAPS[sampler.wrap_t]
        return Texture(pixels, smooth=sampler.mag_filter != _NEAREST, wrap=wrap)


def _image_of(texture: schema.Texture) -> int | None:
    """KTX2 needs an extra package, and is the last choice because it has lost the most detail."""
    webp, ktx2 = texture.extensions.webp, texture.extensions.ktx2
    image = webp.source if webp else texture.source
    return ktx2.source if image is None and ktx2 else image


def _maps_of(it: schema.Material) -> tuple[schema.TextureInfo | None, ...]:
    """Those that matter most come first, in the specification's order."""
    pbr = it.pbr_metallic_roughness
    return (
        pbr.base_color_texture, pbr.metallic_roughness_texture,
        it.normal_texture, it.occlusion_texture, it.emissive_texture,
    )  # fmt: skip


def _share(value: float) -> float:
    """Exporters overshoot the range by rounding."""
    return min(max(value, 0.0), 1.0)
