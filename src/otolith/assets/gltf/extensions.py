"""What extensions add to nodes and to the document: copies, lights and VRM's humanoid."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from otolith.assets.color import srgb_color
from otolith.assets.gltf import extension_schema
from otolith.assets.gltf.accessors import Accessors
from otolith.assets.gltf.document import Document
from otolith.assets.model import Copies, Humanoid, ModelLight
from otolith.spatial import FORWARD, ZERO, Vec3

_COPY_DEFAULTS = {"TRANSLATION": (0, 0, 0), "ROTATION": (0, 0, 0, 1), "SCALE": (1, 1, 1)}
_AUDIENCES: dict[str, Any] = {
    "both": "both",
    "firstpersononly": "first",
    "thirdpersononly": "third",
}


def make_copies(attributes: Mapping[str, int], accessors: Accessors) -> tuple[Copies, ...]:
    """A batch's scales are positive, so signs become half turns and a mirroring of the whole."""
    given = {
        name: accessors.floats(attributes[name], len(default), f"instances' {name}")
        for name, default in _COPY_DEFAULTS.items()
        if name in attributes
    }
    counts = set(map(len, given.values()))
    if len(counts) > 1:
        raise ValueError("the attributes of a node's instances differ in length")
    count = max(counts, default=1)
    positions, rotations, scales = (
        given.get(name, np.tile(np.float32(default), (count, 1)))  # type: ignore[arg-type]
        for name, default in _COPY_DEFAULTS.items()
    )
    if not (np.abs(rotations).sum(axis=1) > 1e-6).all():
        raise ValueError("the rotation of an instance is a zero quaternion")
    mirrored = (scales < 0).sum(axis=1, keepdims=True) % 2 == 1
    flipped = (scales < 0) ^ mirrored  # no axis, or two
    half_turned = flipped.any(axis=1, keepdims=True)
    axis, xyz, w = (~flipped).astype(np.float32), rotations[:, :3], rotations[:, 3:]
    turned = np.c_[w * axis + np.cross(xyz, axis), -(xyz * axis).sum(axis=1)]
    rotations = np.where(half_turned, turned, rotations)
    positions = np.where(mirrored, -positions, positions)
    return tuple(
        Copies(positions[rows], rotations[rows], np.abs(scales[rows]), side)
        for side in (False, True)
        if (rows := mirrored[:, 0] == side).any()
    )


def make_light(light: extension_schema.Light) -> ModelLight:
    """glTF gives candela or lux, of which a white surface shows one part in π."""
    spot, cone = light.spot, None
    if light.type == "spot":
        outer = min(2 * math.degrees(spot.outer_cone_angle), 180)
        cone = min(2 * math.degrees(spot.inner_cone_angle), outer), outer
    color, parallel = srgb_color(light.color), light.type == "directional"
    return ModelLight(color, light.intensity / math.pi, light.range or None, cone, parallel)


def make_humanoid(document: Document, places: Mapping[int, int]) -> Humanoid[int] | None:
    """VRM 0 faces -Z, gives its eyes in a left-handed space, and marks meshes and not nodes."""
    if new := document.extensions.vrm:
        bones = {name: bone.node for name, bone in new.humanoid.human_bones.items()}
        forward, eyes = -FORWARD, Vec3(*new.look_at.offset_from_head_bone)
        marks = {it.node: it.type for it in new.first_person.mesh_annotations}
    elif old := document.extensions.vrm0:
        bones = {it.bone: it.node for it in old.humanoid.human_bones}
        offset = old.first_person.first_person_bone_offset
        forward, eyes = FORWARD, Vec3(offset.x, offset.y, -offset.z)
        if old.first_person.first_person_bone not in (-1, bones.get("head")):
            eyes = ZERO  # they are measured from some other bone
        flags = {it.mesh: it.first_person_flag for it in old.first_person.mesh_annotations}
        marks = {i: flags[it.mesh] for i, it in enumerate(document.nodes) if it.mesh in flags}
    else:
        return None
    return Humanoid(
        {name: places[node] for name, node in bones.items() if node in places},
        forward,
        eyes if any(eyes) else None,
        {places[i]: _AUDIENCES.get(it.lower(), "auto") for i, it in marks.items() if i in places},
    )
