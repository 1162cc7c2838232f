"""What the site serves, and what it does with visitors who misbehave."""

import asyncio
import math
import socket
import time
from urllib.parse import urlsplit

import aiohttp
import msgspec
import numpy as np
import pytest

import otolith as ot
from otolith.devices.browser import wire
from tests.rigs.guest import SCREEN, STILL, Guest


async def fetch(url, **options):
    async with aiohttp.request("GET", url, allow_redirects=False, **options) as response:
        return response.status, response.headers, await response.read()


async def test_only_the_client_is_served_and_only_behind_the_token(served):
    url = served.url
    assert url.startswith("http://127.0.0.1:")
    status, headers, body = await fetch(url)
    assert (status, b"<canvas>" in body) == (200, True)
    assert headers["Content-Security-Policy"].startswith("default-src 'self'")
    assert headers["Referrer-Policy"] == "no-referrer"
    assert (await fetch(url + "client.js"))[0] == 200
    assert (await fetch(url[:-1]))[1]["Location"] == url.split("/")[-2] + "/"

    root = url.rsplit("/", 2)[0]
    wrong = [f"{root}/", f"{root}/client.js", f"{url[:-2]}é/", f"{url}wire.py", f"{url}client/"]
    for address in (*wrong, f"{url}%2e%2e/site.py", f"{url}..%2fsite.py"):
        status, _, body = await fetch(address)
        assert (status, url.split("/")[-2].encode() in body) == (404, False)


async def test_the_socket_needs_the_token_and_the_pages_own_origin(served):
    for origin in (
        {},
        {"Origin": "https://elsewhere.example"},
        {"Origin": "null"},
        {"Origin": "//["},
    ):
        with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
            await served.guest(headers=origin)
    with pytest.raises(aiohttp.WSServerHandshakeError, match="404"):
        await Guest(served.url[:-2] + "0/").connect()
    proxied = {"Origin": "https://lab.example", "X-Forwarded-Host": "lab.example"}
    assert await served.heard(await served.guest(headers=proxied))


@pytest.mark.parametrize("device", [ot.Browser(port=0, public_url="https://lab.example/vr/")])
def test_behind_a_proxy_the_link_is_the_public_one(served):
    assert served.url.startswith("https://lab.example/vr/")


def report(**changes):
    fields = {"type": "VrReport", "time": 0, "seen": 0, "focused": True} | Guest("").vr
    return msgspec.msgpack.encode(fields | changes)


def hand(**changes):
    return {"grip": None, "aim": None, "buttons": [], "axes": [], "joints": None} | changes


BAD = {
    "not MessagePack": b"\xc1",
    "empty": b"",
    "unknown": msgspec.msgpack.encode({"type": "Run", "code": "1"}),
    "deeply nested": b"\x82\xa1x" + b"\x91" * 10_000,
    "oversized": report(padding="x" * wire.LARGEST_MESSAGE),
    "a second hello": wire.Hello("0" * 32, False),
    "NaN position": report(head={"position": [0, math.nan, 0], "rotation": STILL}),
    "NaN rotation": report(head={"position": [0, 0, 0], "rotation": [0, 0, math.nan, 1]}),
    "zero rotation": report(head={"position": [0, 0, 0], "rotation": [0, 0, 0, 0]}),
    "infinite time": report(time=math.inf),
    "NaN trigger": report(left=hand(buttons=[math.nan])),
    "NaN stick": report(left=hand(axes=[0, 0, math.nan, 0])),
    "NaN joints": report(left=hand(joints=np.full((25, 8), np.nan, "f4").tobytes())),
    "few joints": report(left=hand(joints=b"1234")),
    "blind eyes": msgspec.msgpack.encode(
        msgspec.to_builtins(SCREEN)
        | {"eyes": [msgspec.to_builtins(SCREEN.eyes[0]) | {"fov": [0, 0, 0, 0]}]}
    ),
}


async def test_a_bad_message_drops_its_sender_and_nobody_else(served, app, device):
    player = await served.guest()
    await served.heard(player)
    for name, message in BAD.items():
        other = await served.guest(key="1" * 32)
        await other.send(SCREEN)
        await other.send(report(left=hand()))
        await served.heard(other, player)
        await other.send(message)
        await served.until(lambda other=other: other.ending, player)
        assert other.ending[0] in (wire.FINAL, 1009), name
    assert await served.heard(player)
    assert app.player.head.position == (0, 1.6, 0)


async def test_a_flood_drops_its_sender(served):
    player, other = await served.guest(), await served.guest()
    while not other.ending:
        for _ in range(100):
            await other.report()
        await asyncio.sleep(0.02)
    assert other.ending[0] == wire.FINAL
    assert await served.heard(player)


async def test_visitors_past_the_limit_are_told_so(served):
    guests = [await served.guest() for _ in range(3)]
    await served.heard(guests[2], *guests[:2])
    late = await served.guest()
    await served.until(lambda: late.ending, *guests)
    assert late.ending == (wire.FINAL, "This app is full: its limit is 3.")


async def test_a_stalled_watcher_slows_nobody_and_grows_no_queue(served, app, device):
    cloud = app.scene.add_many(ot.box(0.1), np.zeros((50_000, 3)))
    app.update(lambda frame: cloud.positions.fill(frame.index))
    player = await served.guest()
    await served.heard(player)
    player.keeps_messages = False
    await served.guest(reads=False)
    await served.until(lambda: player.seen > 100, player)
    assert 0 < device.visitors[1].link._sent < 10


async def test_a_page_that_fell_behind_gets_the_present_and_not_the_past(served, app):
    node = app.scene.add(ot.box(1))
    player = await served.guest()
    await served.heard(player)
    for count in range(100):  # it says that it has seen nothing more
        node.position = count, 0, 0
        await player.report(seen=0)
        await served.until(lambda index=app.frame.index: app.frame.index > index)
    assert len(player.messages) < 50
    moves = b"".join(update.moves or b"" for update in await served.heard(player))
    places = [row[1] for row in np.frombuffer(moves, "f4").reshape(-1, 11) if row[0] == node.row]
    assert (places[-1], len(places) < 50) == (99, True)


async def test_a_slow_player_does_not_slow_those_who_watch(served, app):
    player, watcher = await served.guest(), await served.guest()
    await served.heard(player)
    start = app.frame.index
    await served.until(lambda: app.frame.index > start + 5, watcher)


def test_an_app_with_no_visitor_waits(app):
    with app.start(ot.Browser(port=0)):
        start = time.perf_counter()
        assert app.step()
        assert (app.frame, time.perf_counter() - start > 0.2) == (None, True)


def test_a_port_that_was_asked_for_and_is_taken_is_an_error_and_the_usual_one_is_not(app):
    with ot.App().start(ot.Browser()) as first:
        port = urlsplit(first.url).port
        with app.start(ot.Browser()) as second:
            assert urlsplit(second.url).port != port
        with pytest.raises(ot.DeviceError, match=f"Port {port}"), app.start(ot.Browser(port=port)):
            pass
    socket.create_server(("127.0.0.1", port)).close()


@pytest.mark.parametrize(
    "options",
    [{"token": "short"}, {"token": "a/b" * 9}, {"port": -1}, {"public_url": "lab"}, {"prot": 1}],
)
def test_wrong_options_are_named(options):
    with pytest.raises((ValueError, TypeError), match=next(iter(options))):
        ot.Browser(**options)


async def test_a_dead_connection_is_let_go_and_a_quiet_page_is_not(served, device, monkeypatch):
    monkeypatch.setattr("otolith.devices.browser.socket._PING_SECONDS", 0.2)
    quiet, dead = await served.guest(), await served.guest(reads=False)
    await served.until(lambda: len(device.visitors) == 2)
    await served.until(lambda: not device.visitors[1].link)
    assert [it.key for it in device.visitors] == [quiet.key, dead.key]
    assert await served.heard(quiet)
