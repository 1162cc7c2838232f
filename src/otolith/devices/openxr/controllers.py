"""Controllers and tracked hands."""

import logging
from contextlib import suppress
from typing import Any

import numpy as np
import xr

from otolith.devices.openxr.bindings import PROFILES, bindings
from otolith.devices.openxr.calls import POSITION_VALID
from otolith.devices.openxr.runtime import HANDS, Runtime
from otolith.devices.openxr.session import Session
from otolith.devices.tracked import bare_grip
from otolith.inputs import BUTTONS, JOINTS, Hand, HandJoints, Side

log = logging.getLogger("otolith")

_ACTIONS = {
    **dict.fromkeys(("grip_pose", "aim_pose"), xr.ActionType.POSE_INPUT),
    **dict.fromkeys(("trigger", "grip"), xr.ActionType.FLOAT_INPUT),
    **dict.fromkeys(("thumbstick", "trackpad"), xr.ActionType.VECTOR2F_INPUT),
    **dict.fromkeys(BUTTONS, xr.ActionType.BOOLEAN_INPUT),
    "haptic": xr.ActionType.VIBRATION_OUTPUT,
}
_STATES = {
    xr.ActionType.BOOLEAN_INPUT: "ActionStateBoolean",
    xr.ActionType.FLOAT_INPUT: "ActionStateFloat",
    xr.ActionType.VECTOR2F_INPUT: "ActionStateVector2f",
}


class Controllers:
    def __init__(self, runtime: Runtime, session: Session, room: Any) -> None:
        action_set = xr.create_action_set(runtime.instance, xr.ActionSetCreateInfo("play", "Play"))
        sides = [runtime.path(f"/user/hand/{side}") for side in ("left", "right")]
        actions = {
            name: xr.create_action(
                action_set,
                xr.ActionCreateInfo(
                    name, kind, subaction_paths=sides, localized_action_name=name.replace("_", " ")
                ),
            )
            for name, kind in _ACTIONS.items()
        }
        for profile in PROFILES:
            _suggest(runtime, profile, actions)
        xr.attach_session_action_sets(
            session.handle, xr.SessionActionSetsAttachInfo(action_sets=[action_set])
        )
        active = xr.ActionsSyncInfo(active_action_sets=[xr.ActiveActionSet(action_set)])
        self._sync = session.bind("xrSyncActions", session.handle, active)
        self.left = _Hand(runtime, session, room, actions, "left")
        self.right = _Hand(runtime, session, room, actions, "right")

    def read(self) -> tuple[Hand, Hand]:
        self._sync()
        return self.left.read(), self.right.read()


def _suggest(runtime: Runtime, profile: str, actions: dict[str, Any]) -> None:
    suggestion = xr.InteractionProfileSuggestedBinding(
        runtime.path(f"/interaction_profiles/{profile}"),
        suggested_bindings=[
            xr.ActionSuggestedBinding(actions[name], runtime.path(path))
            for name, path in bindings(profile)
        ],
    )
    try:
        xr.suggest_interaction_profile_bindings(runtime.instance, suggestion)
    except xr.PathUnsupportedError:
        log.info("%s does not know the controller profile %s.", runtime.name, profile)


class _Hand:
    def __init__(
        self, runtime: Runtime, session: Session, room: Any, actions: dict[str, Any], side: Side
    ) -> None:
        self._session, self._side = session, side
        path = runtime.path(f"/user/hand/{side}")
        self._grip, self._aim = (
            session.locator(
                xr.create_action_space(session.handle, xr.ActionSpaceCreateInfo(actions[it], path)),
                room,
            )
            for it in ("grip_pose", "aim_pose")
        )
        self._haptic = xr.HapticActionInfo(actions["haptic"], path)
        self._states, self._queries = {}, []
        for name, kind in _ACTIONS.items():
            if state_name := _STATES.get(kind):
                state = self._states[name] = getattr(xr, state_name)()
                info = xr.ActionStateGetInfo(actions[name], path)
                self._queries.append(
                    session.bind(f"xrGet{state_name}", session.handle, info, state)
                )
        self._joints = None
        if HANDS in runtime.extensions:
            with suppress(xr.FeatureUnsupportedError):  # the runtime can, but not this headset
                self._joints = _Joints(session, room, side)

    def read(self) -> Hand:
        grip, aim, states = self._grip, self._aim, self._states
        placed, turned = grip.locate()
        aim.locate()
        for query in self._queries:
            query()
        buttons = frozenset([name for name in BUTTONS if states[name].current_state])
        stick = states["thumbstick"].current_state
        if "stick" in buttons and not (stick.x or stick.y):  # a resting thumb moves nobody
            stick = states["trackpad"].current_state
        joints = self._joints.read() if self._joints else None
        if joints and not (placed or turned):
            grip.pose, aim.pose = bare_grip(joints, self._side), joints.palm
            placed = turned = True
        return Hand(
            grip.pose, aim.pose, placed, turned, (stick.x, stick.y),
            states["trigger"].current_state, states["grip"].current_state, buttons, joints,
        )  # fmt: skip

    def vibrate(self, strength: float, seconds: float) -> None:
        if self._session.focused:  # it is forbidden once a session has stopped
            pulse = xr.HapticVibration(round(seconds * 1e9), xr.FREQUENCY_UNSPECIFIED, strength)
            self._session.bind("xrApplyHapticFeedback", self._session.handle, self._haptic, pulse)()


class _Joints:
    def __init__(self, session: Session, room: Any, side: Side) -> None:
        wanted = xr.HandTrackerCreateInfoEXT(xr.HandEXT[side.upper()], xr.HandJointSetEXT.DEFAULT)
        tracker = xr.create_hand_tracker_ext(session.handle, wanted)
        joints = (xr.HandJointLocationEXT * (len(JOINTS) + 1))()
        self._room, self._time, self._info = room, session.time, xr.HandJointsLocateInfoEXT()
        self._found = xr.HandJointLocationsEXT(joint_count=len(joints), joint_locations=joints)
        self._locate = session.bind("xrLocateHandJointsEXT", tracker, self._info, self._found)
        rows = np.frombuffer(joints, [("flags", "u8"), ("values", "V32")])
        self._wrist, self._values = joints[1], rows["values"][1:]  # less the palm

    def read(self) -> HandJoints | None:
        """A runtime gives every joint or none."""
        self._info.base_space, self._info.time = self._room, self._time.value
        self._locate()
        found = self._found.is_active and self._wrist._location_flags & POSITION_VALID
        return HandJoints(self._values.tobytes()) if found else None
