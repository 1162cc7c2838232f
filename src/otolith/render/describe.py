"""Looks and light in the shaders' terms, for this renderer and for the browser's."""

import math
from typing import NamedTuple

import numpy as np

from otolith.assets import Geometry, Map, Material, Points, to_linear
from otolith.assets.rows import Floats
from otolith.render.programs import COLUMN_SAMPLERS, NO_CODE, VALUES_ROW, Code, Feature
from otolith.scene import Look, Scene

_COLUMN_FEATURES = Feature.BATCH_ROTATIONS, Feature.BATCH_SCALES, Feature.BATCH_COLORS
_BLANK = 0, 0, 0, 0
_SUN_STRENGTH = 0.8  # with the sky's light, this brings a white floor to about white
_HIDDEN = -math.log(1 - 0.95)  # the optical depth at which fog or water hides 95%


def features_of(look: Look) -> Feature:
    mesh, material, columns = look.mesh, look.material, look.columns or {}
    present = {
        **{1 << slot: each is not None for slot, each in enumerate(material.maps)},
        **{it: kind in columns for it, kind in zip(_COLUMN_FEATURES, COLUMN_SAMPLERS, strict=True)},
        Feature.UNLIT: material.unlit or mesh.mode != "triangles",
        Feature.FLAT: material.flat,
        Feature.MASK: material.alpha == "mask",
        Feature.ALPHA: look.blends,
        Feature.DISTANCE: material.alpha == "distance",
        Feature.VERTEX_COLORS: mesh.colors is not None,
        Feature.DOTS: mesh.mode == "points",
        Feature.BATCH: bool(columns),
        Feature.TANGENTS: "tangents" in mesh.arrays and material.normal_map is not None,
        Feature.SKINNED: "joints" in mesh.arrays and not columns,
        Feature.MORPHED: "morphs" in mesh.arrays and not columns,
    }
    return Feature(sum(feature for feature, there in present.items() if there))


def sphere_of(mesh: Geometry) -> tuple[float, float, float, float]:
    """The centre and the radius of what it draws, before anything bends it."""
    low, high = mesh.bounds
    radius = math.dist(low, high) / 2 + (mesh.size if isinstance(mesh, Points) else 0)
    return (low[0] + high[0]) / 2, (low[1] + high[1]) / 2, (low[2] + high[2]) / 2, radius


def code_of(material: Material) -> Code:
    if not (shader := material.shader):
        return NO_CODE
    sizes = tuple((name, len(value)) for name, value in shader.values.items())
    return Code(shader.vertex, shader.fragment, sizes)


def material_rows(look: Look) -> list[tuple[float, ...]]:
    """The `material` uniform of shaders/surface.glsl, as far as it is used."""
    it = look.material
    rows: list[tuple[float, ...]] = [
        (*to_linear(it.color), it.opacity),
        (*(part * it.emissive_strength for part in to_linear(it.emissive)), it.alpha_cutoff),
        (it.metallic, it.roughness, it.normal_strength, it.occlusion_strength),
        (
            look.mesh.size if isinstance(look.mesh, Points) else 0,
            len(look.mesh.positions) if look.mesh.morphs else 0,
            0,
            0,
        ),
    ]
    maps = list(it.maps)
    while maps and not maps[-1]:
        maps.pop()
    for each in maps:
        rows += _uv_rows(each) if each else [_BLANK] * 2
    if it.shader:
        rows += [_BLANK] * (VALUES_ROW - len(rows))
        rows += [(*value, *_BLANK)[:4] for value in it.shader.values.values()]
    return rows


def _uv_rows(it: Map) -> list[tuple[float, ...]]:
    cos, sin = math.cos(math.radians(it.rotation)), math.sin(math.radians(it.rotation))
    (across, down), (left, top) = it.scale, it.offset
    return [(cos * across, sin * down, left, it.uv_set), (-sin * across, cos * down, top, 0)]


class Lighting(NamedTuple):
    rows: Floats
    """The `Light` block of shaders/light.glsl."""
    behind: tuple[float, ...]
    """The linear colour that shows where nothing is drawn."""
    features: Feature
    """What every surface needs, to be drawn in it."""


def light_revision(scene: Scene) -> object:
    """It changes when `describe_light` would."""
    revisions = scene.sun.revision, scene.sky.revision, scene.fog.revision, scene.effects.revision
    return revisions, scene.background, bool(scene.lights.of)


def describe_light(scene: Scene) -> Lighting:
    sun, sky, fog, effects = scene.sun, scene.sky, scene.fog, scene.effects
    haze, water = fog.color or scene.background, to_linear(effects.water_color)
    submerged = effects.underwater * effects.intensity
    rows = [
        (*sun.direction, 0),
        (*(_SUN_STRENGTH * sun.intensity * part for part in to_linear(sun.color)), 0),
        (*to_linear(sky.zenith), 0),
        (*to_linear(sky.horizon), 0),
        (*to_linear(sky.ground), sky.intensity),
        (*to_linear(haze or sky.horizon), _HIDDEN / (fog.distance or math.inf)),
        (*water, submerged),
        (haze is None, bool(sky.panorama), _HIDDEN / effects.water_distance, 0),
    ]
    behind = zip(to_linear(scene.background or sky.horizon), water, strict=True)
    features = Feature(
        Feature.SHADOWS * sun.shadows
        | Feature.FOG * bool(fog.distance)
        | Feature.LAMPS * bool(scene.lights.of)
        | Feature.PANORAMA * bool(sky.panorama)
        | Feature.UNDERWATER * bool(submerged)
    )
    return Lighting(
        np.array(rows, np.float32),
        tuple(dry + submerged * (wet - dry) for dry, wet in behind),
        features,
    )
