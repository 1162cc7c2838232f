"""A picture of everything round a point, and the light that it casts."""

import os
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.fft import irfft, rfft
from numpy.typing import ArrayLike

from otolith.assets.asset import read_only
from otolith.assets.color import to_linear
from otolith.assets.images import MAX_SIDE
from otolith.assets.rows import Floats
from otolith.assets.texture import Texture

ROUGHNESSES = np.linspace(0.25, 1, 6)
"""Those for which reflections are worked out. The last is also a matt surface's light."""

_BRIGHTEST = 60_000  # what a 16-bit float holds
_BLURRED_SIZE = 64, 32
_LINEAR = np.array([to_linear((byte / 255,) * 3)[0] for byte in range(256)], np.float32)


class Panorama:
    """An equirectangular picture, whose middle lies straight ahead (-Z).

    The source is an image file, a Radiance `.hdr` file, an array of sRGB bytes, or an array of
    floats, which are linear light and may pass 1.
    """

    def __init__(self, source: ArrayLike | os.PathLike[str]) -> None:
        if isinstance(source, str | os.PathLike) and Path(source).suffix.lower() == ".hdr":
            from otolith.assets.radiance import read_radiance

            source = read_radiance(Path(source))
        if isinstance(source, np.ndarray) and source.dtype.kind == "f":
            light = source
        else:
            light = _LINEAR.take(Texture(source).pixels[..., :3])
        if light.shape[2:] != (3,) or not 0 < 1.5 * len(light) <= light.shape[1] <= MAX_SIDE:
            raise ValueError(
                f"a panorama is RGB, twice as wide as it is high and up to {MAX_SIDE} pixels "
                f"across, and this has the shape {light.shape}"
            )
        with np.errstate(over="ignore"):
            light = np.array(light, np.float32, order="C")
        if not light.min() >= 0:
            raise ValueError("a panorama's light cannot be negative or NaN")
        self.light = read_only(light.clip(max=_BRIGHTEST, out=light))
        self.blurred = read_only(_blur(self.light))
        """A small picture for each of `ROUGHNESSES`."""


def _blur(light: Floats) -> Floats:
    """What each direction reflects, seen head on, weighted by GGX's lobe.

    Every pixel of a row weighs the others alike, so round the vertical this is a convolution.
    """
    width, height = _BLURRED_SIZE
    small = _shrunk(_shrunk(light, height).swapaxes(0, 1), width)
    down = ((np.arange(height) + 0.5) * (np.pi / height)).astype(np.float32)
    ring, up = np.sin(down), np.cos(down)
    turns = np.arange(width // 2 + 1)  # in pixels; the other way round mirrors these
    waves = np.cos(np.outer(turns, turns) * (2 * np.pi / width)).astype(np.float32)
    cosines = waves[1, :, None, None] * np.outer(ring, ring) + np.outer(up, up)
    gathered = np.maximum(cosines, 0) * ring  # a pixel near a pole covers less of the sphere
    gathered[1:-1] *= 2
    spectrum = rfft(small, axis=0).astype(np.complex64, order="C").view(np.float32)
    layers = []
    for roughness in ROUGHNESSES.tolist():
        weights = gathered / ((1 + cosines) / 2 * (roughness**4 - 1) + 1) ** 2
        shares = np.tensordot(waves, weights, 1) / weights.sum(axis=(0, 2))[:, None]
        layers.append(irfft((shares @ spectrum).view(np.complex64), axis=0).swapaxes(0, 1))
    return np.array(layers, np.float32, order="C").clip(min=0)


def _shrunk(rows: Floats, count: int) -> Floats:
    """The mean of each of `count` bands."""
    edges = (np.arange(count + 1) * len(rows) // count).tolist()
    return np.array([rows[a : max(b, a + 1)].mean(axis=0) for a, b in pairwise(edges)])
