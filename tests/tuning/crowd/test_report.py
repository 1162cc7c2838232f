"""The owner's report and its downloads, also through the command."""

import base64
import csv
import io
import re

import numpy as np
import pytest

from otolith.cli import main
from otolith.tuning import Parameter, load_values
from otolith.tuning.crowd import report
from tests.tuning.crowd.conftest import PARAMETERS


def rows(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


def test_tastes_that_differ_part_the_populations_and_show_in_the_report(
    open_study, file, give, tmp_path
):
    study = open_study(file, method="genetic", seed=2)
    give(study, 201, "vr", lambda it: round(it["speed"]))
    give(study, 101, "flat", lambda it: 5 - round(it["speed"]))
    results = study.results()
    assert [len(it) for it in results.generations["vr"]] == [100, 100, 100]

    vr, flat = (results.generations[it][1] for it in ("vr", "flat"))
    apart = [
        abs(np.mean([it[p.name] for it in vr]) - np.mean([it[p.name] for it in flat]))
        / (p.high - p.low)
        for p in PARAMETERS
    ]
    assert apart[0] > 0.6
    assert results.distances()["Manhattan"] == pytest.approx([0, sum(apart)])
    assert results.distances()["Euclidean"] == pytest.approx([0, np.hypot.reduce(apart)])

    page = report(results)
    assert page.count("<svg") == 4 and "guesses" not in page
    assert re.findall(r"<td title[^>]*>(\w+)", page)[0] == "speed"
    for name, data in re.findall(r'download="(.*?)" href="data:.*?base64,(.*?)"', page):
        (tmp_path / name).write_bytes(base64.b64decode(data))
    assert load_values(tmp_path / "best-vr.json", PARAMETERS)["speed"] > 4.4
    assert load_values(tmp_path / "best-flat.json", PARAMETERS)["speed"] < 0.6
    table = rows((tmp_path / "ratings.csv").read_bytes())
    assert len(table) == 302
    assert all(int(it["rating"]) == round(float(it["speed"])) for it in table[:201])


def test_names_stay_text_in_the_page_and_in_a_spreadsheet(open_study, file, give):
    names = "<script>alert(1)</script>", '=HYPERLINK("x")', "$a_b^$, größe", "rating"
    study = open_study(file, [Parameter(it, 0, 1, about='"><b>') for it in names], name="<i>")
    give(study, 1)
    page = report(study.results())
    assert not re.search('<script|<i>|"><b>', page)
    assert "so few Desktop ratings (1)" in page
    [row] = rows(study.results().csv())
    assert list(row)[-4:] == [names[0], f"'{names[1]}", names[2], "parameter rating"]
    assert row["rating"] == "3"


def test_the_command_writes_a_report_without_serving(open_study, give, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    give(open_study("dolphins.study.sqlite"), 2)
    main(["tune", "dolphins", "--report", "ratings.csv"])
    assert len(rows((tmp_path / "ratings.csv").read_bytes())) == 2
    main(["tune", "dolphins", "--report", "report.html"])
    assert "<b>2</b> raters" in (tmp_path / "report.html").read_text("utf-8")


def test_the_command_serves_a_study_and_prints_both_links(
    tmp_path, monkeypatch, capsys, open_study
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("otolith.app.server.Server.step", lambda _: False)
    main(["tune", "dolphins", "--crowd", "--port", "0", "--minutes", "2", "--method", "genetic"])
    study = open_study("dolphins.study.sqlite", None)
    design = study.design
    assert (len(design.parameters), design.minutes, design.method) == (33, 2, "genetic")
    visitors, owners = re.findall(r"http://127\.0\.0\.1:\d+/\S+", capsys.readouterr().out)
    assert owners.endswith(study.owner_token) and study.owner_token not in visitors


@pytest.mark.parametrize(
    ("options", "said"),
    [
        ("--report out.html", "no study at dolphins.study.sqlite"),
        ("--report dolphins.study.sqlite", "ends in .html or .csv"),
        ("--minutes 2", "need --crowd"),
        ("--crowd --minutes 0", "minutes must be above zero"),
        ("--crowd --stereo", "a crowd takes --lan"),
        ("--crowd --output best.json", "not --sitting or --output"),
        ("--crowd --study absent/study.sqlite", "Cannot use the study"),
    ],
)
def test_the_command_explains_a_wrong_option(options, said, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(SystemExit, match=said):
        main(["tune", "dolphins", *options.split()])
    assert not list(tmp_path.glob("*.*"))
