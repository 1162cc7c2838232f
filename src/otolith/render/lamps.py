"""The `Lamps` block of shaders/shading.glsl: the lights that matter most where the head is."""

import math

import numpy as np

from otolith.assets.rows import Floats
from otolith.jit import kernel
from otolith.render.context import Context
from otolith.render.programs import BLOCKS, MAX_LAMPS
from otolith.scene import Scene
from otolith.scene.transforms import NONE, Doubles, Records
from otolith.spatial.kernels import V3

_FAR = 1e7  # parallel light is drawn as a bulb this far away
BLOCK_SHAPE = 1 + MAX_LAMPS, 3, 4


class Lamps:
    def __init__(self, context: Context, scene: Scene) -> None:
        self._scene, self._block = scene, np.zeros(BLOCK_SHAPE, np.float32)
        self._buffer = context.mgl.buffer(self._block, dynamic=True)
        self._buffer.bind_to_uniform_block(BLOCKS["Lamps"])

    def update(self, head: V3, audience: int) -> None:
        gather_lamps(self._scene, head, head, audience, self._block)
        self._buffer.write(self._block)


def gather_lamps(scene: Scene, head: V3, origin: V3, audience: int, block: Floats) -> None:
    """Their places are written relative to `origin`."""
    table, lamps = scene.table, scene.lights.records
    _gather(lamps.array[: lamps.used], table.world, table.state, head, origin, audience, block)


@kernel
def _gather(
    lamps: Records,
    world: Doubles,
    nodes: Records,
    head: V3,
    origin: V3,
    audience: int,
    block: Floats,
) -> None:
    """The lamps fill `block`, whose last entry holds their count."""
    light_at_head = np.zeros(len(lamps))
    for index, lamp in enumerate(lamps):
        if lamp.row != NONE and nodes[lamp.row].audience & audience:
            squared = 1.0
            for axis in range(3):
                squared += 0 if lamp.parallel else (world[lamp.row, 4 * axis + 3] - head[axis]) ** 2
            light_at_head[index] = lamp.intensity * nodes[lamp.row].shown / squared
    count = 0
    while count < MAX_LAMPS and len(lamps) and light_at_head[light_at_head.argmax()] > 0:
        index = int(light_at_head.argmax())
        light_at_head[index] = 0
        lamp, out = lamps[index], block[count]
        node, m = nodes[lamp.row], world[lamp.row]
        length = math.sqrt(m[2] ** 2 + m[6] ** 2 + m[10] ** 2) or 1.0
        strength = lamp.intensity * node.shown * (_FAR**2 if lamp.parallel else 1)
        for axis in range(3):
            back = m[4 * axis + 2] / length
            out[0, axis] = _FAR * back if lamp.parallel else m[4 * axis + 3] - origin[axis]
            out[1, axis], out[2, axis] = node.color[axis] * strength, back
        sharpness = 1 / max(lamp.inner - lamp.outer, 1e-3)
        out[0, 3] = 0 if lamp.parallel else 1 / lamp.reach**2
        out[1, 3], out[2, 3] = sharpness, -lamp.outer * sharpness
        count += 1
    block[MAX_LAMPS, 0, 0] = count
