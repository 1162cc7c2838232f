"""A session's life cycle, its events, and the beat of its frames."""

import ctypes
import logging
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any, NamedTuple

import xr

from otolith.devices.openxr.calls import Locator, bind, read_pose
from otolith.devices.openxr.runtime import STEREO, Runtime
from otolith.inputs import SessionEvent
from otolith.spatial import ORIGIN, Pose

log = logging.getLogger("otolith")

State = xr.SessionState

_IDLE_NAP = 0.02
_EXIT_PATIENCE = 2.0
_EMPTY_EVENT = int(xr.StructureType.EVENT_DATA_BUFFER)
_NO_EVENT = int(xr.Result.EVENT_UNAVAILABLE)


class SpaceChange(NamedTuple):
    time: int
    kind: Any
    old_from_new: Pose | None


class Session:
    def __init__(self, runtime: Runtime, binding: Any, cleanup: ExitStack) -> None:
        self._runtime = runtime
        info = xr.SessionCreateInfo(system_id=runtime.system, next=binding)
        self.handle = xr.create_session(runtime.instance, info)
        cleanup.callback(xr.destroy_session, self.handle)
        self.state = State.IDLE
        self.focused = self.over = self.mask_changed = False
        self.frame = xr.FrameState()
        self.time = ctypes.c_int64.from_buffer(
            self.frame, xr.FrameState.predicted_display_time.offset
        )
        """The frame's display time, for calls to be bound to."""
        self.events: list[SessionEvent] = []
        self.space_changes: list[SpaceChange] = []
        self._running = self._has_run = self._has_refused = False
        self._event = xr.EventDataBuffer()
        self._poll = self.bind("xrPollEvent", runtime.instance, self._event)
        self._wait = self.bind("xrWaitFrame", self.handle, None, self.frame)
        self._begin = self.bind("xrBeginFrame", self.handle, None)
        self.end_empty_frame = self.frame_ender()

    def bind(self, name: str, *arguments: Any) -> Callable[[], int]:
        return bind(self._runtime.instance, name, *arguments)

    def locator(self, space: Any, room: Any, pose: Pose = ORIGIN) -> Locator:
        return Locator(self._runtime.instance, space, room, self.time, pose)

    def begin_frame(self) -> bool:
        """Wait until the runtime wants the next frame. False while it wants none."""
        self._read_events()
        if not self._running or self.over:
            time.sleep(_IDLE_NAP)
            return False
        self._wait()
        self._begin()
        return True

    def frame_ender(self, *layers: Any) -> Callable[[], None]:
        """A function that ends a frame by showing these layers."""
        info = xr.FrameEndInfo(
            environment_blend_mode=self._runtime.blend_mode(),
            layers=[ctypes.byref(layer) for layer in layers],
        )
        submit = self.bind("xrEndFrame", self.handle, info)

        def end_frame() -> None:
            info.display_time = self.time.value
            try:
                submit()
            except (xr.TimeInvalidError, xr.PoseInvalidError) as error:  # the next may well do
                if not self._has_refused:
                    log.warning("%s refused a frame: %s", self._runtime.name, error)
                self._has_refused = True

        return end_frame

    def exit(self) -> None:
        """Ask to stop, and keep the frames coming until the runtime has agreed."""
        deadline = time.monotonic() + _EXIT_PATIENCE
        with suppress(xr.XrException):  # a runtime that has gone must not hide the app's own error
            if self._running:
                xr.request_exit_session(self.handle)
                while not self.over and time.monotonic() < deadline:
                    if self.begin_frame():
                        self.end_empty_frame()

    def _read_events(self) -> None:
        kinds, event = xr.StructureType, self._event
        while self._poll() != _NO_EVENT:
            try:
                match event._type:
                    case kinds.EVENT_DATA_SESSION_STATE_CHANGED:
                        self._enter(xr.EventDataSessionStateChanged.from_buffer(event).state)
                    case kinds.EVENT_DATA_INSTANCE_LOSS_PENDING:
                        self._enter(State.LOSS_PENDING)
                    case kinds.EVENT_DATA_VISIBILITY_MASK_CHANGED_KHR:
                        self.mask_changed = True
                    case kinds.EVENT_DATA_REFERENCE_SPACE_CHANGE_PENDING:
                        self._expect(xr.EventDataReferenceSpaceChangePending.from_buffer(event))
            finally:
                event._type, event._next = _EMPTY_EVENT, None

    def _expect(self, change: Any) -> None:
        pose = read_pose(change.pose_in_previous_space) if change.pose_valid else None
        self.space_changes.append(
            SpaceChange(change.change_time, change.reference_space_type, pose)
        )

    def _enter(self, state: Any) -> None:
        self.state = State(state)
        if self.focused != (state == State.FOCUSED):
            self.focused = not self.focused
            self.events.append(SessionEvent("focus_gained" if self.focused else "focus_lost"))
        if state == State.READY:
            xr.begin_session(self.handle, xr.SessionBeginInfo(STEREO))
            if self._has_run:
                self.events.append(SessionEvent("resumed"))
            self._running = self._has_run = True
        elif state == State.STOPPING:
            self._running = False
            xr.end_session(self.handle)
        elif state == State.EXITING:
            self.over = True
        elif state == State.LOSS_PENDING:  # as when a cable is pulled, which is nobody's choice
            self._running = False
            raise xr.SessionLostError
