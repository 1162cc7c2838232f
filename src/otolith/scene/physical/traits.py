"""A node's physical properties."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, Literal, TypedDict, TypeVar, cast

from otolith.scene.placement import Placement
from otolith.settings import flag
from otolith.spatial import number, one_of, positive

if TYPE_CHECKING:
    from otolith.scene.node import Node
    from otolith.scene.physical.body import Body

T = TypeVar("T")
Collider = Literal["auto", "box", "sphere", "convex", "mesh"]


class PhysicalOptions(TypedDict, total=False):
    solid: bool
    mass: float | None
    grabbable: bool
    trigger: bool
    kinematic: bool
    collider: Collider
    friction: float
    bounce: float
    damping: float


class Trait(Generic[T]):
    """Kept by the scene's physics, so that a node without any costs nothing."""

    def __init__(self, default: T, check: Callable[[Any, str], T]) -> None:
        self._default, self._check = default, check

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, node: "Physical", owner: type | None = None) -> T:
        if node is None:
            return self
        traits = node._scene.physics.registry.traits
        return cast(
            T, traits[node].get(self._name, self._default) if node in traits else self._default
        )

    def __set__(self, node: "Physical", value: T) -> None:
        node.check_present()
        value = self._check(value, self._name)
        if value != self.__get__(node):
            node._scene.physics.registry.assign(cast("Node", node), self._name, value)


def _mass(value: float | None, what: str) -> float | None:
    return (
        None if value is None else number(positive(value, "mass, in kilograms,"), what, 1e-6, 1e9)
    )


class Physical(Placement):
    __slots__ = ()

    solid = Trait(False, flag)
    """It stops the player and bodies. Move it, and it carries and pushes them."""
    mass = Trait[float | None](None, _mass)
    """Kilograms. It falls and collides, with any solid nodes below it as parts of itself."""
    grabbable = Trait(False, flag)
    """Hands can pick it up. Without mass, it stays wherever it is let go."""
    trigger = Trait(False, flag)
    """It stops nothing, and its body reports what enters and leaves it."""
    kinematic = Trait(False, flag)
    """Although it has mass, it goes only where you put it, as any solid node does."""
    collider = Trait[Collider](
        "auto", partial(one_of, choices=("auto", "box", "sphere", "convex", "mesh"))
    )
    """What it collides as. "auto" is a primitive's own shape, a body's hull, or else the mesh."""
    friction = Trait(0.6, partial(number, low=0, high=100))
    """Two surfaces get the mean of theirs, or none if either has none."""
    bounce = Trait(0.0, partial(number, low=0, high=1))
    """The share of its speed that it keeps in a collision. Two surfaces get the higher."""
    damping = Trait(0.0, partial(number, low=0))
    """The rate, per second, at which its motion dies away."""

    @property
    def body(self) -> "Body":
        """Its velocity, forces and contacts, once it is solid, a trigger, grabbable or has mass."""
        return self._scene.physics.body_of(cast("Node", self))

    def _shape_changed(self) -> None:
        """Its mesh, or a batch's arrays, have been replaced."""
        self._scene.physics.registry.touch(cast("Node", self))

    def _parent_changed(self) -> None:
        self._scene.physics.registry.touch_tree(cast("Node", self))
