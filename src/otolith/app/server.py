"""An app of their own for each visitor, in one process."""

import secrets
import time
import traceback
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from typing import Self, Unpack

from otolith.app.app import App
from otolith.app.launch import Launch, spare_from_collection
from otolith.devices.browser import Browser
from otolith.devices.browser.address import Address, AddressOptions
from otolith.devices.browser.link import Ending, Visitor
from otolith.devices.browser.remote import Remote
from otolith.devices.browser.site import Page, Site
from otolith.devices.browser.wire import AFRESH
from otolith.devices.replay import Replay
from otolith.errors import OtolithError
from otolith.spatial import number

LOST, SILENT = 30.0, 300.0
"""Seconds after which a visit ends, with no connection and with a page that reports nothing."""
_GATHERING = 0.004  # seconds for which reports are left to collect, since waking has a cost
_LONGEST_WAIT = 0.25
_OVER = Ending("The session has ended. Thank you.")
_AWAY = Ending("You were away for too long. Reload the page to start again.", AFRESH)
_FAILED = Ending("The app has failed.", AFRESH)


class Served(Remote):
    """A stranger's: the owner's saved profile and settings are neither read nor written."""

    personal = False

    def __init__(self, visitor: Visitor, rate: float, said: set[str]) -> None:
        super().__init__(rate, said)
        self._visitors = (visitor,)

    @property
    def visitors(self) -> Sequence[Visitor]:
        return self._visitors


@dataclass
class _Visit:
    app: App
    session: ExitStack = field(default_factory=ExitStack)
    stepped_at: float = 0.0


class Server:
    """Serves a link on which `build(visitor)` makes a new app for everyone who comes.

    The apps are stepped in turn on the caller's thread, up to `rate` times a second each. A visit
    ends with `app.quit()`, with an error in its app, or when the visitor has gone. `pages` are
    further paths to serve, each by a function that gives a content type and bytes. With
    `once_a_browser`, a new tab is the same visitor, and not another.
    """

    def __init__(
        self,
        build: Callable[[Visitor], App],
        *,
        max_visitors: int = 100,
        rate: float = 30,
        once_a_browser: bool = False,
        pages: Mapping[str, Page] | None = None,
        **address: Unpack[AddressOptions],
    ) -> None:
        if not callable(build):
            raise TypeError(f"build must be a function that makes an ot.App, not {build!r}")
        self._build, self._rate = build, number(rate, "rate", 1, 144)
        chosen = Launch.current().device  # by the command, whose options win
        self._address = chosen.address if isinstance(chosen, Browser) else Address(**address)
        self._other_device = None if isinstance(chosen, Browser) else chosen
        most = int(number(max_visitors, "max_visitors", 1))
        self._site = Site(self._address, most, pages or {}, once_a_browser)
        self._away = None if once_a_browser else _AWAY  # or leaving would make them someone new
        self._visits: dict[Visitor, _Visit] = {}
        self._said: set[str] = set()
        self._stepped_at, self._is_cold = 0.0, True
        self.finished = False
        """Set it to end `run`."""

    @property
    def url(self) -> str:
        """The link to send, once it has started."""
        return self._address.url

    @property
    def root(self) -> str:
        """What comes before the path of one of the `pages`."""
        return self._address.root

    @property
    def apps(self) -> dict[Visitor, App]:
        return {visitor: visit.app for visitor, visit in self._visits.items()}

    def run(self) -> None:
        """Serve until Ctrl-C. If the command has chosen another device, as it does to replay or to
        audit a script, run one visitor's app on that."""
        if device := self._other_device:
            recorded = device.about.get("visitor") if isinstance(device, Replay) else None
            self._build(
                Visitor(**recorded) if recorded else Visitor(secrets.token_hex(16), True)
            ).run()
            return
        with self, suppress(KeyboardInterrupt):
            while self.step():
                pass

    def __enter__(self) -> Self:
        if self._other_device:
            raise OtolithError("A server runs on a device other than a browser only by its run().")
        Launch.current().sessions += 1
        with ExitStack() as cleanup:
            self._site.open(cleanup)
            cleanup.callback(self._end_all)
            self._cleanup = cleanup.pop_all()
        self._address.announce()
        return self

    def __exit__(self, *exception: object) -> None:
        self._cleanup.close()

    def step(self) -> bool:
        """Wait briefly for reports, and give a frame to each app that has one."""
        site = self._site
        time.sleep(max(self._stepped_at + _GATHERING - time.perf_counter(), 0))
        site.stirred.wait(_LONGEST_WAIT)
        site.stirred.clear()
        self._stepped_at = now = time.perf_counter()
        may_build = True  # one at a time, so that a rush of newcomers stalls nobody
        for visitor in site.visitors:
            link, visit = visitor.link, self._visits.get(visitor)
            try:
                if now - visitor.heard_at > (SILENT if link else LOST):
                    self._end(visitor, self._away)
                elif not visit:
                    if link and link.reports and may_build:
                        may_build = False
                        self._begin(visitor)
                elif now - visit.stepped_at > 0.5 / self._rate and _is_due(visitor, now):
                    visit.stepped_at = now
                    if not visit.app.step():
                        self._end(visitor, _OVER)
            except Exception:
                traceback.print_exc()
                self._end(visitor, _FAILED)
        site.flush()
        return not self.finished

    def _begin(self, visitor: Visitor) -> None:
        with Launch(visitor=visitor).applied():
            app = self._build(visitor)
            if not isinstance(app, App):
                raise TypeError(f"build must return an ot.App, not {app!r}")
            self._visits[visitor] = visit = _Visit(app)
            visit.session.enter_context(app.start(Served(visitor, self._rate, self._said)))
        if self._is_cold:  # the libraries have now been loaded
            self._is_cold = False
            spare_from_collection(self._cleanup)
        self._site.stirred.set()

    def _end(self, visitor: Visitor, ending: Ending | None) -> None:
        self._site.forget(visitor, ending)
        if visit := self._visits.pop(visitor, None):
            try:
                visit.session.close()
            except Exception:
                traceback.print_exc()

    def _end_all(self) -> None:
        for visitor in self._site.visitors:
            self._end(visitor, _OVER._replace(code=AFRESH))


def _is_due(visitor: Visitor, now: float) -> bool:
    """Most have nothing new, and asking here is cheaper than a step that finds so."""
    return bool(visitor.link and visitor.link.reports) or now - visitor.heard_at > 1
