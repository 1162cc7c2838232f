"""All the measures of one run, each worked out when it is first wanted."""

from functools import cached_property

import numpy as np
from scipy.ndimage import maximum_filter1d, median_filter

from otolith.audit.controls import Control
from otolith.audit.measures import fidelity
from otolith.audit.measures.intent import answers_to_controls
from otolith.audit.measures.series import RATE, Clock, blurred, mean_over, size
from otolith.audit.measures.steps import ANGULAR, LEVEL, LINEAR, YAW, steps_of
from otolith.audit.measures.vection import Vection, change_of
from otolith.audit.measures.vestibular import Conflict, conflict_of
from otolith.audit.sight.sightings import Sightings
from otolith.audit.trace import Detail, Flags, Floats, Rows, Trace
from otolith.spatial.arrays import rotate

DARK = 0.9
"""Nothing is seen of what happens behind more darkness than this."""

_REJOINING = round(1.4 * RATE)  # samples round a loss of tracking, in which the view is blended
_VIGNETTE_HIDES = 0.6  # of the field, when it is closed


class Evidence:
    """Velocities have six columns, along and about the room's axes, and a row for each of `times`.
    They are in real metres and degrees."""

    def __init__(self, trace: Trace, sightings: Sightings | None) -> None:
        self.trace, self.frames = trace, trace.frames
        self.clock = clock = Clock(trace.frames["time"])
        self.times = clock.times
        steps = steps_of(trace.frames)
        self.jumped, self.jitter = steps.jumped, _jitter(steps.tracked, steps.real, clock)
        self.rig = clock.rate(steps.rig)
        """What the rig added to the head's own motion."""
        self.pushed = clock.rate(steps.pushed)
        """The real motion that walls took back."""
        self.tracked = clock.rate(steps.tracked)
        self.real = self.tracked if steps.real is steps.tracked else clock.rate(steps.real)
        self.sightings = sightings if sightings and len(sightings.rows) else None

    def held(self, column: str) -> Rows:
        return self.clock.held(self.frames[column])

    @cached_property
    def lit(self) -> Flags:
        return self.held("darkness") < DARK

    @cached_property
    def shown(self) -> Floats:
        return self.tracked + self.rig

    @cached_property
    def carried(self) -> Floats:
        """The rig's motion, as far as it is seen. A rig that only undoes the head's own motion
        carries nobody anywhere: that is a fault of tracking."""
        carried = self.rig * self.lit[:, None]
        for part in LEVEL, YAW:
            undoing = self._undoes_head(part) & self.lit
            carried[undoing, part] = self.shown[undoing, part]
        return carried

    @cached_property
    def heading(self) -> Floats:
        _, y, _, w = self.held("tracked")[:, 3:].T.astype(np.float64)
        return np.asarray(2 * np.arctan2(y, w))

    @cached_property
    def up(self) -> Floats:
        """The world's, in the room."""
        return rotate(self.held("rig")[:, 3:] * (-1, -1, -1, 1), (0, 1, 0))

    @cached_property
    def moved_by_request(self) -> Flags:
        return self._asked_for(LINEAR, Control.MOVE | Control.CLIMB, "slides", 0.01)

    @cached_property
    def turned_by_request(self) -> Flags:
        return self._asked_for(ANGULAR, Control.TURN | Control.GAMEPAD, "swivels", 0.5)

    @cached_property
    def lag(self) -> fidelity.Lag:
        return fidelity.lag_of(blurred(self.shown[:, ANGULAR]), blurred(self.real[:, ANGULAR]))

    @cached_property
    def real_as_late(self) -> Floats:
        """The head's motion with the view's own delay, which leaves the other faults to be seen."""
        return fidelity.delayed(self.real, self.lag.seconds)

    @cached_property
    def head_is_known(self) -> Flags:
        """It is not where a tracker of the app's own takes no notice of the simulated head."""
        doubtful = maximum_filter1d(self.held("unknown") | (self.held("lost") > 0), _REJOINING)
        if self.real is not self.tracked:
            own = fidelity.lag_of(blurred(self.tracked[:, ANGULAR]), blurred(self.real[:, ANGULAR]))
            doubtful |= own.unrelated.mean() > max((~np.isnan(own.seconds)).mean(), 0.2)
        return ~doubtful

    @cached_property
    def vection(self) -> Vection:
        conflict = self.rig + (self.tracked - self.real) * self.head_is_known[:, None]
        conflict[:, LINEAR] += self.pushed
        return Vection(self.times, conflict, self.heading)

    @cached_property
    def flow(self) -> Floats:
        """For each sighting. One alone that has a lot has caught a jump."""
        return self._sighted("flow")

    @cached_property
    def share(self) -> Floats:
        """Of the field of view, that moves."""
        return self._sighted("share")

    @cached_property
    def scenery(self) -> Floats:
        """The motion that is implied by surroundings that move as one, while the rig is still."""
        if not self.sightings:
            return np.zeros((len(self.times), 6))
        rows = self.sightings.rows
        vection = rows["surrounds"] & (rows["of_scene"] > 0.5) & (rows["coherence"] > 0.9)
        implied = median_filter(rows["implied"] * vection[:, None], (3, 1), mode="mirror")
        still = ~maximum_filter1d(self.rig.any(axis=1) | self.pushed.any(axis=1), RATE // 2)
        columns = [np.interp(self.times, rows["time"], it) * still for it in implied.T]
        return np.column_stack(columns)

    @cached_property
    def conflict(self) -> Conflict:
        velocity = blurred(self.vection.in_room + self.scenery)
        seen = (1 - self.held("darkness")) * (1 - _VIGNETTE_HIDES * self.held("vignette"))
        acceleration = change_of(velocity, self.rig)[:, LINEAR] * seen[:, None]
        return conflict_of(acceleration, velocity[:, ANGULAR] * seen[:, None], self.up, RATE)

    def _sighted(self, column: str) -> Floats:
        assert self.sightings
        return median_filter(self.sightings.rows[column].astype(np.float64), 3, mode="mirror")

    def _undoes_head(self, part: slice) -> Flags:
        """Whether the view is steadier than the rig, as when it is teleported on every frame."""
        rig, shown = self.rig[:, part], self.shown[:, part]
        if not rig.any():
            return np.zeros(len(rig), bool)
        own, seen = (mean_over(0.5, size(np.gradient(it, axis=0))) for it in (rig, shown))
        return np.asarray(seen < 0.5 * own - 1e-7)

    def _asked_for(self, part: slice, sticks: int, setting: str, least: float) -> Flags:
        if self.trace.detail < Detail.FRAMES:  # the benefit of the doubt
            return np.ones(len(self.times), bool)
        controls = self.held("controls")
        by_the_engine = (controls & sticks > 0) & self.held(setting) & ~self.held("cut")
        asked = answers_to_controls(self.carried[:, part], controls, least)
        return asked | maximum_filter1d(by_the_engine, RATE // 5)


def _jitter(tracked: Floats, real: Floats, clock: Clock) -> Floats:
    """The RMS degrees by which the view shakes from one frame to the next, and the head does not.

    The third difference of white noise has twenty times its variance, and that of motion little.
    """
    if real is tracked or len(real) < 3:
        return np.zeros(len(clock.times))
    shakes = (np.pad(size(np.diff(it[:, ANGULAR], 2, axis=0)), 1) for it in (tracked, real))
    shown, own = (median_filter(clock.held(it), RATE) for it in shakes)
    return np.asarray(np.sqrt(np.maximum(shown**2 - 2 * own**2, 0) / 20))
