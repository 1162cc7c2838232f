"""Shallow tropical water: its light, its surface, and the sand under it.

What is generated is cached, since a crowd study builds this scene for each of its visitors.
"""

import functools
import math

import numpy as np
from numpy.typing import ArrayLike

import otolith as ot
from otolith.assets import Points
from otolith.creatures.shapes import Array, ramp

DEPTH = 7.5
SUN = ot.Vec3(0.3, 1, 0.22).normalized()
_VISIBILITY = 110.0


def add_sea(app: ot.App, solid: bool) -> None:
    scene = app.scene
    scene.sun.direction, scene.sun.color, scene.sun.intensity = SUN, "#f4fbff", 1.45
    scene.sky.panorama, scene.fog.distance = _water_light(), _VISIBILITY
    effects = scene.effects
    effects.underwater, effects.water_color, effects.water_distance = 0.7, "#04609c", 85
    sand, sandy = _sand()
    scene.add(sand, material=sandy, casts_shadow=False, solid=solid, name="sand")

    def veil(look: tuple[ot.Mesh, ot.Material], name: str, order: int) -> ot.Node:
        return scene.add(look[0], material=look[1], casts_shadow=False, order=order, name=name)

    ripples = [veil(_surface(), "surface", -3 + n).rotate(yaw=50 * n) for n in range(2)]
    shafts = [veil(_shafts(n), "sunbeams", -1) for n in range(2)]
    motes = scene.add(_motes(), color="#d8f2f5", opacity=0.45, casts_shadow=False, name="motes")

    @app.update
    def drift(frame: ot.Frame) -> None:
        sin, cos = math.sin(0.13 * frame.time), math.cos(0.13 * frame.time)
        ripples[0].position, ripples[1].position = (2 * sin, 0, 2 * cos), (2 * cos, -0.2, 2 * sin)
        shafts[0].position, shafts[1].position = (0.6 * sin, 0, 0), (-0.6 * cos, 0, 0)
        motes.position = 0.15 * sin, 0.1 * cos, 0


def add_bubbles(app: ot.App, vents: ArrayLike) -> None:
    """A thread of them rises from each (x, z)."""
    starts = np.repeat(np.insert(np.asarray(vents, float), 1, 0, axis=1), 28, axis=0)
    offset, sway, size = app.random.random((3, len(starts)))
    glassy = ot.Material("#d8f6ff", opacity=0.45, roughness=0.12, emissive="#2a5a70")
    bubbles = app.scene.add_many(
        ot.sphere(1, segments=10), starts, scales=0.008 + 0.022 * size**3, material=glassy,
        casts_shadow=False, name="bubbles",
    )  # fmt: skip

    @app.update
    def rise(frame: ot.Frame) -> None:
        height = (offset + frame.time * (0.06 + 0.03 * size)) % 1 * (DEPTH + 0.3) - 0.1
        angle, out = 2.5 * height + 7 * sway, 0.02 + 0.035 * height * sway
        bubbles.positions[:] = starts + np.transpose(
            [out * np.sin(angle), height, out * np.cos(angle)]
        )


def ground(x: ArrayLike, z: ArrayLike) -> Array:
    """The height of the sand. It is level where the player stands, and rolls further out."""
    x, z = np.asarray(x), np.asarray(z)
    dunes = np.sin(0.21 * x + 1.3 * np.sin(0.13 * z)) * np.cos(0.17 * z + 1) + 0.5
    return np.asarray(0.9 * dunes * ramp(np.hypot(x, z + 3), 13, 26))


def noise(size: int, wavelength: float, seed: int) -> Array:
    """A square that tiles, with a deviation of 1 and blobs about `wavelength` pixels apart."""
    frequency = np.hypot(np.fft.fftfreq(size)[:, None], np.fft.rfftfreq(size)) * wavelength
    white = np.fft.rfft2(np.random.default_rng(seed).normal(size=(size, size)))
    field = np.fft.irfft2(white * frequency * np.exp(-(frequency**2)))
    return np.asarray(field / field.std())


def normal_map(heights: Array) -> ot.Texture:
    """`heights` are in pixels."""
    down, across = (np.roll(heights, -1, axis) - np.roll(heights, 1, axis) for axis in (0, 1))
    normals = np.dstack([-across, down, np.full_like(heights, 2)])
    return ot.Texture(0.5 + 0.5 * normals / np.linalg.norm(normals, axis=2, keepdims=True))


@functools.cache
def _water_light() -> ot.Panorama:
    """Dark blue all round, the glow of the sand below, and the sky's bright disc overhead."""
    up = np.cos(np.linspace(0, np.pi, 64))
    heights = -1, -0.45, -0.12, 0.0, 0.15, 0.45, 0.72, 1
    light = np.array(
        [
            (0.5, 0.68, 0.68),
            (0.34, 0.56, 0.62),
            (0.01, 0.19, 0.36),
            (0.0, 0.13, 0.34),
            (0.0, 0.19, 0.46),
            (0.04, 0.48, 0.75),
            (0.35, 0.85, 1.0),
            (0.8, 1.05, 1.1),
        ]
    )
    column = np.transpose([np.interp(up, heights, part) for part in light.T])
    return ot.Panorama(column[:, None].repeat(128, axis=1))


def _disc(radii: ArrayLike, segments: int) -> ot.Mesh:
    return ot.lathe(np.c_[radii, np.zeros(np.shape(radii))], segments=segments)


@functools.cache
def _sand() -> tuple[ot.Mesh, ot.Material]:
    mesh = _disc(np.r_[0, np.geomspace(1, 120, 44)], 72)
    x, _, z = mesh.positions.T
    patches = 0.93 + 0.07 * np.sin(0.9 * x + 2 * np.sin(0.5 * z)) * np.sin(0.7 * z + np.cos(x))
    mesh.update(np.c_[x, ground(x, z), z], uvs=np.c_[x + 0.4 * z, z - 0.4 * x] / 5)
    deep = ramp(np.hypot(x, z + 4), 7, 32)[:, None]  # darker sand melts into the distance
    mesh.colors = patches[:, None] * ((1 - deep) * (0.73, 0.75, 0.65) + deep * (0, 0.14, 0.33))
    rows, grain = np.arange(512)[:, None], noise(512, 3, 3)
    crests = np.sin(
        2 * np.pi * 17 * rows / 512 + 2.4 * noise(512, 230, 1) + 0.4 * noise(512, 60, 2)
    )
    shades = (0.9 + 0.035 * crests + 0.025 * grain).clip(0, 1)
    bumps = normal_map(1.7 * crests + 0.08 * grain)
    return mesh, ot.Material(texture=shades, normal_map=bumps, roughness=1)


@functools.cache
def _surface() -> tuple[ot.Mesh, ot.Material]:
    """Glints, which are brightest towards the sun and die out where the surface turns to mirror."""
    mesh = _disc(np.geomspace(1, 61, 24) - 1, 32)
    x, _, z = mesh.positions.T
    out = np.hypot(x, z)
    glare = (0.4 + 0.6 * np.exp(-((out / 7) ** 2))) * ramp(out, 60, 15)
    x, z = x + SUN.x * 6, z + SUN.z * 6
    mesh.update(np.c_[x, 0 * x + DEPTH + 0.2, z], uvs=np.c_[x, 1.5 * z] / 16)
    mesh.colors = np.c_[np.tile((0.86, 1, 1), (len(x), 1)), glare]
    waves = noise(256, 36, 4) + 0.35 * noise(256, 13, 5)
    glints = 0.75 * np.exp(-((waves - 0.6) ** 2) / 0.09) + 0.3 * ramp(waves, -0.2, 2)
    picture = np.dstack([np.ones((256, 256, 3)), glints.clip(0, 1)])
    return mesh, ot.Material(texture=picture, unlit=True, double_sided=True)


@functools.cache
def _shafts(seed: int) -> tuple[ot.Mesh, ot.Material]:
    """Soft-edged strips along the sun's rays, which face the middle of the scene."""
    angle, out, width = np.random.default_rng(seed).random((3, 26, 1, 1))
    angle, out = 2 * np.pi * angle, 5 + 14 * out
    across, down = np.array([(-1, -1, 1, 1), (0, 1, 1, 0)])[..., None]
    middle = np.dstack([out * np.sin(angle), 0 * out, out * np.cos(angle)])
    side = np.dstack([np.cos(angle), 0 * out, -np.sin(angle)]) * (0.15 + 0.06 * out * width)
    corners = middle + side * across * (1 + 0.7 * down) + np.array(SUN / SUN.y) * DEPTH * (1 - down)
    triangles = 4 * np.arange(len(corners))[:, None, None] + np.array([(0, 1, 2), (0, 2, 3)])
    uvs = np.tile(np.c_[(across + 1) / 2, down], (len(corners), 1))
    v, u = np.mgrid[0:1:64j, 0:1:64j]
    glow = 0.13 * np.sin(np.pi * u) ** 2 * ramp(v, 0, 0.15) * (1 - v) ** 1.5
    picture = ot.Texture(np.dstack([np.ones((64, 64, 3)), glow]), wrap="clamp")
    material = ot.Material("#c8f6ff", texture=picture, unlit=True, double_sided=True)
    return ot.Mesh(corners.reshape(-1, 3), triangles.reshape(-1, 3), uvs=uvs), material


@functools.cache
def _motes() -> Points:
    places = np.random.default_rng(0).uniform((-8, 0.2, -10), (8, 6, 6), (1500, 3))
    return ot.points(places[np.linalg.norm(places - (0, 1.6, 0), axis=1) > 1], size=0.007)
