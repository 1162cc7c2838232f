"""The looks that a page has, with the arrays of those that are batches."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from otolith.assets import Points
from otolith.devices.browser import wire
from otolith.devices.browser.assets import SentAssets
from otolith.devices.browser.changes import SentArray
from otolith.render.describe import features_of, material_rows, sphere_of
from otolith.render.programs import VALUES_ROW
from otolith.scene import Look, Scene
from otolith.scene.instances import Column


@dataclass(slots=True)
class _SentColumn:
    array: SentArray = field(default_factory=SentArray)
    column: object = None
    revision: int = 0


class SentLooks:
    def __init__(self, scene: Scene, assets: SentAssets, cannot: Callable[[str], None]) -> None:
        self._looks, self._assets, self._cannot = scene.looks, assets, cannot
        self._stale = scene.looks.subscribe(moves=True)
        self._sent: dict[int, tuple[Look, object]] = {}
        self._batches: dict[Look, dict[Any, _SentColumn]] = {}

    def add_to(self, update: wire.Update) -> None:
        for look_id in self._stale:
            look, (old, made_from) = (
                self._looks.by_id[look_id],
                self._sent.pop(look_id, (None, None)),
            )
            if old and old is not look:
                update.gone_looks.append(look_id)
                self._batches.pop(old, None)
            if look:
                self._sent[look_id] = look, (makings := self._makings(look, update))
                if old is not look or makings != made_from:
                    update.looks.append(self._describe(look, update))
                if look.columns:
                    self._add_columns(look, look.columns, update)
        self._stale.clear()

    def close(self) -> None:
        self._looks.unsubscribe(self._stale)

    def _add_columns(self, look: Look, columns: dict[Any, Column], update: wire.Update) -> None:
        sent = self._batches.setdefault(look, {})
        for kind, column in columns.items():
            it = sent.get(kind) or sent.setdefault(kind, _SentColumn())
            if it.revision != column.revision or it.column is not column:
                it.column, it.revision = column, column.revision
                if patch := it.array.patch(column.array):
                    update.columns.append(wire.Column(look.id, kind, column.array.shape[1], patch))

    def _makings(self, look: Look, update: wire.Update) -> object:
        """Send what is new of its assets. Returns all else that `_describe` goes by."""
        mesh = look.mesh
        self._assets.mesh(mesh, update)
        for each in filter(None, look.material.maps):
            self._assets.texture(each.texture, update)
        return (
            (mesh.bounds, len(mesh.arrays), mesh.morphs, mesh.morphs and len(mesh.positions)),
            (isinstance(mesh, Points) and mesh.size, look.blends, len(look.columns or ())),
        )

    def _describe(self, look: Look, update: wire.Update) -> wire.Look:
        mesh, material, assets = look.mesh, look.material, self._assets
        if material.shader:
            self._cannot("a material's own GLSL, so it shows the material without it")
        return wire.Look(
            look.id,
            assets.mesh(mesh, update),
            [assets.texture(each.texture, update) if each else None for each in material.maps],
            int(features_of(look)),
            np.array(material_rows(look)[:VALUES_ROW], np.float32).tobytes(),
            material.double_sided,
            sphere_of(mesh),
            len(mesh.morphs),
        )
