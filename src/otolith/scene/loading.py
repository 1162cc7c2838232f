"""Models that load while the frames go on.

A thread reads the file. Then each frame takes a few steps of putting it in the scene, hidden. The
steps are paced by estimates of their cost and not by a clock, so the only thing that a replay needs
to be told is the frame on which each reading was taken up.
"""

import gc
from collections import deque
from collections.abc import Generator
from concurrent.futures import Future
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from otolith.assets import Asset, Blueprint, Mesh
from otolith.assets.background import in_background
from otolith.assets.formats import read_model
from otolith.assets.plain import PLAIN_FORMATS
from otolith.assets.tiles import cut_into_tiles
from otolith.scene.model import Model
from otolith.scene.options import NodeOptions, apply_options
from otolith.signals import Signal

if TYPE_CHECKING:
    from otolith.scene.scene import Scene

Steps: TypeAlias = Generator[float, None, None]
"""Yields about how many seconds each step takes, with the uploading that follows from it."""

_A_FRAME = 0.0015
_AN_UPLOAD, _A_BYTE, _SLICE = 50e-6, 1e-9, 2**20
_TILE = 2048  # triangles. Rapier holds Python's lock while it makes a shape, about 1 µs for each.


class Loading:
    """What `scene.load_in_background` returns. A task can await it, and gets the model."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.done = False
        self.model: Model | None = None
        """None until it is done, and afterwards if it failed or was cancelled."""
        self.on_done = Signal[Model]()
        """The model has appeared."""
        self._error: Exception | None = None
        self._awaited = 0
        self._steps: Steps | None = None

    def __repr__(self) -> str:
        return f"<Loading {self.path.name!r}{', done' * self.done}>"

    def __await__(self) -> Generator[None, None, Model | None]:
        self._awaited += 1
        try:
            while not self.done:
                yield
        finally:
            self._awaited -= 1
        if self._error:
            raise self._error
        return self.model

    def cancel(self) -> None:
        """Give it up, if it is not done. Nothing of it stays in the scene."""
        self.done = True
        if self._steps:
            self._steps.close()


class _Content(NamedTuple):
    blueprint: Blueprint
    assets: list[Asset]
    tiles: dict[Mesh, list[Mesh]]


class Loader:
    """Models appear in the order in which they were asked for."""

    def __init__(self, scene: "Scene") -> None:
        self._scene = scene
        self._queue = deque[tuple[Loading, Future[_Content], Steps]]()
        self.taken = 0
        """How many readings have been taken up."""

    def start(self, path: Path, root: Path | None, name: str, options: "NodeOptions") -> Loading:
        loading, is_solid = Loading(path), bool(options.get("solid"))
        last = self._queue[-1][1] if self._queue else None
        reading = in_background(lambda: _read(path, root, is_solid), after=last)
        self._queue.append((loading, reading, self._place(loading, reading, name, options)))
        return loading

    def cancel(self) -> None:
        for loading, _, _ in self._queue:
            loading.cancel()

    def advance(self, until: int | None) -> None:
        """`until` is what `taken` must reach, by waiting if need be. None waits for nothing."""
        if until is None and self._queue:
            self._keep_from_collector()
        spent = 0.0
        while self._queue and spent < _A_FRAME:
            loading, reading, steps = self._queue[0]
            if not loading._steps:
                if not (reading.done() if until is None else self.taken < until):
                    return
                loading._steps, self.taken = steps, self.taken + 1
            try:
                cost = None if loading.done else next(steps, None)
            except Exception as error:
                loading._error, loading.done = error, True
                if not loading._awaited:  # or nobody would ever hear of it
                    raise
                continue
            if cost is not None:
                spent += cost
                continue
            self._queue.popleft()
            loading.done, loading._steps = True, None
            if loading.model:
                loading.on_done.emit(loading.model)

    def _keep_from_collector(self) -> None:
        """So many new objects would set off a full collection, of 30 ms for 2,000 meshes. Frozen a
        frame's worth at a time, they join what the app froze at the start. trimesh's readings are
        left alone, since only the collector can free them."""
        readings = (loading for loading, reading, _ in self._queue if not reading.done())
        if not any(it.path.suffix.lower() in PLAIN_FORMATS for it in readings):
            gc.collect()
            gc.freeze()

    def _place(
        self, loading: Loading, reading: Future[_Content], name: str, options: "NodeOptions"
    ) -> Steps:
        content = reading.result()
        model = Model(self._scene, name)
        try:
            for cost in self._build(model, content, options):
                yield cost
                if model.removed:
                    return
        except BaseException:
            if not model.removed:
                model.remove()
            raise
        model.visible = options.get("visible", True)
        loading.model = model

    def _build(self, model: Model, content: _Content, options: "NodeOptions") -> Steps:
        model.visible = False
        yield from model.populating(content.blueprint)
        for asset in content.assets:
            slices = asset.nbytes // _SLICE + 1
            for part in range(1, slices + 1):
                asset.arrive(part / slices)
                yield _AN_UPLOAD + _A_BYTE * asset.nbytes / slices
        yield _A_FRAME  # so that it is all on the GPU before it can be seen
        apply_options(model, {**options, "visible": False})
        if bodies := self._scene.physics.registry.bodies:
            yield from bodies.building(model, content.tiles)


def _read(path: Path, root: Path | None, is_solid: bool) -> _Content:
    blueprint = read_model(path, root)
    assets: dict[Asset, None] = {}
    for part in (part for node in blueprint.nodes for part in node.parts):
        assets[part.mesh] = None
        assets |= {each.texture: None for each in part.material.maps if each}
    for asset in assets:
        asset.arrived = 0.0
    large = [it for it in assets if isinstance(it, Mesh) and len(it.triangles) > _TILE]
    tiles = {mesh: cut_into_tiles(mesh, _TILE) for mesh in large if is_solid}
    return _Content(blueprint, list(assets), tiles)
