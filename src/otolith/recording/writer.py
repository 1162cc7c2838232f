"""Getting rows onto the disk, from a thread of its own.

The file uses a rollback journal and not a write-ahead log, so that the one file holds everything
once it has been opened, a full disk can always be backed out of, and a network drive works.
"""

import itertools
import sqlite3
import threading
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from otolith.errors import FileError
from otolith.recording.database import connect, trouble
from otolith.recording.schema import APPLICATION_ID, FORMAT, TABLES, UNITS, Row

INTERVAL = 0.2
"""The seconds between commits."""
# Binding None takes sqlite3 as long as the rest of the row, so no change comes as empty text.
_FRAME_PLACES = "?,?,NULLIF(?,''),?"
_MOST_VALUES = 2048


class Writer:
    """Append rows to `pending[table]`. Those of one commit are stored together or not at all."""

    def __init__(self, paths: Sequence[Path], about: Mapping[str, str]) -> None:
        self.pending: dict[str, deque[Row]] = {table: deque() for table in TABLES}
        self.failure: FileError | None = None
        self._committed = threading.Condition()
        self._asked = self._done = 0
        self._wake, self._closing = threading.Event(), False
        with ExitStack() as undo:
            self._files = {path: _create(path, about, undo) for path in paths}
            undo.pop_all()
        self._thread = threading.Thread(target=self._work, name="otolith recorder", daemon=True)
        self._thread.start()

    def hurry(self) -> int:
        """Start a commit now. Returns a ticket for `wait_for`."""
        self._asked += 1
        self._wake.set()
        return self._asked

    def wait_for(self, ticket: int) -> None:
        """Return once all that was appended before the ticket was taken is on the disk."""
        with self._committed:
            self._committed.wait_for(lambda: self._done >= ticket or self.failure)
        if self.failure:
            raise self.failure

    def close(self) -> None:
        self._closing = True
        self.hurry()
        self._thread.join()
        for file in self._files.values():
            file.close()

    def _work(self) -> None:
        last = False
        while not (last or self.failure):
            self._wake.wait(INTERVAL)
            self._wake.clear()
            last, ticket = self._closing, self._asked
            # Frames are counted first and appended last, so a stored frame has its other rows.
            tables = sorted(self.pending.items(), key=lambda it: it[0] != "frames")
            self._store({name: [rows.popleft() for _ in range(len(rows))] for name, rows in tables})
            with self._committed:
                self._done = ticket
                self._committed.notify_all()

    def _store(self, batch: dict[str, list[Row]]) -> None:
        for path, file in self._files.items():
            try:
                _commit(file, batch)
            except Exception as error:  # or the thread would die unseen
                self.failure = FileError(
                    f"Recording to {path} has stopped: {trouble(error) or f'{error}.'} "
                    "What was written is safe."
                )


def refuse_existing(path: Path) -> None:
    if path.exists():
        raise FileError(f"{path} already exists, and is never overwritten. Choose another name.")


def _create(path: Path, about: Mapping[str, str], undo: ExitStack) -> sqlite3.Connection:
    """In one transaction, so a crash leaves a whole recording or an empty file."""
    refuse_existing(path)
    if (journal := Path(f"{path}-journal")).exists():  # SQLite would take it for the new file's
        raise FileError(
            f"Cannot record to {path}: {journal.name} was left by a crash. If you moved that "
            "recording, move its journal along with it. If not, delete the journal."
        )
    columns = [(position, *column) for position, column in enumerate(UNITS.items())]
    try:
        path.touch(exist_ok=False)
        undo.callback(path.unlink)
        file = undo.enter_context(closing(connect(path)))
        # Short of EXTRA, a loss of power can bring the journal back, and that undoes its commit.
        file.executescript(
            "PRAGMA page_size = 16384; PRAGMA synchronous = EXTRA; BEGIN;"
            f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT};"
            + "".join(f"CREATE TABLE {name} ({columns});" for name, columns in TABLES.items())
        )
        _commit(file, {"about": list(about.items()), "columns": columns})
    except OSError as error:
        raise FileError(f"Cannot record to {path}: {error.strerror}.") from None
    except sqlite3.Error as error:
        raise FileError(f"Cannot record to {path}: {trouble(error) or f'{error}.'}") from None
    return file


def _commit(file: sqlite3.Connection, batch: Mapping[str, list[Row]]) -> None:
    """Each statement gives up the GIL and may wait 5 ms to get it back, so each takes many rows.

    That is always a power of two: sqlite3 keeps every different statement, with its last values.
    """
    most = min(file.getlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER), _MOST_VALUES)
    with file:
        for table, rows in batch.items():
            start = 0
            while start < len(rows):
                width = len(rows[0])
                count = 1 << min(len(rows) - start, most // width).bit_length() - 1
                row = _FRAME_PLACES if table == "frames" else ",".join("?" * width)
                values = list(itertools.chain.from_iterable(rows[start : start + count]))
                file.execute(f"INSERT INTO {table} VALUES {','.join([f'({row})'] * count)}", values)
                start += count
