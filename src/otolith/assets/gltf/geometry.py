"""A glTF primitive, in any of its seven modes, as triangles, lines or points."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from otolith.assets.color import to_srgb
from otolith.assets.deforming import Morph
from otolith.assets.mesh import Geometry, Lines, Mesh, Points

ATTRIBUTES = (
    *("POSITION", "NORMAL", "TANGENT", "COLOR_0"),
    *(f"{name}_{index}" for name in ("JOINTS", "WEIGHTS") for index in range(4)),
)

POINTS, LINES, LINE_LOOP, LINE_STRIP, TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN = range(7)


def make_geometry(
    name: str,
    mode: int,
    attributes: dict[str, NDArray[Any]],
    indices: NDArray[Any] | None,
    morphs: dict[str, Morph],
    uv_names: list[str],
) -> Geometry:
    positions, colors = attributes["POSITION"], attributes.get("COLOR_0")
    if any(len(rows) != len(positions) for rows in attributes.values()):
        raise ValueError(f"the attributes of {name} differ in length")
    if indices is None:
        indices = np.arange(len(positions))
    if indices.dtype.kind not in "iu":
        raise ValueError(f"the indices of {name} are not integers")
    if colors is not None:
        colors = np.c_[to_srgb(colors[:, :3]), np.clip(colors[:, 3:], 0, 1)]

    if mode >= TRIANGLES:
        return Mesh(
            positions,
            _triangles(mode, indices),
            attributes.get("NORMAL"),
            uvs=attributes.get(uv_names[0]),
            second_uvs=attributes.get(uv_names[1]),
            colors=colors,
            tangents=attributes.get("TANGENT") if "NORMAL" in attributes else None,
            joints=_all_sets("JOINTS", attributes),
            weights=_all_sets("WEIGHTS", attributes),
            morphs=morphs,
            name=name,
        )
    if len(indices) and not 0 <= indices.min() <= indices.max() < len(positions):
        raise ValueError(f"{name} uses vertex {indices.max()}, but has {len(positions)}")
    if mode == LINE_LOOP:
        indices = np.r_[indices, indices[:1]]
    elif mode == LINES:
        indices = indices[: len(indices) // 2 * 2].reshape(-1, 2)
    colors = None if colors is None else colors[indices.reshape(-1)]
    return (Points if mode == POINTS else Lines)(positions[indices], colors=colors, name=name)


def _all_sets(kind: str, attributes: dict[str, NDArray[Any]]) -> NDArray[Any] | None:
    if f"{kind}_0" not in attributes:
        return None
    return np.hstack([attributes[name] for name in sorted(attributes) if name.startswith(kind)])


def _triangles(mode: int, indices: NDArray[Any]) -> NDArray[Any]:
    if mode == TRIANGLES:
        return indices[: len(indices) // 3 * 3].reshape(-1, 3)
    i = np.arange(len(indices) - 2)
    if mode == TRIANGLE_FAN:
        return indices[np.column_stack([i + 1, i + 2, 0 * i])]
    return indices[np.column_stack([i, i + 1 + i % 2, i + 2 - i % 2])]
