"""Slow work on a thread, beside frames that must not wait for it."""

import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from typing import Any, TypeVar

T = TypeVar("T")

_TURN = 5e-5

# Python's switch interval belongs to the process, and so does the count of those who shorten it.
_lock = threading.Lock()
_usual_intervals: list[float] = []


def in_background(work: Callable[[], T], *, after: Future[Any] | None = None) -> Future[T]:
    future = Future[T]()

    def run() -> None:
        wait([after] if after else [])
        try:
            with short_turns():
                result = work()
        except BaseException as error:
            future.set_exception(error)
        else:
            future.set_result(result)

    threading.Thread(target=run, name="otolith background", daemon=True).start()
    return future


@contextmanager
def short_turns() -> Iterator[None]:
    """A frame lets go of Python's lock at each of dozens of calls to OpenGL. By default it would
    wait 5 ms each time to get it back from a busy thread."""
    with _lock:
        _usual_intervals.append(sys.getswitchinterval())
        sys.setswitchinterval(_TURN)
    try:
        yield
    finally:
        with _lock:
            sys.setswitchinterval(_usual_intervals.pop())
