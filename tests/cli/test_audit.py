import json
import re
from pathlib import Path

import pytest

from otolith.audit import audit_many, compare, read_result
from otolith.cli import main

NAME = "<img src=x onerror=alert(1)>{0}$x^$\x1b[2J"
CALM = "import otolith as ot\napp = ot.App()\napp.scene.add(ot.plane(90))\n"
ROUGH = (
    CALM
    + f"""
cart = app.scene.add()
app.scene.add(ot.box(0.1), position=(0, 0, -0.2), parent=app.player.head_node, name={NAME!r})
app.player.ride(cart, tilt=True)
app.update(lambda frame: cart.rotate(yaw=40 * frame.dt, roll=5 * frame.dt))
"""
)


@pytest.fixture(autouse=True)
def _among_scripts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("calm.py").write_text(CALM)
    Path("rough.py").write_text(ROUGH)


def audit(*arguments, seconds=2):
    """Returns the exit status."""
    try:
        main(["audit", *arguments, "--seconds", str(seconds)])
    except SystemExit as exit:
        return exit.code
    return 0


def read(name="out.json"):
    return json.loads(Path(name).read_text("utf-8"))


def record(script="rough.py", path="run.sqlite"):
    main(["run", script, "--device", "headless", "--frames", "200", "--record", path])


def test_an_error_gives_status_one_a_summary_and_findings(capsys):
    assert audit("rough.py", "--json", "out.json") == 1
    text, findings = capsys.readouterr().out, read()["findings"]
    assert re.search(r"error +forced-rotation, 0.0 to 2.0 s\n.*\n +rough.py:8\n +Let the", text)
    assert "\x1b" not in text
    assert {it["rule"] for it in findings} >= {"horizon", "forced-rotation", "near-content"}
    assert all(it["severity"] in ("note", "warning", "error") for it in findings)
    assert all(0 <= it["start"] <= it["end"] <= 2.1 and it["limit_source"] for it in findings)
    assert audit("calm.py", "--json", "out.json") == audit("garden") == 0
    assert not [it for it in read()["findings"] if it["severity"] != "note"]


def test_rules_are_tuned_and_waived_with_a_reason(capsys):
    spared = "--no-flow", "--waive", "horizon=It is a plane", "--limit", "forced-rotation.error=50"
    assert audit("rough.py", *spared) == 0
    assert "Waived horizon: It is a plane" in capsys.readouterr().out
    assert audit("rough.py", *spared, "--fail-on", "warning") == 1


def test_a_file_says_what_needs_the_app_and_with_the_app_has_flow(capsys):
    record()
    assert audit("run.sqlite") == 1
    assert "Not checked: optic-flow, near-content, hud-depth." in capsys.readouterr().out
    for arguments in ("run.sqlite", "rough.py"), ("rough.py", "--motion", "run.sqlite"):
        assert audit(*arguments, "--json", "out.json") == 1
        assert read()["measures"]["flow_mean"] > 5


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "Name a script"),
        (("absent.py",), "no script absent.py"),
        (("absent.csv",), "absent.csv cannot be read"),
        (("calm.py", "--waive", "speed"), "no equals sign"),
        (("calm.py", "--limit", "speed=fast"), "must be a number"),
        (("calm.py", "--json", "calm.py"), "written over"),
        (("calm.py", "--html", "absent/out.html"), "no folder"),
        (("calm.py", "--compare", "rough.py"), "not the JSON file of one audit"),
        (("calm.py", "--headset", "visor"), "headset must be one of"),
    ],
)
def test_what_cannot_be_audited_gives_status_two_and_says_why(arguments, message, capsys):
    assert audit(*arguments) == 2
    assert message in capsys.readouterr().err
    assert Path("calm.py").read_text() == CALM


def test_a_script_that_fails_leaves_no_earlier_result_to_pass_for_its_own():
    audit("calm.py", "--json", "out.json")
    Path("calm.py").write_text("1 / 0")
    assert audit("calm.py", "--json", "out.json") == 2
    assert "ZeroDivisionError" in read()["failure"]


def test_ctrl_c_is_no_verdict_of_an_audit_or_a_check(capsys):
    record("calm.py")
    stopping = "def stop(frame):\n    if frame.index == 50: raise KeyboardInterrupt\n"
    Path("calm.py").write_text(f"{CALM}@app.update\n{stopping}app.run()")
    capsys.readouterr()
    assert audit("calm.py") == 130
    with pytest.raises(SystemExit, match="130"):
        main(["replay", "run.sqlite", "calm.py", "--check"])
    assert capsys.readouterr() == ("", "")


def test_two_runs_are_compared(capsys):
    audit("calm.py", "--json", "calm.json")
    audit("rough.py", "--json", "rough.json", "--compare", "calm.json")
    assert re.search(
        r"forced-rotation +clean +error, 40.\d°/s, 2.0 s +worse", capsys.readouterr().out
    )
    Path("rough.py").write_text(ROUGH.replace("yaw=40", "yaw=80"))
    audit("rough.py", "--json", "rougher.json")
    assert "forced-rotation" in compare("rough.json", "rougher.json").worse
    assert "horizon" in compare("calm.json", "rough.json").worse
    assert not compare("rough.json", "calm.json").worse
    assert "Nothing differs" in str(compare("rough.json", read_result("rough.json")))


def test_many_inputs_give_one_table_and_a_bad_one_stops_no_other(capsys):
    Path("files").mkdir()
    record(path="files/run.sqlite")
    Path("files/bad.csv").write_text("nothing, of, use")
    Path("dies.py").write_text("import os\nos._exit(1)")
    Path("files/notes.txt").touch()
    Path("files/._run.sqlite").touch()  # as macOS leaves on a memory stick
    capsys.readouterr()
    outputs = "--json", "out.json", "--html", "out.html", "--workers", "2"
    assert audit("files", "d*.py", "calm.py", *outputs) == 2
    text, results = capsys.readouterr(), read()["results"]
    assert [Path(it["name"]).name for it in results] == [
        "bad.csv",
        "run.sqlite",
        "dies.py",
        "calm.py",
    ]
    assert [bool(it["failure"]) for it in results] == [True, False, True, False]
    assert re.search(r"run.sqlite +2.0 +2 .*horizon", text.out)
    assert "100%" in text.err
    assert "Passed over in files: notes.txt" in text.err
    assert "Not checked for 1 input: optic-flow" in text.out
    assert {Path(it["input"]).name for it in read()["findings"] if it["severity"] == "error"} == {
        "run.sqlite"
    }
    assert "FAILED" in Path("out.html").read_text("utf-8")


@pytest.mark.filterwarnings("ignore::ResourceWarning")  # Dask's own
def test_a_cluster_gives_the_same_results():
    from distributed import LocalCluster

    record()
    Path("bad.sqlite").write_text("SQLite, but not really")
    files = ["run.sqlite", "bad.sqlite"]
    with LocalCluster(
        n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None
    ) as cluster:
        address = cluster.scheduler_address
        assert audit(*files, "rough.py", "--dask", address, "--json", "out.json") == 2
        there = audit_many(files, dask=address)
    assert read()["results"][0]["measures"]["flow_mean"] > 5
    assert there == audit_many(files, workers=1)


@pytest.mark.chromium
def test_the_page_stands_alone_has_its_plots_and_keeps_text_as_text(chromium):
    audit("calm.py", "--json", "calm.json")
    audit("rough.py", "--html", "out.html", "--compare", "calm.json", "--waive", f"horizon={NAME}")
    page, events = chromium.new_page(), []
    page.on("request", lambda it: events.append(it.url))
    page.on("console", lambda it: events.append(it.text))
    page.goto(address := Path("out.html").resolve().as_uri())
    assert [it for it in events if not it.startswith("data:")] == [address]
    assert page.inner_text("body").count(NAME) >= 2
    assert page.locator("img, script").count() == 0
    boxes = [it.bounding_box() for it in page.locator("figure svg").all()]
    assert len(boxes) == 7
    assert all(it["width"] > 600 and it["height"] > 100 for it in boxes)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.close()
