"""Work that is done while the frames go on.

A thread reads or makes something, and a frame then takes it up. A model is put in the scene over
many frames, in steps that are paced by estimates of their cost and not by a clock. So the only
thing that a replay needs to be told is how many readings each frame had taken up.
"""

import gc
from collections import deque
from collections.abc import Callable, Generator
from concurrent.futures import Future
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from otolith.assets.background import in_background
from otolith.settings import Spelt
from otolith.signals import Signal

R = TypeVar("R")
T = TypeVar("T")

Steps: TypeAlias = Generator[float, None, T]
"""Yields about how many seconds each step takes, with the uploading that follows from it."""

A_FRAME = 0.0015


class Loading(Spelt, Generic[T]):
    """What `scene.load_in_background` and `scene.make_in_background` return. A task can await it,
    and gets the result."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.done = False
        self.result: T | None = None
        """None until it is done, and afterwards if it failed or was cancelled."""
        self.on_done = Signal[T]()
        """The result is ready. A model has appeared."""
        self._error: Exception | None = None
        self._awaited = 0
        self._steps: Steps[T | None] | None = None

    def __repr__(self) -> str:
        return f"<Loading {self.name!r}{', done' * self.done}>"

    def __await__(self) -> Generator[None, None, T | None]:
        self._awaited += 1
        try:
            while not self.done:
                yield
        finally:
            self._awaited -= 1
        if self._error:
            raise self._error
        return self.result

    def cancel(self) -> None:
        """Give it up, if it is not done. Nothing of it stays in the scene."""
        self.done = True
        if self._steps:
            self._steps.close()

    def _step(self) -> float:
        """Returns the cost."""
        assert self._steps
        try:
            return next(self._steps)
        except StopIteration as end:
            self.done, self.result = True, end.value
        except Exception as error:
            self.done, self._error = True, error
            if not self._awaited:  # or nobody would ever hear of it
                raise
        if self.result is not None:
            self.on_done.emit(self.result)
        return 0.0


class _Job(NamedTuple):
    loading: Loading[Any]
    reading: Future[Any]
    is_placed: bool
    freezes: bool


class Loader:
    """Readings are made and taken up in the order in which they were asked for."""

    def __init__(self) -> None:
        self._reading, self._placing = deque[_Job](), deque[_Job]()
        self.taken = 0
        """How many readings have been taken up."""

    def start(
        self,
        name: str,
        read: Callable[[], R],
        place: Callable[[R], Steps[T | None]] | None = None,
        *,
        freezes: bool = False,
    ) -> Loading[Any]:
        """Without `place`, what is read is the result. `freezes` says that reading leaves no
        garbage that only the collector could free."""
        reading = in_background(read, after=self._reading[-1].reading if self._reading else None)

        def steps() -> Steps[Any]:
            return (yield from place(reading.result())) if place else reading.result()

        loading = Loading[Any](name)
        loading._steps = steps()
        self._reading.append(_Job(loading, reading, bool(place), freezes))
        return loading

    def cancel_models(self) -> None:
        for job in (*self._placing, *self._reading):
            if job.is_placed:
                job.loading.cancel()

    def advance(self, until: int | None) -> None:
        """`until` is what `taken` must reach, by waiting if need be. None waits for nothing."""
        reading, placing = self._reading, self._placing
        if until is None and (reading or placing):
            self._keep_from_collector()
        while reading and (reading[0].reading.done() if until is None else self.taken < until):
            job, self.taken = reading.popleft(), self.taken + 1
            if job.is_placed:
                placing.append(job)
            elif not job.loading.done:
                job.loading._step()
        spent = 0.0
        while placing and spent < A_FRAME:
            if placing[0].loading.done:
                placing.popleft()
            else:
                spent += placing[0].loading._step()

    def _keep_from_collector(self) -> None:
        """A model's many new objects would set off a full collection, of 30 ms for 2,000 meshes.
        Frozen a frame's worth at a time, they join what the app froze at the start."""
        if all(job.freezes for job in self._reading):
            gc.collect()
            gc.freeze()
