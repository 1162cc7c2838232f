"""An OpenGL context, from a window or from no screen at all."""

import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import Any, Protocol, TypeVar, runtime_checkable

import moderngl

from otolith.assets.background import in_background
from otolith.errors import DeviceError
from otolith.render.gl import Functions

T = TypeVar("T")

_thread = threading.local()  # OpenGL keeps a current context for each thread; this mirrors it

_REMEDY = (
    "Install or update the graphics driver"
    + (" (on Debian or Ubuntu: apt install libegl1 libgl1-mesa-dri)" * (sys.platform == "linux"))
    + ", or run without a picture: ot.Headless(render=False)."
)


class Native(Protocol):
    """The platform's context, as moderngl wants it. Entering makes it current."""

    def load_opengl_function(self, name: str) -> int: ...
    def __enter__(self) -> object: ...
    def __exit__(self, *exception: object) -> object: ...
    def release(self) -> None: ...


@runtime_checkable
class Sharing(Protocol):
    def twin(self) -> Native:
        """A further context that shares this one's programs."""


class Context:
    """Several can live in one thread, so call `activate` before each run of drawing."""

    def __init__(self, native: Native | None = None) -> None:
        """Adopt a window's context or, with none, make one that needs no screen."""
        _deactivate()
        settings: dict[str, Any] = {"standalone": True}
        if native:
            native.__enter__()
            settings["context"] = native
        elif sys.platform == "linux":
            settings.update(backend="egl", libgl="libEGL.so.1", libegl="libEGL.so.1")
        try:
            self.mgl = moderngl.create_context(require=410, **settings)
        except Exception as error:  # glcontext raises nothing more exact
            raise DeviceError(f"OpenGL 4.1 is not available ({error}). {_REMEDY}") from None
        self._native: Native = native or self.mgl.mglo._context
        _thread.current = self
        self.gl = Functions(self._native.load_opengl_function)
        self._twin = native.twin() if isinstance(native, Sharing) else None
        self._aside: Future[Any] | None = None

    @property
    def description(self) -> str:
        return f"OpenGL {self.mgl.info['GL_VERSION']} on {self.mgl.info['GL_RENDERER']}"

    @property
    def is_software(self) -> bool:
        name = self.mgl.info["GL_RENDERER"].lower()
        return any(
            it in name for it in ("llvmpipe", "softpipe", "swiftshader", "basic render", "software")
        )

    @property
    def has_clip_control(self) -> bool:
        return self.mgl.version_code >= 450 or "GL_ARB_clip_control" in self.mgl.extensions

    def activate(self) -> None:
        if getattr(_thread, "current", None) is not self:
            _deactivate()  # GLX and EGL each refuse to take over from the other
            self._native.__enter__()
            _thread.current = self

    def aside(self, work: Callable[[Functions], T]) -> Future[T] | None:
        """Do some work on another thread, in a twin context. None if there is no twin."""
        if not (twin := self._twin):
            return None

        def run() -> T:
            with twin:
                api = Functions(twin.load_opengl_function)
                result = work(api)
                api.Finish()  # only then may another context use what was made
                return result

        self._aside = future = in_background(run, after=self._aside)
        return future

    def close(self) -> None:
        """Destroy the context, and with it everything that was made in it."""
        wait([self._aside] if self._aside else [])
        self.activate()
        self.gl.Finish()
        _deactivate()
        if self._twin:
            self._twin.release()
        self._native.release()


def _deactivate() -> None:
    if current := getattr(_thread, "current", None):
        current._native.__exit__(None, None, None)
        _thread.current = None
