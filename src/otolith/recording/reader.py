"""Reading a recording with no more than SQLite. Nothing in the file is ever run."""

import json
import os
import sqlite3
import struct
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import quote

from otolith.errors import FileError
from otolith.recording.packing import Changes, RecordedFrame, decode_changes, unpack_frame
from otolith.recording.schema import APPLICATION_ID, FORMAT, TABLES, Row

_IDENTITY = "SELECT * FROM pragma_application_id, pragma_user_version, pragma_page_count"
_ROWS_A_READ = 500
_DAMAGE = (sqlite3.Error, struct.error, KeyError, TypeError, ValueError)


class Reader:
    """It holds the file open only while it reads, so the app may still be recording."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)
        if not self.path.is_file():
            raise FileError(f"There is no recording {path}.")
        self._uri = f"{uri_of(self.path.resolve())}?mode=rw"  # to undo a commit that was cut short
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

    def frames(self) -> Iterator[RecordedFrame]:
        """A few at a time, so memory stays flat."""
        rest: Changes = {}
        joints, latest = self._in_order("joints", "side, numbers"), (-1, "", b"")
        for number, numbers, changes, digest in self._in_order(
            "frames", "numbers, changes, digest"
        ):
            hands = {}
            while latest[0] <= number:
                if latest[0] == number:
                    hands[latest[1]] = latest[2]
                latest = next(joints, (number + 1, "", b""))
            try:
                if changes:
                    rest.update(decode_changes(changes))
                frame = unpack_frame(number, numbers, rest, hands, digest)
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
            raise self._damaged(error) from None

    def _run(self, sql: str, *values: object) -> list[Row]:
        with closing(sqlite3.connect(self._uri, timeout=60, uri=True)) as file:
            file.execute("PRAGMA trusted_schema = OFF")
            return file.execute(sql, values).fetchall()

    def _in_order(self, table: str, columns: str) -> Iterator[Row]:
        sql = f"SELECT rowid, frame, {columns} FROM {table} WHERE rowid > ? ORDER BY rowid LIMIT ?"
        after = -1
        while rows := self.query(sql, after, _ROWS_A_READ):
            yield from (row[1:] for row in rows)
            after = rows[-1][0]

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
            pages = 0
        if not pages:
            raise FileError(f"{self.path} is not a recording: it is not an SQLite file.")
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


def uri_of(path: PurePath) -> str:
    """SQLite refuses a host, so a Windows share, as any mapped drive is, goes in the path."""
    name = path.as_posix()
    return f"file://{'/' * (not name.startswith('/'))}{quote(os.fsencode(name), '/:')}"
