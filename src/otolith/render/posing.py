"""The matrices of joints and the weights of morphs, as the `poses` texels of the vertex shader.

The GPU bends the vertices. All that the CPU needs of them is a sphere to cull by.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from otolith.assets.rows import Floats
from otolith.jit import borrowing_kernel, inlined
from otolith.render.context import Context
from otolith.render.programs import UNITS
from otolith.render.texels import Stream
from otolith.scene import Scene
from otolith.scene.transforms import NONE, Doubles, Records, product, stored_matrix
from otolith.spatial.kernels import V3

POSED = np.dtype(
    [
        ("centre", "f8", 3),  # relative to the head
        ("radius", "f8"),
        ("texel", "f4", 4),  # the first and the count of its joints, and of its morphs
    ]
)

# What is kept of a skin for its other meshes: a point in their space, and a sphere round all the
# places to which a joint sends that point.
_SKIN = np.dtype(
    [("run", "i8"), ("point", "f8", 3), ("centre", "f8", 3), ("spread", "f8"), ("stretch", "f8")]
)


class Poses:
    def __init__(self, context: Context, scene: Scene) -> None:
        self._table, self._deformers = scene.table, scene.deformers
        self._buffer = Stream(context, UNITS["poses"])
        self._texels, self._skins = np.zeros((0, 4), np.float32), np.zeros(0, _SKIN)
        self._run = 0
        self.posed: Records = np.zeros(0, POSED)
        """A record for each deformer."""

    def update(self, looks: Records, head: V3) -> None:
        table, it = self._table, self._deformers
        joints = it.binds.used // 12
        if len(self._texels) != 3 * joints + it.weights.used:
            self._texels = np.zeros((3 * joints + it.weights.used, 4), np.float32)
            self._skins = np.zeros(joints, _SKIN)
        if len(self.posed) < len(it.records.array):
            self.posed = np.zeros(len(it.records.array), POSED)
        self._run += 1
        _pose(
            it.records.array[: it.records.used], table.links.array, it.binds.array,
            it.weights.array, table.world, table.state, looks, head, self._run, self._skins,
            self.posed, self._texels,
        )  # fmt: skip
        self._buffer.write(self._texels)


@borrowing_kernel
def _pose(
    deformers: Records,
    links: NDArray[np.int32],
    binds: Doubles,
    weights: Doubles,
    world: Doubles,
    nodes: Records,
    looks: Records,
    head: V3,
    run: int,
    skins: Records,
    posed: Records,
    texels: Floats,
) -> None:
    for index in range(len(deformers)):
        it, out = deformers[index], posed[index]
        if it.row == NONE or nodes[it.row].look == NONE or nodes[it.row].shown == 0:
            continue
        look, first = looks[nodes[it.row].look], 3 * len(skins) + it.weights
        radius, active = look.radius, 0
        for target in range(min(it.weight_count, look.morphs)):
            weight = weights[it.weights + target]
            if weight:
                texels[first + active, 0], texels[first + active, 1] = target, weight
                radius, active = radius + abs(weight) * look.morph_reach, active + 1
        joints = it.joint_count if look.skinned else 0
        out.texel[0], out.texel[1], out.texel[2], out.texel[3] = (
            it.binds // 4,
            joints,
            first,
            active,
        )

        middle = look.centre[0], look.centre[1], look.centre[2]
        if joints:
            skin = skins[it.binds // 12]
            if skin.run != run:
                skin.run = run
                _pose_skin(it, links, binds, world, head, middle, skin, texels)
            apart = 0.0
            for axis in range(3):
                apart += (middle[axis] - skin.point[axis]) ** 2
                out.centre[axis] = skin.centre[axis]
            out.radius = skin.spread + skin.stretch * (radius + math.sqrt(apart))
        else:
            centre = _moved(stored_matrix(world, it.row), middle, head)
            out.centre[0], out.centre[1], out.centre[2] = centre
            out.radius = radius * nodes[it.row].stretch


@borrowing_kernel
def _pose_skin(
    it: Any,
    links: NDArray[np.int32],
    binds: Doubles,
    world: Doubles,
    head: V3,
    point: V3,
    skin: Any,
    texels: Floats,
) -> None:
    """A vertex is a mean of where its joints send it, so it stays within the hull of those."""
    low, high, stretch = (math.inf, math.inf, math.inf), (-math.inf, -math.inf, -math.inf), 0.0
    for joint in range(it.joint_count):
        row, at = links[np.uint32(it.joints + joint)], np.uint32(it.binds + 12 * joint)
        if row == NONE:  # it was removed
            m = stored_matrix(world, it.row)
        else:
            m = product(stored_matrix(world, row), _bind_at(binds, at))
        for axis in range(3):
            texel = np.uint32(at // 4 + axis)
            for column in range(3):
                texels[texel, column] = m[4 * axis + column]
            texels[texel, 3] = m[4 * axis + 3] - head[axis]
            stretch = max(stretch, m[axis] ** 2 + m[4 + axis] ** 2 + m[8 + axis] ** 2)
        x, y, z = _moved(m, point, head)
        low = min(low[0], x), min(low[1], y), min(low[2], z)
        high = max(high[0], x), max(high[1], y), max(high[2], z)
    across = 0.0
    for axis in range(3):
        skin.point[axis], skin.centre[axis] = point[axis], (low[axis] + high[axis]) / 2
        across += (high[axis] - low[axis]) ** 2
    skin.spread, skin.stretch = math.sqrt(across) / 2, math.sqrt(stretch)


@inlined
def _bind_at(b: Doubles, at: Any) -> tuple[float, ...]:
    return (
        b[at], b[at + 1], b[at + 2], b[at + 3],
        b[at + 4], b[at + 5], b[at + 6], b[at + 7],
        b[at + 8], b[at + 9], b[at + 10], b[at + 11],
    )  # fmt: skip


@inlined
def _moved(m: tuple[float, ...], point: V3, head: V3) -> V3:
    x, y, z = point
    return (
        m[0] * x + m[1] * y + m[2] * z + (m[3] - head[0]),
        m[4] * x + m[5] * y + m[6] * z + (m[7] - head[1]),
        m[8] * x + m[9] * y + m[10] * z + (m[11] - head[2]),
    )
