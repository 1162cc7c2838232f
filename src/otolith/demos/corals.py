"""Meshes for a reef. Each is about a metre across, and stands on y = 0.

`detail` is 1 for one that is seen from close by, and less for a cheaper one.
"""

from dataclasses import replace

import numpy as np

import otolith as ot
from otolith.creatures.shapes import Array, Part, join, ramp, sheet


def lumps(points: Array, wavelength: float, seed: int) -> Array:
    """Smooth noise in space, with a deviation of about 1."""
    random = np.random.default_rng(seed)
    waves = random.normal(0, 3.6 / wavelength, (3, 18))
    return np.asarray(np.sin(points @ waves + random.uniform(0, 7, 18)).sum(axis=-1) / 3)


def rock(seed: int, detail: float) -> ot.Mesh:
    """A boulder of radius 1, round its origin."""
    ball = ot.sphere(1, segments=round(40 * detail))
    out = ball.positions.astype(float)
    crags = 0.11 * lumps(out, 2.2, seed) - 0.1 * np.abs(lumps(out, 1.1, seed + 9))
    pits = 0.028 * lumps(out, 0.35, seed)
    weed = ramp(lumps(out, 0.7, seed + 3) + out[:, 1], -0.3, 1.2)[:, None]
    colors = (1 - weed) * (0.7, 0.54, 0.56) + weed * (0.7, 0.68, 0.48)
    colors *= (1 + 1.3 * crags + 3 * pits)[:, None].clip(0.45, 1.3)
    places = out * (1.08 + crags + pits)[:, None]
    assert ball.uvs is not None
    return join([Part(places, ball.triangles, colors, ball.uvs * (4, 2))], "rock")


def staghorn(detail: float) -> ot.Mesh:
    random, parts = np.random.default_rng(2), []

    def grow(start: Array, way: Array, level: int) -> None:
        end = start + way / np.linalg.norm(way) * random.uniform(0.16, 0.27)
        radius = 0.036 - 0.006 * level
        parts.append(_twig(start, end, radius, 3 + (detail == 1)))
        for _ in range(2 * (level < 2)):
            grow(
                end - 0.15 * (end - start), way + random.normal(0, 0.55, 3) + (0, 0.3, 0), level + 1
            )

    for angle in np.arange(3 + 5 * detail) * 2.4:
        lean = 0.3 + angle / 14
        grow(np.zeros(3), np.array([lean * np.sin(angle), 0.8, lean * np.cos(angle)]), 0)
    return _paler_outward(parts, "staghorn coral")


def brain(detail: float) -> ot.Mesh:
    ball = ot.sphere(0.42, segments=round(44 * detail**1.4))
    out = ball.positions.astype(float)
    folds = np.abs(np.sin(1.5 * lumps(out, 0.26, 1)))[:, None]
    places = out * (1, 0.75, 1) * (0.95 + 0.07 * folds) + (0, 0.08, 0)
    return join([Part(places, ball.triangles, (0.62 + 0.38 * folds).repeat(3, 1))], "brain coral")


def plates(detail: float) -> ot.Mesh:
    outline = [(0, -0.03), (0.25, 0), (0.48, 0.06), (0.5, 0.05), (0.25, -0.04), (0.05, -0.3)]
    plate, parts = ot.lathe(outline, segments=round(24 * detail)), []
    for tier, place in enumerate([(0, 0.14, 0), (0.18, 0.27, 0.1), (-0.12, 0.38, -0.05)]):
        points = plate.positions * np.float64(1 - 0.22 * tier)
        frill = lumps(points, 0.4, tier)[:, None] * np.hypot(points[:, :1], points[:, 2:])
        parts.append(
            Part(points * (1 + 0.15 * frill) + frill * (0, 0.04, 0) + place, plate.triangles)
        )
    return _paler_outward(parts, "plate coral")


def sponge(detail: float) -> ot.Mesh:
    outline = [
        (0, 0.6),
        (0.055, 0.8),
        (0.06, 0.99),
        (0.085, 0.99),
        (0.1, 0.7),
        (0.085, 0.3),
        (0.04, 0),
    ]
    tube, parts = ot.lathe(outline, segments=round(10 * detail)), []
    for index, (x, z) in enumerate(np.random.default_rng(5).normal(0, 0.13, (6, 2))):
        points = tube.positions * (0.85, 0.85 - 0.09 * index, 0.85)
        shades = np.repeat([0.05, 0.2, 0.9, 1, 0.85, 0.7, 0.5], len(points) // 7)[:, None].repeat(
            3, 1
        )
        parts.append(
            Part(points + (0.5 + 1.5 * points[:, 1:2]) * (x, 0, z), tube.triangles, shades)
        )
    return join(parts, "tube sponge")


def fan(detail: float) -> ot.Mesh:
    random, parts = np.random.default_rng(1), []

    def grow(start: Array, angle: float, level: int) -> None:
        way = np.array([np.sin(angle), np.cos(angle), random.normal(0, 0.08)])
        end = start + way * 0.24 * 0.88**level * random.uniform(0.7, 1.2)
        parts.append(_twig(start, end, 0.018 * 0.84**level, 3))
        for side in (-1, 1) * (level < 2 + 4 * detail):
            grow(end - 0.02 * way, angle + side * random.uniform(0.15, 0.55), level + 1)

    grow(np.zeros(3), 0.0, 0)
    return _paler_outward(parts, "sea fan")


def meadow(roots: Array, heights: Array) -> ot.Mesh:
    """A blade of grass at each root. Its morphs "x" and "z" sway them all."""
    random = np.random.default_rng(0)
    facing, lean, shade = random.random((3, len(roots), 1, 1, 1))
    side = np.concatenate([np.cos(7 * facing), 0 * facing, np.sin(7 * facing)], -1)
    up, edge = np.linspace(0, 1, 6)[:, None, None], np.array([[-1], [1]])
    tall, base = heights.reshape(-1, 1, 1, 1), roots.reshape(-1, 1, 1, 3)
    bow = side[..., ::-1] * (1, 0, -1) * (lean - 0.5) * 0.7 * up**2
    points = base + tall * (up * (0, 1, 0) + bow) + side * edge * 0.022 * (1.05 - up**4) * tall**0.5
    colors = (np.array([0.2, 0.42, 0.16]) + shade * (0.26, 0.14, 0)) * (0.55 + 0.7 * up) + 0 * edge
    strip = 2 * np.arange(5)[:, None, None] + np.array([(0, 1, 3), (0, 3, 2)])
    triangles = (12 * np.arange(len(roots))[:, None] + strip.ravel()).reshape(-1, 3)
    sway, phase = tall * 0.16 * up**2 + 0 * edge, base[..., :1] + 0.6 * base[..., 2:] + 2 * up
    morphs = {
        "x": (sway * np.cos(phase) * (1, 0, 0.4)).reshape(-1, 3),
        "z": (sway * np.sin(phase) * (1, 0, -0.4)).reshape(-1, 3),
    }
    places = points.reshape(-1, 3)
    return ot.Mesh(places, triangles, colors=colors.reshape(-1, 3), morphs=morphs, name="sea grass")


def _twig(start: Array, end: Array, radius: float, sides: int) -> Part:
    turn = ot.Quat.facing(end - start)
    right, up = np.array(turn.apply((1, 0, 0))), np.array(turn.apply((0, 1, 0)))
    angle = np.linspace(0, 2 * np.pi, sides + 1)[:, None]
    ring = radius * (np.cos(angle) * right + np.sin(angle) * up)
    rows = (
        [(0, 1), (0.93, 0.75), (1, 0)] if sides > 3 else [(0, 1), (1, 0.7)]
    )  # thin ones need no tip
    along, width = np.transpose(rows)[..., None, None]
    return sheet(start + along * (end - start) + width * ring)


def _paler_outward(parts: list[Part], name: str) -> ot.Mesh:
    def shaded(part: Part) -> Part:
        out = np.linalg.norm(part.positions, axis=1, keepdims=True)
        return replace(part, colors=(0.5 + 0.5 * ramp(out, 0.1, 0.6)).repeat(3, 1))

    return join([shaded(part) for part in parts], name)
