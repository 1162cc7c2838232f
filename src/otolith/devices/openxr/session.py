"""A session's life cycle, its events, and the beat of its frames."""

import ctypes
import time
from contextlib import ExitStack, suppress
from typing import Any

import xr
from xr import raw_functions as raw

from otolith.devices.openxr.calls import check, read_pose
from otolith.devices.openxr.runtime import STEREO, Runtime
from otolith.inputs import SessionEvent
from otolith.spatial import Pose

State = xr.SessionState

_IDLE_NAP = 0.02
_EXIT_PATIENCE = 2.0


class Session:
    def __init__(self, runtime: Runtime, binding: Any, cleanup: ExitStack) -> None:
        self._instance = runtime.instance
        info = xr.SessionCreateInfo(system_id=runtime.system, next=binding)
        self.handle = xr.create_session(runtime.instance, info)
        cleanup.callback(xr.destroy_session, self.handle)
        modes = xr.enumerate_environment_blend_modes(runtime.instance, runtime.system, STEREO)
        self._blend_mode = xr.EnvironmentBlendMode(modes[0])
        self.state = State.IDLE
        self.frame = xr.FrameState()
        self.events: list[SessionEvent] = []
        self.space_changes: list[tuple[int, Any, Pose | None]] = []
        """When each takes effect, which kind of space moves, and to where in its old self."""
        self.mask_changed = False
        self._running = self._has_run = False
        self._event = xr.EventDataBuffer()
        self._empty_frame = self.frame_end_info()

    @property
    def over(self) -> bool:
        return self.state in (State.EXITING, State.LOSS_PENDING)

    def frame_end_info(self, *layers: Any) -> Any:
        pointers = [ctypes.byref(layer) for layer in layers]
        return xr.FrameEndInfo(environment_blend_mode=self._blend_mode, layers=pointers)

    def begin_frame(self) -> bool:
        """Wait until the runtime wants the next frame. False while it wants none."""
        self._read_events()
        if not self._running or self.over:
            time.sleep(_IDLE_NAP)
            return False
        check(raw.xrWaitFrame(self.handle, None, self.frame))
        check(raw.xrBeginFrame(self.handle, None))
        return True

    def end_frame(self, info: Any = None) -> None:
        info = info or self._empty_frame
        info.display_time = self.frame.predicted_display_time
        check(raw.xrEndFrame(self.handle, info))

    def exit(self) -> None:
        """Ask to stop, and keep the frames coming until the runtime has agreed."""
        deadline = time.monotonic() + _EXIT_PATIENCE
        with suppress(xr.XrException):  # a runtime that has gone must not hide the app's own error
            if self._running:
                xr.request_exit_session(self.handle)
                while not self.over and time.monotonic() < deadline:
                    if self.begin_frame():
                        self.end_frame()

    def _read_events(self) -> None:
        kinds, event = xr.StructureType, self._event
        while True:
            event.type, event.next = kinds.EVENT_DATA_BUFFER, None  # the last event overwrote both
            if check(raw.xrPollEvent(self._instance, event)) != xr.Result.SUCCESS:
                return
            if event._type == kinds.EVENT_DATA_SESSION_STATE_CHANGED:
                self._enter(State(xr.EventDataSessionStateChanged.from_buffer(event).state))
            elif event._type == kinds.EVENT_DATA_INSTANCE_LOSS_PENDING:
                self.state = State.LOSS_PENDING
            elif event._type == kinds.EVENT_DATA_VISIBILITY_MASK_CHANGED_KHR:
                self.mask_changed = True
            elif event._type == kinds.EVENT_DATA_REFERENCE_SPACE_CHANGE_PENDING:
                change = xr.EventDataReferenceSpaceChangePending.from_buffer(event)
                pose = read_pose(change.pose_in_previous_space) if change.pose_valid else None
                self.space_changes.append((change.change_time, change.reference_space_type, pose))

    def _enter(self, state: Any) -> None:
        if State.FOCUSED in (state, self.state):
            self.events.append(
                SessionEvent("focus_gained" if state == State.FOCUSED else "focus_lost")
            )
        self.state = state
        if state == State.READY:
            xr.begin_session(self.handle, xr.SessionBeginInfo(STEREO))
            if self._has_run:
                self.events.append(SessionEvent("resumed"))
            self._running = self._has_run = True
        elif state == State.STOPPING:
            xr.end_session(self.handle)
            self._running = False
