"""Shows any model: an object is framed in front of you, and a level is stood in."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

import otolith as ot
from otolith.spatial import UP

_LEVEL_WIDTH = 6.0
_LEVEL_FLOOR = 20.0  # square metres
_HEADROOM = 1.9
_OPEN_AIR = 3.0  # a view of nothing at all is worth this many metres
_HEADINGS = range(0, 360, 45)


def build(path: Path, *, level: bool | None = None, animation: str | None = None) -> ot.App:
    app = ot.App()
    model = app.scene.load(path)
    if animation and animation not in model.animations:
        known = ", ".join(model.animations) or "none"
        raise ot.OtolithError(f"{path} has no animation {animation!r}. It has {known}.")
    if model.animations:
        model.play(animation)
    low, high = model.bounds
    wide = min(high.x - low.x, high.z - low.z) >= _LEVEL_WIDTH
    if level or (level is None and wide):
        points, area = _floor_points(model)
        if area > (0 if level else _LEVEL_FLOOR):
            model.solid = True
            _stand(app, points)
            return app
    size = low.distance(high) or 1.0
    scale = model.scale = 1.5 / size
    if model.humanoid and model.humanoid.forward.z < 0:
        model.rotate(yaw=180)
    model.position = ot.Vec3(0, 1.4, -1.4) - model.rotation.apply(low.lerp(high, 0.5) * scale)
    for light in model.walk():
        if isinstance(light, ot.Light) and not light.parallel:  # so that it looks as it did
            light.intensity = min(light.intensity * scale**2, 1e9)
            light.reach = light.reach and light.reach * scale
    return app


def _floor_points(model: ot.Model) -> tuple[NDArray[np.float64], float]:
    """Points on its largest floor, from the middle outward, and that floor's area."""
    corners = [
        node.world_vertices[node.mesh.triangles]
        for node in model.walk()
        if isinstance(node.mesh, ot.Mesh) and not isinstance(node, ot.Batch)
    ]
    triangles = np.concatenate(corners) if corners else np.zeros((0, 3, 3))
    normals = np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])
    areas = np.linalg.norm(normals, axis=1) / 2
    low, high = model.bounds
    is_lid = triangles[:, 0, 1] > low.y + max(0.9 * (high.y - low.y), _HEADROOM)
    level = (normals[:, 1] > 1.96 * areas) & ~is_lid
    if not level.any():
        return np.zeros((0, 3)), 0.0
    centres, weights = triangles[level].mean(axis=1), areas[level]
    storeys = np.unique(np.round(centres[:, 1] / 0.5), return_inverse=True)[1]
    main = storeys == np.bincount(storeys, weights).argmax()
    middle = np.average(centres[main], axis=0, weights=weights[main])
    outward = np.argsort(np.linalg.norm(centres[main] - middle, axis=1))
    return np.vstack([middle, centres[main][outward]]), float(weights.sum())


def _stand(app: ot.App, points: NDArray[np.float64]) -> None:
    """At the first point that has a floor and room to stand, facing the longest view."""
    cast = app.physics.raycast

    def view(point: ot.Vec3, heading: float) -> float:
        hit = cast(point + UP * 1.5, ot.Quat.from_euler(heading).apply((0, 0, -1)))
        return hit.distance if hit else _OPEN_AIR

    def has_room(point: ot.Vec3) -> bool:
        knee = point + UP * 0.3
        clear = not cast(knee, UP, _HEADROOM) and min(view(point, it) for it in _HEADINGS) > 0.5
        return clear and bool(cast(knee, -UP, 0.6))

    places = [ot.Vec3(*point) for point in points[:500].tolist()]
    place = next(filter(has_room, places), places[0])
    app.player.teleport(place, heading=max(_HEADINGS, key=lambda it: view(place, it)))
