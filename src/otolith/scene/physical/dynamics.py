"""A system of your own, such as a pendulum or a spring, on the physics clock."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from otolith.physics.steppers import Derivative, State, euler, rk4
from otolith.signals import Signal
from otolith.spatial import one_of

_METHODS = {"euler": euler, "rk4": rk4}


class Dynamics:
    """Make one with `physics.integrate`. Assign `state` to start it from somewhere else."""

    def __init__(
        self,
        derivative: Derivative,
        state: ArrayLike,
        method: str,
        show: Callable[[State], object] | None,
        on_step: Signal[float],
        on_shown: Signal[float],
    ) -> None:
        self.time = 0.0
        self.running = True
        self.state = state
        self._derivative, self._show = derivative, show
        self._stepper = _METHODS[one_of(method, "method", _METHODS)]
        self._on_step, self._on_shown = on_step, on_shown
        on_step(self._step)
        on_shown(self._draw)

    @property
    def state(self) -> State:
        """As of the last step."""
        return self._state

    @state.setter
    def state(self, state: ArrayLike) -> None:
        state = np.array(state, np.float64)
        if not np.isfinite(state).all():
            raise ValueError(f"the state must be finite, not {state}")
        self._before = self._state = state

    def remove(self) -> None:
        """End it for good. To pause it, set `running`."""
        self._on_step.remove(self._step)
        self._on_shown.remove(self._draw)

    def _step(self, dt: float) -> None:
        self._before = self._state
        if self.running:
            state = self._stepper(self._derivative, self.time, self._state, dt)
            if not np.isfinite(state).all():
                raise ValueError(
                    f"the state became NaN or infinite at {self.time:g} s. Check the derivative, "
                    "or raise physics.rate if the system is stiff."
                )
            self._state, self.time = state, self.time + dt

    def _draw(self, share: float) -> None:
        if self._show:
            self._show(self._before + (self._state - self._before) * share)
