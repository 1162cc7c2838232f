"""What a mesh collides as."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
import rapier3d as rapier
from numpy.typing import NDArray

from otolith.assets import Geometry, Mesh
from otolith.assets.hull import outermost
from otolith.physics.convert import to_vec3
from otolith.spatial import ZERO, Quat, Vec3, rotation_and_scale

Kind = Literal["auto", "box", "sphere", "convex", "mesh"]
Bulk: TypeAlias = Callable[[float], rapier.MassProperties]
"""Mass and inertia, given a density."""

_THINNEST = 1e-4
# With the one-sided flag, bodies fall through the backs of triangles.
_MESH_FLAGS = (
    rapier.TriMeshFlags.FIX_INTERNAL_EDGES_TWO_SIDED
    | rapier.TriMeshFlags.DELETE_DEGENERATE_TRIANGLES
)


@dataclass(frozen=True)
class Shape:
    surface: rapier.SharedShape
    bulk: Bulk | None
    """A mesh that only stands still needs none."""
    centre: Vec3
    """Where the shape's own origin lies."""
    thickness: float
    reach: float
    """The distance from the mesh's origin to the furthest corner of its box."""

    @property
    def volume(self) -> float:
        return self.bulk(1.0).mass if self.bulk else 0.0


def make_shape(
    mesh: Geometry, stretch: NDArray[np.float64], kind: Kind, moves: bool
) -> Shape | None:
    """The shape of a mesh under a 3×3 matrix, or None if there is nothing there to touch.

    "auto" is a primitive's exact shape; or else the hull of what `moves`, and the triangles of
    what does not. Raises ValueError where something flat needs a volume.
    """
    if not isinstance(mesh, Mesh) or not len(mesh.triangles):
        return None
    points = outermost(mesh) @ stretch.T
    low, high = points.min(axis=0), points.max(axis=0)
    half, centre = (high - low) / 2, Vec3(*((low + high) / 2).tolist())
    if np.sort(half)[1] < _THINNEST / 2:
        return None
    size = 2 * float(half.min()), float(np.linalg.norm(np.maximum(-low, high)))

    upright = np.allclose(stretch, np.diag(np.diag(stretch)), atol=1e-9 * half.max())
    ideal = (
        kind if kind in ("box", "sphere") else mesh.ideal if kind == "auto" and upright else None
    )
    if exact := _exact(ideal, np.maximum(half, _THINNEST), kind != "auto", stretch[1, 1] > 0):
        return Shape(exact, exact.mass_properties, centre, *size)

    convex = kind == "convex" or (kind == "auto" and (moves or mesh.ideal is not None))
    bulk = _bulk(points) if convex or moves else None
    if bulk and convex:
        return Shape(rapier.SharedShape.convex_hull(points), bulk, ZERO, *size)
    if moves and not bulk:
        raise ValueError("its mesh is flat. Give it some thickness, or pass collider='box'")
    vertices = np.ascontiguousarray(mesh.positions @ stretch.T, np.float32)
    triangles = mesh.triangles if np.linalg.det(stretch) >= 0 else mesh.triangles[:, ::-1]
    a, b, c = vertices[triangles].transpose(1, 0, 2)
    triangles = triangles[np.cross(b - a, c - a).any(axis=1)]
    if not len(triangles):
        return None
    return Shape(rapier.SharedShape.trimesh(vertices, triangles, _MESH_FLAGS), bulk, ZERO, *size)


def _exact(
    ideal: str | None, half: NDArray[np.float64], forced: bool, right_way_up: bool
) -> rapier.SharedShape | None:
    """A primitive with these half sizes, if it has kept its proportions."""
    x, y, z = half.tolist()
    shapes, radius = rapier.SharedShape, max(x, z)
    if ideal == "box":
        return shapes.cuboid(x, y, z)
    if ideal == "sphere" and (forced or min(x, y, z) > 0.96 * max(x, y, z)):
        return shapes.ball(max(x, y, z))
    if min(x, z) < 0.96 * radius:  # facets alone make a round shape's sides differ by less
        return None
    if ideal == "cylinder":
        return shapes.cylinder(y, radius)
    if ideal == "cone" and right_way_up:
        return shapes.cone(y, radius)
    if ideal == "capsule" and y >= radius:
        return shapes.capsule_y(y - radius, radius)
    return None


def _bulk(points: NDArray[np.float64]) -> Bulk | None:
    """That of their hull, unless they are flat.

    Rapier flattens faces that meet at a slight angle into one, which takes most of the volume from
    a lens. So it is given the points stretched round, and its answer is stretched back.
    """
    middle = points.mean(axis=0)
    offsets = points - middle
    spread, axes = np.linalg.eigh(offsets.T @ offsets / len(points))
    if spread[0] < max(_THINNEST**2 / 16, 1e-10 * spread[2]):
        return None
    back, growth = axes * np.sqrt(spread), float(np.sqrt(spread.prod()))
    round_ = rapier.SharedShape.convex_hull(offsets @ axes / np.sqrt(spread)).mass_properties(1.0)

    # Inertia does not stretch with a body, but its second moments do.
    turn = Quat(*round_.principal_inertia_local_frame.to_tuple())
    ways = back @ np.transpose([turn.apply(axis) for axis in np.eye(3).tolist()])
    inertia = np.array(to_vec3(round_.principal_inertia))
    moments, principal = np.linalg.eigh(growth * ways * (inertia.sum() / 2 - inertia) @ ways.T)
    centre = Vec3(*(middle + back @ to_vec3(round_.local_com)).tolist())
    volume, inertias = growth * round_.mass, Vec3(*(moments.sum() - moments).tolist())
    frame = rotation_and_scale(principal)[0]
    return lambda density: rapier.MassProperties(
        centre, density * volume, inertias * density, frame
    )


def ball(radius: float) -> Shape:
    exact = rapier.SharedShape.ball(radius)
    return Shape(exact, exact.mass_properties, ZERO, 2 * radius, radius)


def pillar(radius: float, height: float) -> Shape:
    """A capsule that stands on its origin."""
    exact = rapier.SharedShape.capsule_y(max(height / 2 - radius, 0.0), radius)
    return Shape(exact, exact.mass_properties, Vec3(0.0, height / 2, 0.0), 2 * radius, height)
