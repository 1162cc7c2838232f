"""The whole scene as arrays, for code outside the engine that looks at all of it, and often."""

from itertools import zip_longest
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from otolith.assets import Geometry, Material
from otolith.assets.asset import read_only
from otolith.scene.instances import Floats
from otolith.scene.node import Node
from otolith.scene.scene import Scene
from otolith.scene.transforms import WEARER, Doubles


class Appearance(NamedTuple):
    """What the nodes that share a look are drawn with."""

    mesh: Geometry
    material: Material
    copies: dict[str, Floats]
    """Whichever of `positions`, `rotations`, `scales` and `colors` a batch has."""


class Survey:
    """Reads a scene as it was last drawn, and cannot change it. Close it when you have done.

    Each array has a row for each node. -1 stands for no parent, or no look.
    """

    def __init__(self, scene: Scene) -> None:
        self._scene, self._table, self._changed = scene, scene.table, scene.looks.subscribe()
        self._known: list[Node | None] = []

    @property
    def fixtures(self) -> frozenset[Node]:
        """The engine's own nodes, such as the vignette."""
        return frozenset(self._scene.fixtures)

    @property
    def matrices(self) -> Doubles:
        """Into the world, as three rows of four end to end. The next frame overwrites them."""
        return read_only(self._table.world[: len(self._table.nodes)])

    @property
    def parents(self) -> NDArray[np.int32]:
        return self._column("parent")

    @property
    def looks(self) -> NDArray[np.int32]:
        """Numbers for `appearance`."""
        return self._column("look")

    @property
    def opacities(self) -> Floats:
        """With the ancestors' taken into account, and 0 for what the wearer does not see."""
        opacities: Floats = self._column("shown") * (self._column("audience") & WEARER > 0)
        return opacities

    @property
    def stretches(self) -> Floats:
        """No direction is scaled by more than this."""
        return self._column("stretch")

    @property
    def overlaid(self) -> NDArray[np.bool_]:
        return self._column("overlaid")

    def row_of(self, node: Node) -> int:
        self._scene.check_member(node)
        return node.row

    def node_at(self, row: int) -> Node | None:
        """None if it was removed. A new node may then take the row."""
        return self._table.nodes[row]

    def changed_rows(self) -> list[int]:
        """Those whose node has come or gone since the last call."""
        if (nodes := self._table.nodes) == self._known:
            return []
        pairs, self._known = zip_longest(nodes, self._known), nodes.copy()
        return [row for row, (now, then) in enumerate(pairs) if now is not then]

    def appearance(self, look: int) -> Appearance | None:
        """None for a look that is no longer used. Its number may be given to another."""
        if not (it := self._scene.looks.by_id[look]):
            return None
        copies = {kind: read_only(each.array.view()) for kind, each in (it.columns or {}).items()}
        return Appearance(it.mesh, it.material, copies)

    def changed_looks(self) -> set[int]:
        """Those that are new, changed or gone since the last call. A batch's positions are not
        watched."""
        changed = self._changed.copy()
        self._changed.clear()
        return changed

    def close(self) -> None:
        self._scene.looks.unsubscribe(self._changed)

    def _column(self, name: str) -> NDArray[Any]:
        return np.array(self._table.state[name][: len(self._table.nodes)])
