"""One app on one link."""

from collections.abc import Sequence
from contextlib import ExitStack
from time import perf_counter
from typing import Unpack

from otolith.devices.browser.address import Address, AddressOptions
from otolith.devices.browser.link import Ending, Visitor
from otolith.devices.browser.remote import Remote
from otolith.headset import Profile, View
from otolith.inputs import Inputs
from otolith.scene import Scene
from otolith.spatial import number

SEAT_KEPT = 5.0
"""Seconds for which someone who has lost their connection keeps their place."""
_LONGEST_WAIT = 0.25  # Ctrl-C does not interrupt a wait on Windows


class Browser(Remote):
    """Serves the app to WebXR headsets and flat screens. The first visitor plays, and later ones
    watch. The app waits while nobody is there.

    It makes a frame for each one of the player's, up to `rate` a second.
    """

    def __init__(
        self, *, max_visitors: int = 16, rate: float = 90, **address: Unpack[AddressOptions]
    ) -> None:
        from otolith.devices.browser.site import Site

        super().__init__(rate)
        self.address = Address(**address)
        self._site = Site(self.address, int(number(max_visitors, "max_visitors", 1)), {})

    @property
    def url(self) -> str:
        """The link to open, once the session has started. Anyone who has it can come in."""
        return self.address.url

    @property
    def visitors(self) -> Sequence[Visitor]:
        return self._site.visitors

    def open(self, scene: Scene, profile: Profile, cleanup: ExitStack) -> None:
        super().open(scene, profile, cleanup)
        self._site.open(cleanup)
        cleanup.callback(self._say_goodbye)
        if not self.reopening:
            self.address.announce()
        self.reopening = False

    def poll(self) -> Inputs | None:
        site = self._site
        site.stirred.clear()
        for visitor in site.visitors:
            if not visitor.link and perf_counter() - visitor.heard_at > SEAT_KEPT:
                site.forget(visitor, None)
        if inputs := super().poll():
            return inputs
        patience = self.patience()
        site.stirred.wait(_LONGEST_WAIT if patience is None else min(patience, _LONGEST_WAIT))
        return super().poll()

    def present(self, view: View) -> None:
        super().present(view)
        self._site.flush()

    def _say_goodbye(self) -> None:
        for visitor in () if self.reopening else self._site.visitors:
            if link := visitor.link:
                link.end(Ending("The session has ended."))
            self._site.forget(visitor, None)
