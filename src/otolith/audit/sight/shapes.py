"""The scene's meshes and batches as the kernels take them, now and a frame ago."""

from weakref import WeakKeyDictionary

import numpy as np

from otolith.assets import Geometry, Mesh
from otolith.assets.asset import read_only
from otolith.audit.sight.casting import Copies
from otolith.audit.sight.tree import Singles, fitted_boxes, sorted_in_space
from otolith.scene import Look, Scene

_NO_ROWS = np.zeros((0, 3), np.float32)
_ONE_COPY = Copies(np.zeros((1, 3), np.float32), _NO_ROWS, _NO_ROWS)
_DOTS_A_LINE, _LINE_WIDTH, _MOST_DOTS = 16, 0.02, 50_000


class Shape:
    """One mesh. Lines and points become dots."""

    def __init__(self) -> None:
        self.triangles = np.zeros((0, 3), np.uint32)
        self._source: tuple[object, object] = None, None

    def update(self, mesh: Geometry) -> "Shape":
        source, last = (mesh.positions, mesh.arrays.get("triangles")), self._source
        if source[0] is last[0] and source[1] is last[1]:
            return self
        self._source, (low, high) = source, mesh.bounds
        if isinstance(mesh, Mesh) and len(mesh.triangles):
            self.positions, self.dot_radius = mesh.positions, 0.0
            if source[1] is not last[1]:
                size = max(*(high - low), 1e-30)
                self.triangles = sorted_in_space(mesh.positions, mesh.triangles, low[:], size)
            self.boxes = fitted_boxes(self.positions, self.triangles)
        else:
            dots, self.triangles = _dots(mesh), self.triangles[:0]
            stride = len(dots) // _MOST_DOTS + 1
            self.positions = read_only(np.array(dots[::stride], np.float32))
            self.dot_radius = getattr(mesh, "size", _LINE_WIDTH) / 2 * stride**0.5
            self.boxes = np.zeros((2, 6), np.float32)
        return self


class Shapes:
    def __init__(self, scene: Scene) -> None:
        self._looks, self._changed = scene.looks, scene.looks.subscribe()
        self._shapes = WeakKeyDictionary[Geometry, Shape]()
        self._batches: set[int] = set()
        self._before: dict[int, tuple[Look, Singles, Copies]] = {}

    def remember(self) -> None:
        """Keep what may be about to change: batches, and meshes that have changed of late."""
        by_id, self._before = self._looks.by_id, {}
        for number in self._changed | self._batches:
            self._batches.discard(number)
            if look := by_id[number]:
                copies = Copies(*(it.copy() for it in _copies(look)))
                self._before[number] = look, self._shape(look).positions, copies
                self._batches |= {number} if look.columns else set()
        self._changed.clear()

    def of(self, look: Look) -> tuple[Shape, Singles, Copies, Copies]:
        """Its shape, where its vertices were, and its copies now and then."""
        shape, copies = self._shape(look), _copies(look)
        then, positions, before = self._before.get(look.id, (None, shape.positions, copies))
        if then is not look or len(positions) != len(shape.positions):
            positions = shape.positions
        if then is not look or list(map(len, before)) != list(map(len, copies)):
            before = copies
        return shape, positions, copies, before

    def close(self) -> None:
        self._looks.unsubscribe(self._changed)

    def _shape(self, look: Look) -> Shape:
        if (shape := self._shapes.get(look.mesh)) is None:
            shape = self._shapes[look.mesh] = Shape()
        return shape.update(look.mesh)


def _copies(look: Look) -> Copies:
    if not (columns := look.columns):
        return _ONE_COPY
    return Copies(*(columns[it].array if it in columns else _NO_ROWS for it in Copies._fields))


def _dots(mesh: Geometry) -> Singles:
    ends = mesh.positions
    if mesh.mode in ("points", "triangles"):
        return ends if mesh.mode == "points" else ends[:0]
    step = 2 if mesh.mode == "lines" else 1
    starts, stops = ends[:-1:step, None], ends[1::step, None]
    count = min(max(_MOST_DOTS // max(len(starts), 1), 1), _DOTS_A_LINE)
    shares = (np.arange(count, dtype=np.float32)[:, None] + 0.5) / count
    return np.reshape(starts + (stops - starts) * shares, (-1, 3))
