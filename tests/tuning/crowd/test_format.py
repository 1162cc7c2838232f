"""format-1.sqlite was written by Otolith 0.1.0. Never write it again."""

import shutil
from pathlib import Path

from otolith.tuning.crowd import Rating


def test_a_study_of_format_1_opens_whole_and_goes_on(open_study, file, clock, give):
    shutil.copy(Path(__file__).with_name("format-1.sqlite"), file)
    clock.now, study = 1100, open_study(file, None)
    design, results = study.design, study.results()
    assert (design.name, design.method, design.seed, design.minutes) == ("kept", "bayesian", 1, 5)
    assert [(it.name, it.low, it.high, it.step) for it in design.parameters] == [
        ("speed", 0, 5, 0.01),
        ("größe", 1, 2, None),
    ]
    assert results.ratings[0] == Rating("vr", 1, 1, 2, 3, 4.0, {"speed": 3.49, "größe": 2.0})
    assert [it.rating for it in results.ratings] == [3, 4, *(it % 6 for it in range(21))]
    assert {medium: len(it) for medium, it in results.generations.items()} == {"vr": 1, "flat": 2}

    unrated = study.issue("bo", "vr")
    assert (unrated.values, unrated.seconds_left) == ({"speed": 1.25, "größe": 1.75}, 284)
    give(study, 20, "vr")
    assert len(study.results().generations["vr"]) == 2
