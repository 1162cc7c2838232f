"""The keywords that every way of making a node takes."""

from collections.abc import Iterable

from otolith.assets import ColorLike
from otolith.scene.node import Node, Viewer
from otolith.scene.physical.traits import PhysicalOptions
from otolith.spatial import VectorLike, quat, size3, vec3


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


# The setters of these leave NaN to the next frame. Here there is time to refuse it at once.
_EAGER_CHECKS = {"position": vec3, "rotation": quat, "scale": size3}


def check_options(options: NodeOptions) -> None:
    if not NodeOptions.__optional_keys__.issuperset(options):
        unknown = options.keys() - NodeOptions.__optional_keys__
        known = ", ".join(NodeOptions.__annotations__)
        raise TypeError(f"a node has no option {min(unknown)!r}. It has {known}")


def apply_options(node: Node, options: NodeOptions) -> None:
    check_options(options)
    for option, value in options.items():
        if option in _EAGER_CHECKS:
            value = _EAGER_CHECKS[option](value, option)  # type: ignore[arg-type]
        if value is not None:
            setattr(node, option, value)
