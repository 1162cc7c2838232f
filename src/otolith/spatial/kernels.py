"""Vector arithmetic for use inside kernels, on tuples, which Numba keeps in registers."""

import math
from typing import TypeAlias

from otolith.jit import kernel

V3: TypeAlias = tuple[float, float, float]
V4: TypeAlias = tuple[float, float, float, float]


@kernel
def add(a: V3, b: V3) -> V3:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


@kernel
def subtract(a: V3, b: V3) -> V3:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


@kernel
def times(a: V3, factor: float) -> V3:
    return a[0] * factor, a[1] * factor, a[2] * factor


@kernel
def add_times(a: V3, b: V3, factor: float) -> V3:
    return add(a, times(b, factor))


@kernel
def dot(a: V3, b: V3) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@kernel
def cross(a: V3, b: V3) -> V3:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


@kernel
def length(a: V3) -> float:
    return math.sqrt(dot(a, a))


@kernel
def unit(a: V3) -> V3:
    return times(a, 1.0 / length(a))


@kernel
def rotate(q: V4, v: V3) -> V3:
    axis = q[0], q[1], q[2]
    twice = times(cross(axis, v), 2.0)
    return add(add(v, times(twice, q[3])), cross(axis, twice))


@kernel
def multiply(p: V4, q: V4) -> V4:
    (x, y, z, w), (a, b, c, d) = p, q
    return (
        w * a + x * d + y * c - z * b,
        w * b - x * c + y * d + z * a,
        w * c + x * b - y * a + z * d,
        w * d - x * a - y * b - z * c,
    )


@kernel
def inverse(q: V4) -> V4:
    return -q[0], -q[1], -q[2], q[3]


@kernel
def normalized(q: V4) -> V4:
    size = math.sqrt(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3])
    return q[0] / size, q[1] / size, q[2] / size, q[3] / size
