"""A window with an OpenGL context, and the keyboard, mouse and gamepad that come with it."""

import os
import sys
from typing import Any

from otolith.devices.gamepad import read_gamepad
from otolith.errors import DeviceError
from otolith.inputs import GAMEPAD_BUTTONS, KEYS, MOUSE_BUTTONS, Gamepad, Mouse

if os.environ.get("DISPLAY"):  # under Wayland too, since runtimes take OpenGL through GLX
    os.environ.setdefault("PYGLFW_LIBRARY_VARIANT", "x11")

import glfw

_KEY_NAMES = {
    code: name
    for name in KEYS
    for form in ("KEY_{}", "KEY_LEFT_{}", "KEY_RIGHT_{}")
    if (code := getattr(glfw, form.format(name.upper()), None))
}
_GAMEPAD_NAMES = {getattr(glfw, f"GAMEPAD_BUTTON_{it.upper()}"): it for it in GAMEPAD_BUTTONS}

LEAST_OPENGL = 4, 1


class Window:
    """It is also the `Native` context that `render.Context` adopts."""

    def __init__(
        self,
        title: str,
        size: tuple[int, int],
        *,
        visible: bool = True,
        version: tuple[int, int] = LEAST_OPENGL,
        shares: Any = None,
    ) -> None:
        self._version = major, minor = version
        start_glfw()
        glfw.default_window_hints()
        for hint, value in (
            (glfw.CONTEXT_VERSION_MAJOR, major),
            (glfw.CONTEXT_VERSION_MINOR, minor),  # some drivers give no more than is asked
            (glfw.OPENGL_PROFILE, glfw.OPENGL_CORE_PROFILE),
            (glfw.OPENGL_FORWARD_COMPAT, sys.platform == "darwin"),
            (glfw.VISIBLE, visible),
        ):
            glfw.window_hint(hint, value)
        self._window = window = glfw.create_window(*size, title, None, shares)
        if not window:
            raise DeviceError(
                f"No window with OpenGL {major}.{minor} can be opened ({_last_error()}). "
                "Install or update the graphics driver."
            )
        self._held: set[str] = set()
        self._tapped: set[str] = set()  # so that a press within one frame is not lost
        self._wheel = 0.0
        # These are kept up by events, since to ask for one is to wait for the window system.
        self.size: tuple[int, int] = glfw.get_framebuffer_size(window)
        """In pixels. It is zero while the window is minimised."""
        self._extent = glfw.get_window_size(window)  # in the cursor's units
        self._cursor = self._read_cursor = glfw.get_cursor_pos(window)
        self._captured = False
        self.motion = 0.0, 0.0
        """The mouse's since the read before, in pixels right and up, aiming or not."""
        self._gamepad: int | None = None
        if visible:
            self._find_gamepad()
            glfw.set_joystick_callback(lambda *_: self._find_gamepad())
        glfw.set_framebuffer_size_callback(window, lambda _, *it: setattr(self, "size", it))
        glfw.set_window_size_callback(window, lambda _, *it: setattr(self, "_extent", it))
        glfw.set_cursor_pos_callback(window, lambda _, *it: setattr(self, "_cursor", it))
        glfw.set_key_callback(window, self._on_key)
        glfw.set_mouse_button_callback(window, self._on_button)
        glfw.set_scroll_callback(window, self._on_scroll)

    def __enter__(self) -> None:
        glfw.make_context_current(self._window)

    def __exit__(self, *exception: object) -> None:
        glfw.make_context_current(None)

    def load_opengl_function(self, name: str) -> int:
        return int(glfw.get_proc_address(name) or 0)

    def twin(self) -> "Window":
        return Window("", (16, 16), visible=False, version=self._version, shares=self._window)

    def release(self) -> None:
        glfw.destroy_window(self._window)
        glfw.poll_events()  # until which macOS leaves it on the screen

    @property
    def closed(self) -> bool:
        return bool(glfw.window_should_close(self._window))

    @property
    def cursor(self) -> tuple[float, float]:
        """From (0, 0) at the bottom left to (1, 1) at the top right."""
        (x, y), (width, height) = self._cursor, self._extent
        return min(max(x / (width or 1), 0), 1), min(max(1 - y / (height or 1), 0), 1)

    @property
    def refresh_period(self) -> float:
        monitor = glfw.get_primary_monitor()
        return float(1 / ((monitor and glfw.get_video_mode(monitor).refresh_rate) or 60))

    def keep_shape(self, width: int, height: int) -> None:
        glfw.set_window_aspect_ratio(self._window, width, height)

    def wait_for_display(self, wait: bool) -> None:
        glfw.swap_interval(int(wait))

    def swap(self) -> None:
        glfw.swap_buffers(self._window)

    def capture_mouse(self, captured: bool) -> None:
        """A captured mouse has no cursor, and aims."""
        self._captured = captured
        mode = glfw.CURSOR_DISABLED if captured else glfw.CURSOR_NORMAL
        glfw.set_input_mode(self._window, glfw.CURSOR, mode)
        self._cursor = self._read_cursor = glfw.get_cursor_pos(self._window)

    def read(self) -> tuple[frozenset[str], Mouse, Gamepad | None]:
        """What has happened since the last call. Tab captures and frees the mouse."""
        glfw.poll_events()
        (old_x, old_y), self._read_cursor = self._read_cursor, self._cursor
        self.motion = self._cursor[0] - old_x, old_y - self._cursor[1]
        if "tab" in self._tapped or (self._captured and "escape" in self._tapped):
            self.capture_mouse(not self._captured)
        down, wheel = self._held | self._tapped, self._wheel
        self._tapped, self._wheel = set(), 0.0
        buttons = frozenset(name for name in MOUSE_BUTTONS if f"mouse.{name}" in down)
        keys = frozenset(down.intersection(KEYS))
        motion = self.motion if self._captured else (0.0, 0.0)
        return keys, Mouse(motion, wheel, buttons, self._captured), self._read_gamepad()

    def _find_gamepad(self) -> None:
        """Some keyboards and mice also count as joysticks, and may come first."""
        self._gamepad = next(filter(glfw.joystick_is_gamepad, range(glfw.JOYSTICK_LAST + 1)), None)

    def _read_gamepad(self) -> Gamepad | None:
        if self._gamepad is None or not (state := glfw.get_gamepad_state(self._gamepad)):
            return None
        down = (name for button, name in _GAMEPAD_NAMES.items() if state.buttons[button])
        return read_gamepad(state.axes[:4], ((it + 1) / 2 for it in state.axes[4:6]), down)

    def _on_key(self, window: Any, key: int, scancode: int, action: int, modifiers: int) -> None:
        if key in _KEY_NAMES:
            self._change(_KEY_NAMES[key], action)

    def _on_button(self, window: Any, button: int, action: int, modifiers: int) -> None:
        if button < len(MOUSE_BUTTONS):
            self._change(f"mouse.{MOUSE_BUTTONS[button]}", action)

    def _on_scroll(self, window: Any, across: float, along: float) -> None:
        self._wheel += along

    def _change(self, name: str, action: int) -> None:
        if action == glfw.PRESS:
            self._held.add(name)
            self._tapped.add(name)
        elif action == glfw.RELEASE:
            self._held.discard(name)


def start_glfw() -> None:
    """Raises `DeviceError` when there is no screen."""
    glfw.ERROR_REPORTING = "log"
    if not glfw.init():
        raise DeviceError(f"There is no screen to open a window on ({_last_error()}).")


def _last_error() -> str:
    return str((glfw.get_error()[1] or b"no reason was given").decode(errors="replace"))
