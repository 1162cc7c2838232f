"""The rules of a study: whose turn it is, what they are shown, and which ratings count."""

import hashlib
import os
import secrets
import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from numbers import Integral
from pathlib import Path
from typing import Self

import msgspec
import sqlalchemy as sql

from otolith.errors import FileError, OtolithError
from otolith.inputs import Medium
from otolith.spatial import number, one_of, positive
from otolith.tuning.crowd import queries
from otolith.tuning.crowd.database import Database, turns
from otolith.tuning.crowd.design import MEDIA, Design
from otolith.tuning.crowd.populations import Populations, count_ratings
from otolith.tuning.crowd.results import Results, read_results
from otolith.tuning.files import Method
from otolith.tuning.judgement import TOP_RATING
from otolith.tuning.parameter import Parameter, Values
from otolith.tuning.tuner import Tuner

GRACE = 30  # seconds after a turn in which a rating that was on its way still counts


class RefusedError(OtolithError):
    """A visitor has asked for something that is against the study's rules."""


@dataclass(frozen=True)
class Ticket:
    """One visitor's right to rate one candidate, once."""

    id: str
    values: Values
    seconds_left: float


class CrowdStudy:
    """Opens the study in an SQLite file or at a PostgreSQL URL, or with `parameters` begins it.

    What is given must agree with a study that has begun. A new one is Bayesian by default, with 5
    `minutes` in each medium and a look of at least 3 seconds. Any thread may call its methods,
    which wait for the disk. A `visitor` is any text that only that visitor knows.
    """

    def __init__(
        self,
        location: str | os.PathLike[str],
        parameters: Iterable[Parameter] | None = None,
        *,
        name: str = "",
        method: Method | None = None,
        seed: int | None = None,
        minutes: float | None = None,
        look_seconds: float | None = None,
        clock: Callable[[], float] = time.time,
    ) -> None:
        wanted = None
        if parameters is not None:
            tuner = Tuner(parameters, method or "bayesian", seed)
            turn = 5.0 if minutes is None else positive(minutes, "minutes")
            look = number(3 if look_seconds is None else look_seconds, "look_seconds", 0, 60 * turn)
            wanted = Design(tuner.parameters, name, tuner.method, tuner.seed, turn, look)
        self._clock, self._database = clock, Database(location)
        try:
            self.design, self.owner_token = self._open(wanted)
            self._require(
                wanted, method=method, seed=seed, minutes=minutes, look_seconds=look_seconds
            )
        except BaseException:
            self.close()
            raise
        self._populations = Populations(self.design)

    def turn(self, visitor: str, can_vr: bool) -> Medium | None:
        """The medium in which a visitor should rate now, or None once they have finished."""
        who = self._disguised(visitor)
        with self._database.reading() as connection:
            theirs = connection.execute(queries.TURNS, {"visitor": who})
            ends = {it.medium: it.ends for it in theirs}
        order = MEDIA[:: 1 if int(who[0], 16) % 2 else -1]
        possible = [it for it in order if can_vr or it == "flat"]
        begun = [it for it in possible if ends.get(it, 0) > self._clock()]
        return next(iter(begun + [it for it in possible if it not in ends]), None)

    def issue(self, visitor: str, medium: Medium) -> Ticket | None:
        """What to show, or None if time is up. The first call starts the visitor's clock.

        It is the same ticket until that is rated, so a second tab gets no more say.
        """
        with self._database.writing() as connection:
            turn, ends = self._begin_turn(connection, visitor, medium)
            if (left := ends - self._clock()) <= 0:
                return None
            if unrated := connection.execute(queries.UNRATED_TICKET, {"turn": turn}).first():
                return Ticket(unrated.id, unrated.parameters, left)
            candidate, values = self._populations.draw(connection, medium)
            ticket = Ticket(secrets.token_urlsafe(12), values, left)
            row = {"id": ticket.id, "turn": turn, "candidate": candidate}
            connection.execute(queries.ADD_TICKET, row | {"issued_at": self._clock()})
            return ticket

    def rate(self, visitor: str, ticket: str, rating: int) -> None:
        """When this returns the rating is on the disk. Sending it again changes nothing."""
        whole = isinstance(rating, Integral) and not isinstance(rating, bool)
        if not whole or not 0 <= rating <= TOP_RATING:
            raise RefusedError(f"A rating is a whole number from 0 to {TOP_RATING}.")
        plausible = isinstance(ticket, str) and len(ticket) < 64 and ticket.isprintable()
        asked = {"ticket": ticket if plausible else "", "visitor": self._disguised(visitor)}
        with self._database.writing() as connection:
            found = connection.execute(queries.TICKET, asked).first()
            if found is None:
                raise RefusedError("That candidate was not shown to this visitor.")
            if found.rating == rating:
                return
            if found.rating is not None:
                raise RefusedError("That one has been rated already.")
            if (now := self._clock()) > found.ends + GRACE:
                raise RefusedError("Time is up.")
            if (seconds := now - found.issued_at) < self.design.look_seconds:
                raise RefusedError("Watch for a little longer first.")
            row = {"medium": found.medium, "number": count_ratings(connection, found.medium) + 1}
            row |= {"ticket": ticket, "rating": int(rating), "seconds": round(seconds, 2)}
            connection.execute(queries.ADD_RATING, row)

    def end_turn(self, visitor: str, medium: Medium) -> None:
        """The visitor wants no more of this medium, or none at all."""
        with self._database.writing() as connection:
            turn, ends = self._begin_turn(connection, visitor, medium)
            ended = turns.update().where(turns.c.id == turn)
            connection.execute(ended.values(ends=min(ends, self._clock())))

    def results(self) -> Results:
        with self._database.reading() as connection:
            return read_results(connection, self.design)

    def close(self) -> None:
        self._database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _open(self, wanted: Design | None) -> tuple[Design, str]:
        database = self._database
        absent = FileError(f"There is no study at {database.name}.")
        if wanted is None and database.is_file and not Path(database.name).is_file():
            raise absent
        with database.writing() if wanted else database.reading() as connection:
            if found := database.read_about(connection):
                return msgspec.json.decode(found[0], type=Design), found[1]
            if wanted is None:
                raise absent
            token = secrets.token_urlsafe(24)
            database.create(connection, msgspec.json.encode(wanted).decode(), token)
            Populations(wanted).found(connection)
            return wanted, token

    def _require(self, wanted: Design | None, **settings: object) -> None:
        parameters = (wanted or self.design).parameters
        if differences := "; ".join(self.design.differences(parameters, **settings)):
            raise FileError(
                f"The study at {self._database.name} began with {differences}. "
                "Go on as it began, or keep a new study somewhere else."
            )

    def _begin_turn(
        self, connection: sql.Connection, visitor: str, medium: Medium
    ) -> tuple[int, float]:
        whose = {"visitor": self._disguised(visitor), "medium": one_of(medium, "medium", MEDIA)}
        if (found := connection.execute(queries.TURN, whose).first()) is None:
            ends = self._clock() + 60 * self.design.minutes
            connection.execute(turns.insert(), whose | {"ends": ends})
            found = connection.execute(queries.TURN, whose).one()
        return found.id, found.ends

    def _disguised(self, visitor: str) -> str:
        """What is stored cannot be used to act as a visitor, or to know them in another study."""
        return hashlib.sha256(ascii((self.owner_token, visitor)).encode()).hexdigest()[:32]
