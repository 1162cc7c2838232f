"""One page's socket. Whatever a page does wrong closes its own socket and no other."""

import asyncio
import logging
import threading
import zlib
from contextlib import suppress
from time import perf_counter

import msgspec
from aiohttp import WSMessage, WSMsgType, web

from otolith.devices.browser import wire
from otolith.devices.browser.link import Link, Outgoing, Visitor
from otolith.devices.browser.senses import check_joints

log = logging.getLogger("otolith")

MOST_A_SECOND = 300
_BURST = 600  # messages, as when a stalled network lets go of them all at once
_HELLO_SECONDS, _PING_SECONDS = 10, 30
_WORTH_DEFLATING = 16_384
_decode = msgspec.msgpack.Decoder(wire.FromPage).decode


class Socket:
    def __init__(self, link: Link, stirred: threading.Event) -> None:
        self._link, self._stirred = link, stirred
        self._outbox = asyncio.Queue[Outgoing | str]()  # the link's window bounds it
        self.response = web.WebSocketResponse(
            timeout=0.2, compress=False, heartbeat=_PING_SECONDS, max_msg_size=wire.LARGEST_MESSAGE
        )

    async def open(self, request: web.Request) -> wire.Hello | None:
        await self.response.prepare(request)
        try:
            async with asyncio.timeout(_HELLO_SECONDS):
                hello = _read(await self.response.receive())
            if isinstance(hello, wire.Hello):
                return hello
            raise ValueError("it did not begin with a hello")
        except (ValueError, TimeoutError) as error:
            await self._drop(error)
            return None

    async def serve(self, visitor: Visitor) -> None:
        sending = asyncio.create_task(self._send())
        try:
            await self._receive(visitor)
        except ValueError as error:
            sending.cancel()
            await self._drop(error)
        finally:
            sending.cancel()

    def post(self, outgoing: Outgoing | str) -> None:
        self._outbox.put_nowait(outgoing)

    async def end(self, reason: str) -> None:
        # A closing frame holds 123 bytes, and a stalled page must not be waited for.
        await self.response.close(code=wire.FINAL, message=reason.encode()[:123], drain=False)

    async def _receive(self, visitor: Visitor) -> None:
        link, room, allowance = self._link, None, float(_BURST)
        visitor.heard_at = perf_counter()
        async for message in self.response:
            now = perf_counter()
            allowance = min(allowance + MOST_A_SECOND * (now - visitor.heard_at), _BURST) - 1
            visitor.heard_at = now
            if allowance < 0:
                raise ValueError(f"it sent over {MOST_A_SECOND} messages a second")
            content = _read(message)
            if isinstance(content, wire.Room):
                room = content
            elif room and isinstance(content, wire.Report):
                check_joints(content)
                link.seen = content.seen
                link.reports.append((room, content))
                self._stirred.set()
            else:
                raise ValueError("its messages were out of order")

    async def _send(self) -> None:
        with suppress(ConnectionError):  # the receiving side sees it too
            while isinstance(outgoing := await self._outbox.get(), Outgoing):
                kind, message = wire.PLAIN, outgoing.message
                if outgoing.deflate and len(message) > _WORTH_DEFLATING:
                    kind, message = (
                        wire.DEFLATED,
                        await asyncio.to_thread(zlib.compress, message, 1),
                    )
                await self.response.send_bytes(bytes([kind]) + message)
            await asyncio.shield(self.end(outgoing))

    async def _drop(self, error: Exception) -> None:
        log.info("A visitor was dropped: %s", error)
        await self.end("The app could not use what this page sent. Reload it to try again.")


def _read(message: WSMessage) -> wire.FromPage:
    if message.type is not WSMsgType.BINARY:
        raise ValueError(f"it sent {message.type.name}, and not a message")
    try:
        content: wire.FromPage = _decode(message.data)
    except (msgspec.DecodeError, RecursionError) as error:
        raise ValueError(error) from None
    return content
