"""From a blueprint to nodes."""

from collections.abc import Generator, Iterator
from typing import TYPE_CHECKING

import numpy as np

from otolith.assets import Blueprint, ModelNode
from otolith.scene.deformers import Skin
from otolith.scene.light import Light
from otolith.scene.node import Node
from otolith.spatial import ZERO, Vec3

if TYPE_CHECKING:
    from otolith.scene.scene import Scene

_BRIGHTEST = 2.0
_A_NODE, _A_PART, _A_VERTEX = 10e-6, 150e-6, 20e-9  # about the seconds that each takes


def furnish(
    scene: "Scene", root: Node, blueprint: Blueprint
) -> Generator[float, None, tuple[list[Node], list[Node], tuple[Skin, ...]]]:
    """Yields the cost of each step. Returns the blueprint's nodes, the further ones that its parts
    need, and its skins."""
    nodes, pieces, deformers = list[Node](), list[Node](), scene.deformers
    for source in blueprint.nodes:
        node = Node(scene, source.name)
        node.parent = root if source.parent is None else nodes[source.parent]
        scene.table.local[node.row] = (*source.position, *source.rotation, *source.scale)
        nodes.append(node)
        yield _A_NODE
    skins = tuple(
        Skin([nodes[place] for place in joints], inverse_binds, deformers)
        for joints, inverse_binds in blueprint.skins
    )
    lights = []
    for source, node in zip(blueprint.nodes, nodes, strict=True):
        own = _dress(scene, node, source)
        pieces += own
        if source.skin is not None or source.morphs:
            weights = deformers.new_weights(source.morphs) if source.morphs else None
            for each in (node, *(() if source.copies else own)):
                deformers.assign(each, None if source.skin is None else skins[source.skin], weights)
        if source.light:
            lights.append(scene.add_light(**source.light._asdict(), parent=node))
        yield _A_NODE + _A_PART * len(source.parts)
    if lights:
        yield from _expose(root, lights)
    return nodes, pieces, skins


def _dress(scene: "Scene", node: Node, source: ModelNode) -> list[Node]:
    """A node has one mesh, so any more become its children, which are returned."""
    if source.copies:
        return [
            scene.add_many(
                part.mesh, it.positions, rotations=it.rotations, scales=it.scales,
                material=part.material, parent=node, scale=-1 if it.mirrored else 1,
            )
            for part in source.parts
            for it in source.copies
        ]  # fmt: skip
    if len(source.parts) == 1:
        node._dress(source.parts[0].mesh, source.parts[0].material)
        return []
    return [scene.add(part.mesh, material=part.material, parent=node) for part in source.parts]


def _expose(root: Node, lights: list[Light]) -> Iterator[float]:
    """Dim lights of real strength together, as an eye would adapt. A lamp from Blender can be ten
    thousand times brighter than white."""
    corners = []
    for node in root.walk():
        if node.mesh and len(points := node.world_vertices):
            corners += [points.min(axis=0), points.max(axis=0)]
            yield 3 * _A_NODE + _A_VERTEX * len(points)
    low, high = (Vec3(*end(corners or [ZERO], axis=0).tolist()) for end in (np.min, np.max))
    middle, radius = low.lerp(high, 0.5), low.distance(high) / 2 or 1.0
    brightest = max(
        it.intensity / (1 if it.parallel else max(it.world_position.distance(middle), radius) ** 2)
        for it in lights
    )
    if brightest > _BRIGHTEST:
        for light in lights:
            light.intensity *= _BRIGHTEST / brightest
