"""Rocks, corals and grass round a clearing of sand."""

import functools
import math
from typing import NamedTuple

import numpy as np

import otolith as ot
from otolith.assets import parse_color
from otolith.creatures.shapes import Array
from otolith.demos import corals
from otolith.demos.sea import ground, noise, normal_map

# The x and z of each outcrop, and its radius. The low ones are within the dolphins' reach.
OUTCROPS = np.array(
    [
        (-3.6, -3.2, 0.85), (4.4, -4.4, 1.0), (2.9, -0.9, 0.45), (-1.9, -9.5, 0.7),
        (-7.5, -6.5, 1.2), (-4.2, 3.0, 0.9), (4.6, 3.6, 0.8), (8.0, -9.0, 1.2),
        (-13, -11, 3.6), (-15, -3, 2.8), (-7, -18, 3.0), (7, -19, 2.4), (14.5, -11, 3.9),
        (14, -1, 2.6), (10, 8, 2.8), (0, 11, 2.5), (-11, 7, 3.1), (-20, -22, 4.2), (19, -24, 4.5),
    ]
)  # fmt: skip
_CORALS = (
    (corals.staghorn, 0.36, ("#f2b48a", "#ff8fa8", "#c9a6ff", "#ffd98a")),
    (corals.brain, 0.08, ("#e0c060", "#b9d47c", "#e89a6a")),
    (corals.plates, 0.2, ("#e8a05a", "#9fd0a8", "#d98aa8")),
    (corals.sponge, 0.22, ("#b066e8", "#ffc233", "#ff7038")),
    (corals.fan, 0.14, ("#ff4f63", "#e05cd0", "#ff9040")),
)


class _Planting(NamedTuple):
    mesh: ot.Mesh
    material: ot.Material
    positions: Array
    rotations: Array
    scales: Array
    colors: Array


def add_reef(app: ot.App) -> None:
    for it in _plantings():
        app.scene.add_many(
            it.mesh, it.positions, rotations=it.rotations, scales=it.scales, colors=it.colors,
            material=it.material,
        )  # fmt: skip
    blades = ot.Material(double_sided=True, roughness=0.8)
    sway = app.scene.add(_grass(), material=blades).morphs

    @app.update
    def swell(frame: ot.Frame) -> None:
        sway["x"], sway["z"] = math.sin(0.9 * frame.time), math.cos(0.9 * frame.time)


@functools.cache
def _plantings() -> list[_Planting]:
    random, plantings, perches = np.random.default_rng(3), [], []
    pores = noise(256, 22, 1) + 0.5 * noise(256, 7, 2)
    stone = ot.Material(
        texture=(0.82 + 0.09 * pores).clip(0, 1), normal_map=normal_map(1.3 * pores), roughness=1
    )
    # Each outcrop is one large boulder with lesser ones round it, and then rubble.
    for seed, (each, spread, size) in enumerate([(1, 0, 0.85), (3, 0.9, 0.5), (4, 1.5, 0.17)]):
        x, z, radius = OUTCROPS.repeat(each, axis=0).T
        angle = random.uniform(0, 2 * np.pi, len(x))
        x, z = x + spread * radius * np.sin(angle), z + spread * radius * np.cos(angle)
        scales = (size * radius)[:, None] * random.uniform(
            (0.9, 0.6, 0.9), (1.3, 1.1, 1.3), (len(x), 3)
        )
        places = np.c_[x, ground(x, z) + 0.25 * scales[:, 1], z]
        mesh, unturned = corals.rock(seed), np.tile((0.0, 0, 0, 1), (len(x), 1))
        plantings.append(_Planting(mesh, stone, places, unturned, scales, np.ones((len(x), 3))))
        tops = mesh.positions[(mesh.normals[:, 1] > 0.45) & (mesh.positions[:, 1] < 0.9)]
        for place, scale in zip(places, scales, strict=True):
            count = min(round(2 + 7 * scale[0]), 16) if seed < 2 else 0
            perches.append(place + 0.96 * scale * random.choice(tops, count))

    places = random.permutation(np.concatenate(perches))
    shares = np.cumsum([share for _, share, _ in _CORALS])[:-1]
    for (make, _, palette), spots in zip(
        _CORALS, np.split(places, (shares * len(places)).astype(int)), strict=True
    ):
        count, far = len(spots), np.hypot(spots[:, 0], spots[:, 2])
        half = random.uniform(0, np.pi, count)
        turns = np.c_[0 * half, np.sin(half), 0 * half, np.cos(half)]
        scales = random.uniform(0.45, 0.85, count) * (0.8 + far / 14)
        colors = random.choice([parse_color(it)[:3] for it in palette], count)
        plantings.append(
            _Planting(make(), ot.Material(roughness=0.9), spots, turns, scales, colors)
        )
    return plantings


@functools.cache
def _grass() -> ot.Mesh:
    random = np.random.default_rng(6)
    x, z, radius = OUTCROPS[:8].repeat(3, axis=0).T
    angle = random.uniform(0, 2 * np.pi, len(x))
    tufts = np.c_[x + 1.7 * radius * np.sin(angle), z + 1.7 * radius * np.cos(angle)]
    x, z = (tufts[:, None] + random.normal(0, 0.16, (len(tufts), 36, 2))).reshape(-1, 2).T
    return corals.meadow(np.c_[x, ground(x, z), z], random.uniform(0.3, 0.85, len(x)))
