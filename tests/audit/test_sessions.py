"""How apps are run: scripts of every shape, the simulated user, and the lines to blame."""

import linecache
import site
import subprocess
import sys
from functools import partial
from math import sin
from pathlib import Path
from typing import get_args

import numpy as np
import pytest

import otolith as ot
from otolith import demos
from otolith.audit import assert_comfortable, audit, audit_many
from tests.audit import zoo

SPIN = """
import sys
import otolith as ot
app = ot.App()
cart = app.scene.add()
app.player.ride(cart)
"""
UPDATE = "app.update(lambda frame: cart.rotate(yaw=40 * frame.dt))\n"
SHAPES = {
    "no run": UPDATE,
    "run": UPDATE + "app.run()",
    "a guard": UPDATE + "if __name__ == '__main__':\n    sys.exit(app.run())",
    "a headset": UPDATE + "app.run(ot.OpenXR())",
    "an endless loop": "with app.start(ot.Desktop()):\n  while True:\n"
    "    cart.rotate(yaw=0.5)\n    app.step()",
    "a screenshot": UPDATE
    + "with app.start(ot.Headless()) as it:\n  while app.step(): it.screenshot()",
    "two sessions": UPDATE + "app.run()\napp.run()\nraise SystemExit(3)",
}


@pytest.fixture
def script(tmp_path):
    def write(text):
        (tmp_path / "app.py").write_text(text)
        linecache.clearcache()
        return tmp_path / "app.py"

    return write


def line_of(finding):
    file, _, number = finding.location.rpartition(":")
    return linecache.getline(file, int(number))


@pytest.mark.parametrize("shape", SHAPES)
def test_a_script_needs_no_change_and_the_line_that_turns_the_rig_is_named(script, shape):
    argv, path, tracer = sys.argv, sys.path, sys.gettrace()
    report = audit(script(SPIN + SHAPES[shape]), seconds=2)
    (finding,) = report.at_least("warning")
    assert (finding.rule, finding.severity, report.failure) == ("forced-rotation", "error", None)
    assert (finding.start, finding.end) == pytest.approx((0, 2), abs=0.05)
    assert "cart.rotate" in line_of(finding)
    assert (sys.argv, sys.path, sys.gettrace()) == (argv, path, tracer)


@pytest.mark.parametrize(
    ("build", "rule", "words"),
    [
        (
            partial(zoo.ride, lambda t: (t, 0, 0), lambda t: (9 * t, 0, 0)),
            "forced-motion",
            "moves it",
        ),
        (
            partial(zoo.ride, lambda t: (t, 0, 0), lambda t: (9 * t, 0, 0)),
            "forced-rotation",
            "turns it",
        ),
        (partial(zoo.platform, lambda t: (0, t, 0)), "vertical-motion", "carries them"),
        (partial(zoo.drum, 40), "optic-flow", "spins it"),
        (
            partial(zoo.each_frame, lambda it, frame: it.teleport((sin(frame.time), 0, 0))),
            "forced-motion",
            "teleport",
        ),
    ],
)
def test_a_finding_names_the_line_that_caused_it(build, rule, words):
    assert words in line_of(audit(build, seconds=3).by_rule()[rule][0])


def test_a_library_is_not_blamed_but_a_folder_whose_name_begins_as_ours_does_is(app):
    ours, cart = Path(ot.__file__).parent, app.scene.add()
    app.player.ride(cart)
    library, game = Path(site.getusersitepackages(), "tween.py"), Path(f"{ours}_game", "app.py")
    names = {"cart": cart}
    exec(compile("def turn(by):\n cart.rotate(yaw=by)\n return by", library, "exec"), names)
    app.update(eval(compile("lambda frame: turn(0.5)", game, "eval"), names))
    assert audit(app, seconds=2).by_rule()["forced-rotation"][0].location == f"{game}:1"


def test_the_line_that_seated_them_is_named_when_physics_does_the_moving(script):
    text = SPIN + "cart.mesh, cart.mass = ot.box(0.1), 1\napp.physics.gravity = 1, 0, 0\n"
    text += "cart.position = 0, 5, 0\nwith app.start(ot.Headless()):\n  while app.step(): pass"
    assert "ride(cart)" in line_of(audit(script(text), seconds=2).by_rule()["forced-motion"][0])


def test_a_script_that_raises_is_audited_as_far_as_it_got(script):
    report = audit(script(SPIN + UPDATE + "app.update(lambda frame: 1 / (frame.index - 90))"))
    assert "ZeroDivisionError" in report.failure
    assert report.seconds == pytest.approx(1, abs=0.02)
    assert "forced-rotation" in report.by_rule()
    with pytest.raises(ot.OtolithError, match=r"(?s)failed before.*line 1.*NameError"):
        audit(script("nonsense"))


def test_a_scripts_own_device_keeps_its_faults_and_its_scripting(script):
    start = "import otolith as ot\nfrom otolith.tracking import Faults\napp = ot.App()\n"
    late = script(start + "app.run(ot.Desktop(faults=Faults(latency=0.06)))")
    assert audit(late, seconds=7).by_rule()["latency"][0].value == pytest.approx(60, abs=3)
    walked = start + (
        "app.scene.add(ot.box((4, 4, 0.2)), position=(0, 2, -0.5), solid=True)\n"
        "device = ot.Headless()\n"
        "app.update(lambda frame: setattr(device, 'head', ot.Pose((0, 1.6, -frame.time))))\n"
        "app.run(device)"
    )
    report = audit(script(walked), seconds=3)
    assert report.driven_by == "the script"
    assert [it.rule for it in report.at_least("warning")] == ["head-in-wall"]


def test_a_script_that_goes_by_the_wall_clock_moves_as_fast_as_it_would_in_life(script):
    timed = "from time import time\nstart = time()\n"
    timed += "app.update(lambda _: setattr(cart, 'position', (0, 0, 2 * (start - time()))))"
    (finding,) = audit(script(SPIN + timed), seconds=3).at_least("warning")
    assert (finding.rule, finding.value) == ("forced-motion", pytest.approx(2, rel=0.02))


def test_a_script_leaves_no_recording_module_or_change_of_folder_behind(script, tmp_path):
    (tmp_path / "own_part.py").write_text("import otolith as ot\napp = ot.App()")
    text = f"import os\nos.chdir({str(tmp_path)!r})\nfrom own_part import app\n"
    before = Path.cwd()
    audit(script(text + "app.recorder.path = 'a.sqlite'\napp.run(record='b.sqlite')"), seconds=1)
    assert (Path.cwd(), list(tmp_path.glob("*.sqlite"))) == (before, [])
    assert "own_part" not in sys.modules


def test_the_simulated_user_looks_round_walks_and_works_every_control():
    app, used = zoo.yard(), set()
    controls = {
        f"{side}.{it}"
        for side in ("left", "right")
        for it in ("trigger", "grip", "primary", "secondary")
    }
    controls |= {"space", "k"}
    app.update(lambda frame: used.update(it for it in controls if frame.pressed(it)))
    app.update(lambda frame: frame.pressed("q") and app.quit())
    panel = app.ui.panel()
    panel.button("Quit", app.quit)
    panel.button("Go", lambda: used.add("Go"))
    report = audit(app, flow=False)
    frames = report.evidence.frames
    assert used == controls | {"Go"}
    assert report.seconds == pytest.approx(60, abs=0.02)
    assert np.ptp(frames["real"][:, 2]) > 0.9
    assert np.degrees(np.ptp(report.evidence.heading)) > 80
    assert np.ptp(frames["rig"][:, 2]) > 1
    assert np.ptp(frames["rig"][:, 4]) > 0.7  # a snap each way


def test_a_seed_gives_the_same_run_and_another_seed_another():
    def heads(seed):
        return audit(zoo.yard, seconds=7, seed=seed, flow=False).evidence.frames["real"]

    assert np.array_equal(heads(1), heads(1))
    assert not np.array_equal(heads(1), heads(2))


@pytest.mark.parametrize("name", get_args(demos.Name))
def test_the_demos_are_comfortable(name):
    # How fast a busy machine runs them is for the benchmarks.
    assert_comfortable(partial(demos.build, name), seconds=20, waive={"frame-rate": "Timed"})


def test_recentring_is_no_motion():
    app = zoo.yard()
    app.update(lambda frame: frame.index % 200 == 199 and app.player.recenter())
    assert not audit(app, seconds=15).at_least("warning")
    app = zoo.yard()
    app.update(lambda frame: frame.index == 450 and app.device.recenter())
    assert not audit(app, seconds=7).at_least("warning")


def test_the_assertion_fails_with_the_summary_and_can_be_tuned_or_waived():
    fast = partial(zoo.yard, move="smooth", speed=4)
    with pytest.raises(AssertionError, match=r"speed, .*\n.* 4 m/s\. The limit is 3 m/s \(So"):
        assert_comfortable(fast, seconds=4)
    assert_comfortable(fast, seconds=4, fail_on="error")
    assert_comfortable(fast, seconds=4, limits={"speed": 4.5})
    report = assert_comfortable(fast, seconds=4, waive={"speed": "It is a race"})
    assert [(it.rule, it.waiver) for it in report.waived] == [("speed", "It is a race")]
    (finding,) = audit(fast, seconds=4, limits={"speed.error": 3.5}).at_least("error")
    assert (finding.limit, finding.limit_source) == (3.5, "your own")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"waive": {"speed": " "}}, "give a reason"),
        ({"waive": ["speed"]}, "needs a reason"),
        ({"waive": {"sped": "Why not"}}, "Try speed"),
        ({"limits": {"speed.eror": 1}}, "Try error"),
        ({"limits": {"speed": float("nan")}}, "limit speed"),
        ({"seconds": 1e9}, "seconds"),
        ({"second": 1}, "no option 'second'"),
    ],
)
def test_a_wrong_option_is_refused_by_name(app, options, message):
    with pytest.raises((ValueError, TypeError), match=message):
        audit(app, **options)
    if "seconds" not in options:
        with pytest.raises((ValueError, TypeError), match=message):
            audit_many(["any.py"], **options)


def test_many_audits_take_a_list_and_say_which_could_not_be_done():
    with pytest.raises(TypeError, match="a list of inputs"):
        audit_many("data")
    (result,) = audit_many(["absent.py"], workers=1)
    assert str(result).startswith("absent.py could not be audited:\nThere is no script")


def test_no_opengl_is_loaded():
    code = "import sys, otolith as ot; from otolith.audit import audit; app = ot.App();"
    code += "app.scene.add(ot.box(1)); audit(app, seconds=1); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"moderngl", "glfw", "pandas", "matplotlib"} & set(modules)
