"""Fixtures, and the markers for tests that need real system parts.

A test marked with one of `RIGS` runs in a pytest process of its own, inside that rig.
Where a part is missing the test is skipped, or fails if OTOLITH_NO_SKIPS is set, as in CI.
"""

import functools
import importlib.util
import os
import re
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import settings

import otolith as ot

pytest_plugins = ["tests.rigs.chromium", "tests.walker"]

ROOT = Path(__file__).parent.parent
EMULATOR = ROOT / "web/node_modules/iwer/build/iwer.min.js"
WITH_MONADO = ["bash", str(ROOT / "tests/rigs/with-monado")]
OWN_NETWORK = ["unshare", "--map-root-user", "--net"]
RIGS = "monado", "xvfb", "network", "environment"
INSIDE = "OTOLITH_INSIDE_RIG"
VALIDATION = {
    "XR_ENABLE_API_LAYERS": "XR_APILAYER_LUNARG_core_validation",
    "XR_CORE_VALIDATION_EXPORT_TYPE": "text",
}

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=40)
settings.load_profile("seeded")


def pytest_configure(config):
    for line in (
        "opengl: needs OpenGL 4.1",
        "chromium: needs Chromium on the PATH, for the `chromium` fixture",
        "xvfb: runs with a real X server and xdotool",
        "monado(driver='remote', complains=False): runs against Monado, with core validation on",
        "network(address): runs in a network namespace of its own, which has this address",
        "environment(**variables): runs on Linux with these variables set from the start",
    ):
        config.addinivalue_line("markers", line)


@functools.cache
def missing(part):
    if part == "opengl":
        from otolith.render import Context

        try:
            with closing(Context()):
                return None
        except ot.DeviceError as error:
            return str(error)
    if part == "chromium":
        if not EMULATOR.exists():
            return "the WebXR emulator is missing: install Otolith with pip's -e"
        return not shutil.which("chromium") and "chromium must be on the PATH"
    if sys.platform != "linux":
        return f"the {part} rig runs only on Linux"
    if part == "network":
        made = shutil.which("ip") and not subprocess.run([*OWN_NETWORK, "true"]).returncode
        return not made and "a network namespace cannot be made here"
    if part == "monado":
        if not importlib.util.find_spec("xr"):
            return "pyopenxr is not installed"
        return subprocess.run([*WITH_MONADO, "--check"], capture_output=True, text=True).stdout
    absent = [
        name for name in ("xvfb-run", "xdotool", "xwd") if part == "xvfb" and not shutil.which(name)
    ]
    return absent and f"{' and '.join(absent)} must be installed"


def pytest_runtest_setup(item):
    if INSIDE not in os.environ:
        for part in ("opengl", "chromium", *RIGS):
            if item.get_closest_marker(part) and missing(part):
                pytest.skip(missing(part))


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and os.environ.get("OTOLITH_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"Skips are not allowed: {report.longrepr}"
    return report


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem):
    monado, xvfb, network, environment = markers = [*map(pyfuncitem.get_closest_marker, RIGS)]
    if INSIDE in os.environ or not any(markers):
        return None
    rig, outer, inner = [], {}, {INSIDE: "1", **(environment.kwargs if environment else {})}
    if monado:
        rig, inner = WITH_MONADO, inner | VALIDATION
        outer = {
            "SHARE": f"{sys.prefix}:{sys.base_prefix}",
            "DRIVER": monado.kwargs.get("driver", ""),
        }
    elif xvfb:
        rig = ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1280x720x24 -nolisten tcp"]
    elif network:
        set_up = f'ip link set lo up && ip address add {network.args[0]} dev lo && exec "$@"'
        rig = [*OWN_NETWORK, "sh", "-c", set_up, "-"]
    command = [*rig, "env", *(f"{name}={value}" for name, value in inner.items()), sys.executable]
    command += ["-m", "pytest", "-qs", "-p", "no:cacheprovider", pyfuncitem.nodeid]
    result = subprocess.run(
        command, cwd=ROOT, env=os.environ | outer, capture_output=True, text=True, timeout=300
    )
    output = result.stdout + result.stderr
    if result.returncode or "1 passed" not in output:
        pytest.fail(output, pytrace=False)
    if monado and bool(re.search("VALID_(ERROR|WARN)", output)) != monado.kwargs.get(
        "complains", False
    ):
        pytest.fail(f"Core validation did not say what was expected:\n{output}", pytrace=False)
    return True


@pytest.fixture(autouse=True)
def _own_home(tmp_path, monkeypatch):
    """No test reads or writes the real user's settings."""
    monkeypatch.setenv("OTOLITH_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("OTOLITH_PLAYER", "")
    monkeypatch.setattr("otolith.app.failure.SECONDS", 1.0)


@pytest.fixture
def app():
    return ot.App(seed=0)


@pytest.fixture
def scene(app):
    return app.scene
