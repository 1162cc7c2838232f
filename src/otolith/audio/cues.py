"""The array behind the sources, a row each, and the kernel that takes it through a frame."""

import itertools
import math
from typing import TYPE_CHECKING

import numpy as np

from otolith.audio.sound import Sound
from otolith.jit import borrowing_kernel
from otolith.scene import Node
from otolith.scene.transforms import NONE, Doubles, Records
from otolith.spatial import Pose
from otolith.spatial.kernels import V3, V4, add, dot, rotate, times

if TYPE_CHECKING:
    from otolith.audio.source import Source

DIRECT, HEADPHONES, SPEAKERS = range(3)
"""The ways for a sound to reach the two outputs."""

HIGHEST_PITCH = 8
FADING_SHARE = 0.2
"""The part of `far` over which a source fades, so that it does not cut out."""

SIGNAL = np.dtype(
    [
        ("address", "i8"),  # of the sound's samples
        ("frames", "i8"),
        ("channels", "i8"),
        ("rate", "f8"),
        ("pitch", "f8"),
        ("loop", "?"),
        # Written by `advance`.
        ("route", "i1"),
        ("start", "f8"),  # seconds into the sound, as this frame begins
        ("gain", "f8"),
        ("direction", "f8", 3),  # in the listener's space
    ],
    align=True,
)
"""All that a mixer needs to know of a source."""

CUE = np.dtype(
    [
        ("signal", SIGNAL),
        ("take", "i8"),  # names one unbroken stretch of playing, and is 0 when there is none
        ("time", "f8"),
        ("ended", "?"),
        ("spatial", "?"),
        ("node", "i4"),
        ("position", "f8", 3),
        ("volume", "f8"),
        ("near", "f8"),
        ("far", "f8"),
        ("rolloff", "f8"),
    ],
    align=True,
)


class CueTable:
    def __init__(self) -> None:
        self.cues: Records = np.zeros(0, CUE)
        self.sources: dict[int, Source] = {}
        self.nodes: dict[Source, Node] = {}
        """What each source that is on a node is on."""
        self.waiting: dict[Source, bool] = {}
        """Those whose sounds are being decoded, and whether each is then to play."""
        self.spent: set[Sound] = set()
        """The sounds of finished sources, kept alive while a mixer may still be reading them."""
        self.takes = itertools.count(1)
        self._free: list[int] = []

    def allocate(self, source: "Source") -> int:
        if not self._free:
            self._grow()
        row = self._free.pop()
        self.sources[row] = source
        return row

    def release(self, row: int) -> None:
        source = self.sources.pop(row)
        self.nodes.pop(source, None)
        if self.waiting.pop(source, None) is None:
            self.spent.add(source.sound)
        self.cues[row] = np.zeros((), CUE)
        self._free.append(row)

    def advance(
        self, world: Doubles, listener: Pose, scale: float, route: int, volume: float, dt: float
    ) -> int:
        """Place every source about the listener and run its clock. Returns how many ended."""
        # Numba is slow to make out a named tuple.
        place, listener_from_world = tuple(listener.position), tuple(listener.rotation.inverse())
        arguments = place, listener_from_world, float(scale), route, volume, float(dt)
        return _advance(self.cues, world, *arguments)  # type: ignore[arg-type]

    def _grow(self) -> None:
        old = len(self.cues)
        cues = np.zeros(max(64, 2 * old), CUE)
        cues[:old] = self.cues
        self.cues = cues
        self._free += reversed(range(old, len(cues)))
        for row, source in self.sources.items():
            source._cue = cues[row]


@borrowing_kernel
def _advance(
    cues: Records,
    world: Doubles,
    listener: V3,
    listener_from_world: V4,
    scale: float,
    route: int,
    volume: float,
    dt: float,
) -> int:
    ended = 0
    for row in range(len(cues)):
        cue = cues[row]
        if cue.spatial and cue.node != NONE:
            for axis in range(3):
                cue.position[axis] = world[cue.node, 4 * axis + 3]
        if not cue.take:
            continue
        signal = cue.signal
        signal.route, signal.gain = route if cue.spatial else DIRECT, volume * cue.volume
        if cue.spatial:
            position = cue.position[0], cue.position[1], cue.position[2]
            offset = rotate(listener_from_world, add(position, times(listener, -1.0)))
            distance = math.sqrt(dot(offset, offset))
            signal.gain *= _falloff(cue, distance / scale)
            # What is inside the head is heard from straight ahead.
            towards = (
                times(offset, 1 / distance) if 1e-6 < distance < math.inf else (0.0, 0.0, -1.0)
            )
            signal.direction[0], signal.direction[1], signal.direction[2] = towards
        _run_clock(cue, dt)
        ended += cue.ended
    return ended


@borrowing_kernel
def _falloff(cue: Records, distance: float) -> float:
    if not distance < cue.far:
        return 0.0
    fade = min(1.0, (1 - distance / cue.far) / FADING_SHARE)
    return fade * float((cue.near / max(cue.near, distance)) ** cue.rolloff)


@borrowing_kernel
def _run_clock(cue: Records, dt: float) -> None:
    signal = cue.signal
    duration = signal.frames / signal.rate
    signal.start = cue.time
    cue.time += dt * signal.pitch
    if signal.loop:
        cue.time %= duration
    elif cue.time > duration - 1e-9:  # ninety ninetieths of a second add up to a hair under one
        cue.time, cue.ended = duration, True
