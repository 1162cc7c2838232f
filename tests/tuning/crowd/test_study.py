"""A study's rules, on SQLite and on PostgreSQL."""

import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

import otolith as ot
from otolith.tuning import Parameter
from otolith.tuning.crowd import CrowdStudy, RefusedError, StorageError
from tests.tuning.crowd.conftest import PARAMETERS


@pytest.fixture
def study(open_study, location):
    return open_study(location, seed=1)


def test_a_resent_rating_counts_once_even_after_time_is_up(study, clock):
    ticket = study.issue("ann", "vr")
    clock.now += 4
    study.rate("ann", ticket.id, 4)
    clock.now += 9999
    study.rate("ann", ticket.id, 4)
    with pytest.raises(RefusedError, match="already"):
        study.rate("ann", ticket.id, 0)
    [it] = study.results().ratings
    assert (it.medium, it.rating, it.seconds, it.values) == ("vr", 4, 4.0, ticket.values)


def test_ratings_that_are_out_of_range_unissued_or_too_soon_are_refused(study, clock):
    ticket = study.issue("ann", "flat")
    clock.now += 2.9
    with pytest.raises(RefusedError, match="longer"):
        study.rate("ann", ticket.id, 3)
    clock.now += 0.2
    for rating in -1, 6, 2.5, float("nan"), "3", None, True, 10**30:
        with pytest.raises(RefusedError, match="whole number"):
            study.rate("ann", ticket.id, rating)
    for unissued in "guess", "", None, 1, "a\0b", "\ud800", "' OR ''='", "x" * 10**6:
        with pytest.raises(RefusedError, match="not shown"):
            study.rate("ann", unissued, 3)
    with pytest.raises(RefusedError, match="not shown"):
        study.rate("bob", ticket.id, 3)
    assert study.results().ratings == []
    study.rate("ann", ticket.id, np.int64(3))
    assert len(study.results().ratings) == 1


def test_one_visitor_has_one_candidate_at_a_time_and_a_set_time(open_study, location, clock):
    study = open_study(location, minutes=0.5)
    while ticket := study.issue("ann", "flat"):
        assert study.issue("ann", "flat") == ticket
        clock.now += 3
        study.rate("ann", ticket.id, 5)
    assert len(study.results().ratings) == 10
    assert open_study(location).turn("ann", can_vr=False) is None

    ticket = study.issue("bob", "flat")
    clock.now += 61
    with pytest.raises(RefusedError, match="Time is up"):
        study.rate("bob", ticket.id, 5)


def test_those_who_can_do_both_media_get_them_in_random_order(open_study, file, clock):
    study = open_study(file)
    firsts = [study.turn(f"visitor {it}", can_vr=True) for it in range(200)]
    assert 55 < firsts.count("vr") < 145
    assert {study.turn(f"visitor {it}", can_vr=False) for it in range(20)} == {"flat"}
    order = []
    while medium := study.turn("ann", can_vr=True):
        order.append(medium)
        assert study.issue("ann", medium).seconds_left == 300
        clock.now += 299
        assert study.turn("ann", can_vr=True) == medium
        clock.now += 1
    assert sorted(order) == ["flat", "vr"]


def test_the_media_start_alike_and_then_breed_apart(study, give):
    shown = give(study, 41, "vr", lambda it: round(it["speed"]))
    give(study, 41, "flat", lambda it: 5 - round(it["speed"]))
    results = study.results()
    vr, flat = results.generations["vr"], results.generations["flat"]
    assert vr[0] == flat[0] == [it.values for it in shown[:20]]
    assert (len(vr), len(flat)) == (3, 3)
    assert np.mean([it["speed"] for it in vr[2]]) > 4 > 1 > np.mean([it["speed"] for it in flat[2]])


def test_a_rating_from_an_earlier_generation_is_kept(study, give):
    slow = study.issue("slow", "flat")
    give(study, 21)
    study.rate("slow", slow.id, 5)
    assert [it.generation for it in study.results().ratings[-3:]] == [1, 2, 1]
    assert len(study.results().tuner("flat").judgements) == 22


def test_nothing_that_a_visitor_sent_is_stored(open_study, file, give):
    give(open_study(file), 1, visitor="a-visitors-own-key")
    assert b"a-visitors-own-key" not in Path(file).read_bytes()


def test_a_study_goes_on_as_it_began(study, open_study, location):
    again = open_study(location, None)
    assert (again.design, again.owner_token) == (study.design, study.owner_token)
    assert type(again.issue("ann", "vr").values["rolls"]) is int
    assert repr(again.design) == repr(study.design)
    for change, said in [
        ({"method": "genetic"}, "method 'bayesian', not 'genetic'"),
        ({"minutes": 2}, "minutes 5.0, not 2"),
        ({"parameters": PARAMETERS[:2]}, "a parameter 'x'"),
        ({"parameters": [*PARAMETERS[:2], Parameter("x", -1, 2)]}, "x's low, high and step"),
    ]:
        with pytest.raises(ot.FileError, match=said):
            open_study(location, **change)


def test_a_file_of_another_format_or_kind_is_refused_and_left_alone(open_study, file, tmp_path):
    open_study(file).close()
    for path, statement, said in [
        (file, "UPDATE otolith_study SET format = 2", "has format 2"),
        (tmp_path / "shop.db", "CREATE TABLE orders (id)", "not a study"),
        (tmp_path / "notes.txt", None, "not a database"),
    ]:
        if statement:
            with closing(sqlite3.connect(path)) as connection, connection:
                connection.execute(statement)
        else:
            path.write_text("Dear diary, " * 50)
        before = Path(path).read_bytes()
        with pytest.raises(ot.OtolithError, match=said):
            open_study(path)
        assert Path(path).read_bytes() == before


def test_a_missing_study_is_not_made_by_reading_it(tmp_path):
    with pytest.raises(ot.FileError, match="no study"):
        CrowdStudy(tmp_path / "absent.sqlite")
    assert not (tmp_path / "absent.sqlite").exists()


def test_an_error_does_not_show_the_password(tmp_path):
    pytest.importorskip("psycopg")
    with pytest.raises(StorageError) as error:
        CrowdStudy(f"postgresql://me:hunter2@/db?host={tmp_path}&password=hunter2", PARAMETERS)
    assert "hunter2" not in str(error.value)
    with pytest.raises(ot.OtolithError, match=r"^A study is kept in a file, or at postgresql"):
        CrowdStudy("mysql://me:hunter2@/db", PARAMETERS)
