"""Skinned bodies that go where agents go, and swim as they do so."""

import math

import numpy as np

import otolith as ot
from otolith.creatures.agents import Agents
from otolith.creatures.spine import Spine
from otolith.creatures.stroke import STROKE, STYLE, swim
from otolith.spatial import number, one_of

_PLAIN = ot.Material()


class Bodies:
    """A node for each agent. The mesh faces -Z, and has been through `spine.skin`.

    `style` is any of `stride`, `amplitude`, `lag`, `flexibility`, `nod`, `fin_angle`, `curve` and
    `banking`. `strokes` has each body's own, under the same names.
    """

    def __init__(
        self,
        scene: ot.Scene,
        agents: Agents,
        spine: Spine,
        mesh: ot.Mesh,
        material: ot.Material = _PLAIN,
        **style: float,
    ) -> None:
        self.strokes = np.zeros(len(agents), STROKE)
        for name in style:
            one_of(name, "an option of Bodies", STYLE)
        for name, (default, low, high) in STYLE.items():
            self.strokes[name] = number(style.get(name, default), name, low, high)
        self.strokes["phase"] = np.arange(len(agents)) * 2.4 % math.tau  # out of step
        if not 0 < mesh.joint_count <= len(spine):
            raise ValueError(f"{mesh} does not have this spine's joints. Call spine.skin(mesh).")

        skeletons = [spine.add_skeleton(scene, f"{mesh.name} {n + 1}") for n in range(len(agents))]
        self.nodes = [joints[spine.root] for joints in skeletons]
        for node, joints in zip(self.nodes, skeletons, strict=True):
            node.mesh, node.material = mesh, material
            node.bind(joints)
        self._agents, self._spine, self._roots = agents, spine, ot.Group(self.nodes)
        self._joints = ot.Group(joint for joints in skeletons for joint in joints)
        self._places, self._rows = self._roots.positions.copy(), self._joints.rotations.copy()
        self.rotations = self._rows.reshape(len(agents), -1, 4)
        """Of each body's joints. `update` writes the spine's, and the limbs' are yours to write."""
        self.update(0.0)

    def update(self, dt: float) -> None:
        """Call it after the agents have moved."""
        spine = self._spine
        swim(
            self._agents.state, self.strokes, spine.stations, spine.root, spine.sideways,
            number(dt, "dt", 0, 1), self._places, self.rotations,
        )  # fmt: skip
        self._roots.positions, self._joints.rotations = self._places, self._rows

    def remove(self) -> None:
        for node in self.nodes:
            if not node.removed:
                node.remove()
