"""A handle to one object in a scene."""

import dataclasses
import difflib
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
from numpy.typing import NDArray

from otolith.assets import Color, ColorLike, Geometry, Material, parse_color, to_linear
from otolith.scene.deformers import Morphs, Skin
from otolith.scene.instances import Column
from otolith.scene.looks import Look
from otolith.scene.physical.traits import Physical
from otolith.scene.transforms import NONE, SHADOW, SPECTATOR, WEARER
from otolith.spatial import Vec3, number, one_of

if TYPE_CHECKING:
    from otolith.scene.scene import Scene

PLAIN = Material()

Viewer = Literal["wearer", "shadow", "spectator"]
_VIEWERS: dict[Viewer, int] = {"wearer": WEARER, "shadow": SHADOW, "spectator": SPECTATOR}


class Node(Physical):
    """An object, or a group when it has no mesh. Make one with `scene.add`."""

    __slots__ = ("_color", "_look", "_material")
    _columns: dict[str, Column] | None = None

    def __init__(
        self, scene: "Scene", name: str, mesh: Geometry | None = None, material: Material = PLAIN
    ) -> None:
        Physical.__init__(self, scene, name)  # super() would add a twentieth to `scene.add`
        self._look: Look | None = None
        self._material = material
        self._color: Color = (1.0, 1.0, 1.0)
        if mesh is not None:
            self._look = look = scene.looks.acquire(mesh, material)
            scene.table.fields["look"][self._row] = look.id

    @property
    def mesh(self) -> Geometry | None:
        return self._look.mesh if self._look else None

    @mesh.setter
    def mesh(self, mesh: Geometry | None) -> None:
        self._dress(mesh, self._material)

    @property
    def material(self) -> Material:
        return self._material

    @material.setter
    def material(self, material: Material) -> None:
        self._dress(self.mesh, material)

    @property
    def unlit(self) -> bool:
        """Whether its colours are shown exactly as given, whatever the light."""
        return self._material.unlit

    @unlit.setter
    def unlit(self, unlit: bool) -> None:
        for part in self._parts():
            part.material = dataclasses.replace(part.material, unlit=unlit)

    @property
    def color(self) -> Color:
        """Multiplies the colours of its material and vertices."""
        return self._color

    @color.setter
    def color(self, value: ColorLike) -> None:
        color = parse_color(value)
        linear, table = to_linear(color), self._scene.table
        for part in self._parts():
            table.set_color(part.row, linear)
            part._color = color

    @property
    def casts_shadow(self) -> bool:
        return bool(self._get("casts_shadow"))

    @casts_shadow.setter
    def casts_shadow(self, casts: bool) -> None:
        for part in self._parts():
            part._set("casts_shadow", bool(casts))

    @property
    def visible(self) -> bool:
        """Hiding it hides its children too."""
        return bool(self._get("visible"))

    @visible.setter
    def visible(self, visible: bool) -> None:
        self._set("visible", bool(visible))

    @property
    def seen_by(self) -> frozenset[Viewer]:
        """Any of "wearer", "shadow" and "spectator". The others see none of its children."""
        return frozenset(name for name, bit in _VIEWERS.items() if self._get("seen_by") & bit)

    @seen_by.setter
    def seen_by(self, viewers: Viewer | Iterable[Viewer]) -> None:
        names = {viewers} if isinstance(viewers, str) else set(viewers)
        self._set("seen_by", sum(_VIEWERS[one_of(it, "seen_by", _VIEWERS)] for it in names))

    @property
    def opacity(self) -> float:
        """From 0 to 1. It multiplies its children's."""
        return round(float(self._get("opacity")), 7)

    @opacity.setter
    def opacity(self, opacity: float) -> None:
        self._set("opacity", number(opacity, "opacity", 0, 1))

    @property
    def overlay(self) -> bool:
        """Whether it and its children are drawn last, with no depth test, fog or shadow."""
        return bool(self._get("overlay"))

    @overlay.setter
    def overlay(self, overlay: bool) -> None:
        self._set("overlay", bool(overlay))

    @property
    def order(self) -> int:
        """Among overlays, and among transparent nodes, a higher one is drawn later."""
        return int(self._get("order"))

    @order.setter
    def order(self, order: int) -> None:
        self._set("order", int(number(order, "order", -1000, 1000)))

    @property
    def skin(self) -> Skin | None:
        """With one, its mesh follows the joints, wherever the node itself is."""
        deformer = self._scene.deformers.of.get(self)
        return deformer.skin if deformer else None

    def bind(self, joints: Sequence["Node"]) -> Skin:
        """Make its mesh, which has `joints`, follow these nodes from where they all now are."""
        mesh = self.mesh
        if self._columns or not (mesh and mesh.joint_count):
            raise ValueError(f"{self} must be one node with an ot.Mesh(..., joints=, weights=)")
        if len(joints) < mesh.joint_count:
            raise ValueError(f"{mesh} needs {mesh.joint_count} joints, not {len(joints)}")
        for joint in joints:
            self._scene.check_member(joint)
        places = np.array([joint.world_matrix for joint in joints])
        if not (np.isfinite(places).all() and np.linalg.det(places).all()):
            raise ValueError("a joint cannot be bound while its scale is zero or its pose is NaN")
        skin = Skin(joints, np.linalg.inv(places) @ self.world_matrix, self._scene.deformers)
        self._scene.deformers.assign(self, skin)
        return skin

    @property
    def morphs(self) -> Morphs:
        """The weights of its mesh's morph targets."""
        self.check_present()
        return Morphs(list(filter(None, map(self._scene.deformers.weights_of, self._parts()))))

    @property
    def world_vertices(self) -> NDArray[np.float64]:
        """Its mesh's vertices as they are drawn, with any skin and morphs. For a batch, the corners
        of its members' boxes."""
        if self._look and self in self._scene.deformers.of and not self._columns:
            return self._scene.deformers.posed(self, self._look.mesh)
        matrix = self.world_matrix
        return np.transpose(matrix[:3, :3] @ self._outline().T + matrix[:3, 3:])

    @property
    def bounds(self) -> tuple[Vec3, Vec3]:
        """The low and high corners of the box round it and its children, in the world."""
        corners = []
        for node in self.walk():
            if node._look and len(points := node.world_vertices):
                corners += [points.min(axis=0), points.max(axis=0)]
        if not corners:
            return self.world_position, self.world_position
        return Vec3(*np.min(corners, axis=0).tolist()), Vec3(*np.max(corners, axis=0).tolist())

    def find(self, name: str) -> "Node":
        """The first node below it with this name."""
        return find(name, list(self.walk())[1:])

    def remove(self) -> None:
        """Take it and its children out of the scene. Their handles stop working."""
        if self._parent or self._row == NONE:
            self.parent = None  # which refuses one that has been removed already
        for node in list(self.walk()) if self._children else (self,):
            node._release()

    @property
    def shown(self) -> bool:
        """Whether it and all that it hangs from are visible."""
        node: Node | None = self
        while node and not node.removed and node.visible:
            node = node.parent
        return node is None

    @property
    def _is_group(self) -> bool:
        return type(self) is Node and self._look is None

    def _parts(self) -> list["Node"]:
        """The nodes that a change of colour or lighting applies to."""
        return [self]

    def _outline(self) -> NDArray[Any]:
        """Points, in its own space, whose box is the box round what it draws."""
        return self._look.mesh.positions if self._look else np.empty((0, 3))

    def _dress(self, mesh: Geometry | None, material: Material) -> None:
        row = self.row
        check_look(mesh, material)
        looks, old = self._scene.looks, self._look
        self._look = None if mesh is None else looks.acquire(mesh, material, self._columns)
        self._material = material
        self._scene.table.fields["look"][row] = self._look.id if self._look else NONE
        if old:
            looks.release(old)
        if mesh is not (old and old.mesh):
            self._shape_changed()

    def _get(self, field: str) -> Any:
        return self._scene.table.fields[field][self.row]

    def _set(self, field: str, value: object) -> None:
        self._scene.table.fields[field][self.row] = value

    def _release(self) -> None:
        scene = self._scene
        if self._look:
            scene.looks.release(self._look)
        self._look, self._material = None, PLAIN
        scene.fixtures.discard(self)
        if self in scene.deformers.of:
            scene.deformers.forget(self)
        scene.physics.registry.forget(self)
        Physical._release(self)


def check_look(mesh: object, material: object) -> None:
    if not (mesh is None or isinstance(mesh, Geometry)):
        raise TypeError(
            f"expected a mesh such as ot.box(1) or ot.Mesh(positions, triangles), not {mesh!r}. "
            "For a model file, use scene.load."
        )
    if not isinstance(material, Material):
        raise TypeError(f"material must be an ot.Material, not {material!r}")


def find(name: str, nodes: list[Node]) -> Node:
    for node in nodes:
        if node.name == name:
            return node
    nearest = difflib.get_close_matches(name, {node.name for node in nodes}, 5, cutoff=0.3)
    raise KeyError(f"no node is named {name!r}. The nearest names are {nearest}")
