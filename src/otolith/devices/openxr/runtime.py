"""The connection to a runtime, and the headset that it offers."""

from contextlib import ExitStack
from pathlib import Path
from typing import Any

import xr

from otolith.errors import DeviceError

OPENGL = "XR_KHR_opengl_enable"
EGL = "XR_MNDX_egl_enable"
DEPTH = "XR_KHR_composition_layer_depth"
HANDS = "XR_EXT_hand_tracking"
MASK = "XR_KHR_visibility_mask"
LOCAL_FLOOR = "XR_EXT_local_floor"

STEREO = xr.ViewConfigurationType.PRIMARY_STEREO


class Runtime:
    def __init__(self, manifest: Path, cleanup: ExitStack) -> None:
        try:
            offered = {
                each.extension_name.decode()
                for each in xr.enumerate_instance_extension_properties()
            }
            if OPENGL not in offered:
                raise DeviceError(
                    f"The active OpenXR runtime, {manifest}, does not support OpenGL. Make one "
                    "that does active, such as SteamVR, Meta Quest Link or Monado."
                )
            self.extensions = offered & {OPENGL, EGL, DEPTH, HANDS, LOCAL_FLOOR, MASK}
            about = xr.ApplicationInfo("Otolith", 1, "Otolith", 1, xr.XR_API_VERSION_1_0)
            self.instance = xr.create_instance(
                xr.InstanceCreateInfo(
                    application_info=about, enabled_extension_names=sorted(self.extensions)
                )
            )
        except xr.XrException as error:
            raise DeviceError(
                f"The active OpenXR runtime, {manifest}, did not start ({type(error).__name__}). "
                "Start its service or app, or make your headset's runtime the active one."
            ) from None
        cleanup.callback(xr.destroy_instance, self.instance)
        self.name = xr.get_instance_properties(self.instance).runtime_name.decode()
        try:
            self.system = xr.get_system(self.instance)
        except xr.XrException:
            raise DeviceError(
                f"The active OpenXR runtime, {self.name}, sees no headset. Connect it and wake it, "
                "or make your headset's own runtime the active one."
            ) from None
        self.headset_name = xr.get_system_properties(
            self.instance, self.system
        ).system_name.decode()

    def path(self, text: str) -> int:
        return int(xr.string_to_path(self.instance, text).value)

    def least_opengl(self) -> tuple[int, int]:
        """The specification requires this question before a session is made."""
        needs = xr.get_opengl_graphics_requirements_khr(self.instance, self.system)
        return needs.min_api_version_supported.major, needs.min_api_version_supported.minor

    def blend_mode(self) -> Any:
        """A headset with cameras may prefer to mix the real room in."""
        modes = list(xr.enumerate_environment_blend_modes(self.instance, self.system, STEREO))
        opaque = xr.EnvironmentBlendMode.OPAQUE
        return opaque if opaque in modes else xr.EnvironmentBlendMode(modes[0])

    def eye_size(self) -> tuple[int, int]:
        """The recommended pixels for one eye, less if two would not fit side by side."""
        views = xr.enumerate_view_configuration_views(self.instance, self.system, STEREO)
        limits = xr.get_system_properties(self.instance, self.system).graphics_properties
        width = max(view.recommended_image_rect_width for view in views)
        height = max(view.recommended_image_rect_height for view in views)
        widest, highest = limits.max_swapchain_image_width, limits.max_swapchain_image_height
        return min(width, widest // 2), min(height, highest)
