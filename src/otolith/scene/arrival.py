"""A model that loads in the background. It is put in the scene a step at a time, hidden."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from otolith.assets import Asset, Blueprint, Mesh
from otolith.assets.formats import read_model
from otolith.assets.hull import outermost
from otolith.assets.plain import PLAIN_FORMATS
from otolith.assets.tiles import cut_into_tiles
from otolith.scene.loading import A_FRAME, Loading, Steps
from otolith.scene.model import Model
from otolith.scene.options import NodeOptions, apply_options

if TYPE_CHECKING:
    from otolith.scene.scene import Scene

_AN_UPLOAD, _A_BYTE, _SLICE = 50e-6, 1e-9, 2**20
_TILE = 2048  # triangles. Rapier holds Python's lock while it makes a shape, about 1 µs for each.


class _Content(NamedTuple):
    blueprint: Blueprint
    assets: list[Asset]
    tiles: dict[Mesh, list[Mesh]]


def load_gradually(
    scene: "Scene", path: Path, root: Path | None, name: str, options: NodeOptions
) -> Loading[Model]:
    read, place = partial(_read, path, root, options), partial(_place, scene, name, options)
    by_trimesh = path.suffix.lower() in PLAIN_FORMATS  # whose readings are full of cycles
    return scene.loader.start(path.name, read, place, freezes=not by_trimesh)


def _read(path: Path, root: Path | None, options: NodeOptions) -> _Content:
    blueprint = read_model(path, root)
    parts = (part for node in blueprint.nodes for part in node.parts)
    assets = list({it: None for part in parts for it in (part.mesh, *part.material.assets)})
    for asset in assets:
        asset.arrived = 0.0
    large = [it for it in assets if isinstance(it, Mesh) and len(it.triangles) > _TILE]
    tiles = {}
    if options.get("mass") or options.get("grabbable") or options.get("trigger"):
        for mesh in large:
            outermost(mesh)  # which it remembers
    elif options.get("solid"):
        tiles = {mesh: cut_into_tiles(mesh, _TILE) for mesh in large}
    return _Content(blueprint, assets, tiles)


def _place(
    scene: "Scene", name: str, options: NodeOptions, content: _Content
) -> Steps[Model | None]:
    model = Model(scene, name)
    try:
        for cost in _build(model, content, options):
            yield cost
            if model.removed:
                return None
    except BaseException:
        if not model.removed:
            model.remove()
        raise
    model.visible = options.get("visible", True)
    return model


def _build(model: Model, content: _Content, options: NodeOptions) -> Steps[None]:
    model.visible = False
    yield from model.populating(content.blueprint)
    for asset in content.assets:
        slices = asset.nbytes // _SLICE + 1
        for part in range(1, slices + 1):
            asset.arrive(part / slices)
            yield _AN_UPLOAD + _A_BYTE * asset.nbytes / slices
    yield A_FRAME  # so that it is all on the GPU before it can be seen
    apply_options(model, {**options, "visible": False})
    if bodies := model._scene.physics.registry.bodies:
        yield from bodies.building(model, content.tiles)
