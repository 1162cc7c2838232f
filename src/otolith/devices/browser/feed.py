"""One page's copy of the scene. Each update is the difference from what that page was last sent,
so a page that falls behind is simply skipped, and no queue grows."""

import math
from collections.abc import Callable
from typing import Any

import msgspec
import numpy as np

from otolith.devices.browser import wire
from otolith.devices.browser.assets import SentAssets
from otolith.devices.browser.changes import SentNodes, SentPool
from otolith.devices.browser.link import Link
from otolith.devices.browser.looks import SentLooks
from otolith.devices.browser.voices import Playing, SentVoices
from otolith.inputs import Side
from otolith.render.describe import describe_light, light_revision
from otolith.render.lamps import BLOCK_SHAPE, gather_lamps
from otolith.scene import Scene
from otolith.spatial import Vec3

HEARTBEAT = 0.25
"""The most seconds between updates, by which a page tells a still scene from a stalled link."""

_NO_WASH = (1.0, 1.0, 1.0), (0.0, 0.0, 0.0)
_NOTHING = wire.Update(0.0, 0.0)
_encode = msgspec.msgpack.Encoder().encode


class Feed:
    def __init__(self, scene: Scene, link: Link, cannot: Callable[[str], None]) -> None:
        self._scene, self._link = scene, link
        self._assets = assets = SentAssets()
        self._nodes, self._looks = SentNodes(scene.table), SentLooks(scene, assets, cannot)
        self._voices, it = SentVoices(assets), scene.deformers
        pools = it.records, scene.table.links, it.binds, it.weights
        self._pools: list[Any] = [
            (name, pool, SentPool())
            for name, pool in zip(("deformers", "links", "binds", "weights"), pools, strict=True)
        ]
        self._lamps, self._sent_lamps = np.zeros(BLOCK_SHAPE, np.float32), b""
        self._light: object = None
        self._status: wire.Status | None = None
        self._rig: wire.Rig | None = None
        self._compared_at = self._sent_at = -math.inf
        self.pulses: dict[Side, tuple[float, float]] = {}

    def send(
        self, time: float, status: wire.Status, rig: wire.Rig, head: Vec3, playing: Playing
    ) -> None:
        update, scene, assets = wire.Update(0.0, 0.0), self._scene, self._assets
        if status != self._status:
            update.status = self._status = status
        if rig != self._rig:
            update.rig = self._rig = rig
        if self.pulses:
            update.pulses, self.pulses = self.pulses, {}
        assets.add_to(update)
        self._looks.add_to(update)
        self._nodes.add_to(update)
        self._voices.add_to(update, playing)
        if scene.deformers.of:
            for name, pool, sent in self._pools:
                if patch := sent.patch(pool.array):
                    update.pools[name] = patch
        if (revision := light_revision(scene)) != self._light:
            self._light, update.light = revision, self._describe_light(update)
        if scene.lights.of:
            gather_lamps(scene, head[:], (0.0, 0.0, 0.0), status.audience, self._lamps)
            if (lamps := self._lamps.tobytes()) != self._sent_lamps:
                update.lamps = self._sent_lamps = lamps

        if time - self._sent_at >= HEARTBEAT or update != _NOTHING:
            update.since, update.time = max(self._compared_at, time - HEARTBEAT), time
            self._link.send(_encode(update), deflate=assets.worth_deflating)
            self._sent_at, assets.worth_deflating = time, False
        self._compared_at = time

    def close(self) -> None:
        self._looks.close()

    def _describe_light(self, update: wire.Update) -> wire.Light:
        scene, light = self._scene, describe_light(self._scene)
        behind: Any = None if scene.background is None else light.behind
        wash: Any = scene.effects.wash() or _NO_WASH
        panorama = self._assets.panorama(scene.sky.panorama, update) if scene.sky.panorama else None
        return wire.Light(
            light.rows.tobytes(), int(light.features), panorama, behind, wash,
            scene.sun.shadow_distance,
        )  # fmt: skip
