"""Rocks, corals and grass round a clearing of sand."""

import functools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

import otolith as ot
from otolith.assets import parse_color
from otolith.creatures.shapes import Array
from otolith.demos import corals
from otolith.demos.sea import ground, noise, normal_map

# The x and z of each outcrop, and its radius. The near ones are among the dolphins.
NEAR = np.array(
    [
        (-3.4, -2.6, 0.8), (4.6, -4.0, 0.95), (2.6, -0.9, 0.42), (-1.9, -10.5, 0.75),
        (-7.5, -7, 1.1), (-3.4, 3.2, 0.9), (4.2, 3.4, 0.8), (6.5, -10.5, 1.1),
    ]
)  # fmt: skip
_FAR = np.array(
    [
        (-13, -12, 3.6), (-14, -2, 2.8), (-7, -19, 3.0), (7, -20, 2.4), (14, -12, 3.9),
        (13, -1, 2.6), (9, 8, 2.8), (0, 11, 2.5), (-10, 7, 3.1), (-19, -23, 4.2), (19, -25, 4.5),
    ]
)  # fmt: skip
_CORALS = (
    (corals.staghorn, 0.3, ("#f2b48a", "#ff8fa8", "#c9a6ff", "#ffd98a")),
    (corals.brain, 0.1, ("#e0c060", "#b9d47c", "#e89a6a")),
    (corals.plates, 0.2, ("#e8a05a", "#a8b070", "#d98aa8")),
    (corals.sponge, 0.22, ("#a574cc", "#ffc233", "#ff7038")),
    (corals.fan, 0.18, ("#ff4f63", "#e05cd0", "#ff9040")),
)


class _Planting(NamedTuple):
    mesh: ot.Mesh
    material: ot.Material
    positions: Array
    scales: Array
    rotations: Array | None = None
    colors: Array | None = None


def add_reef(app: ot.App, solid: bool) -> None:
    for it in _plantings():
        app.scene.add_many(
            it.mesh, it.positions, rotations=it.rotations, scales=it.scales, colors=it.colors,
            material=it.material, solid=solid and it.mesh.name == "rock",
        )  # fmt: skip
    blades = ot.Material(double_sided=True, roughness=0.8)
    sway = app.scene.add(_grass(), material=blades).morphs

    @app.update
    def swell(frame: ot.Frame) -> None:
        sway["x"], sway["z"] = math.sin(0.9 * frame.time), math.cos(0.9 * frame.time)


@functools.cache
def _plantings() -> list[_Planting]:
    random, plantings = np.random.default_rng(3), []
    pores = noise(256, 22, 1) + 0.5 * noise(256, 7, 2)
    stone = ot.Material(
        texture=(0.84 + 0.08 * pores).clip(0, 1), normal_map=normal_map(1.1 * pores), roughness=1
    )
    for outcrops, detail in (NEAR, 1.0), (_FAR, 0.5):
        rocks = [
            _rocks(outcrops, corals.rock(1, max(detail, 0.8)), stone, random, 1, 0, 0.85),
            _rocks(outcrops, corals.rock(2, 0.4 + 0.2 * detail), stone, random, 3, 0.9, 0.5),
            _rocks(outcrops, corals.rock(3, 0.25), stone, random, 4, 1.5, 0.16),
        ]
        perches = np.concatenate([_perches(rocks[0], 7, random), _perches(rocks[1], 2, random)])
        random.shuffle(perches)
        plantings += [*rocks, *_corals(perches, detail, random)]
    return plantings


def _rocks(
    outcrops: Array,
    mesh: ot.Mesh,
    stone: ot.Material,
    random: np.random.Generator,
    each: int,
    spread: float,
    size: float,
) -> _Planting:
    """`spread` and `size` are shares of an outcrop's radius."""
    x, z, radius = outcrops.repeat(each, axis=0).T
    angle, shape = (
        random.uniform(0, 7, len(x)),
        random.uniform((9, 6, 9), (13, 11, 13), (len(x), 3)),
    )
    x, z = x + spread * radius * np.sin(angle), z + spread * radius * np.cos(angle)
    scales = (size * radius)[:, None] * shape / 10
    return _Planting(mesh, stone, np.c_[x, ground(x, z) + 0.25 * scales[:, 1], z], scales)


def _perches(rocks: _Planting, each: int, random: np.random.Generator) -> Array:
    """Places on top of each, which are spread round it."""
    tops = rocks.mesh.positions[rocks.mesh.normals[:, 1] > 0.5]
    sectors = np.array_split(tops[np.argsort(np.arctan2(tops[:, 0], tops[:, 2]))], each)
    count = len(rocks.positions)
    return np.concatenate(
        [rocks.positions + 0.95 * rocks.scales * random.choice(it, count) for it in sectors]
    )


def _corals(places: Array, detail: float, random: np.random.Generator) -> Iterator[_Planting]:
    ends = np.cumsum([share for _, share, _ in _CORALS])[:-1] * len(places)
    for (make, _, palette), spots in zip(_CORALS, np.split(places, ends.astype(int)), strict=True):
        half = random.uniform(0, np.pi, len(spots))
        turns = np.c_[0 * half, np.sin(half), 0 * half, np.cos(half)]
        scales = random.uniform(0.5, 0.9, len(spots)) * (0.7 + np.hypot(*spots.T[::2]) / 12)
        colors = random.choice([parse_color(it)[:3] for it in palette], len(spots))
        yield _Planting(make(detail), ot.Material(roughness=0.9), spots, scales, turns, colors)


@functools.cache
def _grass() -> ot.Mesh:
    random = np.random.default_rng(6)
    x, z, radius = NEAR.repeat(3, axis=0).T
    angle = random.uniform(0, 2 * np.pi, len(x))
    tufts = np.c_[x + 1.7 * radius * np.sin(angle), z + 1.7 * radius * np.cos(angle)]
    x, z = (tufts[:, None] + random.normal(0, 0.16, (len(tufts), 36, 2))).reshape(-1, 2).T
    return corals.meadow(np.c_[x, ground(x, z), z], random.uniform(0.3, 0.85, len(x)))
