"""Serving a network, which here is one that the test has to itself."""

import pytest

import otolith as ot
from otolith import saved
from tests.rigs.chromium import launched
from tests.rigs.tab import Tab

ADDRESS = "192.168.77.1"


@pytest.mark.chromium
@pytest.mark.network(f"{ADDRESS}/24")
def test_the_page_and_its_socket_share_one_tls_origin_whose_certificate_is_kept(app, capsys):
    app.scene.sun.shadows = False
    with launched(ADDRESS) as chromium, app.start(ot.Browser(lan=True)) as device:
        assert device.url.startswith(f"https://{ADDRESS}:8710/")
        spy = "WebSocket = class extends WebSocket { constructor(to) { super(to); window.to = `${to}` } };"  # noqa: E501
        with Tab(chromium, device.url, app.step, script=spy, ignore_https_errors=True) as tab:
            tab.loaded()
            assert tab.run("[isSecureContext, to]") == [True, f"wss{device.url[5:]}socket"]
        first = device.url
    said = capsys.readouterr().out
    assert (first in said, said.count("█") > 100) == (True, True)

    [certificate] = saved.home().glob("certificates/*")
    content = certificate.read_bytes()
    assert certificate.stat().st_mode & 0o077 == 0
    with app.start(ot.Browser(lan=True)) as device:
        assert (certificate.read_bytes(), device.url != first) == (content, True)
