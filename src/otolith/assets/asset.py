"""What meshes and textures share: they can change while scenes are showing them."""

from typing import Any, Protocol, TypeVar
from weakref import WeakSet

from numpy.typing import NDArray

A = TypeVar("A", bound=NDArray[Any])


class Watcher(Protocol):
    def asset_changed(self, asset: "Asset") -> None: ...


class Asset:
    """An asset's arrays are read-only, and change only through it. So a change is checked on the
    line that makes it, and an asset that does not change costs nothing per frame."""

    def __init__(self) -> None:
        self.watchers: WeakSet[Watcher] = WeakSet()
        self.arrived = 1.0
        """Below 1 only while it is loading and hidden: the share of it to have uploaded so far."""

    @property
    def nbytes(self) -> int:
        return 0

    def arrive(self, share: float) -> None:
        self.arrived = share
        self._announce_change()

    def _announce_change(self) -> None:
        for watcher in self.watchers:
            watcher.asset_changed(self)


def read_only(array: A) -> A:
    array.setflags(write=False)
    return array
