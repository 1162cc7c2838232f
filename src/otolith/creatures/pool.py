"""The water that creatures stay in."""

import math
from dataclasses import dataclass
from numbers import Integral
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from otolith.jit import routine
from otolith.spatial import number, positive
from otolith.spatial.kernels import V3

MOST = 10_000
"""Creatures of one kind."""

Bounds: TypeAlias = tuple[float, float, float, float, float]
"""A pool as kernels take it: the x and z of its centre, its radius, its floor and its surface."""


@dataclass(frozen=True)
class Pool:
    """An upright cylinder. `center` is its (x, z), and `floor` and `surface` are heights."""

    radius: float = 10.0
    floor: float = 0.0
    surface: float = 7.0
    center: tuple[float, float] = (0.0, 0.0)

    def __post_init__(self) -> None:
        positive(self.radius, "a pool's radius")
        positive(self.surface - number(self.floor, "floor"), "a pool's surface less its floor")
        if len(self.center) != 2 or not all(map(math.isfinite, self.center)):
            raise ValueError(f"a pool's center is its x and z, not {self.center!r}")

    def scatter(
        self, count: int, random: np.random.Generator, margin: float = 0.0
    ) -> NDArray[np.float64]:
        """Random places, at least `margin` from its edges."""
        if not (isinstance(count, Integral) and 1 <= count <= MOST):
            raise ValueError(f"count must be a whole number from 1 to {MOST:,}, not {count!r}")
        x, z, radius, floor, surface = self.bounds_for(margin)
        out, angle, up = random.random((3, count))
        out, angle = (radius - margin) * np.sqrt(out), math.tau * angle
        height = floor + margin + up * (surface - floor - 2 * margin)
        return np.column_stack([x + out * np.cos(angle), height, z + out * np.sin(angle)])

    def bounds_for(self, reach: float) -> Bounds:
        """Refuses a body of this radius if it would have no room to turn."""
        if self.radius < 2 * reach or self.surface - self.floor < 2 * reach:
            raise ValueError(
                f"{self} is too small: its radius and its depth must be at least {2 * reach:.2g} m"
            )
        x, z = self.center
        return float(x), float(z), float(self.radius), float(self.floor), float(self.surface)


@routine
def inside(pool: Bounds, point: V3, beside: float, above: float) -> V3:
    """The nearest place that is so far from the wall, and so far from the floor and surface."""
    x, z, radius, floor, surface = pool
    out = math.sqrt((point[0] - x) ** 2 + (point[2] - z) ** 2)
    share = min(max(radius - beside, 0.0) / (out + 1e-12), 1.0)
    height = min(max(point[1], floor + above), surface - above)
    return x + (point[0] - x) * share, height, z + (point[2] - z) * share


@routine
def headroom(agent: Any) -> float:
    """What a long body needs above and below it. It needs its whole reach when it is upright."""
    return float(agent.reach * (0.55 + 0.45 * min(1.5 * abs(agent.pitch), 1.0)))
