"""The half of a node that has a place: its transform, its parent and its children."""

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, NoReturn, Self, cast

import numpy as np
from numpy.typing import NDArray

from otolith.scene.transforms import NONE
from otolith.spatial import Pose, Quat, Vec3, VectorLike, quat, rotation_and_scale, size3, vec3

if TYPE_CHECKING:
    from otolith.scene.node import Node
    from otolith.scene.scene import Scene


_new = tuple.__new__  # twice as quick as a named tuple's own


class RemovedNodeError(ValueError):
    """A node was used after it had been removed from its scene."""


class Placement:
    """`position`, `rotation` and `scale` are relative to the parent, or else the world."""

    __slots__ = ("__weakref__", "_cells", "_children", "_parent", "_row", "_scene", "name")

    def __init__(self, scene: "Scene", name: str) -> None:
        self.name = name
        self._scene = scene
        self._parent: Node | None = None
        self._children: dict[Node, None] = {}  # a set that keeps its order
        self._row = row = scene.table.allocate(self)  # type: ignore[arg-type]
        self._cells = scene.table.cells(row)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}{', removed' * self.removed}>"

    @property
    def removed(self) -> bool:
        return self._row == NONE

    @property
    def row(self) -> int:
        """Its place in the scene's arrays."""
        if self._row == NONE:
            self.check_present()
        return self._row

    def check_present(self) -> None:
        if self._row == NONE:
            raise RemovedNodeError(f"node {self.name!r} was removed from its scene") from None

    # The first two setters run thousands of times a frame. They leave NaN to the scene, which
    # finds it in one pass over all the rows and then calls `refuse`.

    @property
    def position(self) -> Vec3:
        cells = self._live_cells()
        return _new(Vec3, (cells[0], cells[1], cells[2]))

    @position.setter
    def position(self, value: VectorLike) -> None:
        try:
            cells = self._cells
            cells[0], cells[1], cells[2] = value
        except (TypeError, ValueError):
            self.check_present()
            self.position = vec3(value, f"the position of node {self.name!r}")

    @property
    def rotation(self) -> Quat:
        cells = self._live_cells()
        return _new(Quat, (cells[3], cells[4], cells[5], cells[6])).normalized()

    @rotation.setter
    def rotation(self, value: VectorLike) -> None:
        try:
            cells = self._cells
            cells[3], cells[4], cells[5], cells[6] = value
        except (TypeError, ValueError):
            self.check_present()
            self.rotation = quat(value, f"the rotation of node {self.name!r}")

    @property
    def scale(self) -> Vec3:
        """Assign one number, or one for each axis."""
        cells = self._live_cells()
        return _new(Vec3, (cells[7], cells[8], cells[9]))

    @scale.setter
    def scale(self, value: float | VectorLike) -> None:
        cells = self._live_cells()
        if type(value) is float:
            cells[7] = cells[8] = cells[9] = value
        else:
            cells[7], cells[8], cells[9] = size3(value, f"the scale of node {self.name!r}")

    @property
    def pose(self) -> Pose:
        return Pose(self.position, self.rotation)

    @pose.setter
    def pose(self, value: Pose) -> None:
        self.position, self.rotation = value

    def rotate(self, yaw: float = 0.0, pitch: float = 0.0, roll: float = 0.0) -> Self:
        """Turn it by so many degrees about its own axes."""
        self.rotation = self.rotation * Quat.from_euler(yaw, pitch, roll)
        return self

    def look_at(self, target: VectorLike) -> Self:
        """Point its front (-Z) at a place in the world, with no roll."""
        here = self.world_position
        if (towards := vec3(target, "the target") - here).length:
            self.world_pose = Pose(here, Quat.facing(towards))
        return self

    @property
    def world_matrix(self) -> NDArray[np.float64]:
        """4×4, for column vectors."""
        rows = self._scene.table.current_matrix(self.row)
        return np.array((*rows, 0.0, 0.0, 0.0, 1.0)).reshape(4, 4)

    @property
    def world_position(self) -> Vec3:
        return _new(Vec3, self._scene.table.current_matrix(self.row)[3::4])

    @property
    def world_pose(self) -> Pose:
        if self._parent is None:
            return self.pose
        rows = self._scene.table.current_matrix(self.row)
        return Pose(
            _new(Vec3, rows[3::4]), rotation_and_scale((rows[:3], rows[4:7], rows[8:11]))[0]
        )

    @world_pose.setter
    def world_pose(self, value: Pose) -> None:
        position, rotation = value
        if parent := self._parent:
            local = np.linalg.pinv(parent.world_matrix) @ (*position, 1.0)
            position, rotation = local[:3].tolist(), parent.world_pose.rotation.inverse() * rotation
        self.position, self.rotation = position, rotation

    @property
    def parent(self) -> "Node | None":
        """Assigning it keeps `position`, `rotation` and `scale`, now relative to the new parent."""
        return self._parent

    @parent.setter
    def parent(self, parent: "Node | None") -> None:
        row, node = self.row, cast("Node", self)
        self._scene.check_member(parent)
        ancestor = parent
        while ancestor is not None:
            if ancestor is self:
                raise ValueError(f"{self} cannot be a child of {parent}: that would make a cycle")
            ancestor = ancestor._parent if self._children else None
        if self._parent is not None:
            del self._parent._children[node]
        if parent is not None:
            parent._children[node] = None
        self._parent = parent
        self._scene.table.set_parent(row, NONE if parent is None else parent._row)
        self._parent_changed()

    @property
    def children(self) -> tuple["Node", ...]:
        return tuple(self._children)

    def walk(self) -> Iterator["Node"]:
        """The node and all below it, parents first."""
        pending = [cast("Node", self)]
        while pending:
            node = pending.pop()
            yield node
            pending += reversed(node._children)

    def refuse(self) -> NoReturn:
        """Say what is wrong with a transform that the scene could not use."""
        vec3(self.position, f"the position of node {self.name!r}")
        quat(self.rotation, f"the rotation of node {self.name!r}")
        vec3(self.scale, f"the scale of node {self.name!r}")
        size = max(map(math.fabs, self._scene.table.current_matrix(self.row)))
        raise ValueError(f"node {self.name!r} is too far away or too large to draw ({size:g} m)")

    def _parent_changed(self) -> None:
        """For subclasses."""

    def _live_cells(self) -> "memoryview[float]":
        if self._row == NONE:
            self.check_present()
        return self._cells

    def _release(self) -> None:
        self._scene.table.release(self._row)
        self._cells.release()  # a write through a stale handle fails, and costs live ones no test
        self._row, self._parent, self._children = NONE, None, {}
