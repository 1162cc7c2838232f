"""Trackers of the user's own, which drive the head, a hand or any node."""

from msgspec.structs import astuple, replace

from otolith.inputs import Head, Inputs
from otolith.player.rig import Rig
from otolith.scene import Node
from otolith.spatial import ORIGIN, Pose, one_of
from otolith.tracking import PoseSource


class Trackers:
    def __init__(self, rig: Rig) -> None:
        self._rig = rig
        self.sources: dict[str | Node, PoseSource] = {}
        self.read: tuple[Head, ...] = ()
        """What the tracker of each node gave on this frame."""
        self.recorded: tuple[Head, ...] | None = None
        """In a replay, what they gave then. No tracker is asked."""
        self._last: dict[str | Node, Pose] = {}

    def assign(self, target: str | Node, source: PoseSource | None) -> None:
        if not isinstance(target, Node):
            one_of(target, "what is tracked, if not a node,", ("head", "left", "right"))
        if source is None:
            self.sources.pop(target, None)
            self._last.pop(target, None)
        elif isinstance(source, PoseSource):
            self.sources[target] = source
        else:
            raise TypeError(f"expected a Tracker or a Fusion from otolith.tracking, not {source!r}")

    def into(self, inputs: Inputs) -> Inputs:
        """The head's and hands' poses are inputs like any other, and so they collide."""
        for part in "head", "left", "right":
            if part in self.sources and self.recorded is None:
                usual = getattr(inputs, part)
                pose, placed, turned = astuple(self._read(part, usual.pose, inputs.period))
                changes = {"pose": pose, "position_valid": placed, "orientation_valid": turned}
                if part != "head":
                    changes |= {"aim": pose, "joints": None}
                inputs = replace(inputs, **{part: replace(usual, **changes)})
        return inputs

    def move_nodes(self, period: float) -> None:
        for gone in [it for it in self.sources if isinstance(it, Node) and it.removed]:
            self.assign(gone, None)
        nodes = [target for target in self.sources if isinstance(target, Node)]
        self.read = (
            tuple(self._read(node, ORIGIN, period) for node in nodes)
            if self.recorded is None
            else self.recorded
        )
        for node, (pose, placed, turned) in zip(nodes, map(astuple, self.read), strict=False):
            if turned:
                world = self._rig.to_world(pose)
                node.world_pose = world if placed else Pose(node.world_position, world.rotation)

    def _read(self, target: str | Node, first: Pose, ahead: float) -> Head:
        """A frame is shown about one period after it begins. What is lost keeps its last value."""
        last = self._last.get(target, first)
        now = self.sources[target].ahead(ahead) or Head(last, False, False)
        self._last[target] = pose = (
            now.pose if now.position_valid else Pose(last.position, now.pose.rotation)
        )
        return replace(now, pose=pose)
