"""Serving a local network. WebXR needs HTTPS there, so this machine signs its own certificate."""

import hashlib
import ipaddress
import os
import ssl
from contextlib import suppress

from otolith import saved
from otolith.errors import DeviceError, import_extra

ifaddr, segno, trustme = (
    import_extra(name, extra="lan", needed_for="Serving a local network")
    for name in ("ifaddr", "segno", "trustme")
)

_HOME_NETWORK = ipaddress.ip_network("192.168.0.0/16")


def own_addresses() -> list[str]:
    """The likeliest to be the Wi-Fi's comes first."""
    adapters = ifaddr.get_adapters()
    found = {ipaddress.ip_address(it.ip) for each in adapters for it in each.ips if it.is_IPv4}
    usable = [it for it in found if not (it.is_loopback or it.is_link_local)]
    if not usable:
        raise DeviceError("This machine is on no network. Connect it, or leave out --lan.")
    return [str(it) for it in sorted(usable, key=lambda it: (it not in _HOME_NETWORK, int(it)))]


def tls_for(hosts: list[str]) -> ssl.SSLContext:
    """The certificate is kept, so that a headset has to accept it only once."""
    name = hashlib.sha256(hosts[0].encode()).hexdigest()[:16]
    path = saved.home() / "certificates" / f"{name}.pem"
    if not path.exists():
        issued = trustme.CA(organization_name="Otolith").issue_cert(*hosts, "127.0.0.1")
        saved.replace(path, issued.private_key_and_cert_chain_pem.bytes(), mode=0o600)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(os.fspath(path))
    except ssl.SSLError:
        raise DeviceError(f"The certificate {path} is damaged. Delete it.") from None
    return context


def print_code(url: str) -> None:
    with suppress(UnicodeEncodeError):  # output that is not a terminal has no use for it
        segno.make(url, error="L").terminal(compact=True, border=2)
    print("The browser will warn that this machine signed its own certificate: choose to go on.")
