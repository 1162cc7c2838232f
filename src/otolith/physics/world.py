"""Rapier's world: stepping it, reading it, and asking it questions."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np
import rapier3d as rapier
from numpy.typing import NDArray

from otolith.physics.constraint import Constraint, Kind
from otolith.physics.convert import to_isometry, to_vec3
from otolith.physics.groups import ANY, FLOOR, HANDY, WALL
from otolith.physics.rigid import FASTEST, Rigid, groups
from otolith.physics.shapes import Shape
from otolith.physics.touches import Overlap, Touch, Touches
from otolith.spatial import ORIGIN, UP, Pose, Vec3

_FAR = 1e9
_SHORT_CAST = 0.02  # shorter casts can miss, so every one is this much longer than asked
_POSE_BYTES = 28  # at the end of each serialised pose


class Found(NamedTuple):
    owner: Any
    point: Vec3
    normal: Vec3
    distance: float
    from_behind: bool = False


class World:
    def __init__(self) -> None:
        self._world = rapier.PhysicsWorld()
        self._world.set_num_threads(1)  # a second thread doubled the CPU time and saved none
        self._world.integration_parameters.normalized_max_linear_velocity = FASTEST
        self._queries = self._world.query_pipeline
        self._owners: dict[int, tuple[Rigid, object]] = {}
        self._filters = {
            among: rapier.QueryFilter(rapier.QueryFilterFlags.EXCLUDE_SENSORS, groups(0xFF, among))
            for among in (WALL, HANDY, ANY)
        }
        floor = rapier.Collider.halfspace(UP).collision_groups(groups(FLOOR, HANDY)).friction(0.6)
        self._floor = self._world.colliders[self._world.add_collider(floor)]
        self.ground = self.add(ORIGIN, None)
        """A body for joints that are fixed to the world."""
        self._touches = Touches(self._world, self._owners, self.ground)

    def add(self, pose: Pose, tag: object) -> Rigid:
        return Rigid(self._world, self._owners, pose, tag)

    def join(self, kind: Kind, base: Rigid, part: Rigid, frame: Pose) -> Constraint:
        return Constraint(self._world, kind, base, part, frame)

    def set_floor(self, present: bool) -> None:
        self._floor.is_enabled = present

    def set_gravity(self, gravity: Vec3) -> None:
        self._world.gravity = rapier.Vec3(*gravity)
        self._world.wake_up_all()

    def refresh(self) -> None:
        """Let queries see what has been added or moved since the last step."""
        self._world.update_query_pipeline()

    def step(self, dt: float) -> list[Touch | Overlap]:
        self._world.integration_parameters.dt = dt
        self._world.step()
        return self._touches.after_step()

    def awake(self) -> list[int]:
        """The `handle.index` of each body that the last step may have moved."""
        return [handle.index for handle in self._world.active_bodies()]

    @staticmethod
    def poses(bodies: Sequence[Rigid]) -> NDArray[np.float32]:
        """Rows of rotation and then position. Joining bytes is the quickest way out of Rapier."""
        packed = np.frombuffer(
            b"".join([body.raw.position.to_bytes() for body in bodies]), np.uint8
        )
        rows = packed.reshape(len(bodies), -1 if bodies else _POSE_BYTES)
        return rows[:, -_POSE_BYTES:].copy().view(np.float32)

    def nearest(self, point: Vec3, within: float, among: int) -> Found | None:
        """The closest surface. The distance is negative inside a convex shape."""
        found = self._queries.project_point(point, False, self._filters[among], within)
        if found is None:
            return None
        surface, sign = to_vec3(found[1].point), -1.0 if found[1].is_inside else 1.0
        away = point - surface
        distance = away.length
        normal = away * (sign / distance) if distance else UP
        return Found(self._owners[found[0].index][1], surface, normal, sign * distance)

    def around(self, point: Vec3, among: int) -> Any:
        """The owner of a convex shape that holds the point, or None."""
        found = self._queries.project_point(point, True, self._filters[among], 1e-3)
        return self._owners[found[0].index][1] if found and found[1].is_inside else None

    def ray(
        self,
        origin: Vec3,
        direction: Vec3,
        length: float,
        among: int,
        ignore: Collection[object] = (),
    ) -> Found | None:
        """The normal faces the ray. A ray that starts inside a shape finds its way out."""
        ray, wanted = rapier.Ray(origin, direction), self._filter(among, ignore)
        found = self._queries.cast_ray_and_get_normal(ray, min(length, _FAR), False, wanted)
        if found is None:
            return None
        handle, hit = found
        normal = to_vec3(hit.normal)
        behind = (
            hit.feature.id == 1
            and self._world.colliders[handle].shape.shape_type == rapier.ShapeType.TRIMESH
        )
        normal = -normal if normal.dot(direction) > 0 else normal
        return Found(
            self._owners[handle.index][1], origin + direction * hit.toi, normal, hit.toi, behind
        )

    def sweep(
        self,
        shape: Shape,
        start: Pose,
        direction: Vec3,
        length: float,
        ignore: Collection[object] = (),
        among: int = ANY,
    ) -> Found | None:
        options = rapier.ShapeCastOptions(min(length, _FAR) + _SHORT_CAST)
        place, wanted = to_isometry(start @ Pose(shape.centre)), self._filter(among, ignore)
        found = self._queries.cast_shape(place, direction, shape.surface, options, wanted)
        if found is None or found[1].time_of_impact > length:
            return None
        handle, hit = found
        owner = self._owners[handle.index][1]
        return Found(owner, to_vec3(hit.witness1), to_vec3(hit.normal1), hit.time_of_impact)

    def overlapping(self, shape: Shape, pose: Pose, *, sensors: bool = False) -> list[Any]:
        """The owners of the pieces that a shape touches."""
        wanted = self._filters[ANY]
        if sensors:
            wanted = rapier.QueryFilter(rapier.QueryFilterFlags.EXCLUDE_SOLIDS)
        handles: list[rapier.ColliderHandle] = []
        self._queries.intersect_shape(
            to_isometry(pose @ Pose(shape.centre)), shape.surface, handles.append, wanted
        )
        return [self._owners[index][1] for index in sorted(handle.index for handle in handles)]

    def _filter(self, among: int, ignore: Collection[object]) -> rapier.QueryFilter:
        if not ignore:
            return self._filters[among]
        return self._filters[among].predicate(
            lambda handle, _: self._owners.get(handle.index, (None, None))[1] not in ignore
        )
