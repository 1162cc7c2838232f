import json

import pytest

import otolith as ot
from otolith.tuning import Parameter, Tunable

PARAMETERS = [Parameter("height", 0, 2, 0.1, default=0.5), Parameter("count", 1, 9, 1)]


def saved(tmp_path, text):
    (tmp_path / "values.json").write_text(text, "utf-8")
    return tmp_path / "values.json"


def test_a_subject_has_the_defaults_until_there_is_a_file_and_for_what_is_newer_than_it(tmp_path):
    fresh = Tunable(ot.App(), PARAMETERS, file=tmp_path / "values.json")
    assert dict(fresh.add()) == {"height": 0.5, "count": 5}
    file = saved(tmp_path, json.dumps({"format": 1, "values": {"count": 7.0}}))
    subject = Tunable(ot.App(), PARAMETERS, file=file).add()
    assert dict(subject) == {"height": 0.5, "count": 7} and isinstance(subject["count"], int)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"format": 1, "values": {"height": 3}}', "from 0 to 2"),
        ('{"format": 1, "values": {"hieght": 1}}', "Try height"),
        ('{"format": 2, "values": {}}', "format 2"),
        ('{"height": 1}', "values"),
        ('{"format": 1, "values": {"height": 1,', "JSON"),
    ],
)
def test_a_file_that_does_not_suit_is_refused_with_the_cause(app, tmp_path, text, message):
    with pytest.raises(ot.FileError, match=message):
        Tunable(app, PARAMETERS, file=saved(tmp_path, text))
    assert Tunable.of(app) is None


def test_listeners_hear_of_real_changes_and_a_refused_one_changes_nothing(app):
    tunable, heard = Tunable(app, PARAMETERS), []
    subjects = [tunable.add(app.scene.add()) for _ in range(2)]
    subjects[1].on_change(lambda it: heard.append(dict(it)))
    tunable.show({"height": 1.23})
    tunable.show({"height": 1.2})
    with pytest.raises(ValueError, match="count"):
        tunable.show({"height": 0, "count": 10})
    assert heard == [dict(subjects[0])] == [{"height": 1.2, "count": 5}]


def test_mistakes_in_declaring_are_named(app):
    with pytest.raises(TypeError, match=r"ot\.App"):
        Tunable(PARAMETERS, app)
    tunable = Tunable(app, PARAMETERS)
    with pytest.raises(ValueError, match="already has"):
        Tunable(app, PARAMETERS)
    tunable.add()
    with pytest.raises(ValueError, match="each needs a node"):
        tunable.add(app.scene.add())
    with pytest.raises(KeyError, match="hieght"):
        tunable.subjects[0]["hieght"]


def test_a_file_that_is_not_there_is_named_in_full(app, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    tunable = Tunable(app, [Parameter("size", 0, 1)], file="moth.json")
    assert f"no file {tmp_path / 'moth.json'}" in capsys.readouterr().err
    assert (tunable.file, tunable.add()["size"]) == (tmp_path / "moth.json", 0.5)
