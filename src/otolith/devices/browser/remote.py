"""A session that is played and watched on pages, wherever those are served from."""

import logging
from abc import abstractmethod
from collections.abc import Sequence
from contextlib import ExitStack, closing
from time import perf_counter
from typing import TYPE_CHECKING

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from otolith.devices.browser import wire
from otolith.devices.browser.changes import compile_kernels
from otolith.devices.browser.clock import Clock
from otolith.devices.browser.feed import Feed
from otolith.devices.browser.link import Link, Visitor
from otolith.devices.browser.places import Watcher, players_rig
from otolith.devices.browser.senses import Senses
from otolith.devices.browser.voices import Playing, playing_in
from otolith.devices.device import Device
from otolith.headset import Profile, View
from otolith.inputs import Inputs, Medium, SessionEvent, Side
from otolith.player import PlayerMotion
from otolith.render.lamps import BLOCK_SHAPE, gather_lamps
from otolith.scene import Scene
from otolith.scene.transforms import WEARER
from otolith.spatial import number, one_of

if TYPE_CHECKING:
    from otolith.audio.cues import CueTable

log = logging.getLogger("otolith")

STALL = 2.0
"""Seconds without a report, after which the player's controls are released."""
WATCHERS_WAIT = 0.05
"""The most seconds for which a slow player holds up those who watch."""
_BETWEEN_WELCOMES = 0.25


class Remote(Device):
    remote = True

    def __init__(self, rate: float, said: set[str] | None = None) -> None:
        self._rate = number(rate, "rate", 1, 144)
        self._said = set() if said is None else said
        self._asked_for: Medium | None = None
        self._motion: PlayerMotion | None = None
        self._view: View | None = None

    @property
    @abstractmethod
    def visitors(self) -> Sequence[Visitor]:
        """The first plays, and the others watch."""

    def ask_for(self, medium: Medium | None) -> None:
        self._asked_for = one_of(medium, "medium", ("vr", "flat", None))

    def follow(self, motion: PlayerMotion) -> None:
        self._motion = motion

    def open(self, scene: Scene, profile: Profile, cleanup: ExitStack) -> None:
        self._scene, self._senses = scene, Senses(profile.eye_height)
        self._clock = Clock(self._rate)
        self._feeds: dict[Link, tuple[Feed, Watcher]] = {}
        self._playing: Playing = []
        self._inputs: Inputs | None = None
        self._source: tuple[Visitor, type] | None = None
        self._link: Link | None = None
        self._reported_at = 0.0
        compile_kernels()
        nowhere = 0.0, 0.0, 0.0
        gather_lamps(scene, nowhere, nowhere, WEARER, np.zeros(BLOCK_SHAPE, np.float32))
        cleanup.callback(self._keep_feeds, ())

    def poll(self) -> Inputs | None:
        visitors, clock, last = self.visitors, self._clock, self._inputs
        link, events = visitors[0].link if visitors else None, list[SessionEvent]()
        if link and link.reports:
            reports = link.take_reports()
            report = reports[-1][1]
            source, self._report = (visitors[0], type(report)), report
            if last and perf_counter() - clock.ticked_at > STALL:
                events.append(SessionEvent("resumed"))
                self.stats.pause()
            if last and source != self._source:  # it is another room
                events.append(SessionEvent("recentered"))
            if link is not self._link:
                clock.change_page()
            clock.tick(report.time)
            self._link, self._source, self._reported_at = link, source, clock.ticked_at
            inputs = self._senses.read(reports, clock.time, clock.period, clock.dt)
            focused = report.focused
        elif last and self.patience() == 0:
            clock.tick(None)
            mouse = last.mouse and replace(last.mouse, motion=(0.0, 0.0), wheel=0.0)
            inputs = replace(last, time=clock.time, mouse=mouse, events=())
            focused = last.focused and clock.ticked_at - self._reported_at < STALL
        else:
            return None
        if focused != (last.focused if last else True):
            events.append(SessionEvent("focus_gained" if focused else "focus_lost"))
        if events:
            inputs = replace(inputs, events=(*events, *inputs.events))
        self._inputs = inputs = inputs if focused else inputs.unfocused()
        self.stats.begin(inputs.time, inputs.period)
        return inputs

    def patience(self) -> float | None:
        """The seconds after which there is a frame even with no report, if there will be one."""
        if not self._inputs:
            return None
        if any(it.link for it in self.visitors[1:]):
            due = self._clock.ticked_at + WATCHERS_WAIT
        elif self._inputs.focused:
            due = self._reported_at + STALL
        else:
            return None
        return max(due - perf_counter(), 0.0)

    def present(self, view: View) -> None:
        self._view, motion, time = view, self._motion, self._clock.time
        visitors = self.visitors
        links = [it.link for it in visitors]
        self._keep_feeds(links)
        for place, (visitor, link) in enumerate(zip(visitors, links, strict=True)):
            if link and link.has_room and (link in self._feeds or self._welcome(visitor, link)):
                feed, watcher = self._feeds[link]
                if place == 0 and motion:
                    rig = players_rig(motion, view)
                    status = wire.Status(True, WEARER, self._rate, self._asked_for)
                else:
                    if place and link.reports:
                        watcher.hear(link.take_reports()[-1][1])
                    elif link is self._link:  # it is a replay, which even the first only watches
                        watcher.hear(self._report)
                    rig = watcher.rig(view, time, motion.rig.cuts if motion else 0, self.spectator)
                    status = wire.Status(False, watcher.audience, self._rate, None)
                feed.send(time, status, rig, view.world_from_head.position, self._playing)
        self._playing = []
        self.stats.end()

    def hear(self, cues: "CueTable") -> None:
        self._playing = playing_in(cues)

    def vibrate(self, side: Side, strength: float, seconds: float) -> None:
        if self._link in self._feeds:
            self._feeds[self._link][0].pulses[side] = strength, seconds

    def screenshot(self) -> NDArray[np.uint8]:
        """The player's last view, drawn here with OpenGL. A page sends no pictures."""
        from otolith.devices.display import Display
        from otolith.render import Context

        if not (view := self._view):
            raise RuntimeError("there is no picture: nobody has opened the link yet")
        left, right, bottom, top = view.eyes[0].fov
        size = len(view.eyes) * max(round(720 * min((right - left) / (top - bottom), 4)), 1), 720
        with (
            closing(Context()) as context,
            closing(Display(self, context, self._scene, view.eyes, size, 4)) as display,
        ):
            display.draw(view)
            return display.read()

    def _welcome(self, visitor: Visitor, link: Link) -> bool:
        """The whole scene is dear, so a page that keeps reconnecting has to wait for it."""
        if perf_counter() - visitor.fed_at < _BETWEEN_WELCOMES:
            return False
        visitor.fed_at = perf_counter()
        self._feeds[link] = Feed(self._scene, link, self._cannot), Watcher()
        return True

    def _keep_feeds(self, links: Sequence[Link | None]) -> None:
        for link in [it for it in self._feeds if it not in links]:
            self._feeds.pop(link)[0].close()

    def _cannot(self, what: str) -> None:
        if what not in self._said:
            self._said.add(what)
            log.warning("A browser cannot show %s.", what)
