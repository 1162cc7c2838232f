"""A tuner on a thread of its own, so that no frame waits for it."""

from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Concatenate, ParamSpec, Self, TypeVar

from otolith.assets.background import short_turns
from otolith.tuning.files import AnyPath
from otolith.tuning.tuner import Tuner

P = ParamSpec("P")
T = TypeVar("T")


def _as_now(argument: object) -> object:
    """The app may change a dict of values, or a list of them, before the call has its turn."""
    if isinstance(argument, list | tuple):
        return [_as_now(it) for it in argument]
    return dict(argument) if isinstance(argument, Mapping) else argument


def _queued(
    method: Callable[Concatenate[Tuner, P], T], *, saves: bool = False
) -> Callable[Concatenate["BackgroundTuner", P], Future[T]]:
    def queue(self: "BackgroundTuner", /, *args: P.args, **kwargs: P.kwargs) -> Future[T]:
        given: Any = [_as_now(it) for it in args]
        named: Any = {name: _as_now(it) for name, it in kwargs.items()}
        return self.submit(lambda tuner: method(tuner, *given, **named), saves=saves)

    queue.__doc__ = method.__doc__
    return queue


class BackgroundTuner:
    """Has the methods of `Tuner`, but each returns a `Future` at once. They run in order.

    With `save_to`, each change is written there. A change that fails raises from the next call,
    since nobody waits for its future.
    """

    def __init__(self, tuner: Tuner, *, save_to: AnyPath | None = None) -> None:
        self.tuner = tuner
        self._save_to = save_to
        self._failures: list[Exception] = []
        self._thread = ThreadPoolExecutor(1, "otolith-tuner")

    ask = _queued(Tuner.ask)
    ask_many = _queued(Tuner.ask_many)
    best = _queued(Tuner.best)
    importance = _queued(Tuner.importance)
    export = _queued(Tuner.export)
    tell = _queued(Tuner.tell, saves=True)
    lock = _queued(Tuner.lock, saves=True)
    unlock = _queued(Tuner.unlock, saves=True)
    start_from = _queued(Tuner.start_from, saves=True)
    undo = _queued(Tuner.undo, saves=True)

    def submit(self, work: Callable[[Tuner], T], *, saves: bool = False) -> Future[T]:
        """Run any function of the tuner in its turn. Say that it `saves` if it changes anything."""
        self._raise_failure()
        return self._thread.submit(short_turns()(self._change if saves else self._read), work)

    def close(self) -> None:
        """Wait until all that was queued is done and saved."""
        self._thread.shutdown()
        self._raise_failure()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _read(self, work: Callable[[Tuner], T]) -> T:
        return work(self.tuner)

    def _change(self, work: Callable[[Tuner], T]) -> T:
        try:
            result = work(self.tuner)
            if self._save_to is not None:
                self.tuner.save(self._save_to)
        except Exception as error:
            self._failures.append(error)
            raise
        return result

    def _raise_failure(self) -> None:
        if self._failures:
            raise self._failures.pop(0)
