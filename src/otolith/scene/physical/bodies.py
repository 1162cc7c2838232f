"""Keeps Rapier's bodies in step with the nodes that they stand for."""

import math
from collections.abc import Iterator, Mapping

import numpy as np

from otolith.assets import Asset, Geometry, Mesh
from otolith.physics.world import World
from otolith.scene.batch import Batch
from otolith.scene.node import Node
from otolith.scene.physical import frames
from otolith.scene.physical.assembly import (
    Plan,
    Shapes,
    frame_of,
    is_loose,
    is_physical,
    plan_bodies,
)
from otolith.scene.physical.body import Body
from otolith.scene.physical.members import Members
from otolith.scene.table import NodeTable
from otolith.scene.transforms import NONE
from otolith.spatial import Pose

_A_BODY, _A_SHAPE, _A_TRIANGLE = 100e-6, 200e-6, 1e-6  # about the seconds that each takes


class Bodies:
    """The arrays have a row for each body, at its `slot`."""

    def __init__(self, table: NodeTable, dirty: dict[Node, None]) -> None:
        self.world, self.shapes = World(), Shapes()
        self.of: dict[Node, Body] = {}
        self.holding: dict[Node, Body] = {}
        """The body that each part belongs to."""
        self.by_slot: dict[int, Body] = {}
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
        self._table, self._dirty = table, dirty
        self._queries_stale = False
        self._rows = self._moved = np.zeros(0, np.int64)
        self._seen, self._before, self._after = (
            np.zeros((0, 12)),
            np.zeros((0, 7)),
            np.zeros((0, 7)),
        )
        self._showing = np.zeros(0, np.bool_)
        self._part_rows, self._parts_seen = np.zeros(0, np.int64), np.zeros((0, 10))
        self._compounds: dict[Body, list[Node]] = {}
        self._compile()

    def ready(self) -> World:
        """The world as the scene now has it, for queries."""
        self.sync()
        if self._queries_stale:
            self.world.refresh()
            self._queries_stale = False
        return self.world

    def sync(self) -> None:
        table = self._table
        if frames.any_differ(table.local, self._part_rows, self._parts_seen):
            self._notice_moved_parts()
        for batch, members in self.batches.items():
            if members.is_lent():
                self._dirty[batch] = None
        if self._dirty:
            self._rebuild()
        if count := frames.find_moved(
            table.local, table.state, self._rows, self._seen, self._moved
        ):
            for slot in self._moved[:count].tolist():
                self._place(self.by_slot[slot])

    def take_poses(self) -> None:
        """After a step."""
        awake = map(self.by_slot.get, self.world.awake())
        bodies = [body for body in awake if body and body.dynamic]
        slots = np.array([body.slot for body in bodies], np.int64)
        poses = self.world.poses([body.rigid for body in bodies])
        frames.take_poses(slots, poses, self._before, self._after, self._showing)

    def show_poses(self, share: float) -> None:
        """Put the nodes a share of the way through the last step."""
        table, steps = self._table, (self._before, self._after)
        frames.show_poses(
            table.local, table.state, self._rows, *steps, share, self._showing, self._seen
        )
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
        self._watch_parts()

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
        self._watch_parts()

    def _build(self, node: Node, plan: Plan) -> Body:
        pose, stretch = frame_of(node)
        pieces = self.shapes.pieces(plan, node, is_loose(plan.source))
        if (body := self.of.get(node)) is None:
            body = self.of[node] = Body(self, node, pose)
            self.by_slot[body.slot] = body
            self.fresh.append(body)
            self._make_room(body.slot)
            self._rows[body.slot] = node.row
            self._record(body, pose)
        self._unlist(body)
        was_dynamic = body.dynamic
        body.build(plan, pieces, stretch)
        if was_dynamic != body.dynamic:  # it carries on from where it was last drawn
            body.rigid.pose = pose
            self._record(body, pose)
        for part in plan.parts:
            self.holding[part] = body
            if part.mesh:
                part.mesh.watchers.add(self)
        if plan.parts[1:]:
            self._compounds[body] = _between(node, plan.parts)
        for kind in body.kinds:
            self.kinds[kind][body] = None
        self.revision += "wall" in body.kinds
        self._queries_stale = True
        return body

    def _place(self, body: Body) -> None:
        pose, stretch = frame_of(body.node)
        if (abs(stretch - body.stretch) > 1e-8 + 1e-6 * abs(body.stretch)).any():
            self._build(body.node, body.plan)
        if body.in_hand and body.node.parent:  # it follows the hand, and not its parent too
            body.node.world_pose = pose = body.rigid.pose
        self._settle(body, pose)

    def _settle(self, body: Body, pose: Pose) -> None:
        body.place(pose)
        self._record(body, pose)
        self._queries_stale = True

    def _record(self, body: Body, pose: Pose) -> None:
        self._seen[body.slot] = self._table.current_matrix(body.node.row)
        self._after[body.slot], self._showing[body.slot] = (*pose.rotation, *pose.position), False

    def _remove(self, body: Body) -> None:
        self._unlist(body)
        self.pushed.pop(body, None)
        self.carried.pop(body, None)
        del self.of[body.node], self.by_slot[body.slot]
        self._rows[body.slot], self._showing[body.slot] = NONE, False
        body.destroy()

    def _unlist(self, body: Body) -> None:
        self.revision += "wall" in body.kinds
        if self._compounds.pop(body, None):
            self._watch_parts()
        for kind in body.kinds:
            del self.kinds[kind][body]
        for part in body.plan.parts:
            if self.holding.get(part) is body:
                del self.holding[part]

    def _watch_parts(self) -> None:
        parts = [part for nodes in self._compounds.values() for part in nodes if not part.removed]
        self._part_rows = np.array([part.row for part in parts], np.int64)
        self._parts_seen = self._table.local[self._part_rows]

    def _notice_moved_parts(self) -> None:
        """A part that has moved within its body gives the body a new shape."""
        changed = (self._table.local[self._part_rows] != self._parts_seen).any(axis=1)
        for row in self._part_rows[changed].tolist():
            if node := self._table.nodes[row]:
                self._dirty.update((it, None) for it in node.walk() if it in self.holding)

    def _make_room(self, slot: int) -> None:
        if slot >= len(self._rows):
            more = slot + 16
            self._rows = np.r_[self._rows, np.full(more, NONE)]
            self._moved, self._showing = (
                self._rows.copy(),
                np.r_[self._showing, np.zeros(more, np.bool_)],
            )
            self._seen, self._before, self._after = (
                np.pad(rows, ((0, more), (0, 0)))
                for rows in (self._seen, self._before, self._after)
            )

    def _compile(self) -> None:
        table = self._table
        frames.world_rotation(table.local, table.state, NONE)
        frames.find_moved(table.local, table.state, self._rows, self._seen, self._moved)
        frames.any_differ(table.local, self._part_rows, self._parts_seen)
        self.take_poses()
        self.show_poses(1.0)


def _outermost(node: Node) -> Node:
    """The highest physical node that this one may be a part of."""
    top, ancestor = node, node.parent
    while ancestor:
        if is_physical(ancestor) and not isinstance(ancestor, Batch):
            top = ancestor
        ancestor = ancestor.parent
    return top


def _between(root: Node, parts: tuple[Node, ...]) -> list[Node]:
    """The parts, and the nodes that lead down to them from the root."""
    nodes: dict[Node, None] = {}
    for part in parts:
        node: Node | None = part
        while node and node is not root and node not in nodes:
            nodes[node], node = None, node.parent
    return list(nodes)
