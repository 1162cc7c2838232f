"""result-format-1.json was written by Otolith 0.1.0. Never write it again."""

import json
from pathlib import Path

import msgspec
import pytest

import otolith as ot
from otolith.audit import compare, read_result

KEPT = Path(__file__).with_name("result-format-1.json")


def test_a_result_of_format_1_opens_whole():
    result = read_result(KEPT)
    held, written = msgspec.to_builtins(result), json.loads(KEPT.read_text("utf-8"))
    assert {name: held[name] for name in written} == written
    assert [(it.rule, it.value, it.unit, it.location) for it in result.findings] == [
        ("forced-rotation", 40, "°/s", "ride.py:5"),
        ("forced-motion", 1, "m/s", "ride.py:6"),
    ]
    assert "Waived vertical-motion: It is a lift" in str(result)
    assert {it.rule: it.verdict for it in compare(KEPT, result).changes} == {
        "forced-rotation": "same",
        "forced-motion": "same",
    }


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"format": 2, "name": "app.py", "findings": []}', "has format 2"),
        ('{"name": "a package", "version": "1.0"}', "no findings"),
    ],
)
def test_another_file_is_not_taken_for_a_clean_run(tmp_path, text, message):
    (path := tmp_path / "other.json").write_text(text)
    with pytest.raises(ot.FileError, match=message):
        read_result(path)
