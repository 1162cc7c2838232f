"""The predictor's Python face."""

import math

from otolith.jit import announcing_compilation
from otolith.spatial import ORIGIN, Pose, Quat, Vec3
from otolith.tracking.clocks import Stamps
from otolith.tracking.prediction.learning import add_pose, new_model, pose_at
from otolith.tracking.source import seconds, usable


class Predictor:
    """Looks up to 0.1 s ahead of a stream of poses. For use on one thread; see `Tracker`."""

    def __init__(self) -> None:
        self.skipped = 0
        """Poses left out for NaN, a zero quaternion, or a time that does not advance."""
        self._stamps = Stamps()
        self._model = new_model()

    @property
    def newest(self) -> float:
        """The time of the newest pose, or minus infinity."""
        return self._stamps.newest

    def add(self, time: float, pose: Pose) -> bool:
        """Add a pose, and say whether it was of use."""
        time, plain = float(time), usable(pose)
        if plain is None or (dt := self._stamps.step(time)) is None:
            self.skipped += 1
            return False
        add_pose(self._model, time, dt, *plain)
        return True

    def pose(self, at: float | None = None) -> Pose | None:
        """The pose predicted for a later time, or interpolated for an earlier one.

        None before the first pose.
        """
        if self.newest == -math.inf:
            return None
        position, rotation = pose_at(self._model, self.newest if at is None else seconds(at))
        return Pose(Vec3(*position), Quat(*rotation))


def _load_kernels() -> None:
    scratch = Predictor()
    scratch.add(0.0, ORIGIN)
    scratch.pose()


with announcing_compilation():
    _load_kernels()
