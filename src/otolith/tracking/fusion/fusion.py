"""The fusion's Python face: checks, clocks and the lock."""

import math
import reprlib
import threading
from collections.abc import Callable
from numbers import Real
from time import perf_counter

import numpy as np

from otolith.jit import announcing_compilation
from otolith.spatial import Pose, Quat, Vec3, VectorLike, number, positive, vec3
from otolith.spatial.kernels import V3
from otolith.tracking.clocks import OTHER_CLOCK, Arrivals, Epoch, Stamps
from otolith.tracking.fusion.history import HISTORY, STEPS, add_imu, add_sighting, pose_at
from otolith.tracking.fusion.inertial import begin
from otolith.tracking.fusion.shown import COAST
from otolith.tracking.fusion.state import ACCEL_BIAS, CLOCK, GYRO_BIAS
from otolith.tracking.source import PoseSource, seconds, usable
from otolith.tracking.tracker import Tracker
from otolith.tracking.vectors import Record

LONGEST_STEP = 0.25
"""Seconds. The IMU is not integrated across a longer gap."""
FASTEST_SPIN = 200.0
HARDEST_ACCEL = 5000.0
"""rad/s and m/s². No sensor's range reaches these, so a larger reading is corrupt."""
SENSOR_LAG = (0.006, 0.009)
"""An offset up to the first is the IMU's own lag, and is made up. Past the second, none is."""

_NOTHING = (0.0, 0.0, 0.0)


class Fusion(PoseSource):
    """One pose from a fast IMU and a slow, late camera. Either works alone.

    `gravity` is a vector in the room, such as (0, 0, -9.81) where +Z is up. The camera's poses are
    in that room, and their body's axes are the IMU's to within a few degrees. `clock_offset` is a
    first guess, for clocks that are 0.1 to 0.5 s apart. `clock` is this computer's, and serves only
    `now` and `ahead`.
    """

    def __init__(
        self,
        gravity: float | VectorLike = (0.0, -9.81, 0.0),
        *,
        clock_offset: float = 0.0,
        timeout: float = 0.25,
        clock: Callable[[], float] = perf_counter,
    ) -> None:
        if isinstance(gravity, float | Real):
            gravity = (0.0, -positive(gravity, "gravity"), 0.0)
        gravity = vec3(gravity, "gravity")
        number(gravity.length, "the length of gravity, in m/s²,", 1.5, 30)
        self.skipped = 0
        """Samples left out for NaN, a zero quaternion, or a time that is repeated or too old."""
        self._timeout = positive(timeout, "timeout")
        self._lock = threading.Lock()
        self._stamps = Stamps()
        self._arrivals = Arrivals(clock, timeout)
        self._camera_alone = Tracker(timeout=timeout, clock=clock)
        self._imu_silent, self._alone_since = True, math.inf
        self._epoch = Epoch(number(clock_offset, "clock_offset"))
        self._memory = np.zeros(1, HISTORY)
        self._newest = self._memory["newest"]
        self._states = self._memory["states"][0]
        self._means = self._states["mean"]
        self._states["gravity"][0] = gravity
        begin(self._states[0])

    def imu(
        self, time: float, gyro: VectorLike, accel: VectorLike, mag: VectorLike | None = None
    ) -> None:
        """Add a sample: seconds, rad/s, m/s² (upward at rest), and a field in any unit."""
        time, spin, force = float(time), _floats(gyro, "gyro"), _floats(accel, "accel")
        field = _NOTHING if mag is None else _floats(mag, "mag")
        with self._lock:
            sound = math.hypot(*spin) < FASTEST_SPIN and math.hypot(*force) < HARDEST_ACCEL
            dt = self._stamps.step(time, LONGEST_STEP) if sound else None
            if dt is None:
                self.skipped += 1
                return
            if not math.hypot(*field) < 1e12:
                field = _NOTHING
                self.skipped += 1
            add_imu(self._memory, time, dt if dt < math.inf else 0.0, spin, force, field)
            self._arrivals.note(time)
            self._alone_since = math.inf
            self._imu_silent = dt == math.inf and self._take_over(time)

    def optical(self, time: float, pose: Pose) -> None:
        """Add a camera's pose, stamped with its time of capture. Order does not matter."""
        time, plain = float(time), usable(pose)
        with self._lock:
            if plain is None or not math.isfinite(time):
                self.skipped += 1
                return
            lead = self._epoch.lead(time, self._stamps.newest)
            kept = lead > 0.0 and self._camera_alone.add(time, pose)
            if kept:  # the IMU may have stopped
                self._alone_since = min(self._alone_since, time)
                self._imu_silent |= time - self._alone_since > self._timeout / 2
            if lead <= OTHER_CLOCK:
                self.skipped += not add_sighting(self._memory, time - self._epoch.offset, *plain)
            elif not (kept and self._imu_silent):
                self.skipped += 1

    def pose(self, at: float | None = None) -> Pose | None:
        """The pose at a time on the camera's clock, or at the newest IMU sample.

        None before the first sample, and when `at` is more than the timeout past the newest.
        """
        with self._lock:
            if self._imu_silent:
                return self._camera_alone.pose(at)
            newest = self._stamps.newest
            at = newest + self._lag() if at is None else seconds(at) - self.clock_offset
            if at > newest + self._timeout:
                return None
            position, rotation = pose_at(self._memory, at)
        return Pose(Vec3(*position), Quat(*rotation))

    def now(self) -> float:
        with self._lock:
            if self._imu_silent:
                return self._camera_alone.now()
            return self._arrivals.now() + self._lag() + self.clock_offset

    @property
    def position_valid(self) -> bool:
        """False before the camera's first pose, and once it has been hidden for too long."""
        return self._imu_silent or bool(self._state["unseen_for"] < COAST[0])

    @property
    def clock_offset(self) -> float:
        """The camera's time less the IMU's, for one event."""
        return self._epoch.offset + float(self._means.item(self._newest.item() % STEPS, CLOCK))

    @property
    def gyro_bias(self) -> Vec3:
        return vec3(self._state["mean"][GYRO_BIAS : GYRO_BIAS + 3])

    @property
    def accel_bias(self) -> Vec3:
        return vec3(self._state["mean"][ACCEL_BIAS : ACCEL_BIAS + 3])

    @property
    def rejected(self) -> int:
        """Camera poses left out as outliers."""
        return int(self._memory["rejected"][0])

    @property
    def _state(self) -> Record:
        return self._states[self._newest.item() % STEPS]

    def _take_over(self, time: float) -> bool:
        """Start the IMU where the camera alone has got to, if it is running."""
        time += self.clock_offset + 1e-6
        running = self._imu_silent and abs(time - self._camera_alone.newest) < self._timeout
        pose = self._camera_alone.pose(time) if running else None
        plain = usable(pose) if pose else None
        return plain is not None and add_sighting(self._memory, time - self._epoch.offset, *plain)

    def _lag(self) -> float:
        """How far an IMU sample is behind its own stamp."""
        offset = self.clock_offset
        share = (SENSOR_LAG[1] - abs(offset)) / (SENSOR_LAG[1] - SENSOR_LAG[0])
        return -offset * min(max(share, 0.0), 1.0)


def _floats(value: VectorLike, what: str) -> V3:
    try:
        x, y, z = value.tolist() if type(value) is np.ndarray else value
        return float(x), float(y), float(z)
    except (TypeError, ValueError):
        raise ValueError(
            f"{what} must be three numbers (x, y, z), not {reprlib.repr(value)}"
        ) from None


def _load_kernels() -> None:
    scratch = Fusion()._memory
    add_imu(scratch, 0.0, 0.0, _NOTHING, _NOTHING, _NOTHING)
    add_sighting(scratch, 1.0, _NOTHING, (0.0, 0.0, 0.0, 1.0))
    pose_at(scratch, 0.0)


with announcing_compilation():
    _load_kernels()
