import math
import sqlite3
import subprocess
import sys
from contextlib import closing

import numpy as np
import pandas as pd
import pytest

import otolith as ot
from otolith.recording import Recording
from otolith.recording.export import export
from tests.recording.lab import record_visit


@pytest.fixture
def path(tmp_path):
    return tmp_path / "my #1 ünïcode?.sqlite"


def record(app, path, frames=3):
    with app.start(ot.Headless(render=False), path):
        for _ in range(frames):
            app.step()
    return Recording(path)


def test_every_kind_of_input_comes_back_exactly(app, path):
    random, given = np.random.default_rng(0), []
    app.update(lambda frame: given.append(frame.inputs))
    with app.start(ot.Headless("pimax5k", render=False), path) as device:
        for frame in range(700):
            pose = ot.Pose(random.normal(size=3), random.normal(size=4))
            device.head = pose if frame % 7 else None
            for side, every in ("left", 3), ("right", 5):
                hand = getattr(device, side)
                hand.pose, hand.aim = (pose, pose.inverse()) if frame % every else (None, None)
                hand.stick, (hand.trigger, hand.grip) = random.random(2), random.random(2)
                hand.buttons = ["primary", "secondary"][: frame % every]
                hand.joints = (
                    ot.HandJoints.from_array(random.random(200)) if frame % every else None
                )
            device.keys = {"a", "space"} if frame % 4 else set()
            device.mouse = (
                ot.Mouse((random.random(), 2), 1, frozenset({"left"})) if frame % 9 else None
            )
            device.gamepad = (
                ot.Gamepad((0.1, 0.2), buttons=frozenset("ab")) if frame > 600 else None
            )
            device.boundary = ((-2, 0, -2), (2, 0, -2), (0, 0, 2.1)) if frame > 690 else None
            device.focused = frame != 20
            if frame == 30:
                device.recenter()
            app.step()
    recording = Recording(path)
    assert list(recording.inputs()) == given
    frames = recording.frames
    assert frames.time.tolist() == [it.time for it in given]
    assert frames.room_right_aim_qw.tolist() == [it.right.aim.rotation.w for it in given]
    assert frames.left_secondary_button.tolist() == ["secondary" in it.left.buttons for it in given]
    assert frames.head_position_valid.tolist() == [it.head.position_valid for it in given]
    joints = recording.joints.set_index(["frame", "side"]).loc[4, "right"]
    assert joints.index_finger_tip_y == given[4].right.joints["index-finger-tip"].position.y
    controls = recording.controls.set_index("frame").loc[601]
    assert (controls["keys"], controls.gamepad_buttons) == ("a space", "a b")
    assert controls.mouse_motion_x == given[601].mouse.motion[0]


def test_the_player_the_nodes_and_the_events_are_in_the_tables(path):
    app = record_visit(path)
    recording = Recording(path)
    frames, last = recording.frames, recording.frames.iloc[-1]
    assert (last.head_x, last.head_y, last.head_z) == app.player.head.position
    assert (last.rig_qx, last.rig_qy, last.rig_qz, last.rig_qw) == app.player.rig.rotation
    assert (last.frame, last.app_time) == (app.frame.index, app.frame.time)
    assert frames.vignette.max() > 0.5
    assert np.hypot(frames.velocity_x, frames.velocity_z).max() == pytest.approx(1.4, abs=0.01)
    assert (frames.cpu > 0).all()
    assert recording.nodes[["x", "y", "z"]].iloc[-1].tolist() == [*app.scene.find("cube").position]
    assert recording.events.event.tolist() == ["grab", "release", "end"]
    about = recording.about
    assert (about["device"], about["simulated"], about["seed"]) == ("Headless", True, app.seed)
    assert about["versions"]["numpy"] == np.__version__


def test_the_apps_own_values_keep_their_types(app, path):
    text = '\'); DROP TABLE logs; -- "é"\n\0'
    app.recorder.event("early", why=text)
    array = np.arange(3.0)
    app.update(lambda frame: app.recorder.log(n=frame.index, a=array, big=math.inf, code="007"))
    app.update(lambda frame: array.fill(9))
    app.update(lambda frame: frame.index == 1 and app.comfort.choose(speed=2))
    recording = record(app, path)
    assert recording.logs.to_dict("records")[0] == {
        "frame": 0,
        "time": 0,
        "n": 0,
        "a": [0, 1, 2],
        "big": math.inf,
        "code": "007",
    }
    assert recording.events.why[0] == text
    assert recording.events.loc[1, ["frame", "setting", "value"]].tolist() == [1, "speed", 2]


def test_a_value_that_cannot_be_stored_is_refused_even_with_no_recording(app):
    with pytest.raises(TypeError, match="cannot be recorded"):
        app.recorder.log(thing=object())
    with pytest.raises(ValueError, match="already has a 'time'"):
        app.recorder.log(time=1)


def test_pausing_keeps_the_earlier_frames_and_marks_the_gap(app, path):
    actions = {3: app.recorder.pause, 6: app.recorder.resume}
    app.update(lambda frame: actions.get(frame.index, int)())
    app.update(lambda frame: app.recorder.log(n=frame.index))
    recording = record(app, path, 8)
    assert recording.frames.frame.tolist() == recording.logs.n.tolist() == [0, 1, 2, 6, 7]
    assert recording.frames.after_gap.tolist() == [False, False, False, True, False]
    events = recording.events[["frame", "event"]].to_numpy().tolist()
    assert events[:2] == [[3, "recording_paused"], [6, "recording_resumed"]]


def test_the_frame_on_which_the_app_fails_is_kept(app, path):
    app.update(lambda frame: 1 / (2 - frame.index))
    with pytest.raises(ZeroDivisionError):
        app.run(ot.Headless(render=False), record=path)
    recording = Recording(path)
    assert (len(recording.frames), recording.events.error[0]) == (3, "ZeroDivisionError")


def test_a_file_is_never_overwritten(app, path):
    path.write_text("my thesis")
    with pytest.raises(ot.FileError, match="never overwritten"):
        record(app, path)
    assert path.read_text() == "my thesis"
    with pytest.raises(ot.FileError, match="No such file"):
        record(app, path.parent / "absent" / "a.sqlite")


def test_a_recording_opens_while_it_is_being_made(app, path):
    with app.start(ot.Headless(render=False), path):
        assert Recording(path).frames.empty
        app.step()
        app.recorder.flush()()
        assert len(Recording(path).frames) == 1


@pytest.mark.parametrize(
    ("harm", "reason"),
    [
        ("PRAGMA user_version = 3", "has format 3"),
        ("PRAGMA application_id = 5", "another program's"),
        ("DROP TABLE logs; CREATE VIEW logs AS SELECT 1", "no table 'logs'"),
        ("UPDATE frames SET numbers = x'00' WHERE frame = 1", "damaged"),
        ("UPDATE about SET json = '{'", "damaged"),
        (lambda content: b"", "it is empty"),
        (lambda content: b"time,x\n1,2\n", "not an SQLite file"),
        (lambda content: content[:20_000], "damaged"),
    ],
)
def test_a_file_that_cannot_be_read_is_refused_with_the_reason(app, path, harm, reason):
    record(app, path)
    if callable(harm):
        path.write_bytes(harm(path.read_bytes()))
    else:
        with closing(sqlite3.connect(path)) as file:
            file.executescript(harm)
    with pytest.raises(ot.FileError, match=reason):
        len(Recording(path).frames)
    with pytest.raises(ot.FileError, match=reason):
        list(Recording(path).inputs())


def test_an_app_that_does_not_record_imports_none_of_it():
    code = (
        "import sys, otolith as ot; app = ot.App()\n"
        "with app.start(ot.Headless(render=False)): app.step()\n"
        "print(*{'sqlite3', 'pandas', 'otolith.recording', 'otolith.app.tasks'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


def test_exported_frames_read_back_to_the_last_bit(app, path, tmp_path):
    with app.start(ot.Headless(render=False), path) as device:
        for index in range(2100):  # more than are written at once
            device.head = ot.Pose((1e-7 * index, 1.6, index / 3e3)) if index % 9 else None
            app.step()
    export(recording := Recording(path), tmp_path / "out", "csv")
    read = pd.read_csv(tmp_path / "out/frames.csv")
    pd.testing.assert_frame_equal(read, recording.frames, check_exact=True)
