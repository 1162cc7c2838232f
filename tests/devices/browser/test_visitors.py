"""Who plays, who watches, and what their reports become."""

import runpy

import pytest

import otolith as ot
from otolith.cli import main
from otolith.devices.browser import wire
from tests.devices.browser.conftest import Served
from tests.rigs.guest import STILL


@pytest.fixture
def seen(app):
    inputs = []
    app.update(lambda frame: inputs.append(frame.inputs))
    return inputs


def last(updates, field):
    return [getattr(it, field) for it in updates if getattr(it, field)][-1]


async def test_the_first_plays_and_the_next_takes_over_only_when_they_are_gone(
    served, app, monkeypatch
):
    first = await served.guest()
    assert last(await served.heard(first), "status").playing
    second = await served.guest()
    second.flat["facing"] = 90, 0
    assert not last(await served.heard(second, first), "status").playing
    assert app.frame.inputs.head.pose.rotation.heading == 0

    await first.close()
    assert not any(it.status for it in await served.heard(second))
    again = await served.guest(key=first.key)
    whole = await served.heard(again, second)
    assert (last(whole, "status").playing, bool(whole[0].meshes)) == (True, True)

    monkeypatch.setattr("otolith.devices.browser.device.SEAT_KEPT", 0)
    await again.close()
    await served.until(lambda: app.frame.inputs.head.pose.rotation.heading > 89, second)
    assert last(await served.heard(second), "status").playing


async def test_a_watcher_in_a_headset_is_never_carried_along(served, app):
    player, watcher = await served.guest(), await served.guest(can_vr=True)
    watcher.in_vr = True
    await served.heard(watcher, player)
    player.flat |= {"held": {"ArrowUp"}, "facing": (30, 0)}
    await served.until(lambda: app.player.head.position.z < -0.3, player, watcher)
    assert not any(it.rig for it in await served.heard(watcher, player))
    app.player.teleport((20, 0, 0))
    rig = last(await served.heard(watcher, player), "rig")
    assert (rig.head, rig.position[0] > 15) == (None, True)


async def test_the_session_knows_the_medium_and_a_change_is_no_motion(served, app, device, seen):
    player = await served.guest(can_vr=True)
    device.ask_for("vr")
    assert last(await served.heard(player), "status").asked_for == "vr"
    assert seen[-1].medium == "flat"
    player.in_vr, player.vr["head"] = True, wire.Placed((2, 1.6, 1), STILL)
    await served.heard(player)
    assert (seen[-1].medium, seen[-1].mouse) == ("vr", None)
    assert tuple(app.player.head.position) == pytest.approx((0, 1.6, 0))
    assert app.player.velocity == (0, 0, 0)


async def test_a_press_between_two_frames_is_not_lost(served, seen):
    player = await served.guest()
    await served.heard(player)
    await player.report(held={"KeyK", "Mouse0", "Unheard"})
    await player.report()
    await served.heard(player)
    [pressed] = [it for it in seen if it.keys]
    assert (pressed.keys, pressed.right.trigger) == ({"k"}, 1)


async def test_a_page_that_falls_silent_lets_go_and_later_resumes(served, app, seen, monkeypatch):
    player = await served.guest()
    player.flat["held"] = {"KeyG"}
    await served.heard(player)
    monkeypatch.setattr("otolith.devices.browser.remote.STALL", 0.05)
    await served.until(lambda: not seen[-1].focused)
    assert (seen[-1].right.grip, seen[-1].events[0].kind) == (0, "focus_lost")
    count = len(seen)
    for _ in range(10):
        app.step()
    assert len(seen) == count
    await served.until(lambda: len(seen) > count, player)
    assert [it.kind for it in seen[count].events] == ["resumed", "focus_gained"]


async def test_a_page_cannot_speed_up_or_turn_back_the_clock(served, app, seen):
    player = await served.guest()
    for time in (0, 1000, 2000, -5, 3000):
        await player.report(time=time)
        count = len(seen)
        await served.until(lambda count=count: len(seen) > count)
    times = [it.time for it in seen]
    assert (times == sorted(set(times)), times[-1] < 100) == (True, True)


@pytest.fixture
def server():
    def build(visitor):
        app = ot.App()

        @app.update
        def obey(frame):
            if frame.held("k"):
                app.quit()
            assert not frame.held("j")

        return app

    pages = {"/report/secret": lambda: ("text/plain", b"figures")}
    with ot.Server(build, port=0, pages=pages) as server:
        yield server


@pytest.fixture
def crowd(server):
    return Served(server.step, server.url)


async def test_a_server_gives_each_visitor_an_app_whose_end_is_theirs_alone(server, crowd, capsys):
    guests = stays, quits, fails = [await crowd.guest(can_vr=bool(it)) for it in range(3)]
    stays.flat["facing"] = 40, 0
    await crowd.until(lambda: all(it.seen for it in guests), *guests)
    facing = {it.can_vr: round(app.player.head.rotation.heading) for it, app in server.apps.items()}
    assert facing == {False: 40, True: 0}

    await quits.report(held={"KeyK"})
    await fails.report(held={"KeyJ"})
    await crowd.until(lambda: quits.ending and fails.ending, stays)
    assert quits.ending == (wire.FINAL, "The session has ended. Thank you.")
    assert fails.ending == (wire.AFRESH, "The app has failed.")
    assert "AssertionError" in capsys.readouterr().err
    returns = await crowd.guest(key=quits.key)
    assert await crowd.until(lambda: returns.ending, stays) == quits.ending
    assert [(it.key, it.number) for it in server.apps] == [(stays.key, 1)]


async def test_a_servers_visitor_keeps_their_app_for_a_while_and_never_the_owners_settings(
    server, crowd, monkeypatch, tmp_path
):
    guest = await crowd.guest()
    await crowd.until(lambda: guest.seen, guest)
    [app] = server.apps.values()
    app.comfort.choose(move="smooth")
    await guest.close()
    again = await crowd.guest(key=guest.key)
    await crowd.until(lambda: again.seen, again)
    assert list(server.apps.values()) == [app]
    monkeypatch.setattr("otolith.app.server.LOST", 0)
    await again.close()
    await crowd.until(lambda: not server.apps)
    assert not (tmp_path / "home").exists()


def test_a_server_serves_its_further_pages(server):
    from urllib.request import ProxyHandler, build_opener

    with build_opener(ProxyHandler({})).open(f"{server.root}/report/secret") as page:
        assert (page.read(), page.headers["Content-Type"]) == (b"figures", "text/plain")


SERVING = """
import otolith as ot

def build(visitor):
    app = ot.App()
    app.scene.add(ot.box(1), position=(visitor.number, visitor.can_vr, app.random.random()))
    app.recorder.path = f"{visitor.number}.sqlite"
    return app

server = ot.Server(build, port=0)
if __name__ == "__main__":
    server.run()
"""


async def test_a_served_visit_replays_with_the_servers_own_script(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "serve.py").write_text(SERVING)
    with runpy.run_path("serve.py")["server"] as server:
        crowd = Served(server.step, server.url)
        guests = [await crowd.guest(), await crowd.guest()]
        await crowd.until(lambda: all(it.seen > 1 for it in guests), *guests)
        for guest in guests:
            await guest.close()
    main(["replay", "2.sqlite", "serve.py", "--check"])
    assert "Identical" in capsys.readouterr().out
