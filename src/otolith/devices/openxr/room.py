"""The room: a space with its origin on the floor, and the head, eyes and play area in it."""

import ctypes
import math
import struct
from contextlib import suppress
from typing import Any

import xr

from otolith.devices.openxr.calls import ORIENTATION_VALID, POSITION_VALID
from otolith.devices.openxr.runtime import STEREO
from otolith.devices.openxr.session import Session
from otolith.headset import Eye, Fov, Headset, Profile
from otolith.inputs import Head, SessionEvent
from otolith.spatial import Pose, Quat, Vec3

Kind = xr.ReferenceSpaceType

_NOISE = 1e-4  # metres or radians. A runtime's rounding changes as the head moves.
_VIEWS = struct.Struct(f"{xr.View.pose.offset}x11f0P" * 2)


class Room:
    """It follows the runtime's recentring. The stage does not, and cannot always be located.

    With no LOCAL_FLOOR space, it is LOCAL, lowered to the stage's floor or else by an eye height.
    """

    def __init__(self, session: Session, profile: Profile) -> None:
        self._session = session
        offered = list(xr.enumerate_reference_spaces(session.handle))
        self._kind = Kind.LOCAL_FLOOR if Kind.LOCAL_FLOOR in offered else Kind.LOCAL
        self._drop = profile.eye_height if self._kind == Kind.LOCAL else 0.0
        self.space = self._space(self._kind, -self._drop)
        view = self._space(Kind.VIEW)
        self._head = session.locator(view, self.space, Pose((0, profile.eye_height, 0)))
        self._stage = None
        if Kind.STAGE in offered:
            self._stage = session.locator(self._space(Kind.STAGE), self.space)
        self._stage_found = self._started = False
        self.boundary: tuple[Vec3, ...] | None = None

        self._view_info, self._view_state = xr.ViewLocateInfo(STEREO, 0, view), xr.ViewState()
        self._views, self._seen_views = (xr.View * 2)(xr.View(), xr.View()), [math.inf] * 22
        self._locate_views = session.bind(
            "xrLocateViews", session.handle, self._view_info, self._view_state,
            2, ctypes.pointer(ctypes.c_uint32()), self._views,
        )  # fmt: skip
        self.eyes: tuple[Eye, ...] = Headset.symmetric(90).eyes(profile)
        """They are made up until the runtime has given its own."""

    @property
    def given_head(self) -> Pose:
        """Where the runtime last took the head to be, even if that was a guess."""
        return Pose(self._head.given_position, self._head.pose.rotation)

    def locate(self) -> Head:
        """Bring the head, `eyes` and `boundary` to the frame's display time."""
        if self._session.space_changes or (self._stage and not self._stage_found):
            self._follow_changes()
        self._started = True
        self._locate_eyes()
        return self.locate_head()

    def locate_head(self) -> Head:
        valid = self._head.locate()
        return Head(self._head.pose, *valid)

    def _follow_changes(self) -> None:
        session, time = self._session, self._session.time.value
        due = [it for it in session.space_changes if it.time <= time]
        session.space_changes = [it for it in session.space_changes if it.time > time]
        if self._stage_found and not due:
            return
        drop, before = self._drop, self._stage.pose if self._stage and self._stage_found else None
        stage = self._find_stage()
        moves = [it.old_from_new for it in due if it.kind == self._kind]
        if not self._started or not (moves or drop != self._drop):
            return
        moved = None
        if all(moves):
            moved = Pose((0, drop, 0))
            for move in (*filter(None, moves), Pose((0, -self._drop, 0))):
                moved @= move
        elif before and stage and all(it.kind != Kind.STAGE for it in due):
            moved = before @ stage.inverse()  # the stage is fixed in the real room
        session.events.append(SessionEvent("recentered", moved))

    def _find_stage(self) -> Pose | None:
        stage, self.boundary = self._stage, None
        self._stage_found = bool(stage and all(stage.locate()))
        if not (stage and self._stage_found):
            return None
        if self._kind == Kind.LOCAL and abs(stage.pose.position.y) > 1e-3:
            self._drop -= stage.pose.position.y
            # The handle is changed in place, since calls are bound to it.
            self.space.contents = self._space(Kind.LOCAL, -self._drop).contents
            stage.locate()
        with suppress(xr.SpaceBoundsUnavailable):
            size = xr.get_reference_space_bounds_rect(self._session.handle, Kind.STAGE)
            x, z = size.width / 2, size.height / 2
            corners = (-x, 0, -z), (x, 0, -z), (x, 0, z), (-x, 0, z)
            self.boundary = tuple(map(stage.pose.apply, corners)) if x and z else None
        return stage.pose

    def _locate_eyes(self) -> None:
        self._view_info.display_time = self._session.time.value
        self._locate_views()
        flags, values = self._view_state._view_state_flags, list(_VIEWS.unpack(self._views))
        if not flags & POSITION_VALID:  # then those hold anything
            values[4:7], values[15:18] = (pose.position for pose, _ in self.eyes)
        if flags & ORIENTATION_VALID and math.dist(values, self._seen_views) > _NOISE:
            self._seen_views, self.eyes = values, (_eye(values[:11]), _eye(values[11:]))

    def _space(self, kind: Any, height: float = 0.0) -> Any:
        origin = xr.Posef(position=xr.Vector3f(0, height, 0))
        return xr.create_reference_space(
            self._session.handle, xr.ReferenceSpaceCreateInfo(kind, origin)
        )


def _eye(view: list[float]) -> Eye:
    left, right, top, bottom = map(math.tan, view[7:])
    return Eye(Pose(view[4:7], Quat(*view[:4]).normalized()), Fov(left, right, bottom, top))
