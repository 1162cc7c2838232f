"""A real browser, which can reach nothing but this machine."""

import shutil
from contextlib import closing, contextmanager

import pytest

FLAGS = [
    *("--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-quic"),
    *("--no-first-run", "--disable-background-networking", "--disable-component-update"),
    *("--disable-sync", "--no-proxy-server"),
]


@contextmanager
def launched(host="127.0.0.1"):
    """It reaches `host`, also by the name plain.test, and nothing else."""
    from playwright.sync_api import sync_playwright

    rules = f"--host-resolver-rules=MAP plain.test {host}, MAP * ~NOTFOUND, EXCLUDE {host}"
    with sync_playwright() as playwright:
        path = shutil.which("chromium")
        with closing(playwright.chromium.launch(executable_path=path, args=[*FLAGS, rules])) as it:
            yield it


@pytest.fixture(scope="module")
def chromium():
    """Playwright's `Browser`. It lasts for a module, since its event loop takes over the thread."""
    with launched() as browser:
        yield browser
