"""An open session with a headset: its parts, and what they do in each frame."""

import math
import sys
from contextlib import ExitStack, closing

from otolith.devices.device import Device
from otolith.devices.display import Display
from otolith.devices.openxr import graphics
from otolith.devices.openxr.controllers import Controllers
from otolith.devices.openxr.hidden import hidden_triangles
from otolith.devices.openxr.layer import Layer
from otolith.devices.openxr.room import Room
from otolith.devices.openxr.runtime import EGL, MASK, Runtime
from otolith.devices.openxr.session import Session
from otolith.devices.pacing import refresh_period
from otolith.devices.window import LEAST_OPENGL, Window
from otolith.errors import DeviceError
from otolith.headset import Fov, Profile, View
from otolith.inputs import Inputs
from otolith.render import Context
from otolith.render.mask import Mask
from otolith.render.painter import WHOLE
from otolith.scene import Scene
from otolith.spatial import Pose

_MIRROR_SIZE = 1024, 640
_CLEAR_OF_MASK = 0.85


class Link:
    def __init__(
        self,
        device: Device,
        runtime: Runtime,
        scene: Scene,
        profile: Profile,
        mirror: bool,
        samples: int,
        cleanup: ExitStack,
    ) -> None:
        major, minor = version = max(runtime.least_opengl(), LEAST_OPENGL)
        window = _window(runtime, mirror, version)
        self._mirror = window if mirror else None
        context = cleanup.enter_context(closing(Context(window)))
        if context.mgl.version_code < 100 * major + 10 * minor:
            raise DeviceError(
                f"{runtime.name} needs OpenGL {major}.{minor}, and this is {context.description}. "
                "Update the graphics driver."
            )
        if window:
            window.wait_for_display(False)  # the headset sets the pace
        self.session = Session(runtime, graphics.binding(windowed=bool(window)), cleanup)
        self._room = room = Room(self.session, profile)
        self.controllers = Controllers(runtime, self.session, room.space)
        self._layer = layer = Layer(runtime, self.session, room.space, context, cleanup)
        display = Display(device, context, scene, room.eyes, layer.size, samples, layer.storage)
        self.display = cleanup.enter_context(closing(display))
        self._stats, self._spectator = device.stats, device.spectator
        self._mask = (
            Mask(context, display.renderer.programs) if MASK in runtime.extensions else None
        )
        self._read_mask()
        cleanup.callback(self.session.exit)
        cleanup.callback(context.activate)
        self._first_time: int | None = None
        self._refresh = math.inf

    @property
    def over(self) -> bool:
        return self.session.over or bool(self._mirror and self._mirror.closed)

    def poll(self) -> Inputs | None:
        session, room = self.session, self._room
        keys, mouse, gamepad = self._mirror.read() if self._mirror else (frozenset(), None, None)
        self.display.context.activate()
        if not session.begin_frame():
            self._stats.pause()
            return None
        if session.mask_changed:
            self._read_mask()
        time, period = session.time.value, session.frame.predicted_display_period / 1e9
        self._first_time = self._first_time or time
        self._time = (time - self._first_time) / 1e9
        self._refresh = refresh_period(period, self._refresh)
        self._stats.begin(self._time, self._refresh)
        head, self._seen_from = room.locate(), room.given_head
        left, right = self.controllers.read()
        events, session.events = tuple(session.events), []
        inputs = Inputs(
            *(self._time, period, head, room.eyes, left, right),
            *(mouse, keys, gamepad, events, True, room.boundary),
        )
        return inputs if session.focused else inputs.unfocused()

    def fresh_head(self) -> Pose | None:
        """The display time is the same, but it is nearer now and so is better predicted."""
        head = self._room.locate_head()
        if not (head.position_valid and head.orientation_valid):
            return None
        self._seen_from = self._room.given_head
        return head.pose

    def present(self, view: View) -> None:
        if not self.session.frame.should_render:
            self._stats.pause()
            self.session.end_empty_frame()
            return
        display, size = self.display, self._mirror.size if self._mirror else (0, 0)
        display.context.activate()
        with self._layer.picture(self._seen_from, view.eyes) as picture:
            display.draw_paced(view, picture, self._mask)
            if all(size) and not self._spectator.camera:
                display.renderer.show(picture, _straight_ahead(view.eyes[0].fov, size), size)
        self._stats.end()
        self._layer.end_frame()
        if self._mirror and all(size):
            if self._spectator.camera:  # only now, so that onlookers never keep the wearer waiting
                self._show_spectator(view, size)
            self._mirror.swap()

    def _show_spectator(self, view: View, size: tuple[int, int]) -> None:
        renderer, picture = self.display.renderer, self.display.picture
        used = min(size[0], picture.size[0]), min(size[1], picture.size[1])
        renderer.draw(self._spectator.follow(view, self._time, size), picture, used)
        renderer.show(picture, WHOLE, size)

    def _read_mask(self) -> None:
        self.session.mask_changed = False
        if self._mask:
            self._mask.reshape([hidden_triangles(self.session, eye) for eye in range(2)])


def _window(runtime: Runtime, visible: bool, version: tuple[int, int]) -> Window | None:
    """Runtimes want a window's context. Monado also takes one from EGL, with no screen."""
    try:
        return Window("Otolith: the wearer's view", _MIRROR_SIZE, visible=visible, version=version)
    except DeviceError:
        if sys.platform == "linux" and EGL in runtime.extensions:
            return None
        raise


def _straight_ahead(fov: Fov, window: tuple[int, int]) -> tuple[float, float, float, float]:
    """The largest part of the left eye's picture that has the window's shape and is centred."""
    aspect, across, up = window[0] / window[1], fov.right - fov.left, fov.top - fov.bottom
    half = _CLEAR_OF_MASK * min(-fov.left, fov.right, aspect * min(-fov.bottom, fov.top))
    left, bottom = (-half - fov.left) / across, (-half / aspect - fov.bottom) / up
    return left / 2, bottom, half / across, 2 * half / aspect / up
