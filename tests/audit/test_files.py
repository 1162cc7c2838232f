"""Recordings and motion tables."""

import sqlite3
from contextlib import closing
from functools import partial
from math import sin

import numpy as np
import pytest
from msgspec.structs import replace

import otolith as ot
from otolith.audit import RULES, audit
from otolith.headset import flat_eye
from tests.audit import zoo

NEEDS_SCENE = {"optic-flow", "near-content", "hud-depth"}
APPS = {
    "teleports": (zoo.yard, {}),
    "the sticks": (partial(zoo.yard, move="smooth", turn="smooth"), {}),
    "a coaster": (
        partial(zoo.ride, lambda t: (4 * t, sin(t), 0), lambda t: (9 * t, 0, 7), True),
        {},
    ),
    "a car": (partial(zoo.car, "right.trigger", pull=2), {}),
    "growing": (
        partial(zoo.each_frame, lambda it, at: setattr(it, "world_scale", 1 + at.time / 9)),
        {},
    ),
    "a wall": (partial(zoo.walled, True), {"motion": zoo.walk_in(2)}),
    "dropouts": (zoo.yard, zoo.faulty_tracking(dropouts=0.4)),
}


def recorded(build, path, **options):
    app = build()
    app.recorder.path = path
    return audit(app, **{"seconds": 10} | options)


def gist(report, without=()):
    found = report.at_least("warning")
    return [(it.rule, it.severity, it.start, it.end) for it in found if it.rule not in without]


def write_table(path, place, seconds=5):
    rows = (
        f"{t},{','.join(map(str, place(t)))},0,{30 * sin(t)},0" for t in np.arange(0, seconds, 0.02)
    )
    path.write_text("time,pos_x,pos_y,pos_z,rot_x,rot_y,rot_z\n" + "\n".join(rows))
    return path


@pytest.mark.parametrize("name", APPS)
def test_a_recording_has_the_findings_of_its_run_and_with_the_app_all_of_them(name, tmp_path):
    (build, options), path = APPS[name], tmp_path / "run.sqlite"
    live = recorded(build, path, **options)
    alone, again = audit(path), audit(build, motion=path)
    timed = {"frame-rate"}  # a recording has the machine's own delays in it
    assert gist(alone, timed) == gist(live, NEEDS_SCENE)
    assert set(alone.unchecked) == NEEDS_SCENE
    assert "FILE APP.py" in alone.unchecked["optic-flow"]
    assert (gist(again, timed), again.unchecked) == (gist(live), {})
    assert "not quite" not in str(again)


def test_a_recordings_inputs_audit_the_app_as_it_is_now(tmp_path):
    recorded(partial(zoo.yard, move="smooth"), tmp_path / "run.sqlite", seconds=4)
    report = audit(partial(zoo.yard, move="smooth", speed=5), motion=tmp_path / "run.sqlite")
    assert "speed" in report.by_rule()
    assert "not quite the one recorded" in report.remarks[0]


def test_a_recording_shows_slow_frames_missed_frames_and_added_latency(tmp_path):
    missing = zoo.yard()
    missing.update(lambda frame: frame.index % 3 or missing.device.miss_frames(1))
    recorded(lambda: missing, tmp_path / "missed.sqlite", seconds=2)
    recorded(partial(zoo.slow, 0.03), tmp_path / "slow.sqlite", seconds=1)
    recorded(zoo.yard, tmp_path / "late.sqlite", seconds=2, **zoo.faulty_tracking(latency=0.05))
    missed, slow, late = (
        audit(tmp_path / f"{it}.sqlite").by_rule() for it in ("missed", "slow", "late")
    )
    assert missed["frame-rate"][0].value == pytest.approx(33, abs=4)
    assert slow["frame-rate"][0].severity == "error"
    assert late["latency"][0].value == 50


def test_time_on_a_flat_screen_is_no_fault_of_stereo(tmp_path):
    class Visitor(ot.Headless):
        def poll(self):
            inputs = super().poll()
            flat = flat_eye(70, (800, 600))
            return replace(inputs, eyes=flat) if inputs.time >= self.flat_from else inputs

    for flat_from in 0, 0.5:
        app, device, path = zoo.yard(), Visitor(render=False), tmp_path / f"{flat_from}.sqlite"
        device.flat_from = flat_from
        with app.start(device, path):
            for _ in range(90):
                app.step()
        for report in audit(path), audit(zoo.yard, motion=path):
            assert "stereo-scale" not in report.by_rule()
            assert ("stereo-scale" in report.unchecked) == (flat_from == 0)


def test_a_pause_in_recording_is_neither_a_freeze_nor_a_move(tmp_path):
    app = zoo.yard(move="smooth")
    app.update(lambda at: app.recorder.pause() if 1 < at.time < 3 else app.recorder.resume())
    recorded(lambda: app, tmp_path / "run.sqlite", seconds=5)
    assert not gist(audit(tmp_path / "run.sqlite"), {"frame-rate"})


def test_a_table_says_what_it_cannot_support_and_shows_a_speed_that_no_head_has(tmp_path):
    def hops(t):
        return 5 * int(t) + t, 1.7, 0

    walking = audit(write_table(tmp_path / "a.csv", hops), convention="unity")
    flying = audit(write_table(tmp_path / "b.csv", lambda t: (0, 1.7, 9 * t)), convention="unity")
    assert not walking.findings
    assert set(walking.unchecked) == set(RULES) - {"speed"}
    assert [(it.rule, it.value) for it in flying.findings] == [("speed", 9)]


@pytest.mark.parametrize("space", ["world", "room"])
@pytest.mark.parametrize("layout", ["columns", "rows"])
def test_a_table_that_has_the_rig_shows_how_it_moved(tmp_path, space, layout):
    def corridor():
        app = ot.App()
        for x in (-2, 9.5):
            app.scene.add(ot.box((0.2, 8, 200)), position=(x, 0, 0))
        return app

    def report(rig_at, app=None):
        rows = []
        for t in np.arange(0, 6, 1 / 72):
            rig, head = rig_at(t), ot.Pose((0.3 * sin(t), 1.7, 0), ot.Quat.from_euler(40 * sin(t)))
            head = rig @ head if space == "world" else head
            cells = [",".join(map(str, (*it.position, *it.rotation))) for it in (head, rig)]
            labelled = f"{t},Main Camera,{cells[0]}\n{t},XR Origin,{cells[1]}"
            rows.append(labelled if layout == "rows" else f"{t},{','.join(cells)}")
        names = ["x", "y", "z", "qx", "qy", "qz", "qw"]
        wide = [f"{part}_{name}" for part in ("head", "rig") for name in names]
        header = ["time", *(["object", *names] if layout == "rows" else wide)]
        (tmp_path / "log.csv").write_text("\n".join([",".join(header), *rows]))
        if app:
            return audit(app, motion=tmp_path / "log.csv", convention="openxr", seconds=2.9)
        return audit(tmp_path / "log.csv", convention="openxr")

    rough = report(lambda t: ot.Pose((0, 0, -5 * t), ot.Quat.from_euler(roll=9 * sin(t))))
    snapping = report(lambda t: ot.Pose((3 * int(t), 0, 0), ot.Quat.from_euler(45 * int(t))))
    assert {"horizon", "speed", "forced-rotation"} <= set(rough.by_rule())
    assert rough.remarks == [f"The head's poses were read as in the {space}."]
    assert "forced-motion" in rough.unchecked
    assert not snapping.findings
    assert snapping.measures["yaw_velocity_rms"] == 0
    fast = report(lambda t: ot.Pose((0, 0, -8 * t)), corridor)
    assert {"speed", "optic-flow"} <= set(fast.by_rule())
    jumping = report(
        lambda t: ot.Pose((3 * int(t), 0, 0), ot.Quat.from_euler(45 * int(t))), corridor
    )
    assert (jumping.findings, "optic-flow" in jumping.unchecked) == ([], False)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        ("DELETE FROM frames WHERE frame > 0", "fewer than two frames"),
        ("DELETE FROM frames", "fewer than two frames"),
        ("UPDATE frames SET numbers = x'00' WHERE frame = 5", "damaged"),
        ("UPDATE frames SET numbers = zeroblob(length(numbers)) WHERE frame = 5", "damaged"),
        ("UPDATE frames SET changes = '{' WHERE frame = 5", "damaged"),
        ("DELETE FROM about WHERE name = 'profile'", "damaged"),
    ],
)
def test_a_damaged_recording_is_refused_by_name(tmp_path, damage, message):
    recorded(ot.App, path := tmp_path / "run.sqlite", seconds=0.2)
    with closing(sqlite3.connect(path)) as file, file:
        file.execute(damage)
    with pytest.raises(ot.FileError, match=f"run.sqlite.*{message}"):
        audit(path)


def test_more_than_a_day_is_refused():
    with pytest.raises(ot.FileError, match="up to 24"):
        audit(zoo.motion(lambda t: (0, 1.6, 0), 1e6, rate=1e-5))
