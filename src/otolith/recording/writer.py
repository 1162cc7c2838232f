"""Getting rows onto the disk, from a thread of its own.

The file uses a rollback journal and not a write-ahead log, so that the one file holds everything
even after a crash, and a full disk can always be backed out of.
"""

import itertools
import sqlite3
import threading
from collections import deque
from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing
from pathlib import Path

from otolith.errors import FileError
from otolith.recording.packing import Packer
from otolith.recording.schema import APPLICATION_ID, FORMAT, TABLES, UNITS, Row

INTERVAL = 0.2
"""The seconds between commits."""
_PATIENCE = 60.0  # seconds to wait for a program that is reading the file
# Each statement gives up the GIL and may wait 5 ms to get it back, so each takes many rows.
_ROWS_A_STATEMENT = 256
# Binding None takes sqlite3 as long as the rest of the row, so no change comes as empty text.
_FRAME_PLACES = "?,?,NULLIF(?,''),?"


class Writer:
    """Append rows to `pending[table]`. Those of one commit are stored together or not at all.

    The rows of `frames` are those that a `Packer` takes.
    """

    def __init__(self, paths: Sequence[Path], about: Mapping[str, str]) -> None:
        self.pending: dict[str, deque[Row]] = {table: deque() for table in TABLES}
        self.failure: FileError | None = None
        self._packer = Packer()
        self._committed = threading.Condition()
        self._asked = self._done = 0
        self._wake, self._closing = threading.Event(), False
        for path in paths:
            refuse_existing(path)
            _refuse_stale_journal(path)
        with ExitStack() as stack:
            self._files = {it: stack.enter_context(closing(_create(it, about))) for it in paths}
            self._open_files = stack.pop_all()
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
        self._open_files.close()

    def _work(self) -> None:
        last = False
        while not (last or self.failure):
            self._wake.wait(INTERVAL)
            self._wake.clear()
            last, ticket = self._closing, self._asked
            # Frames are counted first and appended last, so a stored frame has its other rows.
            tables = sorted(self.pending.items(), key=lambda it: it[0] != "frames")
            batch = {name: [rows.popleft() for _ in range(len(rows))] for name, rows in tables}
            self._store(batch)
            with self._committed:
                self._done = 0 if self.failure else ticket
                self._committed.notify_all()

    def _store(self, batch: dict[str, list[Row]]) -> None:
        try:
            batch["frames"] = self._packer.rows(batch["frames"])
        except Exception as error:  # or the thread would die unseen
            self.failure = FileError(f"Recording has stopped at inputs it cannot hold ({error}).")
            return
        for path, file in self._files.items():
            try:
                _commit(file, batch)
            except Exception as error:
                self.failure = FileError(
                    f"Recording to {path} has stopped ({error}). What was written is safe. "
                    "Check that the disk has room."
                )


def refuse_existing(path: Path) -> None:
    if path.exists():
        raise FileError(f"{path} already exists, and is never overwritten. Choose another name.")


def _refuse_stale_journal(path: Path) -> None:
    """SQLite would take it for the new file's own, and write an old recording's pages into that."""
    if (journal := Path(f"{path}-journal")).exists():
        raise FileError(
            f"Cannot record to {path}: {journal.name} was left by a crash. If you moved that "
            "recording, move its journal along with it. If not, delete the journal."
        )


def _create(path: Path, about: Mapping[str, str]) -> sqlite3.Connection:
    """The empty tables reach the disk in one write, so that the file opens from its birth."""
    with closing(sqlite3.connect(":memory:")) as draft:
        draft.executescript(
            f"PRAGMA page_size = 16384; PRAGMA application_id = {APPLICATION_ID};"
            f"PRAGMA user_version = {FORMAT};"
            + "".join(f"CREATE TABLE {name} ({columns});" for name, columns in TABLES.items())
        )
        columns = [(position, *column) for position, column in enumerate(UNITS.items())]
        _commit(draft, {"about": list(about.items()), "columns": columns})
        content = draft.serialize()
    is_ours = False
    try:
        with path.open("xb") as file:
            is_ours = True
            file.write(content)
    except OSError as error:
        if is_ours:
            path.unlink()
        raise FileError(f"Cannot record to {path}: {error.strerror}.") from None
    return sqlite3.connect(path.resolve(), timeout=_PATIENCE, check_same_thread=False)


def _commit(file: sqlite3.Connection, batch: Mapping[str, list[Row]]) -> None:
    with file:
        for table, rows in batch.items():
            for start in range(0, len(rows), _ROWS_A_STATEMENT):
                some = rows[start : start + _ROWS_A_STATEMENT]
                row = _FRAME_PLACES if table == "frames" else ",".join("?" * len(some[0]))
                places = ",".join([f"({row})"] * len(some))
                values = list(itertools.chain.from_iterable(some))
                file.execute(f"INSERT INTO {table} VALUES {places}", values)
