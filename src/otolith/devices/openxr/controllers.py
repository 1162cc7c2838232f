"""Controllers and tracked hands."""

import ctypes
import logging
from typing import Any

import numpy as np
import xr
from xr import raw_functions as raw

from otolith.devices.openxr.bindings import PROFILES, bindings
from otolith.devices.openxr.calls import ORIENTATION_VALID, POSITION_VALID, Locator, check
from otolith.devices.openxr.runtime import HANDS, Runtime
from otolith.inputs import BUTTONS, JOINTS, Hand, HandJoints, Side
from otolith.spatial import ORIGIN

log = logging.getLogger("otolith")

_ACTIONS = {
    **dict.fromkeys(("grip_pose", "aim_pose"), xr.ActionType.POSE_INPUT),
    **dict.fromkeys(("trigger", "grip"), xr.ActionType.FLOAT_INPUT),
    **dict.fromkeys(("thumbstick", "trackpad"), xr.ActionType.VECTOR2F_INPUT),
    **dict.fromkeys(BUTTONS, xr.ActionType.BOOLEAN_INPUT),
    "haptic": xr.ActionType.VIBRATION_OUTPUT,
}


class Controllers:
    def __init__(self, runtime: Runtime, session: Any, room: Any) -> None:
        self._session = session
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
            session, xr.SessionActionSetsAttachInfo(action_sets=[action_set])
        )
        self._sync_info = xr.ActionsSyncInfo(active_action_sets=[xr.ActiveActionSet(action_set)])
        self.hands: dict[Side, _Hand] = {
            "left": _Hand(session, room, actions, sides[0], _tracker(runtime, session, "LEFT")),
            "right": _Hand(session, room, actions, sides[1], _tracker(runtime, session, "RIGHT")),
        }

    def read(self, time: int) -> tuple[Hand, Hand]:
        check(raw.xrSyncActions(self._session, self._sync_info))
        return self.hands["left"].read(time), self.hands["right"].read(time)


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
        self, session: Any, room: Any, actions: dict[str, Any], side: int, joints: "_Joints | None"
    ) -> None:
        self._session, self._room, self._joints = session, room, joints
        self._grip, self._aim = (
            Locator(
                xr.create_action_space(session, xr.ActionSpaceCreateInfo(actions[name], side)),
                room,
                ORIGIN,
            )
            for name in ("grip_pose", "aim_pose")
        )
        self._queries = {
            name: xr.ActionStateGetInfo(action, side) for name, action in actions.items()
        }
        self._haptic = xr.HapticActionInfo(actions["haptic"], side)
        self._float, self._boolean = xr.ActionStateFloat(), xr.ActionStateBoolean()
        self._vector = xr.ActionStateVector2f()

    def read(self, time: int) -> Hand:
        placed, turned = self._grip.locate(time)
        self._aim.locate(time)
        buttons = frozenset(name for name in BUTTONS if self._is_down(name))
        stick = self._position("thumbstick")
        if "stick" in buttons and not any(stick):  # a thumb that only rests on a pad moves nobody
            stick = self._position("trackpad")
        joints = self._joints.read(self._room, time) if self._joints else None
        grip, aim = self._grip.pose, self._aim.pose
        if joints and not (placed or turned):  # a bare hand, with no controller in it
            grip = aim = self._grip.pose = self._aim.pose = joints.palm
            placed = turned = True
        pulled, squeezed = self._amount("trigger"), self._amount("grip")
        return Hand(grip, aim, placed, turned, stick, pulled, squeezed, buttons, joints)

    def vibrate(self, strength: float, seconds: float) -> None:
        pulse = xr.HapticVibration(round(seconds * 1e9), xr.FREQUENCY_UNSPECIFIED, strength)
        header = xr.HapticBaseHeader.from_buffer(pulse)
        check(raw.xrApplyHapticFeedback(self._session, self._haptic, header))

    def _is_down(self, name: str) -> bool:
        check(raw.xrGetActionStateBoolean(self._session, self._queries[name], self._boolean))
        return bool(self._boolean.current_state)

    def _amount(self, name: str) -> float:
        check(raw.xrGetActionStateFloat(self._session, self._queries[name], self._float))
        return float(self._float.current_state)

    def _position(self, name: str) -> tuple[float, float]:
        check(raw.xrGetActionStateVector2f(self._session, self._queries[name], self._vector))
        state = self._vector.current_state
        return state.x, state.y


class _Joints:
    def __init__(self, runtime: Runtime, tracker: Any) -> None:
        address = xr.get_instance_proc_addr(runtime.instance, "xrLocateHandJointsEXT")
        self._locate, self._tracker = ctypes.cast(address, xr.PFN_xrLocateHandJointsEXT), tracker
        joints = (xr.HandJointLocationEXT * (len(JOINTS) + 1))()
        self._info = xr.HandJointsLocateInfoEXT()
        self._locations = xr.HandJointLocationsEXT(joint_count=len(joints), joint_locations=joints)
        self._rows = np.frombuffer(joints, [("flags", "u8"), ("values", "f4", 8)])[
            1:
        ]  # less the palm

    def read(self, room: Any, time: int) -> HandJoints | None:
        self._info.base_space, self._info.time = room, time
        check(xr.Result(self._locate(self._tracker, self._info, self._locations)))
        valid = ORIENTATION_VALID | POSITION_VALID
        if self._locations.is_active and (self._rows["flags"] & valid == valid).all():
            return HandJoints.from_array(self._rows["values"])
        return None


def _tracker(runtime: Runtime, session: Any, side: str) -> _Joints | None:
    if HANDS not in runtime.extensions:
        return None
    try:
        info = xr.HandTrackerCreateInfoEXT(xr.HandEXT[side], xr.HandJointSetEXT.DEFAULT)
        return _Joints(runtime, xr.create_hand_tracker_ext(session, info))
    except xr.FeatureUnsupportedError:  # the runtime can track hands, but this headset cannot
        return None
