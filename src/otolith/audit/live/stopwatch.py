"""The time that an app takes, without the time that other programs take from it."""

import sys
from time import perf_counter, process_time, thread_time

if sys.platform == "win32":

    def _waits() -> float:
        """Windows does not say, and its CPU clock is too coarse. So it has always waited."""
        return perf_counter()

else:
    import resource

    def _waits() -> float:
        whose = getattr(resource, "RUSAGE_THREAD", resource.RUSAGE_SELF)
        return resource.getrusage(whose).ru_nvcsw


class Stopwatch:
    """It reads CPU time, unless the thread has waited of its own accord, as for a sleep or a file.
    So a busy machine makes no app look slow."""

    def __init__(self) -> None:
        self.start()

    def start(self) -> None:
        self._waits, self._wall, self._cpu = _waits(), perf_counter(), thread_time()
        self._all_threads = process_time()

    def read(self) -> float:
        return thread_time() - self._cpu if _waits() == self._waits else perf_counter() - self._wall

    def read_work(self) -> float:
        """For code that waits only for its own threads, as physics does."""
        wall = perf_counter() - self._wall
        return wall if sys.platform == "win32" else min(wall, process_time() - self._all_threads)
