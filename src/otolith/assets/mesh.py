"""Geometry: triangles, lines and points."""

import math
from collections.abc import Mapping
from typing import Any, Literal, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike, NDArray

from otolith.assets.asset import Asset, read_only
from otolith.assets.color import color_array
from otolith.assets.deforming import Morph, influences, stack_morphs
from otolith.assets.measure import extent, smooth_normals
from otolith.assets.rows import Floats, corner_rows, float_rows
from otolith.spatial import ZERO, Vec3, positive


class Geometry(Asset):
    """Vertices. To change them, assign an array or call `update`, on every frame if you like."""

    mode: Literal["triangles", "line_strip", "lines", "points"]
    joint_count = 0
    """How many joints a skin needs, to move it."""
    morphs: tuple[str, ...] = ()
    """The names of its morph targets."""
    morph_reach = 0.0
    """No target moves a vertex further than this."""
    outermost: Floats | None = None
    """What `hull.outermost` has found, until it is reshaped."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.name = name
        self.arrays: dict[str, NDArray[Any]] = {}
        self.bounds = ZERO, ZERO
        """The low and high corners of the box round it."""
        self.ideal: str | None = None
        """The primitive that it stands for and fills its bounds with, until it is reshaped."""

    @property
    def nbytes(self) -> int:
        return sum(array.nbytes for array in self.arrays.values())

    @property
    def positions(self) -> Floats:
        return self.arrays["positions"]

    @positions.setter
    def positions(self, values: ArrayLike) -> None:
        self.update(values)

    @property
    def colors(self) -> Floats | None:
        """sRGB for each vertex, with alpha if it was given."""
        return self.arrays.get("colors")

    @colors.setter
    def colors(self, values: ArrayLike) -> None:
        self.update(colors=values)

    def update(
        self, positions: ArrayLike | None = None, *, colors: ArrayLike | None = None
    ) -> None:
        """Replace some arrays together, as a change in the number of vertices needs."""
        self._adopt(self._checked(positions, colors))

    def _checked(
        self, positions: ArrayLike | None, colors: ArrayLike | None
    ) -> dict[str, NDArray[Any]]:
        arrays = dict(self.arrays)
        if positions is not None:
            arrays["positions"] = float_rows(positions, 3, "positions")
        if colors is not None:
            arrays["colors"] = color_array(colors, len(arrays["positions"]))
        return arrays

    def _adopt(self, arrays: dict[str, NDArray[Any]]) -> None:
        count = len(arrays["positions"])
        for name, array in arrays.items():
            if name != "triangles" and array.shape[-2] != count:
                raise ValueError(
                    f"{self.name} would have {count} positions but {array.shape[-2]} {name}. "
                    f"Change both at once: update(positions, {name}=...)"
                )
            read_only(array)
        if arrays["positions"] is not self.arrays.get("positions"):
            low, high = extent(arrays["positions"]).tolist()
            self.bounds = Vec3(*low), Vec3(*high)
            self.ideal = self.outermost = None
        self.arrays = arrays
        self._announce_change()

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r} of {len(self.positions)} vertices>"


class MeshArrays(TypedDict, total=False):
    uvs: ArrayLike | None
    second_uvs: ArrayLike | None
    colors: ArrayLike | None
    tangents: ArrayLike | None
    joints: ArrayLike | None
    weights: ArrayLike | None
    morphs: Mapping[str, Morph | ArrayLike] | None


class Mesh(Geometry):
    """Triangles, whose corners run anticlockwise when seen from the front.

    Without `normals` it is shaded smoothly, and stays so as it changes. `uvs` place textures,
    whose top left is (0, 0); `second_uvs` are for a `Map` with `uv_set=1`. `tangents`, as
    in glTF, are for a normal map that was baked with them.

    For `node.bind`, `joints` says which joints move each vertex and `weights` how much; the
    strongest four are kept. `morphs` names the offsets that `node.morphs` can add to the vertices.
    """

    mode = "triangles"

    def __init__(
        self,
        positions: ArrayLike,
        triangles: ArrayLike,
        normals: ArrayLike | None = None,
        *,
        name: str = "mesh",
        **arrays: Unpack[MeshArrays],
    ) -> None:
        super().__init__(name)
        self.update(positions, triangles, normals, **arrays)

    @property
    def triangles(self) -> NDArray[np.uint32]:
        return self.arrays["triangles"]

    @property
    def normals(self) -> Floats:
        return self.arrays["normals"]

    @property
    def uvs(self) -> Floats | None:
        return self.arrays.get("uvs")

    def update(
        self,
        positions: ArrayLike | None = None,
        triangles: ArrayLike | None = None,
        normals: ArrayLike | None = None,
        *,
        uvs: ArrayLike | None = None,
        second_uvs: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        tangents: ArrayLike | None = None,
        joints: ArrayLike | None = None,
        weights: ArrayLike | None = None,
        morphs: Mapping[str, Morph | ArrayLike] | None = None,
    ) -> None:
        """Replace some arrays together. A new shape without `normals` gets smooth ones.
        Given its own, it keeps them at no cost."""
        arrays = self._checked(positions, colors)
        count = len(arrays["positions"])
        plain = ("uvs", uvs, 2), ("second_uvs", second_uvs, 2), ("tangents", tangents, 4)
        for name, values, width in plain:
            if values is not None:
                arrays[name] = float_rows(values, width, name, count)
        if joints is not None:
            arrays["joints"], arrays["weights"] = influences(joints, weights, count)
        elif weights is not None:
            raise ValueError("weights need the joints that they belong to: give both at once")
        if morphs:
            arrays["morphs"] = stack_morphs(morphs, count)
        reshaped = positions is not None or triangles is not None
        if triangles is not None or count < len(self.arrays.get("positions", ())):
            arrays["triangles"] = corner_rows(
                self.triangles if triangles is None else triangles, count
            )
        if normals is not None and normals is not arrays.get("normals"):
            arrays["normals"] = float_rows(normals, 3, "normals", count)
        elif normals is None and reshaped:
            arrays["normals"] = smooth_normals(arrays["positions"], arrays["triangles"])
        self._adopt(arrays)
        if reshaped:
            self.ideal = None
        if joints is not None:
            self.joint_count = int(arrays["joints"].max(initial=0)) + 1
        if morphs:
            boxes = np.abs([extent(offsets) for offsets, _ in arrays["morphs"]])
            self.morphs = tuple(morphs)
            self.morph_reach = math.hypot(*boxes.max(axis=(0, 1)))


class Lines(Geometry):
    """What `ot.lines` makes."""

    def __init__(
        self, positions: ArrayLike, *, colors: ArrayLike | None = None, name: str = "lines"
    ) -> None:
        super().__init__(name)
        self.mode = "lines" if np.shape(positions)[1:] == (2, 3) else "line_strip"
        self.update(positions, colors=colors)

    def update(
        self, positions: ArrayLike | None = None, *, colors: ArrayLike | None = None
    ) -> None:
        """Replace some arrays together. Separate segments take two colours each, one an end."""
        if self.mode == "lines" and positions is not None and np.shape(positions)[1:] == (2, 3):
            positions = np.reshape(positions, (-1, 3))
        super().update(positions, colors=colors)


class Points(Geometry):
    """What `ot.points` makes."""

    mode = "points"

    def __init__(
        self,
        positions: ArrayLike,
        *,
        size: float = 0.01,
        colors: ArrayLike | None = None,
        name: str = "points",
    ) -> None:
        super().__init__(name)
        self._size = positive(size, "size")
        self.update(positions, colors=colors)

    @property
    def size(self) -> float:
        return self._size

    @size.setter
    def size(self, metres: float) -> None:
        self._size = positive(metres, "size")
        self._announce_change()
