"""The images that the runtime's compositor is given: both eyes side by side, with their depth."""

import ctypes
import math
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import xr

from otolith.devices.openxr.calls import write_pose
from otolith.devices.openxr.runtime import DEPTH, Runtime
from otolith.devices.openxr.session import Session
from otolith.errors import DeviceError
from otolith.headset import NEAR, Eye
from otolith.render import Context, Picture, gl
from otolith.spatial import Pose

# Shaders write linear light. An sRGB image encodes it and the runtime decodes it; any other format
# is taken as linear. Either way the grey is the same. These are in order of quality for the bytes.
COLOR_FORMATS = (gl.SRGB8_ALPHA8, gl.RGBA16F, gl.RGBA16, gl.RGB10_A2, gl.RGBA8)

Usage = xr.SwapchainUsageFlags

_TIMED_OUT = int(xr.Result.TIMEOUT_EXPIRED)


class Layer:
    def __init__(
        self, runtime: Runtime, session: Session, room: Any, context: Context, cleanup: ExitStack
    ) -> None:
        offered = list(xr.enumerate_swapchain_formats(session.handle))
        usable = [each for each in COLOR_FORMATS if each in offered]
        if not usable:
            formats = ", ".join(map(hex, offered))
            raise DeviceError(f"{runtime.name} offers no RGBA image format, only {formats}.")
        width, height = runtime.eye_size()
        self.size, self.storage = (2 * width, height), usable[0]
        self._used, self._room = self.size, room
        self._eyes: tuple[Eye, ...] = ()
        color_usage = Usage.COLOR_ATTACHMENT_BIT | Usage.SAMPLED_BIT | Usage.TRANSFER_DST_BIT
        self._color = _Swapchain(session, self.size, self.storage, color_usage, cleanup)
        self._pictures = [
            Picture(context, self.size, self.storage, it) for it in self._color.images
        ]
        self._depth, self._attached = None, dict[Picture, int]()
        if DEPTH in runtime.extensions and gl.DEPTH_COMPONENT32F in offered:
            usage = Usage.DEPTH_STENCIL_ATTACHMENT_BIT | Usage.TRANSFER_DST_BIT
            self._depth = _Swapchain(session, self.size, gl.DEPTH_COMPONENT32F, usage, cleanup)
        cleanup.callback(context.gl.Finish)  # before images are destroyed, all drawing must be done

        # Depth is reversed, so its least value is the far one.
        self._depths = [
            xr.CompositionLayerDepthInfoKHR(self._depth.half(eye), 0.0, 1.0, math.inf, NEAR)
            if self._depth
            else None
            for eye in range(2)
        ]
        self._views = (xr.CompositionLayerProjectionView * 2)(
            *(
                xr.CompositionLayerProjectionView(sub_image=self._color.half(eye), next=depth)
                for eye, depth in enumerate(self._depths)
            )
        )
        self._layer = xr.CompositionLayerProjection(space=room, views=self._views)
        self._poses = [view.pose for view in self._views]
        self.end_frame = session.frame_ender(self._layer)

    @contextmanager
    def picture(self, room_from_head: Pose, eyes: tuple[Eye, ...]) -> Iterator[Picture]:
        """The next image to draw into, which the compositor is told was seen from these eyes."""
        self._layer.space = self._room
        for pose, (head_from_eye, _) in zip(self._poses, eyes, strict=True):
            write_pose(pose, room_from_head @ head_from_eye)
        if eyes is not self._eyes:
            self._eyes = eyes
            for view, (_, fov) in zip(self._views, eyes, strict=True):
                view.fov = xr.Fovf(*map(math.atan, (fov.left, fov.right, fov.top, fov.bottom)))
        picture = self._pictures[self._color.acquire()]
        if self._depth:
            depth = self._depth.images[self._depth.acquire()]
            if self._attached.get(picture) != depth:  # the two swapchains mostly keep in step
                self._attached[picture] = depth
                picture.attach_depth(depth)
        try:
            yield picture
            if picture.used != self._used:
                self._use(picture.used)
        finally:
            if self._depth:
                self._depth.release()
            self._color.release()

    def _use(self, size: tuple[int, int]) -> None:
        """The field of view stays as it is, so the compositor stretches these pixels over it."""
        self._used = size
        for eye, (view, depth) in enumerate(zip(self._views, self._depths, strict=True)):
            for each in filter(None, (view, depth)):
                each.sub_image.image_rect = _half(size, eye)


def _half(size: tuple[int, int], eye: int) -> Any:
    width, height = size[0] // 2, size[1]
    return xr.Rect2Di(xr.Offset2Di(eye * width, 0), xr.Extent2Di(width, height))


class _Swapchain:
    def __init__(
        self, session: Session, size: tuple[int, int], storage: int, usage: Any, cleanup: ExitStack
    ) -> None:
        self._size = width, height = size
        info = xr.SwapchainCreateInfo(
            usage_flags=usage, format=storage, width=width, height=height,
            sample_count=1, face_count=1, array_size=1, mip_count=1,
        )  # fmt: skip
        self._handle = xr.create_swapchain(session.handle, info)
        cleanup.callback(xr.destroy_swapchain, self._handle)
        images = xr.enumerate_swapchain_images(self._handle, xr.SwapchainImageOpenGLKHR)
        self.images: list[int] = [each.image for each in images]
        self._index, patience = ctypes.c_uint32(), xr.SwapchainImageWaitInfo(xr.INFINITE_DURATION)
        self._acquire = session.bind(
            "xrAcquireSwapchainImage", self._handle, None, ctypes.pointer(self._index)
        )
        self._wait = session.bind("xrWaitSwapchainImage", self._handle, patience)
        self.release = session.bind("xrReleaseSwapchainImage", self._handle, None)

    def half(self, eye: int) -> Any:
        return xr.SwapchainSubImage(self._handle, _half(self._size, eye))

    def acquire(self) -> int:
        self._acquire()
        while self._wait() == _TIMED_OUT:  # a success, after which it is still not ours
            pass
        return self._index.value
