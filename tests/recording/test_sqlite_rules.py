"""What SQLite's manual asks of a program, on pain of a corrupt or unopened file."""

import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path, PureWindowsPath

import pytest

import otolith as ot
from otolith.recording import Reader, database
from otolith.recording.database import uri_of
from otolith.recording.writer import Writer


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


def test_a_commit_is_synced_past_the_deletion_of_its_journal(app, tmp_path):
    with app.start(ot.Headless(render=False), tmp_path / "visit.sqlite"):
        [file] = app.recorder._writer._files.values()
        modes = file.execute("SELECT * FROM pragma_synchronous, pragma_journal_mode").fetchall()
    assert modes == [(3, "delete")]


def test_commits_of_any_size_need_few_statements_and_keep_to_an_old_librarys_limit(tmp_path):
    writer, shapes = Writer([path := tmp_path / "visit.sqlite"], {}), set()
    [file] = writer._files.values()
    file.setlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER, 999)
    file.set_trace_callback(lambda sql: shapes.add(sql.count("(")))
    sizes = range(1, 400, 17)
    for size in sizes:
        writer.pending["nodes"] += [(0,) * 11] * size
        writer.wait_for(writer.hurry())
    writer.close()
    assert shapes == {0, 1, 2, 4, 8, 16, 32, 64}
    assert Reader(path).query("SELECT count(*) FROM nodes") == [(sum(sizes),)]


def test_a_lock_is_waited_out_or_else_named_as_the_cause(app, tmp_path, monkeypatch):
    path = tmp_path / "visit.sqlite"
    with app.start(ot.Headless(render=False), path), closing(sqlite3.connect(path)) as other:
        other.execute("BEGIN EXCLUSIVE")
        app.step()
        app.recorder.flush()
        monkeypatch.setattr(database, "PATIENCE", 0.05)
        with pytest.raises(ot.FileError, match="cannot be read: another program has kept it lock"):
            ot.Recording(path)
    assert len(ot.Recording(path).frames) == 1


@pytest.mark.skipif(sys.platform == "win32", reason="an open file cannot be moved")
def test_a_file_that_is_moved_while_it_is_recorded_says_so(app, tmp_path):
    path = tmp_path / "visit.sqlite"
    app.update(lambda frame: (path.rename(tmp_path / "moved.sqlite"), app.quit()))
    with pytest.raises(ot.FileError, match="moved or deleted"):
        app.run(ot.Headless(render=False), path)


def test_a_start_that_is_refused_leaves_no_file_to_refuse_the_next(app, tmp_path):
    app.recorder.path = tmp_path / "absent/copy.sqlite"
    with pytest.raises(ot.FileError, match="Cannot record"):
        record(app, tmp_path / "visit.sqlite")
    assert not list(tmp_path.glob("visit*"))


def test_frames_that_come_while_a_file_is_read_have_their_joints(app, tmp_path):
    with app.start(ot.Headless(render=False), path := tmp_path / "visit.sqlite") as device:
        app.step()
        app.recorder.flush()()
        inputs = ot.Recording(path).inputs()
        assert not next(inputs).right.joints
        device.right.pose = device.left.pose = device.head
        device.right.joints = device.left.joints = ot.HandJoints.posed(device.head)
        for _ in range(600):
            app.step()
    assert [it.left.joints == it.right.joints == device.left.joints for it in inputs] == [
        True
    ] * 600
