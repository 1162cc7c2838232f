"""The scene's looks as the kernels need them: a record each, with its assets on the GPU."""

import math
import struct
from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from otolith.assets import Points
from otolith.render import gl
from otolith.render.context import Context
from otolith.render.describe import code_of, features_of, material_rows, sphere_of
from otolith.render.members import NODE_TEXELS
from otolith.render.programs import (
    COLUMN_SAMPLERS,
    LOOK_SAMPLERS,
    MATERIAL_ROWS,
    UNITS,
    Code,
    Feature,
    Programs,
)
from otolith.render.texels import ColumnUpload, MorphUpload
from otolith.render.uploads import MeshUpload, TextureUpload, WeldedMeshUpload
from otolith.scene import Look, Scene
from otolith.scene.transforms import Records

RECORD = np.dtype(
    [
        ("centre", "f8", 3),
        ("radius", "f8"),
        ("corners", "u4"),
        ("members", "i4"),  # of a batch; -1 for plain nodes
        ("blends", "?"),
        ("casts_shadow", "?"),
        ("double_sided", "?"),
        ("skinned", "?"),
        ("texels", "i4"),  # that each of its nodes takes in the stream
        ("morphs", "i4"),
        ("morph_reach", "f4"),
        ("positions", "i8"),  # the address of a batch's positions
        ("variant", "u4"),  # its row in the catalogue's `programs`
        ("mode", "u4"),
        ("vertex_array", "u4"),
        ("textures", "u4", len(LOOK_SAMPLERS)),
        ("material_rows", "u4"),
        ("material", "f4", (MATERIAL_ROWS, 4)),
    ],
    align=True,
)

_EXTENT = struct.Struct("4dI")  # a record's first three fields
_MODES = {
    "triangles": gl.TRIANGLES,
    "lines": gl.LINES,
    "line_strip": gl.LINE_STRIP,
    "points": gl.POINTS,
}
_COLOR_MAPS = (0, 4)  # the other maps hold data, to which sRGB's curve does not apply
_MOST_WELDED = 1024  # vertices
_UNLIT_SCENE_FEATURES = Feature.UNDERWATER | Feature.FOG | Feature.PANORAMA  # which colours fog


class Upload(Protocol):
    name: int

    def sync(self) -> None: ...
    def release(self) -> None: ...


@dataclass(eq=False, slots=True)
class _Entry:
    look: Look
    layout: object
    """What its record was made from, besides the look's extent."""
    uploads: list[tuple[Hashable, Upload]] = field(default_factory=list)


class Catalogue:
    def __init__(self, context: Context, programs: Programs, scene: Scene) -> None:
        self._context, self._compiler, self._scene = context, programs, scene
        self._any_program = programs.link("sky")  # moderngl wants one for each vertex array
        self._uploads: dict[Hashable, Upload] = {}
        self._users = Counter[Hashable]()
        self._entries: dict[int, _Entry] = {}
        self._variants: dict[tuple[Feature, Code], int] = {}
        self._scene_features = Feature(0)
        self.programs = np.zeros((0, 2, 4), np.uint32)
        """For each variant, for colour and for depth only: a `Program`, and its features."""
        self.stale = scene.looks.subscribe()
        self.records: Records = np.zeros(64, RECORD)
        self.order = np.zeros(0, np.int32)
        """The looks in use, in the order that needs the fewest changes of state."""
        self.members = 0
        """Of all the batches together."""

    def set_scene_features(self, features: Feature) -> None:
        if features != self._scene_features:
            self._scene_features = features
            self.choose_programs()

    def choose_programs(self) -> None:
        for variant, row in self._variants.items():
            self.programs[row] = self._programs_for(*variant)

    def sync(self) -> None:
        """A look whose arrays have only taken new values keeps its record and its turn."""
        looks, changed = self._scene.looks.by_id, []
        for look_id in self.stale:
            entry, look = self._entries.get(look_id), looks[look_id]
            if entry and entry.look is look and entry.layout == self._layout(look):
                for _, upload in entry.uploads:
                    upload.sync()
                self._measure(look)
                if look.material.shader:
                    self._write_material(look)
            else:
                changed.append(look_id)
        if changed:
            self._rewrite(changed)
        self.stale.clear()

    def close(self) -> None:
        self._scene.looks.unsubscribe(self.stale)

    def _rewrite(self, look_ids: list[int]) -> None:
        looks = self._scene.looks.by_id
        for new in filter(None, (looks[it] for it in look_ids)):
            self._compiler.prepare(code_of(new.material))  # first, since it can fail
        if len(looks) > len(self.records):
            self.records = np.concatenate([self.records, np.zeros(len(looks), RECORD)])
        old = [self._entries.pop(it) for it in look_ids if it in self._entries]
        for look_id in look_ids:
            if look := looks[look_id]:
                entry = self._entries[look_id] = _Entry(look, self._layout(look))
                self.records[look_id] = self._record(entry)
                self._measure(look)
                self._write_material(look)
        for key, upload in (each for entry in old for each in entry.uploads):
            self._users[key] -= 1
            if not self._users[key]:
                del self._users[key], self._uploads[key]
                upload.release()

        live = np.fromiter(self._entries, np.int32, len(self._entries))
        records = self.records
        self.order = live[np.lexsort((records["textures"][live, 0], records["variant"][live]))]
        self.members = int(np.maximum(records["members"][live], 0).sum())

    def _layout(self, look: Look) -> object:
        """It also holds a batch's columns, into which the record's address points."""
        mesh, columns = look.mesh, look.columns
        return (
            (len(mesh.arrays), look.blends, isinstance(mesh, Points) and mesh.size),
            mesh.morphs and (mesh.arrays["morphs"].shape, mesh.morph_reach),
            [each.texture.pixels.shape for each in look.material.maps if each],
            columns and (*columns.values(), _is_worth_welding(look)),
        )

    def _measure(self, look: Look) -> None:
        mesh, columns = look.mesh, look.columns
        *centre, radius = sphere_of(mesh)
        radius += shader.reach if (shader := look.material.shader) else 0
        if columns:
            largest = columns["scales"].largest if "scales" in columns else 1
            radius = (radius + math.hypot(*centre)) * largest
        triangles = mesh.arrays.get("triangles")
        corners = len(mesh.positions) if triangles is None else triangles.size
        _EXTENT.pack_into(self.records, look.id * RECORD.itemsize, *centre, radius, corners)

    def _record(self, entry: _Entry) -> tuple[object, ...]:
        look, context = entry.look, self._context
        mesh, material, features = look.mesh, look.material, features_of(look)
        variant = self._variant(features, code_of(material))
        skinned, morphed = Feature.SKINNED in features, Feature.MORPHED in features
        textures = [0] * len(LOOK_SAMPLERS)
        for unit, each in enumerate(material.maps):
            if each:
                key = each.texture, unit in _COLOR_MAPS, unit == 0 and material.alpha == "distance"
                textures[unit] = self._use(entry, key, TextureUpload, context, *key)
        if morphed:
            textures[UNITS["morphs"]] = self._use(entry, (mesh,), MorphUpload, context, mesh)

        upload = WeldedMeshUpload if _is_worth_welding(look) else MeshUpload
        members, address = -1, 0
        if columns := look.columns:
            positions = columns["positions"].array
            members, address = len(positions), positions.ctypes.data
            for kind in COLUMN_SAMPLERS:
                if column := columns.get(kind):
                    textures[UNITS[kind]] = self._use(entry, column, ColumnUpload, context, column)
        return (
            *(0, 0, 0, members, look.blends, mesh.mode == "triangles", material.double_sided),
            *(skinned, NODE_TEXELS + (skinned or morphed), len(mesh.morphs) * morphed),
            *(mesh.morph_reach, address, variant, _MODES[mesh.mode]),
            self._use(entry, (mesh, upload), upload, context, mesh, self._any_program),
            *(textures, 0, 0),
        )

    def _write_material(self, look: Look) -> None:
        rows, record = material_rows(look), self.records[look.id]
        record["material_rows"], record["material"][: len(rows)] = len(rows), rows

    def _variant(self, features: Feature, code: Code) -> int:
        if (features, code) not in self._variants:
            self.programs = np.append(self.programs, [self._programs_for(features, code)], axis=0)
            self._variants[features, code] = len(self._variants)
        return self._variants[features, code]

    def _programs_for(self, features: Feature, code: Code) -> NDArray[np.uint32]:
        unlit = Feature.UNLIT in features
        features |= self._scene_features & (_UNLIT_SCENE_FEATURES if unlit else ~Feature(0))
        both = (self._compiler.surface(features, code, depth_only=it) for it in (False, True))
        return np.array([(*program, features) for program in both], np.uint32)

    def _use(
        self, entry: _Entry, key: Hashable, make: Callable[..., Upload], *arguments: object
    ) -> int:
        """The GPU's name for an asset, uploaded as it now is and kept while a look uses it."""
        upload = self._uploads.get(key)
        if upload is None:
            upload = self._uploads[key] = make(*arguments)
        upload.sync()
        self._users[key] += 1
        entry.uploads.append((key, upload))
        return upload.name


def _is_worth_welding(look: Look) -> bool:
    """A user's vertex code may tell corners apart by their numbers."""
    small = look.mesh.mode == "triangles" and len(look.mesh.positions) <= _MOST_WELDED
    return bool(look.columns and small and not code_of(look.material).vertex)
