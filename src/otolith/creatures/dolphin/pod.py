"""Dolphins in an app."""

import math
from collections.abc import Mapping, Sequence
from typing import overload

import numpy as np
from numpy.typing import ArrayLike

import otolith as ot
from otolith.creatures.agents import Agents, spheres
from otolith.creatures.bodies import Bodies
from otolith.creatures.dolphin import body, voice
from otolith.creatures.dolphin.life import DICE, grow_into, live
from otolith.creatures.dolphin.mind import ACTIVITIES, CALLED, LEAVING, MIND, VISITING
from otolith.creatures.dolphin.traits import RECORD, TRAITS
from otolith.creatures.pool import Pool, inside
from otolith.jit import announcing_compilation
from otolith.spatial import number, one_of

_POOL = Pool()
_REACH = 1.95
_SIGHT, _EARSHOT = 4.5, 40.0
_CHOOSING = {
    "sprint_chance", "target_distance", "target_height", "sociability", "friendliness",
    "faithfulness",
}  # fmt: skip


class Dolphin:
    """One of a `Pod`."""

    def __init__(self, pod: "Pod", index: int) -> None:
        self._pod, self._index = pod, index
        self.node = pod.bodies.nodes[index]
        """The pod moves it. Its joints are below it, with names such as "jaw"."""

    @property
    def values(self) -> dict[str, float]:
        """A copy of its 33 parameters."""
        return dict(zip(TRAITS, self._pod._wanted[self._index].item(), strict=True))

    def set(self, values: Mapping[str, float] | None = None, /, **more: float) -> None:
        """Change some of its parameters. If any is refused, none changes."""
        wanted, mind = self._pod._wanted[self._index], self._pod._minds[self._index]
        for name, value in _checked({**(values or {}), **more}).items():
            if (
                name in _CHOOSING
                and value != wanted[name]
                and mind["activity"] not in (CALLED, LEAVING)
            ):
                mind["patience"] = min(mind["patience"], 0.5)  # or its old self would linger
            wanted[name] = value

    @property
    def activity(self) -> str:
        """One of "roaming", "escorting", "visiting", "called" and "leaving"."""
        return ACTIVITIES[int(self._pod._minds["activity"][self._index])]

    @property
    def speed(self) -> float:
        return float(self._pod.agents.state["speed"][self._index])

    def call(self) -> None:
        """It swims up to where the player now faces, and stays until it is dismissed."""
        minds = self._pod._minds
        minds["patience"][minds["activity"] == VISITING] = 0
        mind = minds[self._index]
        mind["activity"], mind["patience"], mind["side"] = CALLED, math.inf, -1
        mind["bearing"] = math.radians(self._pod._app.player.head.rotation.heading)

    def dismiss(self) -> None:
        """It sprints away from the player, and then goes back to its own affairs."""
        mind, pod = self._pod._minds[self._index], self._pod
        here = ot.Vec3(*pod.agents.positions[self._index].tolist())
        far = here + (here - pod._app.player.head.position).flat.normalized() * 10 + (0, 1, 0)
        mind["activity"], mind["patience"], mind["sprinting"] = LEAVING, 4.0, 1
        mind["target"] = inside(pod.agents.bounds, far[:], 1.5 * _REACH, _REACH)


class Pod(Sequence[Dolphin]):
    """Dolphins that swim round a pool and take an interest in the player.

    `values` are parameters for them all, in place of the defaults.
    """

    def __init__(
        self,
        app: ot.App,
        count: int = 1,
        *,
        pool: Pool = _POOL,
        values: Mapping[str, float] | None = None,
    ) -> None:
        values, places = _checked(values or {}), pool.scatter(count, app.random, _REACH)
        self._app, self._audio, self._calls = app, app.audio, voice.calls()
        self._wanted = np.zeros(count, RECORD)
        self._wanted[:] = tuple(values.get(name, it.default) for name, it in TRAITS.items())
        self._traits, self._minds = self._wanted.copy(), np.zeros(count, MIND)
        self._easing = self._traits.view("f8"), self._wanted.view("f8")
        self._minds["clock"] = app.random.uniform(0, 60, count)
        self._dice, self._obstacles = np.zeros((count, DICE)), np.zeros((0, 4))

        slowest = float(self._wanted["default_speed"][0])
        self.agents = Agents(places, pool, app.random, min_speed=slowest, max_speed=5, reach=_REACH)
        with announcing_compilation():
            self.bodies = Bodies(app.scene, self.agents, body.SPINE, *body.look())
            self._advance(0.0)
        self._dolphins = [Dolphin(self, index) for index in range(count)]
        app.update(self._update)

    def __len__(self) -> int:
        return len(self._dolphins)

    @overload
    def __getitem__(self, index: int) -> Dolphin: ...
    @overload
    def __getitem__(self, index: slice) -> list[Dolphin]: ...
    def __getitem__(self, index: int | slice) -> Dolphin | list[Dolphin]:
        return self._dolphins[index]

    def avoid(self, centers: ArrayLike, radii: ArrayLike) -> None:
        """Add spheres, such as rocks, for them to steer round."""
        self._obstacles = np.r_[self._obstacles, spheres(centers, radii)]

    def remove(self) -> None:
        self._app.remove_update(self._update)
        self.bodies.remove()

    def _update(self, frame: ot.Frame) -> None:
        if self._advance(frame.dt):
            for index in np.flatnonzero(self._minds["call"] >= 0).tolist():
                self._speak(index)

    def _advance(self, dt: float) -> int:
        agents, bodies, (position, rotation) = self.agents, self.bodies, self._app.player.head
        self._app.random.random(out=self._dice)
        grow_into(*self._easing, dt)
        calls = live(
            agents.state, agents.nearby(_SIGHT), self._minds, self._traits, bodies.strokes,
            bodies.rotations, self._dice, self._obstacles, agents.bounds, position[:],
            math.radians(rotation.heading), dt,
        )  # fmt: skip
        agents.moved()
        bodies.update(dt)
        return calls

    def _speak(self, index: int) -> None:
        node, sound = self.bodies.nodes[index], self._calls[self._minds["call"][index]]
        if not node.removed:
            pitch = float(self._traits["chatter_pitch"][index])
            self._audio.play(sound, on=node, pitch=pitch, near=2.5, far=_EARSHOT)


def _checked(values: Mapping[str, float]) -> dict[str, float]:
    traits = [TRAITS[one_of(name, "a dolphin's parameter", TRAITS)] for name in values]
    return {it.name: number(values[it.name], it.name, it.low, it.high) for it in traits}
