"""A school of fish, from the same steering and the same spine as the dolphins."""

import functools
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

import otolith as ot
from otolith.assets import ColorLike
from otolith.creatures.agents import Agents
from otolith.creatures.bodies import Bodies
from otolith.creatures.pool import Pool
from otolith.creatures.shapes import ball, curve, fin, join, ramp, sheet
from otolith.creatures.spine import Spine
from otolith.jit import announcing_compilation
from otolith.spatial import number

_POOL = Pool()
_STATIONS = np.array([-0.35, 0, 0.22, 0.43, 0.65])
# In body lengths: z, half the height and half the width.
_PROFILE = [
    (-0.35, 0.0, 0.0),
    (-0.31, 0.045, 0.024),
    (-0.2, 0.11, 0.05),
    (-0.02, 0.15, 0.06),
    (0.2, 0.11, 0.042),
    (0.38, 0.036, 0.015),
    (0.48, 0.02, 0.0),
]
_TAIL = [(0.38, 0, 0.52, 0, 0.015), (0.49, 0.08, 0.57, 0.07, 0.008), (0.65, 0.17, 0.65, 0.169, 0)]
_FIN = [(-0.1, 0.1, 0.33, 0.03, 0.012), (-0.03, 0.18, 0.3, 0.1, 0.006), (0.05, 0.2, 0.1, 0.195, 0)]
_SILVER, _YELLOW = np.array([0.9, 0.94, 0.97]), np.array([1.0, 0.84, 0.15])


class School:
    """Fish that keep together, and make way for the player and for the nodes in `predators`.

    `size` is a fish's length, and `color` is that of its back.
    """

    def __init__(
        self,
        app: ot.App,
        count: int = 100,
        *,
        pool: Pool = _POOL,
        size: float = 0.3,
        color: ColorLike = "#2b6fd0",
        predators: Sequence[ot.Node] = (),
    ) -> None:
        self._size = size = number(size, "size", 0.01, 3)
        self.predators = list(predators)
        self._app, self._goal, self._patience = app, np.zeros(3), 0.0
        spine, mesh = _fish(size, ot.Material(color).color)
        start = pool.scatter(count, app.random, size)
        huddle = min(1.2 * size * count ** (1 / 3) / pool.radius, 1)
        start = start[0] + huddle * (start - start[0])
        self.agents = Agents(
            start, pool, app.random, min_speed=1.2 * size, max_speed=5 * size, spacing=1.6 * size,
            acceleration=12 * size, braking=6 * size, turn_rate=160, steepness=25, reach=0.7 * size,
        )  # fmt: skip
        with announcing_compilation():
            self.bodies = Bodies(
                app.scene, self.agents, spine, mesh, ot.Material(roughness=0.35),
                stride=0.9, amplitude=0.11, lag=260, flexibility=0.6,
            )  # fmt: skip
            self._advance(0.0)
        app.update(self._update)

    def remove(self) -> None:
        self._app.remove_update(self._update)
        self.bodies.remove()

    def _update(self, frame: ot.Frame) -> None:
        self._advance(frame.dt)

    def _advance(self, dt: float) -> None:
        fish, sight = self.agents, 3.5 * self._size
        self._patience -= dt
        if self._patience <= 0:
            self._goal, self._patience = fish.pool.scatter(1, self._app.random, self._size)[0], 8.0
        dangers = [it.world_position for it in self.predators if not it.removed]
        steering = (
            1.2 * fish.align(sight)
            + 0.6 * fish.cohere(sight)
            + 0.9 * fish.separate()
            + 0.15 * fish.wander(dt)
            + 0.1 * fish.arrive(self._goal)
            + fish.avoid([self._app.player.head.position, *dangers], 1.3)
            + fish.stay_in()
        )
        fish.move(steering, dt)
        self.bodies.update(dt)


@functools.lru_cache(16)
def _fish(size: float, back: tuple[float, ...]) -> tuple[Spine, ot.Mesh]:
    z = -0.35 + 0.83 * np.linspace(0, 1, 10)[:, None] ** 1.4
    (height, width), turn = curve(_PROFILE, z), np.linspace(0, 2 * np.pi, 9)
    trunk = sheet(np.dstack(np.broadcast_arrays(width * np.sin(turn), height * np.cos(turn), z)))
    _, y, z = trunk.positions.T[..., None]
    colors = _SILVER + (back - _SILVER) * ramp(y, -0.05, 0.07)
    colors += (_YELLOW - colors) * ramp(z + 1.5 * y, 0.25, 0.42)
    fins = [replace(fin(it, 4, 2), colors=_YELLOW) for it in (_TAIL, _FIN)]
    fins += [
        replace(it, positions=it.positions * (-1, -depth, 1))
        for it, depth in zip(fins, (1, 0.85), strict=True)
    ]
    eye = replace(ball((0.028, 0.022, -0.265), (0.012, 0.018, 0.018), 6), colors=(0, 0, 0))
    spine = Spine(_STATIONS * size, sideways=True)
    parts = [replace(trunk, colors=colors), *fins, eye, eye.mirrored()]
    return spine, spine.skin(join(parts, "fish", size))
