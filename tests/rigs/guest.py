"""A visitor with no browser, who speaks the wire format: for guards, and for crowds."""

import asyncio
import secrets
import time
import zlib
from urllib.parse import urlsplit

import aiohttp
import msgspec

from otolith.devices.browser import wire

STILL = (0.0, 0.0, 0.0, 1.0)
SCREEN = wire.Room((wire.Eye(wire.Placed((0, 0, 0), STILL), (-1.0, 1.0, -0.7, 0.7)),), ())
HEADSET = wire.Room(
    tuple(wire.Eye(wire.Placed((x, 0, 0), STILL), (-1, 1, -1, 1)) for x in (-0.032, 0.032)), ()
)
_BRIEF = aiohttp.ClientWSTimeout(ws_close=0.1)
_decode = msgspec.msgpack.Decoder(wire.Update).decode


class Guest:
    """Set `flat` or `vr` fields, such as `guest.flat["held"] = {"Mouse0"}`, and `report`."""

    def __init__(self, url, *, can_vr=False, key=None):
        self.url, self.can_vr, self.key = url, can_vr, key or secrets.token_hex(16)
        self.in_vr = False
        self.flat = {
            "facing": (0, 0),
            "cursor": (0.5, 0.5),
            "motion": (0, 0),
            "wheel": 0,
            "aiming": False,
            "held": frozenset(),
        }
        self.vr = {
            "head": wire.Placed((0, 1.6, 0), STILL),
            "left": None,
            "right": None,
            "recentered": False,
            "old_room_from_room": None,
        }
        self.messages, self.keeps_messages = [], True
        self.seen = self.bytes = 0
        self.ending = None
        """The closing code and reason."""
        self._room = None

    @property
    def updates(self):
        return [
            _decode(zlib.decompress(it[1:]) if it[0] == wire.DEFLATED else it[1:])
            for it in self.messages
        ]

    async def connect(self, *, hello=True, reads=True, headers=None, **options):
        parts = urlsplit(self.url)
        headers = {"Origin": f"{parts.scheme}://{parts.netloc}"} if headers is None else headers
        self._session = aiohttp.ClientSession()
        try:
            self.socket = await self._session.ws_connect(
                self.url + "socket", headers=headers, max_msg_size=0, timeout=_BRIEF, **options
            )
        except BaseException:
            await self._session.close()
            raise
        self._reading = asyncio.create_task(self._read() if reads else asyncio.sleep(0))
        if hello:
            await self.send(wire.Hello(self.key, self.can_vr))
        return self

    async def send(self, message):
        raw = message if isinstance(message, bytes) else msgspec.msgpack.encode(message)
        await self.socket.send_bytes(raw)

    async def report(self, **changes):
        room = HEADSET if self.in_vr else SCREEN
        if room is not self._room:
            await self.send(room)
        self._room, kind = room, wire.VrReport if self.in_vr else wire.FlatReport
        common = {"time": time.perf_counter(), "seen": self.seen, "focused": True}
        await self.send(kind(**common | (self.vr if self.in_vr else self.flat) | changes))

    async def close(self):
        self._reading.cancel()
        await self.socket.close()
        await self._session.close()

    async def _read(self):
        while (message := await self.socket.receive()).type is aiohttp.WSMsgType.BINARY:
            self.seen, self.bytes = self.seen + 1, self.bytes + len(message.data)
            if self.keeps_messages:
                self.messages.append(message.data)
        self.ending = message.data, message.extra
