"""Arrays of quaternions (x, y, z, w), one a row."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]


def multiply(first: ArrayLike, second: ArrayLike) -> Floats:
    a, b = np.asarray(first, np.float64), np.asarray(second, np.float64)
    u, s, v, t = a[..., :3], a[..., 3:], b[..., :3], b[..., 3:]
    scalar = s * t - np.sum(u * v, axis=-1, keepdims=True)
    return np.concatenate([s * v + t * u + np.cross(u, v), scalar], axis=-1)


def rotate(rotations: ArrayLike, vectors: ArrayLike) -> Floats:
    q, v = np.asarray(rotations, np.float64), np.asarray(vectors, np.float64)
    twice = 2 * np.cross(q[..., :3], v)
    return np.asarray(v + q[..., 3:] * twice + np.cross(q[..., :3], twice))


def from_euler(radians: Floats, order: str) -> Floats:
    """From angles about x, y and z, taken in `order`, each about the axes as already turned."""
    rotations = np.array([0.0, 0.0, 0.0, 1.0])
    for axis in map("xyz".index, order):
        turn = np.zeros((len(radians), 4))
        turn[:, axis], turn[:, 3] = np.sin(radians[:, axis] / 2), np.cos(radians[:, axis] / 2)
        rotations = multiply(rotations, turn)
    return rotations
