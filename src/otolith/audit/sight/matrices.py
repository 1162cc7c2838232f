"""Transforms that may scale. Kernels are handed arrays, and work on their columns as tuples."""

from typing import Any, TypeAlias

import numpy as np

from otolith.audit.trace import Floats
from otolith.jit import routine
from otolith.spatial import Pose
from otolith.spatial.kernels import V3, add, times

Matrix: TypeAlias = tuple[V3, V3, V3, V3]
"""Where the three axes point, and where the origin is."""


def matrix_of(pose: Pose, scale: float) -> Floats:
    axes = (scale, 0.0, 0.0), (0.0, scale, 0.0), (0.0, 0.0, scale)
    return np.array(
        [*zip(*map(pose.rotation.apply, axes), pose.position, strict=True), (0, 0, 0, 1)]
    )


@routine
def columns(m: Floats) -> Matrix:
    """Of three or four rows of four."""
    return (
        (m[0, 0], m[1, 0], m[2, 0]),
        (m[0, 1], m[1, 1], m[2, 1]),
        (m[0, 2], m[1, 2], m[2, 2]),
        (m[0, 3], m[1, 3], m[2, 3]),
    )


@routine
def turn(m: Matrix, way: V3) -> V3:
    return add(add(times(m[0], way[0]), times(m[1], way[1])), times(m[2], way[2]))


@routine
def apply(m: Matrix, point: V3) -> V3:
    return add(turn(m, point), m[3])


@routine
def product(a: Matrix, b: Matrix) -> Matrix:
    return turn(a, b[0]), turn(a, b[1]), turn(a, b[2]), apply(a, b[3])


@routine
def vector(row: Any) -> V3:
    return np.float64(row[0]), np.float64(row[1]), np.float64(row[2])
