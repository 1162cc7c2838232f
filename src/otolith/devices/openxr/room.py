"""The room: a space with its origin on the floor, and the head, eyes and play area in it."""

import ctypes
import math
from contextlib import suppress
from typing import Any

import xr
from xr import raw_functions as raw

from otolith.devices.openxr.calls import Locator, check, read_pose
from otolith.devices.openxr.runtime import STEREO
from otolith.devices.openxr.session import Session
from otolith.headset import Eye, Fov, Headset, Profile
from otolith.inputs import Head, SessionEvent
from otolith.spatial import ORIGIN, Pose, Vec3

Kind = xr.ReferenceSpaceType


class Room:
    def __init__(self, session: Session, profile: Profile) -> None:
        self._session = session
        offered = {Kind(each) for each in xr.enumerate_reference_spaces(session.handle)}
        self._kind = next(it for it in (Kind.LOCAL_FLOOR, Kind.STAGE, Kind.LOCAL) if it in offered)
        # LOCAL starts at the head, so the floor is taken to be the user's eye height below it.
        self._drop = profile.eye_height if self._kind == Kind.LOCAL else 0.0
        self.space = self._space(self._kind, -self._drop)
        view = self._space(Kind.VIEW)
        self._head = Locator(view, self.space, Pose((0, profile.eye_height, 0)))
        self._stage = (
            Locator(self._space(Kind.STAGE), self.space, ORIGIN) if Kind.STAGE in offered else None
        )
        self._view_info = xr.ViewLocateInfo(STEREO, 0, view)
        self._view_state, self._view_count = xr.ViewState(), ctypes.c_uint32()
        self._views = (xr.View * 2)(xr.View(), xr.View())
        self._seen_views = b""
        self.eyes: tuple[Eye, ...] = Headset.symmetric(90).eyes(
            profile
        )  # until the first are valid
        self.boundary: tuple[Vec3, ...] | None = None
        self._stage_found = self._stage is None

    def locate(self, time: int) -> Head:
        """Bring the head, `eyes` and `boundary` to a display time."""
        self._apply_space_changes(time)
        self._locate_eyes(time)
        if not self._stage_found:
            self._find_stage(time)
        return self.locate_head(time)

    def locate_head(self, time: int) -> Head:
        valid = self._head.locate(time)
        return Head(self._head.pose, *valid)

    def _apply_space_changes(self, time: int) -> None:
        session = self._session
        due = [change for change in session.space_changes if change[0] <= time]
        if not due:
            return
        session.space_changes = [change for change in session.space_changes if change[0] > time]
        moves = [pose for _, kind, pose in due if kind == self._kind]
        if self._kind == Kind.STAGE and any(kind == Kind.LOCAL for _, kind, _ in due):
            moves.append(ORIGIN)  # recentring leaves the stage where it is
        before = self._stage.pose if self._stage and self._stage_found else None
        self._find_stage(time)
        if not moves:
            return
        lift = Pose((0, self._drop, 0))
        moved = lift @ moves[0] @ lift.inverse() if len(moves) == 1 and moves[0] else None
        if not moved and before and self._stage and self._stage_found and self._kind != Kind.STAGE:
            moved = before @ self._stage.pose.inverse()  # the stage is fixed in the real room
        session.events.append(SessionEvent("recentered", moved))

    def _locate_eyes(self, time: int) -> None:
        self._view_info.display_time = time
        state, views = self._view_state, self._views
        check(
            raw.xrLocateViews(
                self._session.handle, self._view_info, state, 2, self._view_count, views
            )
        )
        flags = state.view_state_flags
        if flags & xr.ViewStateFlags.ORIENTATION_VALID_BIT and bytes(views) != self._seen_views:
            self._seen_views, poses = bytes(views), [read_pose(view.pose) for view in views]
            if not flags & xr.ViewStateFlags.POSITION_VALID_BIT:  # then those hold anything
                self._seen_views, pairs = b"", zip(self.eyes, poses, strict=True)
                poses = [Pose(old.position, new.rotation) for (old, _), new in pairs]
            self.eyes = tuple(map(Eye, poses, (_tangents(view.fov) for view in views)))

    def _find_stage(self, time: int) -> None:
        if self._stage is None:
            return
        self._stage_found, self.boundary = all(self._stage.locate(time)), None
        if self._stage_found:
            with suppress(xr.SpaceBoundsUnavailable):
                size = xr.get_reference_space_bounds_rect(self._session.handle, Kind.STAGE)
                x, z = size.width / 2, size.height / 2
                corners = (-x, 0, -z), (x, 0, -z), (x, 0, z), (-x, 0, z)
                self.boundary = tuple(map(self._stage.pose.apply, corners)) if x and z else None

    def _space(self, kind: Any, height: float = 0.0) -> Any:
        origin = xr.Posef(position=xr.Vector3f(0, height, 0))
        return xr.create_reference_space(
            self._session.handle, xr.ReferenceSpaceCreateInfo(kind, origin)
        )


def _tangents(fov: Any) -> Fov:
    return Fov(*map(math.tan, (fov.angle_left, fov.angle_right, fov.angle_down, fov.angle_up)))
