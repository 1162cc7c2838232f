"""The web server, on a thread of its own. It serves the client and its socket, and nothing else."""

import asyncio
import itertools
import re
import secrets
import threading
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from contextlib import ExitStack, suppress
from functools import partial
from importlib import resources
from time import perf_counter
from typing import Any, TypeVar, cast
from urllib.parse import urlsplit

from aiohttp import web

from otolith.devices.browser.address import Address
from otolith.devices.browser.link import Ending, Link, Outgoing, Visitor
from otolith.devices.browser.socket import Socket
from otolith.devices.browser.wire import Hello
from otolith.errors import DeviceError

T = TypeVar("T")
Page = Callable[[], tuple[str, bytes]]
"""Gives a content type and the content. It is called on a thread of its own."""

_FILES = {"": "text/html", "client.js": "text/javascript", "client.css": "text/css"}
_HEADERS = {
    "Cache-Control": "no-store",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}
_ONLY_THIS_SITE = {"Content-Security-Policy": "default-src 'self'; img-src data:"}
_REMEMBERED = 100_000  # visits that have ended
_TLS_GOODBYE = 0.2  # seconds for which a closing connection waits for its peer
_PLAIN_PATH = re.compile(r"(/[\w.~-]+)+/?", re.ASCII)


class Site:
    def __init__(
        self,
        address: Address,
        most_visitors: int,
        pages: Mapping[str, Page],
        keys_last: bool = False,
    ) -> None:
        """A visitor's key is their tab's, or with `keys_last` their browser's."""
        self._keys_last = keys_last
        for path in pages:
            if not _PLAIN_PATH.fullmatch(path):
                raise ValueError(f'a page needs a plain path such as "/report", not {path!r}')
        self._address, self._most_visitors, self._pages = address, most_visitors, pages
        self._lock = threading.Lock()
        self._sockets: dict[Link, Socket] = {}
        self._posted = deque[tuple[Link, Outgoing | Ending]]()
        self._ended: dict[str, Ending] = {}
        self._numbers = itertools.count(1)
        self.visitors: tuple[Visitor, ...] = ()
        """In the order in which they first came."""
        self.stirred = threading.Event()
        """Set when a page has reported, come or gone."""

    def open(self, cleanup: ExitStack) -> None:
        listener = cleanup.enter_context(self._address.listen())
        self._loop = loop = asyncio.new_event_loop()
        thread = threading.Thread(target=loop.run_forever, name="otolith site", daemon=True)
        runner = web.AppRunner(self._application(), access_log=None, shutdown_timeout=0.5)
        thread.start()
        cleanup.callback(loop.close)
        cleanup.callback(thread.join)
        cleanup.callback(loop.call_soon_threadsafe, loop.stop)
        server = self._wait_for(self._start(runner, listener))
        cleanup.callback(lambda: self._wait_for(self._close(runner, server)))

    def flush(self) -> None:
        """Send what the links were given. Waking the thread once serves any number of them."""
        if self._posted:
            self._loop.call_soon_threadsafe(self._hand_over)

    def forget(self, visitor: Visitor, ending: Ending | None) -> None:
        """They are told an `ending` even if they come back. With none, they can come anew."""
        with self._lock:
            self.visitors = tuple(it for it in self.visitors if it is not visitor)
            if link := visitor.link:
                link.end(ending or Ending("Reload the page to come back."))
            if ending:
                self._ended[visitor.key] = ending
            if len(self._ended) > _REMEMBERED:
                del self._ended[next(iter(self._ended))]
        self.flush()

    def _wait_for(self, work: Coroutine[Any, Any, T]) -> T:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    # The rest runs on the site's thread.

    def _application(self) -> web.Application:
        folder, home = resources.files(__package__) / "client", f"/{self._address.token}"
        if not folder.is_dir():
            raise DeviceError("The browser's client has not been built. Install Otolith with pip.")
        files = {name: (folder / (name or "index.html")).read_bytes() for name in _FILES}
        if self._keys_last:
            files[""] = files[""].replace(b'data-key="tab"', b'data-key="browser"')
        self._routes: dict[str, Callable[[web.Request], Awaitable[web.StreamResponse]]] = {
            **{path: partial(_page, page) for path, page in self._pages.items()},
            **{f"{home}/{name}": partial(_file, files[name], it) for name, it in _FILES.items()},
            f"{home}/socket": self._socket,
            home: partial(_redirect, f"{self._address.token}/"),
        }
        application = web.Application()
        application.router.add_get("/{path:.*}", self._route)
        return application

    async def _route(self, request: web.Request) -> web.StreamResponse:
        """Paths hold secrets, so they are compared in constant time."""
        asked = request.rel_url.raw_path.encode(errors="replace")
        for path, handle in self._routes.items():
            if secrets.compare_digest(asked, path.encode()):
                return await handle(request)
        raise web.HTTPNotFound(text="Open the whole link that the app printed when it started.")

    async def _socket(self, request: web.Request) -> web.StreamResponse:
        # A page from another site can set none of these.
        hosts = request.host, request.headers.get("X-Forwarded-Host"), self._address.public_host
        with suppress(ValueError):
            hosts_own = urlsplit(request.headers.get("Origin", "")).netloc in filter(None, hosts)
            if hosts_own:
                return await self._admit(request)
        raise web.HTTPForbidden(text="This socket is for the app's own page.")

    async def _admit(self, request: web.Request) -> web.StreamResponse:
        if len(self._sockets) >= 2 * self._most_visitors + 8:  # those being turned away count too
            raise web.HTTPServiceUnavailable
        link = Link(lambda *post: self._posted.append(post))
        socket = self._sockets[link] = Socket(link, self.stirred)
        try:
            hello = await socket.open(request)
            seated = hello if isinstance(hello, Ending) else self._seat(hello, link)
            if ending := seated if isinstance(seated, Ending) else await self._serve(seated, link):
                await socket.end(ending)
            return socket.response
        finally:
            del self._sockets[link]

    def _seat(self, hello: Hello, link: Link) -> Visitor | Ending:
        with self._lock:
            visitor = next((it for it in self.visitors if it.key == hello.key), None)
            if visitor is None:
                if ending := self._ended.get(hello.key):
                    return ending
                if len(self.visitors) >= self._most_visitors:
                    return Ending(f"This app is full: its limit is {self._most_visitors}.")
                visitor = Visitor(hello.key, hello.can_vr, next(self._numbers))
                self.visitors += (visitor,)
            old, visitor.link, visitor.heard_at = visitor.link, link, perf_counter()
        if old:
            self._sockets[old].post(Ending("This visit has gone on in another tab."))
        return visitor

    async def _serve(self, visitor: Visitor, link: Link) -> Ending | None:
        try:
            return await self._sockets[link].serve(visitor)
        finally:
            if visitor.link is link:
                visitor.link = None
            self.stirred.set()

    def _hand_over(self) -> None:
        while self._posted:
            link, outgoing = self._posted.popleft()
            if socket := self._sockets.get(link):
                socket.post(outgoing)

    async def _start(self, runner: web.AppRunner, listener: Any) -> asyncio.Server:
        await runner.setup()
        tls = self._address.tls
        return await self._loop.create_server(
            cast(web.Server, runner.server),
            sock=listener,
            ssl=tls,
            ssl_shutdown_timeout=_TLS_GOODBYE if tls else None,
        )

    async def _close(self, runner: web.AppRunner, server: asyncio.Server) -> None:
        server.close()
        self._hand_over()
        await runner.cleanup()
        await asyncio.sleep(1.5 * _TLS_GOODBYE if self._address.tls else 0)
        await self._loop.shutdown_default_executor()


async def _file(content: bytes, kind: str, request: web.Request) -> web.Response:
    response = web.Response(
        body=content, content_type=kind, charset="utf-8", headers=_HEADERS | _ONLY_THIS_SITE
    )
    response.enable_compression()
    return response


async def _page(page: Page, request: web.Request) -> web.Response:
    kind, content = await asyncio.to_thread(page)
    return web.Response(body=content, headers=_HEADERS | {"Content-Type": kind})


async def _redirect(to: str, request: web.Request) -> web.Response:
    """It is relative, and so right under any prefix that a proxy adds."""
    raise web.HTTPFound(to, headers=_HEADERS)
