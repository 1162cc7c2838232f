"""What meshes and textures share: they can change while scenes are showing them."""

from typing import Any, Protocol, TypeVar
from weakref import ref

from numpy.typing import NDArray

from otolith.settings import Spelt

A = TypeVar("A", bound=NDArray[Any])


class Watcher(Protocol):
    def asset_changed(self, asset: "Asset") -> None: ...


class Asset(Spelt):
    """An asset's arrays are read-only, and change only through it. So a change is checked on the
    line that makes it, and an asset that does not change costs nothing per frame."""

    arrived = 1.0
    """Below 1 only while it is loading and hidden: the share of it to have uploaded so far."""

    def __init__(self) -> None:
        self._watchers: set[ref[Watcher]] = set()  # a WeakSet takes ten times as long to make

    @property
    def nbytes(self) -> int:
        return 0

    def arrive(self, share: float) -> None:
        self.arrived = share
        self._announce_change()

    def watch(self, watcher: Watcher) -> None:
        """It is told of each change, and is not kept alive for that."""
        self._watchers -= {it for it in tuple(self._watchers) if it() is None}
        self._watchers.add(ref(watcher))

    def unwatch(self, watcher: Watcher) -> None:
        self._watchers.discard(ref(watcher))

    def _announce_change(self) -> None:
        for each in tuple(self._watchers):
            if watcher := each():
                watcher.asset_changed(self)


def read_only(array: A) -> A:
    array.setflags(write=False)
    return array
