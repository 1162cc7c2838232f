"""What a visitor sees and does, through a scripted user and through real Chromium."""

import time
import urllib.error
import urllib.request
from concurrent.futures import Future

import pytest

import otolith as ot
from otolith.testing import widgets
from otolith.tuning import Tunable
from otolith.tuning.crowd import CrowdServer, CrowdStudy, StorageError
from otolith.tuning.crowd.visit import Visit
from tests.rigs.tab import Tab
from tests.tuning.crowd.conftest import PARAMETERS


def build():
    app = ot.App()
    app.scene.sun.shadows = False
    tunable = Tunable(app, PARAMETERS)
    tunable.add()
    return tunable


def words(app):
    [panel] = app.ui.workable
    return " ".join(getattr(it, "text", "") for it in panel._holder().widgets if it.visible)


class Clerk:
    """Works at once, unless it is away."""

    def __init__(self):
        self.away = False

    def submit(self, function, *arguments):
        future = Future()
        if self.away:
            future.set_exception(StorageError("gone"))
        else:
            future.set_result(function(*arguments))
        return future


@pytest.fixture
def visit(open_study, file, vr_user, clock):
    """A user in VR, whose first part is in VR, with the study on the app's clock."""
    study, tunable, clerk = open_study(file, minutes=0.2), build(), Clerk()
    key = next(it for it in map(str, range(99)) if study.turn(it, True) == "vr")
    tunable.app.update(lambda frame: setattr(clock, "now", frame.inputs.time))
    Visit(tunable, study, clerk, key, can_vr=True)
    user = vr_user(tunable.app)
    user.click("Start")
    return user, study, tunable.subjects[0], clerk


def test_a_visitor_must_watch_and_then_rates_what_was_shown_until_time_is_up(visit):
    user, study, subject, _ = visit
    user.wait(2.5)
    user.press("5")
    assert not user.sees("5")
    shown = []
    for answer in lambda: user.click("4"), lambda: user.press("0"):
        user.wait_until(lambda: user.sees("4"))
        shown.append(dict(subject))
        answer()
    assert [(it.values, it.rating) for it in study.results().ratings] == [
        (shown[0], 4),
        (shown[1], 0),
    ]
    assert dict(subject) not in shown

    user.wait_until(lambda: user.sees("Skip this part"))
    assert "Please leave VR" in words(user.app) and not user.sees("4")
    user.click("Skip this part")
    user.wait_until(lambda: "Thank you" in words(user.app))
    user.wait_until(lambda: not user.running)


def test_a_rating_is_acknowledged_only_once_it_is_saved(visit, capsys):
    user, study, _, clerk = visit
    user.wait_until(lambda: user.sees("2"))
    clerk.away = True
    user.click("2")
    user.wait(2.5)
    assert "Trying again" in words(user.app) and not study.results().ratings
    clerk.away = False
    user.wait_until(lambda: "1 saved" in words(user.app))
    assert [it.rating for it in study.results().ratings] == [2]
    assert "gone" in capsys.readouterr().err


@pytest.fixture
def served(file):
    with (
        CrowdStudy(file, PARAMETERS, look_seconds=0.2) as study,
        CrowdServer(build, study, port=0) as server,
    ):
        yield server, study


@pytest.mark.chromium
@pytest.mark.parametrize("medium", ["vr", "flat"])
def test_real_chromium_gives_a_rating(served, chromium, medium, monkeypatch):
    server, study = served
    monkeypatch.setattr(study, "_disguised", lambda _: "1")  # VR first, for those who have it

    def can_click(text):
        return text in map(widgets.wording, widgets.in_view(app))

    def click(text):
        tab.until(lambda: can_click(text))
        widget = widgets.find(app, text)
        place = app.player.rig.inverse().apply(widgets.place_of(widget))
        if medium == "vr":
            hand = ot.Vec3(0.2, 1.3, -0.3)
            tab.place("right", ot.Pose(hand, ot.Quat.facing(place - hand)))
        else:
            x, y, z = app.frame.inputs.head.pose.inverse().apply(place)
            left, right, bottom, top = app.frame.inputs.eyes[0].fov
            across, down = (x / -z - left) / (right - left), (top - y / -z) / (top - bottom)
            tab.page.mouse.move(320 * across, 240 * down)
        tab.until(lambda: widget._hovered)
        tab.press("right", "trigger") if medium == "vr" else tab.page.mouse.down()
        tab.frames()
        tab.press("right", "trigger", 0) if medium == "vr" else tab.page.mouse.up()
        tab.frames()

    with Tab(chromium, server.url, server.step, vr=medium == "vr").loaded() as tab:
        [app] = server.apps.values()
        if medium == "vr":
            tab.until(lambda: can_click("Skip this part"))
            tab.enter_vr()
        click("Start")
        tab.until(lambda: can_click("4"))
        shown = dict(Tunable.of(app).subjects[0])
        click("4")
        tab.until(lambda: "1 saved" in words(app))
        assert not tab.errors
    [it] = study.results().ratings
    assert (it.medium, it.rating, it.values) == (medium, 4, shown)


def test_the_report_is_live_and_only_the_owners_link_reaches_it(served):
    def get(url):
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url) as response:
            return response.read().decode("utf-8-sig")

    server, study = served
    assert "no ratings yet" in get(server.report_url)
    ticket = study.issue("ann", "vr")
    time.sleep(study.design.look_seconds + 0.05)
    study.rate("ann", ticket.id, 3)
    assert "Manhattan" in get(server.report_url)
    assert len(get(f"{server.report_url}/ratings.csv").splitlines()) == 2
    assert study.owner_token not in server.url + get(server.url)
    visitors_token = server.url.split("/")[-2]
    for url in f"{server.root}/report/", f"{server.root}/report/{visitors_token}":
        with pytest.raises(urllib.error.HTTPError, match="404") as error:
            get(url)
        error.value.close()
    assert CrowdServer(build, study)._address.token == visitors_token
