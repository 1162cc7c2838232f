"""Decoding and the sound card, through miniaudio. No other file knows of it."""

import os
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from otolith.errors import DeviceError, import_extra

BACKENDS = ("WASAPI", "COREAUDIO", "PULSEAUDIO", "ALSA")
"""Left to choose, miniaudio would end at a null device and report success."""


def load_library(needed_for: str = "Playing sound") -> Any:
    return import_extra("miniaudio", extra="audio", needed_for=needed_for)


@contextmanager
def decoded(path: Path) -> Iterator[tuple[NDArray[np.float32], int]]:
    """A file's samples, which last until the block ends, and their rate."""
    data = path.read_bytes()
    miniaudio = load_library(f"Reading {path}")
    ffi, lib = miniaudio.ffi, miniaudio.lib
    config = lib.ma_decoder_config_init(lib.ma_format_f32, 0, 0)  # the file's own channels and rate
    frames, samples = ffi.new("ma_uint64 *"), ffi.new("void **")
    if lib.ma_decode_memory(data, len(data), ffi.addressof(config), frames, samples):
        raise ValueError(
            "it is damaged, or is not WAV, OGG Vorbis, FLAC or MP3" if data else "it is empty"
        )
    try:
        memory = ffi.buffer(samples[0], 4 * frames[0] * config.channels)
        yield np.frombuffer(memory, np.float32).reshape(-1, config.channels), config.sampleRate
    finally:
        lib.ma_free(samples[0], ffi.NULL)


@contextmanager
def default_output(rate: int, period: int, fill: int, notes: Sequence[int]) -> Iterator[None]:
    """Have the card's thread call the C function at `fill` for each `period` stereo frames.

    It is called as `fill(device, zeroed_floats, NULL, frames)`. The layout of a device is private,
    so the function finds its `notes` in the 64-bit words just before it. Closing zeroes them.
    """
    miniaudio = load_library()
    ffi, lib = miniaudio.ffi, miniaudio.lib
    memory = np.zeros(len(notes) + ffi.sizeof("ma_device") // 8 + 1, np.int64)
    memory[: len(notes)] = notes
    device = ffi.cast("ma_device *", memory[len(notes) :].ctypes.data)

    config = lib.ma_device_config_init(lib.ma_device_type_playback)
    config.playback.format, config.playback.channels = lib.ma_format_f32, 2
    config.sampleRate, config.periodSizeInFrames = rate, period
    config.dataCallback = ffi.cast("ma_device_data_proc", fill)
    backends = ffi.new("ma_backend[]", [miniaudio.Backend[name].value for name in BACKENDS])

    def close() -> None:
        memory[: len(notes)] = 0
        lib.ma_device_uninit(device)

    with ExitStack() as cleanup:
        with _hushed():
            if lib.ma_device_init_ex(
                backends, len(backends), ffi.NULL, ffi.addressof(config), device
            ):
                raise DeviceError("No sound card was found.")
        cleanup.callback(_within_a_second, close)
        if lib.ma_device_start(device):
            raise DeviceError("The sound card would not start.")
        yield


def _within_a_second(close: Callable[[], None]) -> None:
    """If PulseAudio has died, closing may never return, and the app must still be able to end."""
    thread = threading.Thread(target=close, daemon=True)
    thread.start()
    thread.join(1)


@contextmanager
def _hushed() -> Iterator[None]:
    """With no card, ALSA writes thirty lines to the terminal."""
    if sys.platform != "linux":
        yield
        return
    terminal = os.dup(2)
    with open(os.devnull, "wb") as nowhere:  # noqa: PTH123
        os.dup2(nowhere.fileno(), 2)
    try:
        yield
    finally:
        os.dup2(terminal, 2)
        os.close(terminal)
