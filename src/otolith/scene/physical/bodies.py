"""Keeps Rapier's bodies in step with the nodes that they stand for."""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from otolith.assets import Asset, Geometry, Mesh
from otolith.physics.world import World
from otolith.scene.batch import Batch
from otolith.scene.node import Node
from otolith.scene.physical.assembly import (
    Plan,
    Shapes,
    frame_of,
    is_loose,
    is_physical,
    plan_bodies,
)
from otolith.scene.physical.body import Body
from otolith.scene.physical.compounds import Compounds
from otolith.scene.physical.members import Members
from otolith.scene.physical.poses import Poses
from otolith.scene.table import NodeTable
from otolith.spatial import Pose

TELEPORT_SPEED = 100.0
"""A node that moves faster has been put somewhere else, and hits nothing."""

_STILL_AFTER = 0.2  # seconds
_A_BODY, _A_SHAPE, _A_TRIANGLE = 100e-6, 200e-6, 1e-6  # about the seconds that each takes


class Bodies:
    def __init__(self, table: NodeTable, dirty: dict[Node, None]) -> None:
        self.world, self.shapes = World(), Shapes()
        self.of: dict[Node, Body] = {}
        self.holding: dict[Node, Body] = {}
        """The body that each part belongs to."""
        self.kinds: dict[str, dict[Body, None]] = {
            "dynamic": {},
            "trigger": {},
            "wall": {},
            "handy": {},
        }
        self.pushed: dict[Body, None] = {}
        """Those with forces waiting."""
        self.carried: dict[Body, None] = {}
        """Those that the app is moving."""
        self.fresh: list[Body] = []
        """Those made since the last frame. Moving one is placing it, and gives it no speed."""
        self.batches: dict[Node, Members] = {}
        self.all_report = False
        self.revision = 0
        """Rises when a wall is added, reshaped or removed."""
        self._dirty, self._queries_stale = dirty, False
        self._by_slot: dict[int, Body] = {}
        self._poses, self._compounds = Poses(table), Compounds(table)
        self._time = self._dt = 0.0
        # These compile the kernels.
        self._poses.moved()
        self._compounds.moved()
        self.take_poses()
        self.show_poses(1.0)

    def ready(self) -> World:
        """The world as the scene now has it, for queries."""
        self.sync()
        if self._queries_stale:
            self.world.refresh()
            self._queries_stale = False
        return self.world

    def begin_frame(self, dt: float) -> None:
        self._dt = dt
        self.sync()
        self._time += dt

    def sync(self, only: Node | None = None) -> None:
        """With `only`, other nodes' moves may wait. Else a loop over bodies would be quadratic."""
        for node in self._compounds.moved():
            self._dirty.update((it, None) for it in node.walk() if it in self.holding)
        for batch, members in self.batches.items():
            if members.is_lent():
                self._dirty[batch] = None
        body = self.holding.get(only) if only and not self._dirty else None
        if self._dirty:
            self._rebuild()
        for slot in self._poses.moved(body.slot if body else None):
            self._place(self._by_slot[slot])
        self._compounds.settle()

    def take_poses(self) -> None:
        """After a step."""
        awake = map(self._by_slot.get, self.world.awake())
        bodies = [body for body in awake if body and body.dynamic]
        poses = self.world.poses([body.rigid for body in bodies])
        self._poses.take([body.slot for body in bodies], poses)

    def show_poses(self, share: float) -> None:
        """Put the nodes a share of the way through the last step."""
        self._poses.show(share)
        for batch, members in self.batches.items():
            if batch.mass or batch.grabbable:
                members.lead_batch()

    def put(self, body: Body, pose: Pose) -> None:
        """Move a body and its node, even one that a hand holds."""
        body.node.world_pose = pose
        self._settle(body, pose)

    def moved(self) -> None:
        self._queries_stale = True

    def forget(self, node: Node) -> None:
        self.batches.pop(node, None)
        if node.parent in self.batches:
            self._dirty[node.parent] = None
        if body := self.of.get(node):
            self._remove(body)
        elif body := self.holding.pop(node, None):
            self._dirty[body.node] = None

    def asset_changed(self, mesh: Asset) -> None:
        if isinstance(mesh, Geometry) and not self.shapes.is_current(mesh):
            self._dirty.update((part, None) for part in self.holding if part.mesh is mesh)

    def anchor(self, node: Node) -> Body:
        """A node's body. One that has none gets one with no shape, for a joint to hold on to."""
        self.sync()
        return self.of.get(node) or self.holding.get(node) or self._build(node, Plan(node, ()))

    def building(self, top: Node, tiles: Mapping[Mesh, list[Mesh]]) -> Iterator[float]:
        """Make a new tree's bodies a step at a time. Yields about how many seconds each takes."""
        for mesh, its_tiles in tiles.items():
            self.shapes.use_tiles(mesh, its_tiles)
        if not is_physical(top) or _outermost(top) is not top:
            return
        self._dirty.pop(top, None)
        yield math.inf  # planning is a frame's work
        for node, plan in plan_bodies(top):
            for _, _, each, _ in self.shapes.making(plan, is_loose(plan.source)):
                yield _A_SHAPE + _A_TRIANGLE * len(each.arrays.get("triangles", ()))
            if node not in self.of:
                self._build(node, plan)
                yield _A_BODY

    def _rebuild(self) -> None:
        dirty = self._dirty
        for batch in [node for node in dirty if isinstance(node, Batch)]:
            if is_physical(batch):
                self.batches.setdefault(batch, Members(batch)).follow_batch()
            elif members := self.batches.pop(batch, None):
                members.remove()
            dirty.pop(batch, None)
        dirty.update([(self.holding[node].node, None) for node in dirty if node in self.holding])
        for top in dict.fromkeys(map(_outermost, dirty)):
            plans = dict(plan_bodies(top))
            for node in top.walk():
                body, plan = self.of.get(node), plans.get(node)
                if body and not plan and body.plan.parts:
                    self._remove(body)
                elif plan and (
                    not body or plan != body.plan or node in dirty or plan.source in dirty
                ):
                    self._build(node, plan)
        dirty.clear()

    def _build(self, node: Node, plan: Plan) -> Body:
        pose, stretch = frame_of(node)
        pieces = self.shapes.pieces(plan, node, is_loose(plan.source))
        if (body := self.of.get(node)) is None:
            body = self.of[node] = Body(self, node, pose)
            self._by_slot[body.slot] = body
            self.fresh.append(body)
            self._poses.put(body.slot, node.row, pose)
        self._unlist(body)
        was_dynamic = body.dynamic
        body.build(plan, pieces, stretch)
        if was_dynamic != body.dynamic:  # it carries on from where it was last drawn
            body.rigid.pose = pose
            self._poses.put(body.slot, node.row, pose)
        for part in plan.parts:
            self.holding[part] = body
            if part.mesh:
                part.mesh.watch(self)
        self._compounds.add(node, plan.parts)
        for kind in body.kinds:
            self.kinds[kind][body] = None
        self.revision += "wall" in body.kinds
        self._queries_stale = True
        return body

    def _place(self, body: Body) -> None:
        pose, stretch = frame_of(body.node)
        is_same = stretch.tobytes() == body.stretch.tobytes()  # which is quicker to see
        if not (is_same or np.allclose(stretch, body.stretch, rtol=1e-6)):
            self._build(body.node, body.plan)
        is_left_behind = self._is_left_behind(body, pose)
        if body.in_hand and body.node.parent:  # it follows the hand, and not its parent too
            body.node.world_pose = pose = body.rigid.pose
        elif is_left_behind:
            body.node.world_pose = body.rigid.pose
            self._poses.accept(body.slot)
            return
        self._settle(body, pose)

    def _is_left_behind(self, body: Body, pose: Pose) -> bool:
        """A body goes with a parent that is put somewhere else. One that keeps moving, as a
        vehicle does, moves it only by touch, or it would get that speed twice."""
        if not (body.dynamic and body.stepped) or self._poses.moved_itself(body.slot):
            return False
        began, last = body.parent_moving
        began = began if self._time - last < _STILL_AFTER else self._time
        body.parent_moving = began, self._time
        jump = pose.position.distance(body.rigid.pose.position)
        return began < self._time and jump < TELEPORT_SPEED * self._dt

    def _settle(self, body: Body, pose: Pose) -> None:
        body.place(pose)
        self._poses.put(body.slot, body.node.row, pose)
        self._queries_stale = True

    def _remove(self, body: Body) -> None:
        self._unlist(body)
        self.pushed.pop(body, None)
        self.carried.pop(body, None)
        del self.of[body.node], self._by_slot[body.slot]
        self._poses.remove(body.slot)
        body.destroy()

    def _unlist(self, body: Body) -> None:
        self.revision += "wall" in body.kinds
        self._compounds.remove(body.node)
        for kind in body.kinds:
            del self.kinds[kind][body]
        for part in body.plan.parts:
            if self.holding.get(part) is body:
                del self.holding[part]


def _outermost(node: Node) -> Node:
    """The highest physical node that this one may be a part of."""
    top, ancestor = node, node.parent
    while ancestor:
        if is_physical(ancestor) and not isinstance(ancestor, Batch):
            top = ancestor
        ancestor = ancestor.parent
    return top
