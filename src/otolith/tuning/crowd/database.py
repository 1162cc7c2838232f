"""A study's tables, in an SQLite file or in PostgreSQL.

Writers take turns, across threads, processes and machines. A study writes tens of rows a second,
so one lock costs nothing, and it is all that keeps a generation from being bred twice.
"""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import sqlalchemy as sql
from sqlalchemy import Column, Double, ForeignKey, Integer, Table, Text, UniqueConstraint

from otolith.errors import FileError, OtolithError, import_extra

FORMAT = 1
_PATIENCE = 20  # seconds to wait for a server, or for the lock
_LOCKS = {
    "sqlite": "BEGIN IMMEDIATE",
    # A server that freezes in its turn is cut off, so that the others go on.
    "postgresql": f"SELECT set_config('idle_in_transaction_session_timeout', '{_PATIENCE}s', true),"
    " pg_advisory_xact_lock(hashtext('otolith ' || current_schema))",
}

_tables = sql.MetaData()
about = Table(
    "otolith_study",
    _tables,
    Column("format", Integer, primary_key=True, autoincrement=False),
    Column("design", Text, nullable=False),
    Column("owner_token", Text, nullable=False),
)
candidates = Table(
    "otolith_candidates",
    _tables,
    Column("id", Integer, primary_key=True),
    Column("medium", Text, nullable=False),
    Column("generation", Integer, nullable=False),
    Column("place", Integer, nullable=False),
    Column("parameters", sql.JSON, nullable=False),
    Column("issued", Integer, nullable=False, default=0),
    UniqueConstraint("medium", "generation", "place"),
)
turns = Table(
    "otolith_turns",
    _tables,
    Column("id", Integer, primary_key=True),
    Column("visitor", Text, nullable=False),
    Column("medium", Text, nullable=False),
    Column("ends", Double, nullable=False),
    UniqueConstraint("visitor", "medium"),
)
tickets = Table(
    "otolith_tickets",
    _tables,
    Column("id", Text, primary_key=True),
    Column("turn", ForeignKey(turns.c.id), nullable=False, index=True),
    Column("candidate", ForeignKey(candidates.c.id), nullable=False),
    Column("issued_at", Double, nullable=False),
)
ratings = Table(
    "otolith_ratings",
    _tables,
    Column("medium", Text, primary_key=True),
    Column("number", Integer, primary_key=True),  # from 1, with no gaps
    Column("ticket", ForeignKey(tickets.c.id), nullable=False, unique=True),
    Column("rating", Integer, nullable=False),
    Column("seconds", Double, nullable=False),
)


class StorageError(OtolithError):
    """The database cannot be reached or written. What was being done has not been done."""


class Database:
    def __init__(self, location: str | os.PathLike[str]) -> None:
        self.name = location = os.fspath(location)
        self.is_file = "://" not in location
        if self.is_file:
            url = sql.URL.create("sqlite", database=os.path.abspath(location))  # noqa: PTH100
            self._engine = sql.create_engine(url, connect_args={"timeout": _PATIENCE})
            sql.event.listen(self._engine, "connect", _outlast_power_cuts)
        else:
            url = _postgres_url(location)
            self.name = url.set(drivername="postgresql", query={}).render_as_string()  # no password
            patience = {"connect_timeout": _PATIENCE}
            self._engine = sql.create_engine(url, pool_pre_ping=True, connect_args=patience)
        self._turn = threading.Lock()  # SQLite's own waiting is by sleeping, and is not fair

    @contextmanager
    def reading(self) -> Iterator[sql.Connection]:
        try:
            with self._engine.begin() as connection:
                yield connection
        except sql.exc.DBAPIError as error:
            cause = str(error.orig).partition("\n")[0]
            raise StorageError(f"Cannot use the study at {self.name}: {cause}") from None

    @contextmanager
    def writing(self) -> Iterator[sql.Connection]:
        """On leaving, the changes are on the disk."""
        with self._turn, self.reading() as connection:
            connection.exec_driver_sql(_LOCKS[self._engine.name])
            yield connection

    def read_about(self, connection: sql.Connection) -> tuple[str, str] | None:
        """The study's design and its owner's token, if there is a study."""
        names = sql.inspect(connection).get_table_names()
        if about.name not in names:
            if names and self.is_file:
                raise FileError(f"{self.name} is a database, but not a study. Name another file.")
            return None
        if (version := connection.scalar(sql.select(about.c.format))) != FORMAT:
            raise FileError(
                f"{self.name} has format {version!r}, and this Otolith reads only {FORMAT}."
            )
        design, token = connection.execute(sql.select(about.c.design, about.c.owner_token)).one()
        return design, token

    def create(self, connection: sql.Connection, design: str, owner_token: str) -> None:
        _tables.create_all(connection)
        row = {"format": FORMAT, "design": design, "owner_token": owner_token}
        connection.execute(about.insert(), row)

    def close(self) -> None:
        self._engine.dispose()


def _outlast_power_cuts(connection: sqlite3.Connection, _: object) -> None:
    """By default SQLite does not wait for its journal's deletion, which is the commit."""
    connection.execute("PRAGMA synchronous = EXTRA")


def _postgres_url(location: str) -> sql.URL:
    try:
        url = sql.make_url(location)
    except (sql.exc.ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in ("postgres", "postgresql"):
        raise OtolithError("A study is kept in a file, or at postgresql://USER@HOST/DATABASE.")
    import_extra("psycopg", extra="postgres", needed_for="A study in PostgreSQL")
    return url.set(drivername="postgresql+psycopg")
