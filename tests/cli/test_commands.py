import io
import sys
from pathlib import Path

import numpy as np
import pytest

import otolith as ot
from otolith.cli import main
from tests.models import Gltf, animated, one_quad
from tests.pictures import eyes, middle

HEADLESS = ["--device", "headless", "--eye-size", "64"]
SCRIPT = """
import sys
import otolith as ot
app = ot.App()
app.scene.background = "red"
app.update(lambda frame: print(frame.index, *sys.argv[1:], round(app.player.head.position.x, 2)))
"""


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", list(sys.argv))
    monkeypatch.setattr(sys, "path", list(sys.path))


def screenshot(*arguments):
    main([*map(str, arguments), *HEADLESS, "--frames", "2", "--screenshot", "shot.png"])
    return eyes(ot.Texture("shot.png").pixels)[0]


@pytest.mark.opengl
@pytest.mark.parametrize(
    "ending",
    [
        "",
        "app.run()",
        "if __name__ == '__main__':\n    app.run(ot.OpenXR())",
        "with app.start(ot.Desktop()):\n    while True:\n        app.step()",
    ],
)
def test_a_script_runs_unchanged_however_it_ends(tmp_path, capsys, ending):
    (tmp_path / "my app.py").write_text(SCRIPT + ending)
    assert middle(screenshot("run", "my app.py", "extra")) == (255, 0, 0)
    assert capsys.readouterr().out.startswith("0 extra 0.0\n1 extra 0.0\nWrote")


def test_a_motion_file_moves_the_head_until_it_ends(tmp_path, capsys):
    (tmp_path / "app.py").write_text(SCRIPT)
    (tmp_path / "walk.csv").write_text(
        "time,x,y,z,qx,qy,qz,qw\n0,0,1.6,0,0,0,0,1\n0.1,0.18,1.6,0,0,0,0,1\n"
    )
    main(["run", "app.py", *HEADLESS, "--motion", "walk.csv", "--convention", "openxr"])
    assert capsys.readouterr().out.splitlines()[-2:] == ["8 0.16", "9 0.18"]


def test_a_headset_or_a_spectator_is_enough_to_name(capsys, monkeypatch):
    monkeypatch.setattr("otolith.devices.has_screen", lambda: False)
    Path("app.py").write_text(
        "import otolith as ot\napp = ot.App()\n"
        "app.update(lambda _: print(app.device.headset.name, app.device.spectator.camera))\n"
        "app.run(ot.Headless('dk1', render=False))"
    )
    main(["run", "app.py", "--frames", "1", "--headset", "vive"])
    main(["run", "app.py", "--frames", "1", "--spectator", "third"])
    assert capsys.readouterr().out.splitlines() == ["vive None", "dk1 third"]


def test_a_script_is_the_main_module_for_as_long_as_its_app_runs(capsys):
    """Workers on Windows and macOS are given its functions by pickle, and find it by its file."""
    Path("app.py").write_text(
        "import os, pickle, otolith as ot\napp = ot.App()\nos.chdir('..')\n@app.update\n"
        "def work(_): print(pickle.loads(pickle.dumps(work)) is work, os.path.isfile(__file__))"
    )
    main(["run", "app.py", *HEADLESS, "--frames", "1"])
    assert capsys.readouterr().out == "True True\n"


def test_output_that_windows_has_redirected_takes_any_name(monkeypatch):
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True))
    monkeypatch.setenv("OTOLITH_HOME", "Ωж")
    main(["profile", "--height", "1.8"])
    assert b"saved in ??" in sys.stdout.buffer.getvalue()


def test_a_scripts_exception_is_shown_with_its_own_line(tmp_path, capsys):
    (tmp_path / "app.py").write_text(SCRIPT + "app.update(lambda frame: 1 / 0)\napp.run()")
    with pytest.raises(SystemExit, match="1"):
        main(["run", "app.py", *HEADLESS])
    lines = capsys.readouterr().err.splitlines()
    assert "app.py" in lines[1]
    assert any("1 / 0" in line for line in lines)
    assert lines[-1].startswith("ZeroDivisionError")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("run nowhere.py", "no script nowhere.py"),
        ("run empty.glb", "ran no app"),
        ("view nowhere.glb", "no model file"),
        ("view empty.glb", "neither a GLB"),
        ("demo --motion nowhere.csv", "nowhere.csv"),
        ("demo --headset quest9", "quest3"),
        ("demo --screenshot shot.txt", "shot.png"),
        ("demo --screenshot shot.psd", "shot.png"),
        ("demo --device openxr --headset vive", "--headset is for --device desktop or headless"),
        ("demo --lan --eye-size 9", "--eye-size is for"),
        ("demo --screenshot nowhere/shot.png", "no folder"),
        ("profile --ipd 63", "metres"),
    ],
)
def test_a_mistake_gives_one_line_that_names_it(tmp_path, arguments, cause):
    (tmp_path / "empty.glb").touch()
    with pytest.raises(SystemExit, match=f"^otolith: [^\n]*{cause}"):
        main(arguments.split())


@pytest.mark.opengl
@pytest.mark.parametrize("scale", [1e-3, 1, 1e4])
def test_view_frames_a_model_of_any_size_and_place(tmp_path, scale):
    model = one_quad(
        {"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1], "metallicFactor": 0}}
    )
    model.document["nodes"][0].update(scale=[scale] * 3, translation=[7 * scale, 0, 9 * scale])
    picture = screenshot("view", model.save(tmp_path / "model.glb"))
    assert 0.05 < np.mean(picture[..., 0] > picture[..., 2] + 100) < 0.3


@pytest.mark.opengl
def test_view_plays_the_animation_that_is_named(tmp_path):
    path = animated("translation", [(0, 0, 0)] * 2, name="stay")
    path = animated("translation", [(99, 0, 0)] * 2, model=path, name="leave").save(
        tmp_path / "a.glb"
    )
    assert middle(screenshot("view", path)) != middle(
        screenshot("view", path, "--animation", "leave")
    )
    with pytest.raises(SystemExit):
        screenshot("view", path, "--animation", "dance")


@pytest.mark.opengl
def test_lens_writes_the_headsets_own_screen(tmp_path):
    (tmp_path / "app.py").write_text(SCRIPT)
    left = screenshot("run", "app.py", "--headset", "dk1", "--lens")
    assert left.shape == (800, 640, 3)
    assert (middle(left), left[0, 0].tolist()) == ((255, 0, 0), [0, 0, 0])


@pytest.mark.opengl
def test_view_stands_you_on_a_levels_floor(tmp_path):
    model = Gltf()
    floor = model.quad(
        {"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1], "metallicFactor": 0}}
    )
    level = ot.Quat.from_euler(pitch=-90)
    model.add("nodes", mesh=floor, rotation=level, scale=[10] * 3, translation=[100, 30, -50])
    picture = screenshot("view", model.save(tmp_path / "level.glb"))
    red = picture[..., 0] > picture[..., 2] + 100
    assert red[45:].all()
    assert not red[:28].any()


def test_profile_shows_edits_and_resets(capsys):
    main(["profile", "--ipd", "0.06", "--height", "1.9"])
    main(["profile", "--eye-relief", "0.01", "0.012"])
    assert ot.Profile.load() == ot.Profile(ipd=0.06, height=1.9, eye_relief=(0.01, 0.012))
    assert "eye height     1.80" in capsys.readouterr().out
    main(["profile", "--reset"])
    assert ot.Profile.load() == ot.Profile()


@pytest.mark.opengl
def test_the_default_demo_is_a_full_and_colourful_picture():
    assert len(np.unique(screenshot("demo").reshape(-1, 3) // 16, axis=0)) > 100
