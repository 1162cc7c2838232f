"""One visitor's way through a study: a panel on an app of their own."""

import math
import sys
from collections.abc import Callable
from concurrent.futures import Executor
from functools import partial
from typing import TypeVar

from otolith.inputs import Medium
from otolith.tuning.crowd.database import StorageError
from otolith.tuning.crowd.study import CrowdStudy, RefusedError, Ticket
from otolith.tuning.judgement import TOP_RATING
from otolith.tuning.tunable import Tunable

T = TypeVar("T")

_RETRY_SECONDS = 2
_FAREWELL_SECONDS = 8
_GO_TO: dict[Medium, str] = {
    "vr": "This part is in VR. Please put on your headset and enter VR.",
    "flat": "This part is on a screen. Please leave VR.",
}


class Visit:
    """Whatever waits for the database runs on `clerk`, and never in a frame."""

    def __init__(
        self, tunable: Tunable, study: CrowdStudy, clerk: Executor, visitor: str, can_vr: bool
    ) -> None:
        self._tunable, self._study, self._clerk = tunable, study, clerk
        self._visitor, self._can_vr = visitor, can_vr
        self._app = app = tunable.app
        self._saved = 0
        self._pressed: int | None = None

        room = app.player.room_node  # so that it goes wherever the visitor does
        panel = app.ui.panel(width=1.1, text_size=0.036, parent=room, position=(0, 1.02, -1.4))
        panel.rotate(pitch=-25)
        self._words = panel.label("One moment…", align="center")
        self._scale = panel.columns()
        for rating in range(TOP_RATING + 1):
            self._scale.button(rating, partial(setattr, self, "_pressed", rating))
        self._start, self._skip = panel.button("Start"), panel.button("Skip this part")
        self._status = panel.label("", size=0.75, align="center")
        self._scale.visible = self._start.visible = self._skip.visible = False
        app.task(self._run)

    async def _run(self) -> None:
        while medium := await self._call(self._study.turn, self._can_vr):
            if not await self._take_turn(medium):
                await self._call(self._study.end_turn, medium)
        self._words.text = "That is all. Thank you for taking part!"
        await self._app.wait.seconds(_FAREWELL_SECONDS)
        self._app.quit()

    async def _take_turn(self, medium: Medium) -> bool:
        """Returns False if the visitor would not use this medium."""
        if not await self._bring_to(medium):
            return False
        keys = ", with the buttons or the keys" if medium == "flat" else ""
        self._words.text = (
            f"For {self._study.design.minutes:g} min, watch, and rate what you see from 0 "
            f"(worst) to {TOP_RATING} (best){keys}. Each rating brings a new version. "
            "Nothing about you is kept but your ratings."
        )
        self._start.visible = True
        await self._app.wait.answer(self._start)
        self._start.visible = False
        while await self._bring_to(medium):
            if not (ticket := await self._call(self._study.issue, medium)):
                return True
            if (rating := await self._watch(ticket, medium)) is not None:
                await self._send(ticket, rating)
        return False

    async def _bring_to(self, medium: Medium) -> bool:
        if self._medium != medium:
            self._words.text, self._skip.visible, self._scale.visible = _GO_TO[medium], True, False
            self._app.device.ask_for(medium)
            skipped = self._app.task(self._app.wait.answer(self._skip))
            await self._app.wait.until(lambda: skipped.done or self._medium == medium)
            skipped.cancel()
            self._app.device.ask_for(None)
            self._skip.visible = False
        return self._medium == medium

    async def _watch(self, ticket: Ticket, medium: Medium) -> int | None:
        """The visitor's rating, or None if their time ran out or they left the medium first."""
        self._tunable.show(ticket.values)
        self._words.text, self._scale.visible = self._tunable.question, True
        self._scale.enabled, self._pressed = False, None
        began, shown = self._now, None
        while (watched := self._now - began) < ticket.seconds_left and self._medium == medium:
            if shown != (shown := math.ceil((ticket.seconds_left - watched) / 60)):
                self._status.text = f"{self._saved} saved · {shown} min left"
            if self._scale.enabled:
                if (rating := self._answer()) is not None:
                    self._scale.enabled = False
                    return rating
            elif watched >= self._study.design.look_seconds:
                self._scale.enabled = True
            await self._app.wait.frames()
        self._scale.visible, self._status.text = False, f"{self._saved} saved"
        return None

    def _answer(self) -> int | None:
        frame = self._app.frame
        keys = range(TOP_RATING + 1) if frame and frame.inputs.keys else ()
        return next((it for it in keys if frame and frame.pressed(str(it))), self._pressed)

    async def _send(self, ticket: Ticket, rating: int) -> None:
        try:
            await self._call(self._study.rate, ticket.id, rating)
        except RefusedError as error:
            self._words.text = str(error)
            await self._app.wait.seconds(_RETRY_SECONDS)
        else:
            self._saved += 1

    async def _call(self, method: Callable[..., T], *arguments: object) -> T:
        """Every method of a study can be repeated, so try until the database is back."""
        while True:
            future = self._clerk.submit(method, self._visitor, *arguments)
            await self._app.wait.until(future.done)
            try:
                return future.result()
            except StorageError as error:
                print(error, file=sys.stderr)
                self._status.text = "The study cannot be reached. Trying again…"
                await self._app.wait.seconds(_RETRY_SECONDS)
                self._status.text = ""

    @property
    def _medium(self) -> Medium | None:
        return self._app.frame.inputs.medium if self._app.frame else None

    @property
    def _now(self) -> float:
        """Unlike the app's own time, this goes on in the pause menu, as the study's clock does."""
        return self._app.frame.inputs.time if self._app.frame else 0.0
