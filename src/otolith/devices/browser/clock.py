"""When frames happen. The player's page sets the pace, as a headset does."""

import math
from time import perf_counter

_LATEST = 0.25  # seconds by which a page's clock may fall behind this one
_SHORTEST, _LONGEST = 1e-4, 0.1


class Clock:
    """It takes its times from the page, so that the network's jitter does not get into the speed of
    a throw. A page cannot make it run ahead of real time."""

    def __init__(self, rate: float) -> None:
        self.time, self.dt, self.period = 0.0, 0.0, 1 / rate
        self.ticked_at = -math.inf
        """On `perf_counter`."""
        self._start: float | None = None
        self._offset = math.inf

    def tick(self, page_time: float | None) -> None:
        self.ticked_at, last = perf_counter(), self.time
        self._start = self._start or self.ticked_at
        now = time = self.ticked_at - self._start
        if page_time is not None:
            time = min(max(page_time + self._offset, now - _LATEST), now)
            self._offset = time - page_time
        if now:
            self.time = max(time, last + _SHORTEST)
            self.dt = min(self.time - last, _LONGEST)
            self.period += 0.05 * (self.dt - self.period)

    def change_page(self) -> None:
        self._offset = math.inf
