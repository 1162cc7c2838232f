"""The meshes, textures, panoramas and sounds that a page has.

Each is sent once, and then only its changes. The page keeps it for as long as Python does, so a
mesh that comes and goes from the scene is not sent again.
"""

import itertools
import weakref
from collections import deque
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from otolith.assets import Geometry, Panorama, Texture
from otolith.assets.rows import Floats
from otolith.devices.browser import wire

if TYPE_CHECKING:
    from otolith.audio import Sound


@dataclass(slots=True)
class _Entry:
    id: int
    watch: object
    """A weak reference, which has to exist for the asset's end to be reported."""
    sent: Any = None


class SentAssets:
    def __init__(self) -> None:
        self._entries = weakref.WeakKeyDictionary[object, _Entry]()
        self._ids = itertools.count()
        self._gone = deque[int]()  # the collector may add to it from any thread
        self.worth_deflating = False
        """Whether one has been sent for the first time, other than a sound, which hardly shrinks.
        Whoever reads this clears it."""

    def add_to(self, update: wire.Update) -> None:
        while self._gone:
            update.gone_assets.append(self._gone.pop())

    def mesh(self, mesh: Geometry, update: wire.Update) -> int:
        entry = self._entry(mesh)
        if entry.sent is not mesh.arrays:
            old, entry.sent = entry.sent or {}, mesh.arrays
            arrays = {
                name: _rows(it) for name, it in mesh.arrays.items() if it is not old.get(name)
            }
            update.meshes.append(wire.Mesh(entry.id, mesh.mode, arrays))
        return entry.id

    def texture(self, texture: Texture, update: wire.Update) -> int:
        entry, pixels = self._entry(texture), texture.pixels
        if entry.sent != texture.revision:
            parts = [
                ((x, y, across, down), pixels[y : y + down, x : x + across].tobytes())
                for x, y, across, down in texture.changed_since(entry.sent or 0)
            ]
            entry.sent, (height, width, channels) = texture.revision, pixels.shape
            shape = height, width, channels
            update.textures.append(
                wire.Texture(entry.id, shape, bool(texture.smooth), texture.wrap, parts)
            )
        return entry.id

    def panorama(self, panorama: Panorama, update: wire.Update) -> int:
        entry, light, blurred = self._entry(panorama), panorama.light, panorama.blurred
        if not entry.sent:
            entry.sent = True
            update.panoramas.append(
                wire.Panorama(
                    entry.id, light.shape[:2], _halves(light), blurred.shape[:3], _halves(blurred)
                )
            )
        return entry.id

    def sound(self, sound: "Sound", update: wire.Update) -> int:
        entry = self._entry(sound, shrinks=False)
        if not entry.sent:
            entry.sent = True
            update.sounds.append(wire.Sound(entry.id, sound.rate, _rows(sound.samples)))
        return entry.id

    def _entry(self, asset: object, shrinks: bool = True) -> _Entry:
        entry = self._entries.get(asset)
        if entry is None:
            number, gone = next(self._ids), self._gone
            self.worth_deflating |= shrinks
            watch = weakref.ref(asset, lambda _: gone.append(number))
            entry = self._entries[asset] = _Entry(number, watch)
        return entry


def _rows(array: Floats) -> wire.Rows:
    return wire.Rows(array.shape[-1], wire.raw(array))


def _halves(rgb: Floats) -> bytes:
    rgba = np.ones((*rgb.shape[:-1], 4), np.float16)
    rgba[..., :3] = rgb
    return wire.raw(rgba)
