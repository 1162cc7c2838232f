"""Kernels over a mesh's vertices, quick enough to run on every frame."""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic
from numpy.typing import NDArray

from otolith.jit import kernel_for

ROWS = types.Array(types.float32, 2, "C", readonly=True)
_TRIANGLES = types.Array(types.uint32, 2, "C", readonly=True)
_1, _2 = map(np.uint64, (1, 2))  # an unsigned index is not tested for wrapping round
_LANES = 48  # 16 vertices side by side, which lets the compiler use vector instructions


@kernel_for(ROWS)
def all_finite(array: NDArray[np.float32]) -> bool:
    bits = array.reshape(-1).view(np.uint32)
    largest = np.uint32(0)
    for index in range(len(bits)):
        largest = max(largest, np.uint32(bits[index] & np.uint32(0x7FFFFFFF)))
    return bool(largest < 0x7F800000)  # the exponent of infinity and NaN


@kernel_for(_TRIANGLES)
def highest(triangles: NDArray[np.uint32]) -> int:
    corners = triangles.reshape(-1)
    largest = np.uint32(0)
    for index in range(len(corners)):
        largest = max(largest, corners[index])
    return int(largest)


@kernel_for(ROWS)
def extent(positions: NDArray[np.float32]) -> NDArray[np.float32]:
    """The low corner and the high corner, as two rows."""
    corners = np.zeros((2, 3), np.float32)
    values = positions.reshape(-1)
    low = np.full(_LANES, np.inf, np.float32)
    high = -low
    for start in range(0, len(values), _LANES):
        block = values[start : start + _LANES]
        for lane in range(len(block)):
            low[lane] = min(low[lane], block[lane])
            high[lane] = max(high[lane], block[lane])
    if len(values):
        for axis in range(3):
            corners[0, axis], corners[1, axis] = low[axis::3].min(), high[axis::3].max()
    return corners


def _add_normal(typing_context: Any, positions: Any, sums: Any, a: Any, b: Any, c: Any) -> Any:
    """`add_normal(positions, sums, a, b, c)` adds a triangle's normal, times twice its area, to
    its corners' rows of `sums`.

    It is in vector instructions, which take half as long, and which LLVM does not find by itself.
    """

    def generate(context: Any, build: Any, signature: Any, values: Any) -> None:
        def row(array: int, corner: Any) -> Any:
            data = context.make_array(signature.args[array])(context, build, values[array]).data
            first = build.mul(build.zext(corner, ir.IntType(64)), ir.IntType(64)(3))
            vector = ir.VectorType(ir.FloatType(), 3)
            return build.bitcast(build.gep(data, [first]), vector.as_pointer())

        def yzx(vector: Any) -> Any:
            return build.shuffle_vector(vector, vector, ir.VectorType(ir.IntType(32), 3)([1, 2, 0]))

        corners = values[2:]
        a, b, c = (build.load(row(0, corner), align=4) for corner in corners)
        u, v = build.fsub(b, a), build.fsub(c, a)
        normal = yzx(build.fsub(build.fmul(u, yzx(v)), build.fmul(yzx(u), v)))
        for total in [row(1, corner) for corner in corners]:
            build.store(build.fadd(build.load(total, align=4), normal), total, align=4)

    return types.void(positions, sums, a, b, c), generate


add_normal = intrinsic(_add_normal)


@kernel_for(ROWS, _TRIANGLES)
def smooth_normals(
    positions: NDArray[np.float32], triangles: NDArray[np.uint32]
) -> NDArray[np.float32]:
    """At each vertex, the mean of its triangles' normals, weighted by their areas."""
    sums, corners = np.zeros(3 * len(positions), np.float32), triangles.reshape(-1)
    for row in range(len(triangles)):
        first = np.uint64(3 * row)
        add_normal(positions, sums, corners[first], corners[first + _1], corners[first + _2])
    one = np.float32(1)
    for row in range(len(positions)):
        x, y, z = sums[3 * row], sums[3 * row + 1], sums[3 * row + 2]
        largest = max(abs(x), abs(y), abs(z))
        share = one / max(largest, np.float32(1e-37))  # so that the squares fit in 32 bits
        x, y, z = x * share, y * share if largest else one, z * share
        share = one / np.sqrt(x * x + y * y + z * z)
        sums[3 * row], sums[3 * row + 1], sums[3 * row + 2] = x * share, y * share, z * share
    return sums.reshape(-1, 3)
