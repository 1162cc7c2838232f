"""The real-time path, into a private PulseAudio server whose only output is a null sink."""

import shutil
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

import numpy as np
import pytest

from otolith.audio import Sound
from tests.audio.stage import LEFT, NOISE, RATE, Stage, left_lead, left_louder


@contextmanager
def running(*command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture
def no_card(tmp_path, monkeypatch):
    """Hides the machine's own outputs. Gives the socket where PulseAudio will be looked for."""
    if sys.platform != "linux":
        pytest.skip("the sound card can be hidden only on Linux")
    (tmp_path / "alsa.conf").touch()
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(tmp_path / "alsa.conf"))
    monkeypatch.setenv("PULSE_SERVER", f"unix:{tmp_path / 's'}")
    for name in ("HOME", "XDG_CONFIG_HOME", "XDG_RUNTIME_DIR"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", f"unix:path={tmp_path / 'bus'}")
    return tmp_path / "s"


@pytest.fixture
def server(no_card):
    if not (shutil.which("pulseaudio") and shutil.which("parec")):
        pytest.skip("pulseaudio and parec must be installed")
    options = "-n --use-pid-file=no --realtime=no --high-priority=no --exit-idle-time=-1".split()  # noqa: SIM905
    modules = (
        f"--load=module-null-sink sink_name=card rate={RATE} format=float32le norewinds=1",
        f"--load=module-native-protocol-unix socket={no_card}",
    )
    with running("pulseaudio", *options, *modules) as process:
        while not no_card.exists():
            assert process.poll() is None
            time.sleep(0.01)
        yield process


@contextmanager
def recording():
    """A function that waits up to five seconds for sound, and gives the next half second."""
    options = "--device=card.monitor", f"--rate={RATE}", "--format=float32le", "--latency-msec=20"
    with running("parec", *options, stdout=subprocess.PIPE) as recorder:

        def read(frames):
            return np.frombuffer(recorder.stdout.read(8 * frames), "<f4").reshape(-1, 2)

        def listen():
            first = next(part for _ in range(50) if (part := read(RATE // 10)).any())
            return np.concatenate([first, read(RATE * 4 // 10)])

        read(1)
        yield listen


def test_a_sound_begun_before_the_session_reaches_the_card_from_its_side(server, capfd):
    stage = Stage()
    stage.audio.play(NOISE, at=LEFT, loop=True)
    with ExitStack() as cleanup:
        stage.audio.open(True, cleanup)
        listen = cleanup.enter_context(recording())
        stage.step()
        samples = listen()
    assert 600 < left_lead(samples) < 750
    assert left_louder(samples) > 10
    assert "without sound" not in capfd.readouterr().err


def test_the_card_plays_all_of_a_sound_that_a_fast_clock_has_already_ended(server):
    stage, ramp = Stage(), np.linspace(0.1, 0.5, RATE // 20, dtype="f4")
    with ExitStack() as cleanup:
        stage.audio.open(True, cleanup)
        listen = cleanup.enter_context(recording())
        source = stage.audio.play(Sound(np.append(np.zeros(RATE // 5), ramp), rate=RATE))
        stage.step(30)
        assert source.finished
        del source
        left = listen()[:, 0]
    assert np.array_equal(left[left != 0], ramp)


def test_a_card_that_a_thread_opens_still_plays_all_of_the_first_sound(server):
    stage, ramp = Stage(), np.linspace(0.1, 0.5, RATE // 20, dtype="f4")
    with ExitStack() as cleanup:
        listen = cleanup.enter_context(recording())
        stage.audio.open(True, cleanup, wait=False)
        stage.audio.play(Sound(np.append(np.zeros(RATE // 5), ramp), rate=RATE))
        stage.step(30)
        left = listen()[:, 0]
    assert np.array_equal(left[left != 0], ramp)


def test_the_app_runs_on_when_the_card_goes_away(server):
    stage = Stage()
    with ExitStack() as cleanup:
        stage.audio.open(True, cleanup)
        source = stage.audio.play(NOISE, at=LEFT)
        stage.step(45)
        server.kill()
        server.wait()
        stage.step(45)
    assert source.finished


@pytest.mark.parametrize(("installed", "words"), [(True, "No sound card"), (False, "pip install")])
def test_with_no_way_to_play_the_app_runs_on_and_says_so_once(
    no_card, monkeypatch, capfd, installed, words
):
    if not installed:
        monkeypatch.setitem(sys.modules, "miniaudio", None)
    stage = Stage()
    source = stage.audio.play(NOISE)
    for _ in range(2):
        assert source.playing
        with ExitStack() as cleanup:
            stage.audio.open(True, cleanup)
            stage.step(45)
    assert source.finished
    (line,) = capfd.readouterr().err.splitlines()
    assert line.startswith("Running without sound.") and words in line


def test_a_headless_session_never_looks_for_a_card(monkeypatch, capfd):
    monkeypatch.setitem(sys.modules, "miniaudio", None)  # looking would be reported
    stage = Stage()
    with ExitStack() as cleanup:
        stage.audio.open(False, cleanup)
        stage.audio.play(NOISE)
        assert stage.hear().any()
    assert capfd.readouterr().err == ""
