"""Opening a recording as SQLite's manual asks, and saying what its errors mean."""

import os
import sqlite3
from pathlib import Path, PurePath
from urllib.parse import quote

PATIENCE = 60.0
"""Seconds to wait for another program's lock."""

_TROUBLES = {
    sqlite3.SQLITE_BUSY: "another program has kept it locked. Close the file there.",
    sqlite3.SQLITE_FULL: "the disk is full.",
    sqlite3.SQLITE_IOERR: "the disk has failed. Check that it is connected, and has room.",
    sqlite3.SQLITE_CANTOPEN: "it or its journal cannot be opened. Check the folder's permissions.",
    sqlite3.SQLITE_READONLY: "it or its folder is read-only.",
    sqlite3.SQLITE_READONLY_DBMOVED: "it has been moved or deleted.",
    sqlite3.SQLITE_READONLY_ROLLBACK: (
        "a crash left a commit to undo, and the file is read-only. "
        "Copy it, with its -journal file, to a folder of your own."
    ),
}


def connect(path: Path) -> sqlite3.Connection:
    """Even a reader may write, to undo a commit that was cut short. A read-only file opens too."""
    uri = f"{uri_of(path.resolve())}?mode=rw"
    file = sqlite3.connect(uri, timeout=PATIENCE, check_same_thread=False, uri=True)
    file.executescript("PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON")
    return file


def uri_of(path: PurePath) -> str:
    """SQLite refuses a host, so a Windows share, as any mapped drive is, goes in the path."""
    name = path.as_posix()
    return f"file://{'/' * (not name.startswith('/'))}{quote(os.fsencode(name), '/:')}"


def trouble(error: BaseException) -> str | None:
    """What is wrong outside the file, if that is the cause of an error."""
    code = getattr(error, "sqlite_errorcode", 0)
    return _TROUBLES.get(code) or _TROUBLES.get(code & 0xFF)  # the low byte is the general kind
