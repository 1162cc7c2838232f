"""Servers that are killed, that race each other, or that lose their database."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import pytest

from otolith.tuning import Tuner
from otolith.tuning.crowd import StorageError

SERVER = """
import itertools, sys, time
from otolith.tuning import Parameter
from otolith.tuning.crowd import CrowdStudy

with CrowdStudy(sys.argv[1], [Parameter("x", 0, 1)], look_seconds=0) as study:
    for count in itertools.count():
        ticket = study.issue(sys.argv[2], "vr")
        study.rate(sys.argv[2], ticket.id, count % 6)
        print(ticket.id, count % 6, flush=True)
        time.sleep(0.002)
"""


def test_every_acknowledged_rating_survives_when_two_servers_are_killed(location, open_study):
    with ExitStack() as stack:
        servers = {}
        for name in "ann", "bob":
            command = [sys.executable, "-c", SERVER, location, name]
            servers[name] = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE))
            stack.callback(servers[name].kill)
        heard = {name: [it.stdout.readline() for _ in range(25)] for name, it in servers.items()}
        for it in servers.values():
            it.kill()
        for name, it in servers.items():
            heard[name] += it.stdout.readlines()

    study = open_study(location, None)
    stored, acknowledged = len(study.results().ratings), sum(map(len, heard.values()))
    assert acknowledged <= stored <= acknowledged + 2
    for name, lines in heard.items():
        for ticket, rating in map(bytes.split, lines):
            study.rate(name, ticket.decode(), int(rating))  # one that was lost would be refused
    results = study.results()
    assert len(results.ratings) == stored
    assert {len(it) for it in results.generations["vr"]} == {20}


def test_two_servers_never_breed_one_generation_twice(location, open_study, monkeypatch):
    bred, ask_many = [], Tuner.ask_many

    def noting(tuner, count):
        bred.append(len(tuner.judgements))
        return ask_many(tuner, count)

    def visit(index):
        study = servers[index % 2]
        for _ in range(11):
            ticket = study.issue(f"visitor {index}", "flat")
            for it in servers:  # as if it were resent through the other
                it.rate(f"visitor {index}", ticket.id, 2)

    monkeypatch.setattr(Tuner, "ask_many", noting)
    with ThreadPoolExecutor(10) as pool:
        servers = list(pool.map(lambda _: open_study(location, look_seconds=0), range(2)))
        list(pool.map(visit, range(10)))
    assert bred == [0, 20, 40, 60, 80, 100]
    assert len(servers[0].results().ratings) == 110
    assert servers[0].results() == servers[1].results()


def test_a_study_goes_on_after_its_database_crashes(postgres, open_study, give):
    study = open_study(postgres())
    give(study, 3)
    postgres.restart()
    give(study, 2)
    assert len(study.results().ratings) == 5


def test_a_generation_whose_breeding_failed_is_bred_by_the_next_visitor(
    location, open_study, give, monkeypatch
):
    def fail(*_):
        raise StorageError

    study = open_study(location)
    give(study, 20)
    with monkeypatch.context() as patch, pytest.raises(StorageError):
        patch.setattr("secrets.token_urlsafe", fail)  # it comes after the breeding
        study.issue("ann", "flat")
    assert len(study.results().generations["flat"]) == 1
    assert study.issue("ann", "flat").values == study.results().generations["flat"][1][0]
