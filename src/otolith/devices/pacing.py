"""Keeping to the display's rate: how frames are going, and how many pixels the next can afford."""

import math
from collections import deque
from functools import partial
from time import perf_counter
from typing import NamedTuple

from otolith.settings import Setting, Settings, flag
from otolith.spatial import number

# Shares of the frame's period. The gap between them is what keeps the scale from hunting.
_TOO_SLOW, _AIM = 0.9, 0.75
_CAUTION = 1.5
_MEMORY = 45  # frames for which a heavy one holds the scale down
_LEAST_RISE, _RISE_A_FRAME = 0.03, 0.01

_scale = partial(number, low=0.1, high=1)


class FrameStats:
    """How the frames are going. Times are seconds."""

    __slots__ = ("_started", "_time", "cpu", "frames", "gpu", "missed", "period", "scale")

    def __init__(self) -> None:
        self.frames = 0
        self.missed = 0
        """How many times the display has had no new frame to show."""
        self.period = 1 / 90
        self.cpu = 0.0
        """The last frame's, from its inputs' arrival to its last drawing command."""
        self.gpu: float | None = None
        """That of the latest frame which the GPU has finished, where it is measured."""
        self.scale = 1.0
        """The share of the full width and height at which the last frame was drawn."""
        self._time, self._started = math.inf, 0.0

    def __repr__(self) -> str:
        gpu = "not measured" if self.gpu is None else f"{1000 * self.gpu:.1f} ms"
        return (
            f"<CPU {1000 * self.cpu:.1f} ms, GPU {gpu}, scale {self.scale:.2f}, "
            f"{self.missed} missed and {self.frames} made>"
        )

    def begin(self, time: float, period: float) -> None:
        if time - self._time > 1.5 * period > 0:
            self.missed += round((time - self._time) / period) - 1
        self._time, self.period, self._started = time, period, perf_counter()

    def end(self) -> None:
        self.frames += 1
        self.cpu = perf_counter() - self._started

    def pause(self) -> None:
        """The display wants no frames for now, so none is being missed."""
        self._time = math.inf


class Resolution(Settings):
    """Shares of the full width and height. While it is `dynamic`, each frame takes the most between
    `lowest` and `highest` that the GPU has time for, and otherwise `highest`."""

    dynamic = Setting(False, flag)
    lowest = Setting(0.5, _scale)
    highest = Setting(1.0, _scale)


class Choice(NamedTuple):
    scale: float
    load: float
    """How many times heavier than usual the app said that the frame would be."""


class Governor:
    """Takes the GPU's time to go with the number of pixels. The scale drops at once and rises
    slowly, since a missed frame is felt and a few pixels are hardly seen."""

    def __init__(self, resolution: Resolution) -> None:
        self._resolution = resolution
        self._costs = deque[float](maxlen=_MEMORY)  # as shares of the period, at full size
        self._scale = self._goal = 1.0
        self._load, self._heavy_frames = 1.0, 0

    def expect(self, load: float, frames: int) -> None:
        load, frames = number(load, "load", 1, 100), int(number(frames, "frames", 1))
        self._load, self._heavy_frames = load, frames

    def choose(self) -> Choice:
        """For the frame that is about to be drawn."""
        limits, load = self._resolution, self._load if self._heavy_frames else 1.0
        self._heavy_frames = max(self._heavy_frames - 1, 0)
        scale = self._scale = min(self._goal, self._scale + _RISE_A_FRAME)
        if load > 1 and self._costs:
            scale = min(scale, _affordable(self._costs[-1] * load))
        return Choice(min(max(scale, limits.lowest) if limits.dynamic else 1, limits.highest), load)

    def report(self, choice: Choice, share: float) -> None:
        """A frame that was drawn some time ago took this share of the period."""
        share /= choice.load
        if share > 1:  # not all of the time goes with the pixels, and there is one chance to drop
            share **= _CAUTION
        self._costs.append(share / choice.scale**2)
        wanted = max(_affordable(max(self._costs)), self._resolution.lowest)
        too_slow = self._costs[-1] * self._scale**2 > _TOO_SLOW
        if too_slow or wanted == 1 or wanted > self._goal + _LEAST_RISE:
            self._goal = wanted


def refresh_period(given: float, known: float) -> float:
    """The display's own. A runtime gives a slow app a multiple of it, and an app that took that for
    its budget would never speed up."""
    times = given / known
    return known if times > 1.5 and abs(times - round(times)) < 0.05 else given


def _affordable(cost: float) -> float:
    return math.sqrt(_AIM / max(cost, _AIM))
