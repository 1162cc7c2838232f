"""Reading a recording without pandas. Nothing in the file is ever run."""

import json
import os
import sqlite3
import struct
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from otolith.errors import FileError
from otolith.recording.database import connect, trouble
from otolith.recording.packing import Changes, RecordedFrame, decode_changes, unpack_frame
from otolith.recording.schema import APPLICATION_ID, FORMAT, TABLES, Row

_IDENTITY = "SELECT * FROM pragma_application_id, pragma_user_version, pragma_page_count"
_NUMBERS = "SELECT frame, numbers FROM frames WHERE frame > ? ORDER BY frame LIMIT 8192"
_FRAMES = (
    "SELECT frame, numbers, changes, digest FROM frames WHERE frame > ? ORDER BY frame LIMIT 500"
)
_JOINTS = (  # of those frames, which have two hands each at most
    "SELECT * FROM (SELECT rowid AS place, frame, side, numbers FROM joints WHERE rowid > ? "
    "ORDER BY rowid LIMIT 1000) WHERE frame <= ? ORDER BY place"
)
_DAMAGE = (sqlite3.Error, struct.error, KeyError, TypeError, ValueError)


class Reader:
    """It holds the file open only while it reads, so the app may still be recording."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        if not self.path.is_file():
            raise FileError(f"There is no recording {path}.")
        self._absolute = self.path.absolute()  # a script may change its folder
        with self.blaming_the_file():
            version = self._identify()
            rows = self.query("SELECT name, json FROM about")
            self.about: dict[str, Any] = {name: json.loads(value) for name, value in rows}
            self.about["format"] = version
            rows = self.query("SELECT name, unit FROM columns ORDER BY position")
            self.units: dict[str, str] = dict(rows)

    def query(self, sql: str, *values: object) -> list[Row]:
        with self.blaming_the_file():
            return self._run(sql, *values)

    def records(self, table: str) -> list[dict[str, Any]]:
        """The rows of one of the tables that hold the app's own values."""
        rows = self.query(f"SELECT frame, time, json FROM {table} ORDER BY rowid")
        with self.blaming_the_file():
            values = json.loads(f"[{','.join(row[2] for row in rows)}]")
            pairs = zip(rows, values, strict=True)
            return [{"frame": row[0], "time": row[1], **own} for row, own in pairs]

    def columns(self) -> Iterator[dict[str, NDArray[Any]]]:
        """`frame` and the frames' numbers by name, in parts: ten hours are two gigabytes."""
        last = -1
        while rows := self.query(_NUMBERS, last):
            last, blobs = rows[-1][0], [row[1] for row in rows]
            with self.blaming_the_file():
                table = np.frombuffer(b"".join(blobs), "<f8").reshape(len(rows), len(self.units))
            frames = np.array([row[0] for row in rows], np.int64)
            yield {"frame": frames, **dict(zip(self.units, table.T, strict=True))}

    def changes(self) -> Iterator[tuple[int, Changes]]:
        """For each frame that has any."""
        rows = self.query("SELECT frame, changes FROM frames WHERE changes NOT NULL ORDER BY frame")
        with self.blaming_the_file():
            yield from ((frame, decode_changes(text)) for frame, text in rows)

    def frames(self) -> Iterator[RecordedFrame]:
        """A few at a time, so memory stays flat."""
        rest: Changes = {}
        last_frame = last_joints = -1
        while rows := self.query(_FRAMES, last_frame):
            last_frame, hands = rows[-1][0], defaultdict[int, dict[str, bytes]](dict)
            for place, number, side, numbers in self.query(_JOINTS, last_joints, last_frame):
                last_joints, hands[number][side] = place, numbers
            for number, numbers, changes, digest in rows:
                try:
                    if changes:
                        rest.update(decode_changes(changes))
                    frame = unpack_frame(number, numbers, rest, hands[number], digest)
                except _DAMAGE as error:
                    raise self._damaged(error) from None
                yield frame

    @contextmanager
    def blaming_the_file(self) -> Iterator[None]:
        try:
            yield
        except FileError:
            raise
        except _DAMAGE as error:
            if cause := trouble(error):
                raise FileError(f"{self.path} cannot be read: {cause}") from None
            raise self._damaged(error) from None

    def _run(self, sql: str, *values: object) -> list[Row]:
        with closing(connect(self._absolute)) as file:
            return file.execute(sql, values).fetchall()

    def _identify(self) -> int:
        """Returns its format."""
        # Only SQLite opens the file: closing it any other way would drop a recorder's locks.
        if not os.access(self.path, os.R_OK):
            raise FileError(f"{self.path} cannot be read: Permission denied.")
        try:
            [(program, version, pages)] = self._run(_IDENTITY)
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode != sqlite3.SQLITE_NOTADB:
                raise
            raise FileError(f"{self.path} is not a recording: it is not an SQLite file.") from None
        if not pages:
            raise FileError(f"{self.path} is not a recording: it is empty.")
        if program != APPLICATION_ID:
            raise FileError(f"{self.path} is not a recording: it is another program's database.")
        if version > FORMAT:
            raise FileError(
                f"{self.path} has format {version}; this Otolith reads up to {FORMAT}. Upgrade it."
            )
        found = self.query("SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage")
        if absent := TABLES.keys() - {name for (name,) in found}:
            raise self._damaged(f"it has no table {min(absent)!r}")
        return int(version)

    def _damaged(self, cause: object) -> FileError:
        return FileError(f"{self.path} is damaged ({cause}). Use another copy of it.")
