"""A water surface that hands and bodies disturb, and that bodies float on."""

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from otolith.assets import ColorLike, Material, Mesh, box, plane
from otolith.interaction.hands import Hands
from otolith.physics.waves import Grid, advance_waves, push_surface
from otolith.scene import Scene
from otolith.spatial import Vec3, VectorLike, number, positive, vec3

if TYPE_CHECKING:
    from otolith.scene.physical.body import Body

_DENSITY = 1000.0
_DRAG = 5.0  # per second, on what is wholly under
_WAKE = 0.25  # the share of a thing's speed that it gives the surface
_HAND = 0.05
_CALM = 1e-5
_MOST_POINTS = 2**20


class Water:
    """A level rectangle along the world's axes. Make one with `app.add_water`. It goes where its
    `node` is put."""

    __slots__ = (
        *("_damping", "_depth", "_hands", "_heights", "_moving", "_points", "_rates", "_reach"),
        *("_scene", "_spacing", "_speed", "_stale", "node", "x", "z"),
    )

    def __init__(
        self,
        scene: Scene,
        hands: Hands,
        size: float | Sequence[float],
        position: VectorLike,
        *,
        depth: float,
        spacing: float,
        wave_speed: float,
        damping: float,
        color: ColorLike,
    ) -> None:
        self._scene, self._hands = scene, hands
        self._depth, self._spacing = positive(depth, "depth"), positive(spacing, "spacing")
        self._speed, self._damping = (
            number(wave_speed, "wave_speed", 0.01, 100),
            number(damping, "damping", 0),
        )
        low, high = plane(size).bounds
        columns, rows = (max(round(side / spacing), 2) + 1 for side in (high - low)[::2])
        if rows * columns > _MOST_POINTS:
            raise ValueError(
                f"water of {rows}×{columns} points is past the limit of {_MOST_POINTS:,}. "
                "Raise its spacing."
            )
        self.x, self.z = (
            (np.arange(count) - (count - 1) / 2) * spacing for count in (columns, rows)
        )
        """The grid's places, from its centre."""
        self._heights, self._rates = np.zeros((2, rows, columns))
        self._moving, self._stale = True, True
        self._reach = box((np.ptp(self.x), depth + 0.5, np.ptp(self.z)))

        corner = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1].reshape(-1, 1)
        triangles = (corner + [0, columns, columns + 1, 0, columns + 1, 1]).reshape(-1, 3)
        self._points = np.dstack(np.broadcast_arrays(self.x, 0, self.z[:, None])).reshape(-1, 3)
        material = Material(color, roughness=0.06, metallic=0.25, opacity=0.8, double_sided=True)
        self.node = scene.add(
            Mesh(self._points, triangles, name="water"),
            position=vec3(position, "position"),
            material=material,
        )
        self.disturb(position, 0)  # these compile the kernels now, and not in a frame
        self._step(1e-9)
        scene.physics.on_step(self._step)
        scene.physics.on_shown(self._show)

    @property
    def heights(self) -> Grid:
        """Above the level, a row for each of `z`. Write to it in place to shape the surface."""
        self._moving = self._stale = True
        return self._heights

    def height_at(self, x: float, z: float) -> float:
        """Of the surface in the world, at the nearest point of the grid."""
        places = zip(self._on_grid(x, z), self._heights.shape, strict=True)
        row, column = (min(max(round(at), 0), count - 1) for at, count in places)
        return self._centre.y + self._heights.item(row, column)

    def disturb(self, point: VectorLike, speed: float = -0.5, radius: float = 0.08) -> None:
        """Push the surface up or down, in metres a second. The water round about makes room."""
        x, _, z = vec3(point, "point")
        cells = max(positive(radius, "radius") / self._spacing, 1.5)
        push_surface(self._rates, *self._on_grid(x, z), cells, number(speed, "speed", -100, 100))
        self._moving = True

    @property
    def _centre(self) -> Vec3:
        return self.node.world_position

    def _on_grid(self, x: float, z: float) -> tuple[float, float]:
        """The row and the column, with their fractions."""
        left, _, back = self._centre + (self.x.item(0), 0.0, self.z.item(0))
        return (z - back) / self._spacing, (x - left) / self._spacing

    def _step(self, dt: float) -> None:
        physics = self._scene.physics
        if self.node.removed:
            physics.on_step.remove(self._step)
            physics.on_shown.remove(self._show)
            return
        for hand in self._hands:
            if hand.place.tracked and self._is_at_surface(at := hand.place.pose.position, _HAND):
                self._wade(at, hand.velocity, _HAND, dt)
        if physics.registry.bodies and physics.registry.bodies.kinds["dynamic"]:
            for node in physics.overlap(self._reach, self._centre + (0, 0.25 - self._depth / 2, 0)):
                if (body := node.body).dynamic:
                    self._float(body, dt)
        if self._moving:
            fastest = advance_waves(
                self._heights, self._rates, self._spacing, self._speed, self._damping, dt
            )
            self._moving, self._stale = fastest > _CALM or dt < 1e-6, True

    def _float(self, body: "Body", dt: float) -> None:
        """For lift, a body counts as a cube of its own volume."""
        centre, side, velocity = body.center_of_mass, body.volume ** (1 / 3), body.velocity
        under = min(max((self.height_at(centre.x, centre.z) - centre.y) / side + 0.5, 0.0), 1.0)
        if under and body.plan.source.mass:
            lift = -self._scene.physics.gravity * (_DENSITY * body.volume * under)
            body.apply_force(lift)
            # A light body is slowed by the water that it moves, far more than by its own mass.
            keep = math.exp(
                -_DRAG * dt * under * max(_DENSITY * body.volume / body.plan.source.mass, 1.0)
            )
            body.rigid.velocity, body.rigid.spin = velocity * keep, body.rigid.spin * keep
        if self._is_at_surface(centre, side / 2):
            self._wade(centre, velocity, side / 2, dt)

    def _is_at_surface(self, centre: Vec3, radius: float) -> bool:
        x, y, z = centre - self._centre
        return abs(y) < 1.5 * radius and abs(x) < self.x.item(-1) and abs(z) < self.z.item(-1)

    def _wade(self, centre: Vec3, velocity: Vec3, radius: float, dt: float) -> None:
        if velocity.length > 0.02:
            share = min(_WAKE * dt * velocity.length / radius, _WAKE)
            push = velocity.y - 0.5 * velocity.flat.length
            self.disturb(centre, min(max(share * push, -2), 2), radius)

    def _show(self, _: float) -> None:
        if self._stale and (mesh := self.node.mesh):
            if not np.isfinite(self._heights).all():
                raise ValueError("the water's heights hold NaN or infinity")
            self._points[:, 1], self._stale = self._heights.ravel(), False
            mesh.positions = self._points
