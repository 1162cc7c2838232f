"""What SQLite's manual asks of a program, on pain of a corrupt or unopened file."""

import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path, PureWindowsPath

import pytest

import otolith as ot
from otolith.recording.database import uri_of


def record(app, path):
    with app.start(ot.Headless(render=False), path):
        app.step()
    return path


def test_opening_a_recording_leaves_a_writer_in_the_same_process_its_lock(app, tmp_path):
    path = record(app, tmp_path / "visit.sqlite")
    other = (
        "import sqlite3, sys; sqlite3.connect(sys.argv[1], timeout=0).execute('BEGIN IMMEDIATE')"
    )
    with closing(sqlite3.connect(path)) as writer:
        writer.execute("BEGIN IMMEDIATE")
        ot.Recording(path)
        result = subprocess.run([sys.executable, "-c", other, path], capture_output=True, text=True)
    assert "database is locked" in result.stderr


def test_a_new_recording_is_never_paired_with_an_old_ones_journal(app, tmp_path):
    journal = tmp_path / "visit.sqlite-journal"
    journal.write_bytes(b"the pages of another")
    with pytest.raises(ot.FileError, match="left by a crash"):
        record(app, tmp_path / "visit.sqlite")
    assert list(tmp_path.glob("visit*")) == [journal]


@pytest.mark.parametrize(
    ("path", "uri"),
    [
        (r"\\lab\data\p 1.sqlite", "file:////lab/data/p%201.sqlite"),
        (r"C:\data\100%.sqlite", "file:///C:/data/100%25.sqlite"),
    ],
)
def test_a_windows_share_is_named_with_no_host(path, uri):
    assert uri_of(PureWindowsPath(path)) == uri


def test_a_name_with_a_uris_own_characters_opens(app, tmp_path):
    assert len(ot.Recording(record(app, Path(tmp_path, "é #1 %41&x=.sqlite"))).frames) == 1
