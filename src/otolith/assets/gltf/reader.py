"""From a glTF, GLB or VRM file to a blueprint."""

import functools
from collections.abc import Iterable
from contextlib import closing

import numpy as np

from otolith.assets.files import Files
from otolith.assets.gltf import schema
from otolith.assets.gltf.accessors import Accessors
from otolith.assets.gltf.animations import make_clip, make_skin
from otolith.assets.gltf.container import Container
from otolith.assets.gltf.extensions import make_copies, make_humanoid, make_light
from otolith.assets.gltf.geometry import ATTRIBUTES, TRIANGLE_STRIP, TRIANGLES, make_geometry
from otolith.assets.gltf.images import Images
from otolith.assets.gltf.materials import Materials
from otolith.assets.gltf.schema import item
from otolith.assets.model import Blueprint, ModelNode, Part
from otolith.spatial import Quat, Vec3, quat, rotation_and_scale, vec3

MAX_NODES = 500_000
"""Each primitive of a node counts as one."""


def read_gltf(files: Files) -> Blueprint:
    """The default scene."""
    with closing(_Reader(Container(files))) as reader:
        return reader.blueprint()


class _Reader:
    def __init__(self, container: Container) -> None:
        self._document = container.document
        self._accessors = Accessors(container)
        self._images = Images(container, self._accessors)
        self._materials = Materials(container, self._images)
        self._parts = functools.cache(self._make_parts)

    def close(self) -> None:
        """Each cache makes a cycle, which would hold the file's bytes until a full collection."""
        self._images.close()
        for part in self._accessors, self._materials, self._document, self:
            while vars(part):  # one at a time, so that frames can go on in between
                vars(part).popitem()

    def blueprint(self) -> Blueprint:
        document, accessors = self._document, self._accessors
        parents = self._parents()
        places = {index: place for place, index in enumerate(parents)}
        sources = [document.nodes[index] for index in parents]
        meshes = [document.meshes[it.mesh] for it in sources if it.mesh is not None]
        if len(sources) + sum(len(it.primitives) for it in meshes) > MAX_NODES:
            raise ValueError(f"it has more nodes and primitives than the limit of {MAX_NODES:,}")
        for material in dict.fromkeys(it.material for mesh in meshes for it in mesh.primitives):
            self._materials.begin_decoding(material)

        used = dict.fromkeys(it.skin for it in sources if it.skin is not None)
        skins = {skin: place for place, skin in enumerate(used)}
        nodes = tuple(
            self._node(index, None if parent is None else places[parent], skins)
            for index, parent in parents.items()
        )
        names = _unique(it.name or f"animation {i}" for i, it in enumerate(document.animations))
        return Blueprint(
            nodes,
            tuple(make_skin(document.skins[it], accessors, places) for it in skins),
            {
                name: make_clip(name, animation, accessors, nodes, places)
                for name, animation in zip(names, document.animations, strict=True)
            },
            make_humanoid(document, places),
        )

    def _parents(self) -> dict[int, int | None]:
        """The parent of each node in the scene, parents first."""
        document, parents = self._document, dict[int, int | None]()
        if document.scenes:
            roots = document.scenes[document.scene].nodes
        else:
            children = {child for node in document.nodes for child in node.children}
            roots = tuple(index for index in range(len(document.nodes)) if index not in children)
        pending: list[tuple[int, int | None]] = [(root, None) for root in reversed(roots)]
        while pending:
            index, parent = pending.pop()
            if index in parents:
                raise ValueError(f"node {index} is its own ancestor, or has two parents")
            parents[index] = parent
            pending += [(it, index) for it in reversed(document.nodes[index].children)]
        if not document.scenes and len(parents) < len(document.nodes):
            raise ValueError("one of its nodes is its own ancestor")
        return parents

    def _node(self, index: int, parent: int | None, skins: dict[int, int]) -> ModelNode:
        document = self._document
        node = document.nodes[index]
        name = node.name or f"node {index}"
        lit, instancing = node.extensions.light, node.extensions.instancing
        parts = () if node.mesh is None else self._parts(node.mesh)
        morphs = {}
        if node.mesh is not None and (names := _morph_names(document.meshes[node.mesh])):
            weights = dict(enumerate(node.weights or document.meshes[node.mesh].weights))
            morphs = {it: weights.get(i, 0.0) for i, it in enumerate(names)}
        if node.skin is not None:
            joints = len(document.skins[node.skin].joints)
            if (needed := max((it.mesh.joint_count for it in parts), default=0)) > joints:
                raise ValueError(f"{name} uses joint {needed - 1}, but its skin has {joints}")
        lights = document.extensions.lights.lights
        return ModelNode(
            *(name, parent, *_transform(node, name), parts),
            skin=None if node.skin is None else skins[node.skin],
            morphs=morphs,
            copies=make_copies(instancing.attributes, self._accessors) if instancing else (),
            light=make_light(item(lights, lit.light, "light")) if lit else None,
        )

    def _make_parts(self, index: int) -> tuple[Part, ...]:
        mesh = self._document.meshes[index]
        names, parts = _morph_names(mesh), []
        for primitive in mesh.primitives:
            uvs = [f"TEXCOORD_{it}" for it in self._materials.uv_sets(primitive.material)]
            attributes, indices = self._accessors.primitive(primitive, (*ATTRIBUTES, *uvs))
            if "POSITION" not in attributes:
                continue
            count = len(attributes["POSITION"])
            morphs = {
                name: self._accessors.morph(target, count)
                for name, target in zip(names, primitive.targets, strict=False)
            }
            # Draco gives back separate triangles, even of what was a strip.
            is_strip = primitive.mode == TRIANGLE_STRIP and self._accessors.draco_of(primitive)
            mode = TRIANGLES if is_strip else primitive.mode
            geometry = make_geometry(mesh.name, mode, attributes, indices, morphs, uvs)
            flat, is_surface = "NORMAL" not in attributes, mode >= TRIANGLES
            material = self._materials.get(primitive.material, flat, is_surface)
            parts.append(Part(geometry, material))
        return tuple(parts)


def _morph_names(mesh: schema.Mesh) -> list[str]:
    """Exporters agree on putting them in `extras`, though the specification does not ask it."""
    if not (count := max([len(it.targets) for it in mesh.primitives], default=0)):
        return []
    given = mesh.extras.get("targetNames") if isinstance(mesh.extras, dict) else None
    names = given if isinstance(given, list) and len(given) == count else range(count)
    return _unique(map(str, names))


def _unique(names: Iterable[str]) -> list[str]:
    found: dict[str, None] = {}
    for index, name in enumerate(names):
        while name in found:
            name = f"{name} {index}"
        found[name] = None
    return list(found)


def _transform(node: schema.Node, name: str) -> tuple[Vec3, Quat, Vec3]:
    if node.matrix is None:
        rotation = quat(node.rotation, f"the rotation of {name}")
        return Vec3(*node.translation), rotation, Vec3(*node.scale)
    matrix = np.reshape(node.matrix, (4, 4)).T
    return vec3(matrix[:3, 3]), *rotation_and_scale(matrix[:3, :3])
