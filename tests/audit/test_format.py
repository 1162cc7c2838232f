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


def test_a_result_of_a_later_format_is_refused(tmp_path):
    (path := tmp_path / "later.json").write_text('{"format": 2, "name": "app.py"}')
    with pytest.raises(ot.FileError, match="has format 2"):
        read_result(path)
