"""Where the site listens, and the link to it."""

import re
import secrets
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, TypedDict, Unpack
from urllib.parse import urlsplit

from otolith.errors import DeviceError
from otolith.settings import flag
from otolith.spatial import number

if TYPE_CHECKING:
    import ssl

USUAL_PORT = 8710
_LETTERS = "abcdefghjkmnpqrstuvwxyz23456789"  # none that look alike, since people type it
_LENGTH = 16  # 79 bits


class AddressOptions(TypedDict, total=False):
    port: int | None
    """By default 8710, or any free one if that is taken."""
    lan: bool
    """Listen on every network, with HTTPS, and not only on this machine."""
    token: str | None
    """The secret part of the link. Give one to keep a link from run to run."""
    public_url: str | None
    """Where a reverse proxy shows the site."""


class Address:
    def __init__(self, **options: Unpack[AddressOptions]) -> None:
        if unknown := options.keys() - AddressOptions.__optional_keys__:
            raise TypeError(f"a browser has no option {min(unknown)!r}")
        port, self._public_url = options.get("port"), options.get("public_url")
        self._port = None if port is None else int(number(port, "port", 0, 65535))
        self._lan = flag(options.get("lan", False), "lan")
        self.token = options.get("token") or "".join(
            secrets.choice(_LETTERS) for _ in range(_LENGTH)
        )
        if not re.fullmatch(rf"[\w-]{{{_LENGTH},128}}", self.token, re.ASCII):
            raise ValueError(f"token must be {_LENGTH} to 128 letters, digits and dashes")
        public = urlsplit(self._public_url or "")
        if self._public_url and not (public.scheme in ("http", "https") and public.netloc):
            raise ValueError(f"public_url must begin with https://, not {self._public_url!r}")
        self.public_host = public.netloc.lower()
        self.tls: ssl.SSLContext | None = None
        self._roots: list[str] = []

    @property
    def root(self) -> str:
        if not self._roots:
            raise RuntimeError("there is no link until the session has started")
        return self._roots[0]

    @property
    def url(self) -> str:
        return f"{self.root}/{self.token}/"

    @contextmanager
    def listen(self) -> Iterator[socket.socket]:
        hosts = ["127.0.0.1"]
        if self._lan:
            from otolith.devices.browser import lan

            hosts = lan.own_addresses()
            self.tls = lan.tls_for(hosts)
        with self._bind("0.0.0.0" if self._lan else "127.0.0.1") as listener:
            scheme, port = "https" if self._lan else "http", listener.getsockname()[1]
            self._port = port  # a later session has the same link
            own = [f"{scheme}://{host}:{port}" for host in hosts]
            self._roots = [self._public_url.rstrip("/")] if self._public_url else own
            yield listener

    def announce(self) -> None:
        links = (f"{root}/{self.token}/" for root in self._roots)
        print(f"Open {' or '.join(links)}", flush=True)
        if self._lan:
            from otolith.devices.browser import lan

            lan.print_code(self.url)

    def _bind(self, host: str) -> socket.socket:
        if self._port is None:
            with suppress(OSError):
                return socket.create_server((host, USUAL_PORT))
        try:
            return socket.create_server((host, self._port or 0))
        except OSError as error:
            raise DeviceError(f"Port {self._port} cannot be used: {error.strerror}.") from None
