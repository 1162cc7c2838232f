import subprocess
import sys
from xml.etree import ElementTree

import matplotlib
import pytest

from otolith.reports import plot, render

NAME = '</svg><script>alert("$x^$ 東京")</script>'


@pytest.fixture
def package(tmp_path, monkeypatch):
    folder = tmp_path / "some_report/templates"
    folder.mkdir(parents=True)
    (folder.parent / "__init__.py").touch()
    (folder / "own.html").write_text(
        '{% extends "page.html" %}{% block title %}{{ name }}{% endblock %}'
        "{% block body %}{{ name }}{{ picture }}{% endblock %}"
    )
    monkeypatch.syspath_prepend(tmp_path)
    yield folder.parent.name
    sys.modules.pop(folder.parent.name)


def titled(figure):
    figure.subplots().set_title(NAME)


def test_text_stays_text_in_a_page_and_in_its_plots(package):
    picture = plot(titled, NAME)
    page = render(package, "own.html", name=NAME, picture=picture)
    assert "<script" not in page
    assert picture in page
    figure = ElementTree.fromstring(picture)
    assert figure.get("aria-label") == NAME
    assert NAME in figure.itertext()


def test_a_plot_is_the_same_every_time_and_leaves_matplotlibs_settings_alone():
    first = plot(titled, "a plot")
    with matplotlib.rc_context({"font.size": 30}):
        assert plot(titled, "a plot") == first
        assert matplotlib.rcParams["font.size"] == 30


def test_pyplot_is_never_imported():
    code = "import sys, otolith.reports as r; r.plot(lambda f: f.gca(), ''); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "matplotlib.figure" in modules
    assert "matplotlib.pyplot" not in modules
