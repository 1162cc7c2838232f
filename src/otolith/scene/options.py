"""The keywords that every way of making a node takes."""

import math
from collections.abc import Iterable

from otolith.assets import ColorLike
from otolith.scene.node import Node, Viewer
from otolith.scene.physical.traits import PhysicalOptions
from otolith.spatial import VectorLike, quat, size3


class NodeOptions(PhysicalOptions, total=False):
    """What any new node takes. Each is also a property of `Node`, where it is described."""

    position: VectorLike
    rotation: VectorLike
    scale: float | VectorLike
    parent: Node | None
    color: ColorLike | None
    opacity: float
    unlit: bool
    visible: bool
    overlay: bool
    order: int
    casts_shadow: bool
    seen_by: Viewer | Iterable[Viewer]


_OPTIONS = NodeOptions.__optional_keys__


def check_options(options: NodeOptions) -> None:
    if unknown := options.keys() - _OPTIONS:
        known = ", ".join(NodeOptions.__annotations__)
        raise TypeError(f"a node has no option {min(unknown)!r}. It has {known}")


def apply_options(node: Node, options: NodeOptions) -> None:
    """The setters of a transform leave NaN to the next frame. Here it is refused at once."""
    for option, value in options.items():
        if option not in _OPTIONS:
            check_options(options)
        if option == "position":
            node.position = value  # type: ignore[assignment]
            cells = node._cells
            if not math.isfinite(cells[0] + cells[1] + cells[2]):
                node.refuse()
        elif option == "rotation":
            node.rotation = quat(value, option)  # type: ignore[arg-type]
        elif option == "scale":
            node.scale = size3(value, option)  # type: ignore[arg-type]
        elif value is not None:
            setattr(node, option, value)
