"""What nodes look like. Nodes that share a look are drawn in one call."""

from dataclasses import dataclass

from otolith.assets import Asset, Geometry, Material
from otolith.scene.instances import Column


@dataclass(eq=False)
class Look:
    id: int
    mesh: Geometry
    material: Material
    columns: dict[str, Column] | None
    """A batch's arrays. A batch has its look to itself."""
    users: int = 0

    @property
    def assets(self) -> set[Asset]:
        return {self.mesh, *self.material.assets}

    @property
    def blends(self) -> bool:
        """Whether the background shows through, whatever the node's own opacity."""
        material = self.material
        if material.alpha:
            return material.alpha in ("blend", "distance")
        colors = (self.columns or {}).get("colors")
        layers = (
            self.mesh.colors,
            material.texture.texture.pixels if material.texture else None,
            colors.array if colors else None,
        )
        return material.opacity < 1 or any(it is not None and it.shape[-1] == 4 for it in layers)


class Looks:
    """The looks in use, numbered, with word of every change for whoever draws them."""

    def __init__(self) -> None:
        self.by_id: list[Look | None] = []
        self._shared: dict[tuple[Geometry, Material], Look] = {}
        self._using: dict[Asset, set[int]] = {}
        self._free: list[int] = []
        self._inboxes: list[tuple[set[int], bool]] = []

    def acquire(
        self, mesh: Geometry, material: Material, columns: dict[str, Column] | None = None
    ) -> Look:
        look = None if columns else self._shared.get((mesh, material))
        if look is None:
            if not self._free:
                self._free.append(len(self.by_id))
                self.by_id.append(None)
            look = Look(self._free.pop(), mesh, material, columns)
            self.by_id[look.id] = look
            if not columns:
                self._shared[mesh, material] = look
            for asset in look.assets:
                self._using.setdefault(asset, set()).add(look.id)
                asset.watch(self)
            self.announce(look.id)
        look.users += 1
        return look

    def release(self, look: Look) -> None:
        look.users -= 1
        if look.users:
            return
        if not look.columns:
            del self._shared[look.mesh, look.material]
        for asset in look.assets:
            self._using[asset].remove(look.id)
            if not self._using[asset]:
                del self._using[asset]
                asset.unwatch(self)
        self.by_id[look.id] = None
        self._free.append(look.id)
        self.announce(look.id)

    def subscribe(self, *, moves: bool = False) -> set[int]:
        """A set that fills with the ids of new, changed and removed looks. Clear it once read.

        Only with `moves` does writing a batch's positions count as a change.
        """
        inbox = set(range(len(self.by_id)))
        self._inboxes.append((inbox, moves))
        return inbox

    def unsubscribe(self, inbox: set[int]) -> None:
        self._inboxes = [each for each in self._inboxes if each[0] is not inbox]

    def announce(self, look_id: int, only_moved: bool = False) -> None:
        for inbox, moves in self._inboxes:
            if moves or not only_moved:
                inbox.add(look_id)

    def asset_changed(self, asset: Asset) -> None:
        for inbox, _ in self._inboxes:
            inbox |= self._using[asset]
