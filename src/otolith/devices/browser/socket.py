"""One page's socket. Whatever a page does wrong closes its own socket and no other."""

import asyncio
import logging
import threading
import zlib
from time import perf_counter

import msgspec
from aiohttp import WSMessage, WSMsgType, web

from otolith.devices.browser import wire
from otolith.devices.browser.link import Ending, Link, Outgoing, Visitor
from otolith.devices.browser.senses import check_joints

log = logging.getLogger("otolith")

MOST_A_SECOND = 300
_BURST = 600  # messages, as when a stalled network lets go of them all at once
_HELLO_SECONDS, _PING_SECONDS = 10, 15
_WORTH_DEFLATING = 16_384
_CONTROL = WSMsgType.PING, WSMsgType.PONG
_decode = msgspec.msgpack.Decoder(wire.FromPage).decode


class Socket:
    def __init__(self, link: Link, stirred: threading.Event) -> None:
        self._link, self._stirred, self._heard_at = link, stirred, perf_counter()
        self._outbox = asyncio.Queue[Outgoing | Ending]()  # the link's window bounds it
        self.response = web.WebSocketResponse(
            timeout=1, compress=False, autoping=False, max_msg_size=wire.LARGEST_MESSAGE
        )

    async def open(self, request: web.Request) -> wire.Hello | Ending:
        await self.response.prepare(request)
        try:
            async with asyncio.timeout(_HELLO_SECONDS):
                hello = _read(await self.response.receive())
            if isinstance(hello, wire.Hello):
                return hello
            raise ValueError("it did not begin with a hello")
        except (ValueError, TimeoutError) as error:
            return _dropped(error)

    async def serve(self, visitor: Visitor) -> Ending | None:
        """Returns None if the connection was lost."""
        tasks = [
            asyncio.create_task(it) for it in (self._receive(visitor), self._send(), self._watch())
        ]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            return done.pop().result()
        except ValueError as error:
            return _dropped(error)
        except ConnectionError:
            return None
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)

    def post(self, outgoing: Outgoing | Ending) -> None:
        self._outbox.put_nowait(outgoing)

    async def end(self, ending: Ending) -> None:
        """This reads on until the page answers. To close with its reports unread would reset the
        connection, and could lose the reason."""
        await self.response.close(code=ending.code, message=ending.reason.encode(), drain=False)

    async def _receive(self, visitor: Visitor) -> None:
        link, room, allowance = self._link, None, float(_BURST)
        async for message in self.response:
            now = perf_counter()
            allowance = min(allowance + MOST_A_SECOND * (now - self._heard_at), _BURST) - 1
            self._heard_at = now
            if allowance < 0:
                raise ValueError(f"it sent over {MOST_A_SECOND} messages a second")
            if message.type is WSMsgType.PING:
                await self.response.pong(message.data)
            if message.type in _CONTROL:
                continue
            content, visitor.heard_at = _read(message), now
            if isinstance(content, wire.Room):
                room = content
            elif room and isinstance(content, wire.Report):
                check_joints(content)
                link.seen = content.seen
                link.reports.append((room, content))
                if not self._stirred.is_set():  # setting it takes a lock
                    self._stirred.set()
            else:
                raise ValueError("its messages were out of order")

    async def _watch(self) -> None:
        """A hidden page says nothing, but its browser still answers a ping. aiohttp's own heartbeat
        would set a timer for every message."""
        while (silence := perf_counter() - self._heard_at) < 3 * _PING_SECONDS:
            if silence > _PING_SECONDS:
                await self.response.ping()
            await asyncio.sleep(_PING_SECONDS)

    async def _send(self) -> Ending:
        while isinstance(outgoing := await self._outbox.get(), Outgoing):
            kind, message = wire.PLAIN, outgoing.message
            if outgoing.deflate and len(message) > _WORTH_DEFLATING:
                kind, message = wire.DEFLATED, await asyncio.to_thread(zlib.compress, message, 1)
            await self.response.send_bytes(bytes([kind]) + message)
        return outgoing


def _dropped(error: Exception) -> Ending:
    log.info("A visitor was dropped: %s", error)
    return Ending("The app could not use what this page sent. Reload it to try again.")


def _read(message: WSMessage) -> wire.FromPage:
    if message.type is not WSMsgType.BINARY:
        raise ValueError(f"it sent {message.type.name}, and not a message")
    try:
        content: wire.FromPage = _decode(message.data)
    except (msgspec.DecodeError, RecursionError) as error:
        raise ValueError(error) from None
    return content
