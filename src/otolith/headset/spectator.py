"""A camera for onlookers, who see a flat screen and would be shaken by the wearer's own view."""

import math
from functools import partial

from otolith.headset.eye import View, flat_eye
from otolith.settings import Setting, Settings
from otolith.spatial import UP, ZERO, Pose, Quat, number, one_of, positive, wrap_degrees

_LAG = 0.3  # seconds
_CUT = 1.0  # real metres, beyond which the head has been teleported
_LOOKING_DOWN = -15.0
_BELOW_EYES = 0.35
_FROM_WALLS = 0.15  # real metres, which hold the near plane at the widest view


class Spectator(Settings):
    """`camera` is "first" for a steadied, level view from the head, "third" for one from
    `distance` metres behind, and None for the wearer's own. `fov` is degrees from top to bottom."""

    camera = Setting(None, partial(one_of, choices=(None, "first", "third")))
    distance = Setting(2.5, positive)
    fov = Setting(60.0, partial(number, low=10, high=120))

    _place, _yaw, _pitch = ZERO, 0.0, 0.0
    _time, _out = -math.inf, 1.0

    def follow(self, view: View, time: float, size: tuple[int, int]) -> View:
        """The onlookers' view, at a time in seconds, for a picture of some size."""
        place, rotation = view.world_from_head
        cut = time < self._time or place.distance(self._place) > _CUT * view.scale
        share = 1.0 if cut else 1 - math.exp((self._time - time) / _LAG)
        self._time = time
        self._place = self._place.lerp(place, share)
        self._yaw += share * wrap_degrees(rotation.heading - self._yaw)
        self._pitch += share * (rotation.euler[1] - self._pitch)
        if self.camera == "first":
            pose = Pose(place, Quat.from_euler(self._yaw, self._pitch))
        else:
            chest = self._place - UP * (_BELOW_EYES * view.scale)
            pivot = Pose(chest, Quat.from_euler(self._yaw, _LOOKING_DOWN))
            wanted = pivot.apply((0.0, 0.0, self.distance * view.scale))
            margin = _FROM_WALLS * view.scale
            free = view.free_share(place, wanted, margin) if view.free_share else 1.0
            self._out = min(free, self._out + share * (free - self._out))  # in at once, out slowly
            pose = Pose(place.lerp(wanted, self._out), pivot.rotation)
        return View(pose, view.scale, flat_eye(self.fov, size), spectator=self.camera)
