"""A visitor and their socket: all that the app's thread and the site's thread share."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from time import perf_counter
from typing import NamedTuple

from otolith.devices.browser import wire

# What may be on its way to a page. It covers a round trip of half a second at 90 Hz.
_MOST_UPDATES, _MOST_BYTES = 48, 4_000_000
_KEPT_REPORTS = 64


class Outgoing(NamedTuple):
    message: bytes
    deflate: bool


class Ending(NamedTuple):
    reason: str
    code: int = wire.FINAL


class Link:
    def __init__(self, post: Callable[["Link", Outgoing | Ending], None]) -> None:
        self.reports = deque[tuple[wire.Room, wire.Report]](maxlen=_KEPT_REPORTS)
        self.seen = 0
        """How many updates the page says that it has had."""
        self._post = post
        self._sent = 0
        self._on_the_way = deque[int]()

    @property
    def has_room(self) -> bool:
        """A browser takes in messages however far behind its page is, so the page must answer."""
        sizes = self._on_the_way
        while sizes and self._sent - len(sizes) < self.seen:
            sizes.popleft()
        return len(sizes) < 2 or (len(sizes) < _MOST_UPDATES and sum(sizes) < _MOST_BYTES)

    def send(self, message: bytes, *, deflate: bool) -> None:
        self._sent += 1
        self._on_the_way.append(len(message))
        self._post(self, Outgoing(message, deflate))

    def end(self, ending: Ending) -> None:
        """Close it for good, after what has been sent."""
        self._post(self, ending)

    def take_reports(self) -> list[tuple[wire.Room, wire.Report]]:
        return [self.reports.popleft() for _ in range(len(self.reports))]


@dataclass(eq=False)
class Visitor:
    """Someone who has opened the link. Nothing is known of who or where they are."""

    key: str
    """A random id of this visit, which outlasts a reload or a lost connection."""
    can_vr: bool
    """Whether their browser has a headset."""
    number: int = 1
    """Their place in the order of arrival, since the server started."""
    link: Link | None = field(default=None, repr=False)
    fed_at: float = field(default=0.0, repr=False)
    """When they were last sent the whole scene."""
    heard_at: float = field(default_factory=perf_counter, repr=False)
