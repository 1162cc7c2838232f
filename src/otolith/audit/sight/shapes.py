"""The scene's meshes and batches as the kernels take them, now and a frame ago."""

import math
from weakref import WeakKeyDictionary

import numpy as np

from otolith.assets import Geometry, Mesh
from otolith.audit.sight.casting import Body, Copies
from otolith.audit.sight.census import FAINTEST
from otolith.audit.sight.tree import Singles, fitted_boxes, sorted_in_space
from otolith.audit.trace import Floats
from otolith.scene import Appearance, Survey

# Read-only, as the scene's own are. Numba would compile the kernels again for any other kind.
_NO_ROWS = np.frombuffer(b"", np.float32).reshape(0, 3)
_ONE_COPY = np.frombuffer(bytes(12), np.float32).reshape(1, 3), _NO_ROWS, _NO_ROWS
_DOTS_A_LINE, _LINE_WIDTH, _MOST_DOTS = 16, 0.02, 50_000


class Shape:
    """One mesh. Lines and points become dots."""

    def __init__(self) -> None:
        self.triangles = np.zeros((0, 3), np.uint32)
        self._source: tuple[object, object] = None, None

    def update(self, mesh: Geometry) -> None:
        triangles = mesh.triangles if isinstance(mesh, Mesh) else None
        source, last = (mesh.positions, triangles), self._source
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
    def __init__(self, survey: Survey) -> None:
        self._survey = survey
        self._shapes = WeakKeyDictionary[Geometry, Shape]()
        self._reaches = np.zeros(0)
        self._restless: set[int] = set()  # batches, and meshes that have changed of late
        self._before: dict[int, tuple[Geometry, Singles, Copies]] = {}
        self._still: dict[int, tuple[Copies, Copies, Body, float]] = {}

    def remember(self) -> None:
        """Keep what may be about to change."""
        self._take_news()
        self._before = {}
        looks = {it: look for it in self._restless if (look := self._survey.appearance(it))}
        for number, look in looks.items():
            positions, rotations, scales = map(_frozen_copy, _copies(look))
            self._before[number] = look.mesh, look.mesh.positions, (positions, rotations, scales)
        self._restless = {number for number, look in looks.items() if look.copies}

    def reaches(self) -> Floats:
        """How far each look goes from its node's origin. Zero for one that is looked through."""
        self._take_news()
        return self._reaches

    def of(self, number: int) -> tuple[Copies, Copies, Body, float]:
        """The last arguments of `cast`."""
        if known := self._still.get(number):
            return known
        look = self._survey.appearance(number)
        assert look
        if (shape := self._shapes.get(mesh := look.mesh)) is None:
            shape = self._shapes[mesh] = Shape()
        shape.update(mesh)
        copies = copies_before = _copies(look)
        positions_before = shape.positions
        if (before := self._before.get(number)) and before[0] is mesh:
            _, vertices, arrays = before
            if vertices is not mesh.positions and len(vertices) == len(mesh.positions):
                positions_before = _points(mesh, vertices)
            if list(map(len, arrays)) == list(map(len, copies)):
                copies_before = arrays
        body = shape.positions, positions_before, shape.triangles, shape.boxes
        arguments = copies, copies_before, body, shape.dot_radius
        if not (look.copies or before):
            self._still[number] = arguments
        return arguments

    def _take_news(self) -> None:
        for number in self._survey.changed_looks():
            self._still.pop(number, None)
            if number >= len(self._reaches):
                self._reaches = np.resize(self._reaches, 2 * number + 1)
            if look := self._survey.appearance(number):
                reach = math.inf if look.copies else math.hypot(*np.abs(look.mesh.bounds).max(0))
                self._reaches[number] = reach + 1e-9 if look.material.opacity >= FAINTEST else 0
                self._restless.add(number)


def _copies(look: Appearance) -> Copies:
    if not (it := look.copies):
        return _ONE_COPY
    return it["positions"], it.get("rotations", _NO_ROWS), it.get("scales", _NO_ROWS)


def _frozen_copy(rows: Singles) -> Singles:
    return np.frombuffer(rows.tobytes(), np.float32).reshape(rows.shape)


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
    return _frozen_copy(vertices[:: len(vertices) // _MOST_DOTS + 1])
