"""The scene's meshes and batches as the kernels take them, now and a frame ago."""

import math
from weakref import WeakKeyDictionary

import numpy as np

from otolith.assets import Geometry, Mesh
from otolith.assets.asset import read_only
from otolith.audit.sight.casting import Body, Copies
from otolith.audit.sight.census import FAINTEST
from otolith.audit.sight.tree import Singles, fitted_boxes, sorted_in_space
from otolith.scene import Look, Scene
from otolith.scene.transforms import Doubles

_NO_ROWS = np.zeros((0, 3), np.float32)
_ONE_COPY = np.zeros((1, 3), np.float32), _NO_ROWS, _NO_ROWS
_OPTIONAL = "rotations", "scales"
_DOTS_A_LINE, _LINE_WIDTH, _MOST_DOTS = 16, 0.02, 50_000


class Shape:
    """One mesh. Lines and points become dots."""

    def __init__(self) -> None:
        self.triangles = np.zeros((0, 3), np.uint32)
        self._source: tuple[object, object] = None, None

    def update(self, mesh: Geometry) -> None:
        source, last = (mesh.positions, mesh.arrays.get("triangles")), self._source
        if source[0] is last[0] and source[1] is last[1]:
            return
        self._source, self.positions = source, _points(mesh, mesh.positions)
        if isinstance(mesh, Mesh):
            if source[1] is not last[1]:
                self.triangles = sorted_in_space(mesh.positions, mesh.triangles)
            self.dot_radius = 0.0
        else:  # each dot makes up for those that were left out
            share = min(len(self.positions) / max(len(mesh.positions), 1), 1) or 1
            self.dot_radius = getattr(mesh, "size", _LINE_WIDTH) / 2 / share**0.5
        self.boxes = fitted_boxes(self.positions, self.triangles)


class Shapes:
    def __init__(self, scene: Scene) -> None:
        self._looks, self._news = scene.looks, scene.looks.subscribe()
        self._shapes = WeakKeyDictionary[Geometry, Shape]()
        self._reaches = np.zeros(0)
        self._restless: set[int] = set()  # batches, and meshes that have changed of late
        self._before: dict[int, tuple[Look, Singles, Copies]] = {}

    def remember(self) -> None:
        """Keep what may be about to change."""
        self._take_news()
        looks, self._before = filter(None, map(self._looks.by_id.__getitem__, self._restless)), {}
        for look in looks:
            positions, rotations, scales = _copies(look)
            copies = positions.copy(), rotations.copy(), scales.copy()
            self._before[look.id] = look, look.mesh.positions, copies
        self._restless = {number for number, (look, *_) in self._before.items() if look.columns}

    def reaches(self) -> Doubles:
        """How far each look goes from its node's origin. Zero for one that is looked through."""
        self._take_news()
        return self._reaches

    def of(self, look: Look) -> tuple[Copies, Copies, Body, float]:
        """The last arguments of `cast`."""
        if (shape := self._shapes.get(mesh := look.mesh)) is None:
            shape = self._shapes[mesh] = Shape()
        shape.update(mesh)
        copies = copies_before = _copies(look)
        positions_before = shape.positions
        if (before := self._before.get(look.id)) and before[0] is look:
            _, vertices, arrays = before
            if vertices is not mesh.positions and len(vertices) == len(mesh.positions):
                positions_before = _points(mesh, vertices)
            if list(map(len, arrays)) == list(map(len, copies)):
                copies_before = arrays
        body = shape.positions, positions_before, shape.triangles, shape.boxes
        return copies, copies_before, body, shape.dot_radius

    def close(self) -> None:
        self._looks.unsubscribe(self._news)

    def _take_news(self) -> None:
        looks = self._looks.by_id
        if len(looks) > len(self._reaches):
            self._reaches = np.resize(self._reaches, 2 * len(looks))
        while self._news:
            if look := looks[self._news.pop()]:
                reach = math.inf if look.columns else math.hypot(*np.abs(look.mesh.bounds).max(0))
                self._reaches[look.id] = reach + 1e-9 if look.material.opacity >= FAINTEST else 0
                self._restless.add(look.id)


def _copies(look: Look) -> Copies:
    if not (columns := look.columns):
        return _ONE_COPY
    rotations, scales = (columns[it].array if it in columns else _NO_ROWS for it in _OPTIONAL)
    return columns["positions"].array, rotations, scales


def _points(mesh: Geometry, vertices: Singles) -> Singles:
    """A mesh's vertices as they are, or the dots that stand for points or lines."""
    if mesh.mode == "triangles":
        return vertices
    if mesh.mode != "points":
        step = 2 if mesh.mode == "lines" else 1
        starts, stops = vertices[:-1:step, None], vertices[1::step, None]
        count = min(max(_MOST_DOTS // max(len(starts), 1), 1), _DOTS_A_LINE)
        shares = (np.arange(count, dtype=np.float32)[:, None] + 0.5) / count
        vertices = np.reshape(starts + (stops - starts) * shares, (-1, 3))
    return read_only(np.array(vertices[:: len(vertices) // _MOST_DOTS + 1], np.float32))
