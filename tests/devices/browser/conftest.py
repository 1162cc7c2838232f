import asyncio
import inspect
import time

import pytest

import otolith as ot
from tests.rigs.guest import Guest


class Served:
    """An app on a link, and visitors with no browser."""

    def __init__(self, step, url):
        self.step, self.url, self.guests = step, url, []

    async def guest(self, *, can_vr=False, key=None, **options):
        self.guests.append(await Guest(self.url, can_vr=can_vr, key=key).connect(**options))
        return self.guests[-1]

    async def until(self, condition, *reporting):
        deadline = time.monotonic() + 60
        while not (result := condition()):
            assert time.monotonic() < deadline, "it never happened"
            for guest in reporting:
                await guest.report()
            self.step()
            await asyncio.sleep(0.005)
        return result

    async def heard(self, guest, *others):
        """Run until a guest has had an update from after now. Returns all those that came."""
        for _ in range(3):  # one may be on its way, and one being made
            seen = guest.seen
            await self.until(lambda seen=seen: guest.seen > seen, guest, *others)
        updates, guest.messages = guest.updates, []
        return updates


@pytest.fixture
def device():
    return ot.Browser(port=0, max_visitors=3)


@pytest.fixture
def served(app, device, monkeypatch):
    monkeypatch.setattr("otolith.devices.browser.feed.HEARTBEAT", 0.02)
    monkeypatch.setattr("otolith.devices.browser.device._LONGEST_WAIT", 0.01)
    with app.start(device):
        yield Served(app.step, device.url)


def pytest_pyfunc_call(pyfuncitem):
    """Runs `async def` tests, and closes their guests."""
    test, fixtures = pyfuncitem.obj, pyfuncitem.funcargs
    if not inspect.iscoroutinefunction(test):
        return None

    async def run():
        try:
            await test(**{name: fixtures[name] for name in inspect.signature(test).parameters})
        finally:
            for it in fixtures.values():
                for guest in it.guests if isinstance(it, Served) else ():
                    await guest.close()

    asyncio.run(run())
    return True
