"""Nodes that follow the head, the hands and the room. Each is made when it is first asked for."""

from collections.abc import Callable

from otolith.player.rig import Rig
from otolith.scene import Node, Scene
from otolith.scene.transforms import NONE
from otolith.spatial import Pose


class Anchors:
    def __init__(self, scene: Scene, rig: Rig) -> None:
        self._scene, self._rig = scene, rig
        self._nodes: dict[str, tuple[Node, Callable[[], Pose | None]]] = {}

    def node(self, name: str, pose: Callable[[], Pose | None]) -> Node:
        """Its children's lengths are real metres. Moving it has no effect on the player."""
        if name not in self._nodes:
            self._nodes[name] = self._scene.fixture(self._scene.add(name=name)), pose
            self.update()
        return self._nodes[name][0]

    def row(self, name: str) -> int:
        """NONE for one that nobody has asked for."""
        return self._nodes[name][0].row if name in self._nodes else NONE

    def update(self) -> None:
        for node, source in self._nodes.values():
            pose = source()
            node.visible = pose is not None
            if pose:
                (node.position, node.rotation), node.scale = pose, self._rig.scale
