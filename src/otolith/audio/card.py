"""A mixer on the sound card.

The card's thread calls straight into compiled code. It never needs Python's lock, so a slow frame
or a garbage collection cannot make the sound drop out.
"""

from contextlib import AbstractContextManager
from typing import Any

import numba
from numba import types

from otolith.audio.binding import default_output
from otolith.audio.mixer import RATE, Mixer, mix_at

PERIOD = 480
"""The frames that the card takes at a time: 10 ms."""


@numba.cfunc(  # type: ignore[untyped-decorator]
    types.void(types.CPointer(types.int64), types.int64, types.voidptr, types.uint32), cache=True
)
def _fill(device: Any, output: int, _input: object, frames: int) -> None:
    desk, slots = device[-2], device[-1]
    if desk and slots:
        mix_at(desk, slots, output, frames)


def playing_on_card(mixer: Mixer) -> AbstractContextManager[None]:
    return default_output(RATE, PERIOD, _fill.address, mixer.place)
