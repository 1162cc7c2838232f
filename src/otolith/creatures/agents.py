"""Steering for any number of agents at once, as arrays."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from otolith.assets import float_rows
from otolith.creatures import steering
from otolith.creatures.arithmetic import NOTHING, store, vector
from otolith.creatures.neighbours import Neighbours
from otolith.creatures.pool import Bounds, Pool
from otolith.creatures.shapes import Array
from otolith.creatures.steering import AGENT
from otolith.jit import borrowing_kernel
from otolith.spatial import number, positive
from otolith.spatial.kernels import add

_SEEK, _ARRIVE, _WANDER, _AVOID, _STAY_IN = range(5)


class Agents:
    """Things that steer themselves round a pool. They have no look of their own.

    Each behaviour returns a row for each agent: the change of velocity that it wants. Weigh them,
    add them, and give the sum to `move`. `reach` is the radius of a body, and `spacing` is the
    distance that it keeps from others. `state` has each agent's own limits, under the same names.
    """

    def __init__(
        self,
        positions: ArrayLike,
        pool: Pool,
        random: np.random.Generator,
        *,
        min_speed: float = 0.0,
        max_speed: float = 1.0,
        acceleration: float = 2.0,
        braking: float = 2.0,
        turn_rate: float = 120.0,
        steepness: float = 40.0,
        spacing: float = 0.5,
        reach: float = 0.2,
    ) -> None:
        places = float_rows(positions, 3, "positions")
        self.pool, self._random = pool, random
        self.bounds = pool.bounds_for(positive(reach, "reach"))
        self.state = state = np.zeros(len(places), AGENT)
        state["position"], state["reach"] = places, reach
        state["max_speed"] = positive(max_speed, "max_speed")
        state["speed"] = state["min_speed"] = number(min_speed, "min_speed", 0, max_speed)
        state["acceleration"] = positive(acceleration, "acceleration")
        state["braking"] = positive(braking, "braking")
        state["turn_rate"] = number(turn_rate, "turn_rate", 1, 3600)
        state["steepness"] = number(steepness, "steepness", 0, 80)
        state["spacing"] = positive(spacing, "spacing")
        state["yaw"] = yaw = random.uniform(-math.pi, math.pi, len(places))
        state["forward"][:, 0], state["forward"][:, 2] = -np.sin(yaw), -np.cos(yaw)
        self._neighbours = Neighbours(len(places))
        self._sight: float | None = None  # of the neighbours, until they next move

    def __len__(self) -> int:
        return len(self.state)

    @property
    def positions(self) -> Array:
        """Write to it to put them somewhere else."""
        self._sight = None
        return self.state["position"]

    @property
    def velocities(self) -> Array:
        return np.asarray(self.state["forward"] * self.state["speed"][:, None])

    def seek(self, targets: ArrayLike) -> Array:
        """Head for one place, or for one each, at full speed."""
        return self._steer(_SEEK, self._one_each(targets, "targets"))

    def arrive(self, targets: ArrayLike) -> Array:
        """As `seek`, but slow down so as to stop there."""
        return self._steer(_ARRIVE, self._one_each(targets, "targets"))

    def wander(self, dt: float) -> Array:
        """Drift off course, smoothly and at random."""
        return self._steer(_WANDER, self._random.random((len(self), 3)), number(dt, "dt", 0, 1))

    def avoid(self, centers: ArrayLike, radii: ArrayLike) -> Array:
        """Swerve round one sphere, or several."""
        return self._steer(_AVOID, spheres(centers, radii))

    def stay_in(self) -> Array:
        """Turn before the edge of the pool. Without this they slide along it."""
        return self._steer(_STAY_IN, np.empty((0, 3)))

    def separate(self) -> Array:
        """Move apart from those that are, or are about to be, nearer than `spacing`."""
        return np.asarray(self.nearby()["away"] * self.state["max_speed"][:, None])

    def align(self, sight: float) -> Array:
        """Match the velocity of those within `sight` metres."""
        nearby = self.nearby(sight)
        count = nearby["count"][:, None]
        return np.asarray((nearby["velocity"] - count * self.velocities) / np.maximum(count, 1))

    def cohere(self, sight: float) -> Array:
        """Move towards the middle of those within `sight` metres."""
        nearby = self.nearby(sight)
        scale = self.state["max_speed"] / (sight * np.maximum(nearby["count"], 1))
        return np.asarray(nearby["offset"] * scale[:, None])

    def move(self, steering: ArrayLike, dt: float) -> None:
        """Steer as far as their limits allow, and advance. They never leave the pool."""
        _move(self.state, self._one_each(steering, "steering"), self.bounds, number(dt, "dt", 0, 1))
        self._sight = None

    # The rest is for creatures that are steered by a kernel of their own.

    def nearby(self, sight: float | None = None) -> Any:
        """A `NEARBY` record for each. It is worked out once for all the behaviours that ask."""
        if self._sight is None or sight not in (None, self._sight):
            self._sight = 0.0 if sight is None else positive(sight, "sight")
            self._neighbours.find(self.state, self._sight)
        return self._neighbours.records

    def moved(self) -> None:
        """Say that a kernel has moved them."""
        self._sight = None

    def _steer(self, behaviour: int, given: Array, dt: float = 0.0) -> Array:
        wanted = np.empty((len(self), 3))
        _steer(self.state, behaviour, given, self.bounds, dt, wanted)
        return wanted

    def _one_each(self, values: ArrayLike, what: str) -> Array:
        if np.shape(values) not in ((3,), (len(self), 3)):
            raise ValueError(
                f"{what} must have the shape (3,) or ({len(self)}, 3), not {np.shape(values)}"
            )
        rows = np.empty((len(self), 3))
        rows[:] = values
        if not np.abs(rows).max(initial=0) < 1e30:
            raise ValueError(f"{what} must be finite")
        return rows


def spheres(centers: ArrayLike, radii: ArrayLike) -> Array:
    """Rows of x, y, z and radius."""
    places = float_rows(np.atleast_2d(centers), 3, "centers")
    rows = np.empty((len(places), 4))
    rows[:, :3], rows[:, 3] = places, radii
    if not ((rows[:, 3] > 0) & (rows[:, 3] < math.inf)).all():
        raise ValueError(f"radii must be finite and above zero, not {radii!r}")
    return rows


@borrowing_kernel
def _steer(agents: Any, behaviour: int, given: Array, pool: Bounds, dt: float, out: Array) -> None:
    for index in range(len(agents)):
        agent, wanted = agents[index], NOTHING
        if behaviour == _SEEK:
            wanted = steering.seek(agent, vector(given[index]), agent.max_speed)
        elif behaviour == _ARRIVE:
            wanted = steering.arrive(agent, vector(given[index]), agent.max_speed)
        elif behaviour == _WANDER:
            wanted = steering.wander(agent, given[index, 0], given[index, 1], dt)
        elif behaviour == _AVOID:
            for sphere in given:
                wanted = add(wanted, steering.avoid(agent, vector(sphere), sphere[3]))
        else:
            wanted = steering.stay_in(agent, pool)
        store(out[index], wanted)


@borrowing_kernel
def _move(agents: Any, wanted: Array, pool: Bounds, dt: float) -> None:
    for index in range(len(agents)):
        steering.move(agents[index], vector(wanted[index]), pool, dt)
