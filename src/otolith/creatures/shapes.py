"""Modelling an animal from curves: sheets, fins, and joining them into one mesh."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.interpolate import CubicSpline
from scipy.spatial import KDTree

import otolith as ot

Array: TypeAlias = NDArray[np.float64]


@dataclass(frozen=True)
class Part:
    """A piece of a mesh. Each of the last three has a row for each vertex, or one for them all."""

    positions: Array
    triangles: NDArray[np.uint32]
    colors: ArrayLike = (1.0, 1.0, 1.0)
    uvs: ArrayLike = (0.0, 0.0)
    weights: ArrayLike = (1.0,)
    """How much it follows each joint of the skeleton."""

    def mirrored(self) -> "Part":
        """Its twin, on the other side of x = 0."""
        return replace(
            self, positions=self.positions * (-1, 1, 1), triangles=self.triangles[:, ::-1]
        )


def curve(rows: ArrayLike, at: ArrayLike) -> Array:
    """A smooth curve through rows of (place, values...). Its ends hold beyond them."""
    table = np.asarray(rows, float)
    places = np.clip(at, table[0, 0], table[-1, 0])
    values: Array = CubicSpline(table[:, 0], table[:, 1:], bc_type="natural")(places)
    return np.moveaxis(values, -1, 0)


def ramp(values: ArrayLike, start: ArrayLike, end: ArrayLike) -> Array:
    """Rises smoothly from 0 at `start` to 1 at `end`, which may be the lower."""
    share = np.clip(np.subtract(values, start) / np.subtract(end, start), 0, 1)
    return np.asarray(share * share * (3 - 2 * share))


def sheet(points: Array) -> Part:
    """Triangles over a grid of points. From the front, its rows are laid out as text is."""
    rows, columns, _ = points.shape
    tube = ot.lathe(np.c_[np.ones(rows), np.arange(rows)], segments=columns - 1)
    return Part(points.reshape(-1, 3), tube.triangles)


def fin(outline: ArrayLike, spans: int = 18, chords: int = 8) -> Part:
    """An aerofoil that stands on y = 0, in the plane x = 0.

    Each row of the outline, from the root to the tip, is the (z, y) of the leading edge and of the
    trailing edge, and the thickness.
    """
    rows = np.asarray(outline, float)
    table = np.c_[np.linspace(0, 1, len(rows)), rows]
    front_z, front_y, back_z, back_y, thick = curve(table, np.linspace(0, 1, spans))[..., None]
    turn = np.linspace(-np.pi, np.pi, 2 * chords + 1)
    back = (1 - np.cos(turn)) / 2
    # It is round in front. Its two faces stop just short of meeting, which keeps the edge sharp.
    section = np.sin(turn / 2) * (1.004 - back) * 1.3
    x = np.maximum(thick, 0) * section
    y, z = front_y + back * (back_y - front_y), front_z + back * (back_z - front_z)
    return sheet(np.dstack([x, y, z]))


def ball(centre: ArrayLike, radii: ArrayLike, segments: int = 12) -> Part:
    sphere = ot.sphere(1, segments=segments)
    return Part(np.add(centre, np.multiply(sphere.positions, radii), dtype=float), sphere.triangles)


def join(parts: Sequence[Part], name: str, scale: float = 1.0) -> ot.Mesh:
    """One mesh, which is shaded smoothly across the seams where its parts' vertices meet."""

    def gather(field: str) -> Array:
        values = [np.asarray(getattr(part, field), float) for part in parts]
        return np.concatenate(
            [
                np.broadcast_to(rows, (len(part.positions), rows.shape[-1]))
                for part, rows in zip(parts, values, strict=True)
            ]
        )

    positions, weights = gather("positions") * scale, gather("weights")
    starts = np.cumsum([0] + [len(part.positions) for part in parts])
    triangles = np.concatenate([it.triangles + at for it, at in zip(parts, starts, strict=False)])
    places, welded = np.unique(positions.round(6) + 0.0, axis=0, return_inverse=True)
    normals = ot.Mesh(places, welded[triangles]).normals[welded]
    mesh = ot.Mesh(
        positions, triangles, normals, uvs=gather("uvs"), colors=gather("colors"), name=name
    )
    if weights.shape[1] > 1:
        mesh.update(joints=np.indices(weights.shape)[1], weights=weights)
    return mesh


def fair(mesh: ot.Mesh, trunk: slice, fins: slice, height: float) -> None:
    """Shade some vertices as if they ran smoothly into others, up to a height above those."""
    positions, normals = mesh.positions, mesh.normals.astype(float)
    _, nearest = KDTree(positions[trunk]).query(positions[fins])
    beneath = normals[trunk][nearest]
    above = np.sum((positions[fins] - positions[trunk][nearest]) * beneath, axis=1)
    apart = np.linalg.norm(positions[fins] - positions[trunk][nearest], axis=1)
    share = ramp(above, height, -0.2 * height) * ramp(apart, 2 * height, height)
    normals[fins] += (beneath - normals[fins]) * share[:, None]
    mesh.update(normals=normals / np.linalg.norm(normals, axis=1, keepdims=True).clip(1e-9))
