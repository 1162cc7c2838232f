"""Places to keep a study: a file, and a database in a real PostgreSQL on a socket of its own."""

import itertools
import os
import shutil
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest

from otolith.tuning import Parameter
from otolith.tuning.crowd import CrowdStudy

PARAMETERS = Parameter("speed", 0, 5, 0.01), Parameter("rolls", 100, 1500, 1), Parameter("x", -1, 1)


class Clock:
    now = 1000.0

    def __call__(self):
        return self.now


@pytest.fixture(scope="session")
def postgres():
    """A function that makes an empty database and gives its URL."""
    psycopg = pytest.importorskip("psycopg")
    places = [os.environ["PATH"], *map(str, Path("/usr/lib/postgresql").glob("*/bin"))]
    if os.name != "posix" or not (pg_ctl := shutil.which("pg_ctl", path=os.pathsep.join(places))):
        pytest.skip("PostgreSQL's pg_ctl must be on the PATH, or where Debian puts it")
    user = "postgres" if os.geteuid() == 0 else None  # it refuses to run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def control(*arguments):
            command = [pg_ctl, "--silent", "-D", f"{folder}/data", *arguments]
            subprocess.run(command, check=True, user=user, cwd=folder, timeout=120)

        def create(numbers=itertools.count()):  # noqa: B008
            name = f"study{next(numbers)}"
            with psycopg.connect(
                host=folder, user="test", dbname="postgres", autocommit=True
            ) as it:
                it.execute(f"CREATE DATABASE {name}")
            return f"postgresql://test@/{name}?host={folder}"

        control("init", "-o", "--username=test --auth=trust --no-sync --encoding=UTF8 --no-locale")
        control("start", "-l", f"{folder}/log", "-o", f"-k {folder} -c listen_addresses=''")
        create.restart = lambda: control("restart", "-m", "immediate", "-l", f"{folder}/log")
        try:
            yield create
        finally:
            control("stop", "-m", "immediate")


@pytest.fixture
def file(tmp_path):
    return str(tmp_path / "a study #1 100%.sqlite")


@pytest.fixture(params=["sqlite", "postgres"])
def location(request, file):
    return file if request.param == "sqlite" else request.getfixturevalue("postgres")()


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def open_study(clock):
    with ExitStack() as stack:
        yield lambda location, parameters=PARAMETERS, **options: stack.enter_context(
            CrowdStudy(location, parameters, **{"clock": clock} | options)
        )


@pytest.fixture
def give(clock):
    """Have a new visitor, or a named one, rate so many candidates by a function of their values."""
    newcomers = itertools.count()

    def give(study, count, medium="flat", judge=lambda values: 3, visitor=None):
        tickets = []
        for _ in range(count):
            who = visitor or f"visitor {next(newcomers)}"
            tickets.append(study.issue(who, medium))
            clock.now += study.design.look_seconds
            study.rate(who, tickets[-1].id, judge(tickets[-1].values))
        return tickets

    return give
