"""Procedures that read from top to bottom: `async def` functions, run on the app's clock.

There is no event loop. Whatever is awaited yields once a frame until it is over, so a task goes on
at the same frame in every run with the same inputs.
"""

import inspect
import math
import types
from collections.abc import Callable, Coroutine, Generator
from contextlib import ExitStack
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from otolith.app.frame import Frame
from otolith.app.simulation import Simulation
from otolith.player.transitions import Transition
from otolith.signals import Signal
from otolith.spatial import number

if TYPE_CHECKING:
    from otolith.ui.widget import Widget

T = TypeVar("T")
Procedure = Callable[[], Coroutine[Any, Any, T]] | Coroutine[Any, Any, T]

_ROUNDING = 1e-6  # seconds, so that ninety ninetieths are a second


@types.coroutine
def _next_frame() -> Generator[None, None, None]:
    yield


class Task(Generic[T]):
    """A running procedure. Another task may await it, and gets its result."""

    def __init__(self, procedure: Procedure[T]) -> None:
        if not (inspect.iscoroutinefunction(procedure) or inspect.iscoroutine(procedure)):
            raise TypeError(f"a task is an `async def` function, or a call of one: {procedure!r}")
        self._procedure: Procedure[T] = procedure
        self.done = False
        self.result: T | None = None

    def __await__(self) -> Generator[None, None, T | None]:
        while not self.done:
            yield
        return self.result

    def cancel(self) -> None:
        """Stop it where it is waiting. Its `finally` blocks run, and its result is None."""
        self.done = True
        if inspect.iscoroutine(self._procedure) and not self._procedure.cr_running:
            self._procedure.close()

    def advance(self) -> None:
        if callable(self._procedure):
            self._procedure = self._procedure()
        try:
            if self._procedure.send(None) is not None:
                self._procedure.throw(TypeError("a task awaits `app.wait` and tasks, not asyncio"))
        except StopIteration as stop:
            self.done, self.result = True, stop.value
        except BaseException:
            self.done = True
            raise
        if self.done:  # it may have cancelled itself
            self.cancel()


class Tasks:
    def __init__(self, simulation: Simulation) -> None:
        self._running: list[Task[Any]] = []
        simulation.updates(self._advance)

    def start(self, procedure: Procedure[T]) -> Task[T]:
        self._running.append(task := Task(procedure))
        return task

    def cancel(self) -> None:
        while self._running:
            self._running.pop().cancel()

    def _advance(self, _: Frame) -> None:
        for task in self._running:  # which may grow meanwhile
            if not task.done:
                task.advance()
        self._running = [task for task in self._running if not task.done]


class Wait:
    """What `app.wait` is: the things that a task can await. The pause menu holds them all up.

    Those with a `timeout`, in seconds, give None when it passes.
    """

    def __init__(self, simulation: Simulation) -> None:
        self._simulation = simulation

    async def seconds(self, seconds: float) -> None:
        """Until the first frame that is at least so much later."""
        await self.until(lambda: False, number(seconds, "seconds", 0))

    async def frames(self, count: int = 1) -> None:
        for _ in range(int(number(count, "count", 0))):
            await _next_frame()

    async def until(self, test: Callable[[], T], timeout: float | None = None) -> T | None:
        """Until a function, tried now and on each frame, gives something true. Returns that."""
        left = math.inf if timeout is None else number(timeout, "timeout", 0)
        while not (result := test()):
            if left < _ROUNDING:
                return None
            await _next_frame()
            left -= self._frame.dt
        return result

    async def press(self, *controls: str, timeout: float | None = None) -> str | None:
        """Until one of the controls goes down, on a later frame. Returns its name."""
        if not (controls and all(isinstance(it, str) for it in controls)):
            raise TypeError('name one or more controls, as in press("right.trigger", "space")')
        first = self._frame

        def pressed() -> str | None:
            down = [control for control in controls if self._frame.pressed(control)]
            return down[0] if down and self._frame is not first else None

        return await self.until(pressed, timeout)

    async def signal(self, signal: Signal[T], timeout: float | None = None) -> T | None:
        """Until an event such as `app.hands.on_grab`. Returns what its listeners are given."""
        return await self._first_of([signal], timeout)

    async def answer(self, *widgets: "Widget", timeout: float | None = None) -> Any:
        """Until one of a panel's widgets is worked. Returns a button's text, or the new value."""
        from otolith.ui.controls import Button, Field

        signals = [it.on_click for it in widgets if isinstance(it, Button)]
        signals += [it.on_change for it in widgets if isinstance(it, Field)]
        if not widgets or len(signals) < len(widgets):
            raise TypeError(f"expected buttons, choices, toggles or sliders, not {widgets!r}")
        answer = await self._first_of(signals, timeout)
        return answer.text if isinstance(answer, Button) else answer

    async def transition(self, transition: Transition) -> None:
        """Until what `player.teleport` or `player.transition` returned is over."""
        await self.until(lambda: transition.done)

    @property
    def _frame(self) -> Frame:
        if self._simulation.frame is None:
            raise RuntimeError("only a task can wait: decorate the function with @app.task")
        return self._simulation.frame

    async def _first_of(self, signals: list[Signal[T]], timeout: float | None) -> T | None:
        heard: list[T] = []
        with ExitStack() as stack:
            for signal in signals:
                stack.callback(signal.remove, signal(heard.append))
            await self.until(lambda: heard, timeout)
        return heard[0] if heard else None
