import json
from pathlib import Path

import pytest

from otolith.cli import main
from otolith.tuning import Tuner, load_values

HEADLESS = ["--device", "headless"]
# It presses its own controller's buttons: thumbs up twice, and then the menu's export.
SCRIPT = """
import sys
import otolith as ot
from otolith.testing import widgets
from otolith.tuning import Parameter, Tunable

def main():
    app = ot.App()
    values = Tunable(app, [Parameter("size", 0, {high})], file="size.json").add()
    print("began with", values["size"], *sys.argv[1:])

    @app.update
    def act(frame):
        hand, start = app.device.right, ot.Vec3(0, 1.2, 0)
        hand.buttons = ["secondary"] * (frame.index in (5, 65))
        if app.ui.workable:
            button = widgets.place_of(widgets.find(app, "Export best"))
            hand.pose = ot.Pose(start, ot.Quat.facing(button - start))
            hand.trigger = frame.index == 80

    app.run()

if __name__ == "__main__":
    main()
"""


@pytest.fixture(autouse=True)
def _in_a_folder_with_a_script(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("toy.py").write_text(SCRIPT.format(high=1))


def test_a_script_is_tuned_resumed_and_then_runs_with_its_result(capsys):
    main(["tune", "toy.py", "hello", *HEADLESS])
    assert "began with 0.5 hello" in capsys.readouterr().out
    main(["tune", "toy.py", *HEADLESS])
    assert "4 rated so far" in capsys.readouterr().out
    best = Tuner.load("toy.sitting.json").best()
    assert load_values("size.json") == pytest.approx(best, abs=0.05)
    main(["run", "toy.py", *HEADLESS])
    assert f"began with {load_values('size.json')['size']}" in capsys.readouterr().out


def test_a_recorded_sitting_replays_and_leaves_its_files_alone(capsys):
    main(["tune", "dolphins", *HEADLESS, "--record", "dolphins.sqlite"])
    main(["replay", "dolphins.sqlite", "--check"])
    script = Path(__file__).parents[2] / "examples" / "tune_bounce.py"
    main(["tune", str(script), *HEADLESS, "--record", "bounce.sqlite"])
    Path("tune_bounce.sitting.json").unlink()
    Path("bounce.json").write_text('{"values": {"height": 0.2}}')  # as an export would
    main(["replay", "bounce.sqlite", str(script), "--check"])
    assert capsys.readouterr().out.count("Identical on all 90 frames") == 2
    assert not Path("tune_bounce.sitting.json").exists()


def test_the_dolphins_are_tuned_by_either_method():
    main(["tune", "dolphins", *HEADLESS, "--method", "genetic", "--sitting", "mine.json"])
    tuner = Tuner.load("mine.json")
    assert (tuner.method, len(tuner.parameters)) == ("genetic", 33)


def test_a_sitting_that_cannot_be_resumed_is_left_as_it_is():
    main(["tune", "toy.py", *HEADLESS, "--output", "elsewhere.json"])
    file = Path("toy.sitting.json")
    before = file.read_text()
    with pytest.raises(SystemExit, match=r"bayesian method.*--sitting"):
        main(["tune", "toy.py", *HEADLESS, "--method", "genetic"])
    Path("toy.py").write_text(SCRIPT.format(high=0.1))
    with pytest.raises(SystemExit, match=r"size must be.*--sitting"):
        main(["tune", "toy.py", *HEADLESS])
    assert file.read_text() == before and json.loads(before)["format"] == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["dolphin"], "no script dolphin"),
        (["dolphins", "3"], "no arguments"),
        (["plain.py"], "nothing to tune"),
        (["toy.py", "--sitting", "size.json"], "cannot both"),
        (["toy.py", "--sitting", "plain.py"], "not UTF-8 JSON"),
        (["toy.py", "--sitting", "plain.py/inside.json"], "Cannot write"),
        (["toy.py", "--output", "plain.py"], "plain.py"),
    ],
)
def test_a_mistake_gets_one_line_and_harms_no_file(arguments, message):
    Path("plain.py").write_text(plain := "import otolith as ot\napp = ot.App()")
    with pytest.raises(SystemExit, match=message):
        main(["tune", *arguments, *HEADLESS])
    assert Path("plain.py").read_text() == plain


def test_a_scripts_own_error_is_shown_from_its_own_line(capsys):
    Path("toy.py").write_text("\n1 / 0")
    with pytest.raises(SystemExit):
        main(["tune", "toy.py", *HEADLESS])
    shown = capsys.readouterr().err
    assert 'toy.py", line 2' in shown and "runpy" not in shown
