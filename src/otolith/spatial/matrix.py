"""From matrices to rotations."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from otolith.spatial.quat import Quat
from otolith.spatial.vec3 import Vec3


def rotation_and_scale(
    matrix: NDArray[np.float64] | Sequence[Sequence[float]],
) -> tuple[Quat, Vec3]:
    """Split a 3×3 matrix. A mirror image shows as a negative X scale, and shear is dropped."""
    rows = matrix.tolist() if isinstance(matrix, np.ndarray) else matrix
    (xx, yx, zx), (xy, yy, zy), (xz, yz, zz) = rows
    handedness = xx * (yy * zz - yz * zy) + xy * (yz * zx - yx * zz) + xz * (yx * zy - yy * zx)
    a = math.copysign(math.hypot(xx, xy, xz), handedness or 1.0)
    b, c = math.hypot(yx, yy, yz), math.hypot(zx, zy, zz)
    i, j, k = 1 / (a or 1), 1 / (b or 1), 1 / (c or 1)
    x, y, z = (xx * i, xy * i, xz * i), (yx * j, yy * j, yz * j), (zx * k, zy * k, zz * k)
    # An axis that is squashed flat has no direction of its own.
    xx, xy, xz = x = x if a else Vec3(*y).cross(z)
    yx, yy, yz = y = y if b else Vec3(*z).cross(x)
    zx, zy, zz = z if c else Vec3(*x).cross(y)
    # Each row is the quaternion times one of its own parts; the largest is the most exact.
    w, x2, y2, z2 = 1 + xx + yy + zz, 1 + xx - yy - zz, 1 - xx + yy - zz, 1 - xx - yy + zz
    largest = max(w, z2, y2, x2)
    if largest == w:
        turn = Quat(yz - zy, zx - xz, xy - yx, w)
    elif largest == z2:
        turn = Quat(xz + zx, yz + zy, z2, xy - yx)
    elif largest == y2:
        turn = Quat(xy + yx, y2, yz + zy, zx - xz)
    else:
        turn = Quat(x2, xy + yx, xz + zx, yz - zy)
    return turn.normalized(), Vec3(a, b, c)
