"""Kernels over a picture's pixels, quick enough to run on every frame."""

from typing import Any

import numpy as np
from numba import types
from numpy.typing import NDArray

from otolith.jit import kernel_for

Bytes = NDArray[np.uint8]


def _flat(kind: Any) -> Any:
    return types.Array(kind, 1, "C", readonly=True)


def _scale(shares: NDArray[np.floating], out: Bytes) -> bool:
    in_range = True
    for index in range(len(shares)):
        share = shares[index]
        in_range &= (share >= 0) & (share <= 1)
        out[index] = np.int32(share * np.float32(255) + np.float32(0.5))
    return in_range


_scale_singles = kernel_for(_flat(types.float32), types.uint8[::1])(_scale)
_scale_doubles = kernel_for(_flat(types.float64), types.uint8[::1])(_scale)


def as_bytes(shares: NDArray[Any]) -> Bytes | None:
    """None unless all of them run from 0 to 1."""
    is_double, out = shares.itemsize > 4, np.empty(shares.shape, np.uint8)
    flat = np.require(shares, np.float64 if is_double else np.float32, ("C", "A")).reshape(-1)
    return out if (_scale_doubles if is_double else _scale_singles)(flat, out.reshape(-1)) else None


def with_alpha(pixels: Bytes) -> Bytes:
    """Contiguous RGBA, which is what a GPU holds. Its driver would take far longer to pad RGB."""
    pixels = np.ascontiguousarray(pixels)
    if pixels.shape[2] == 4:
        return pixels
    out = np.empty((*pixels.shape[:2], 4), np.uint8)
    _pad(pixels.reshape(-1), out.reshape(-1))
    return out


@kernel_for(_flat(types.uint8), types.uint8[::1])
def _pad(rgb: Bytes, rgba: Bytes) -> None:
    for index in range(len(rgba) // 4):
        for part in range(3):
            rgba[4 * index + part] = rgb[3 * index + part]
        rgba[4 * index + 3] = 255
