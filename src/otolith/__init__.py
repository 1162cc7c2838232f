"""Otolith, a VR engine for Python.

Names are imported when they are first used, so that `import otolith` costs next to nothing.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from otolith.app import App, Frame
    from otolith.app.server import Server
    from otolith.assets import (
        Map,
        Material,
        Mesh,
        Morph,
        Panorama,
        Shader,
        Texture,
        box,
        capsule,
        cone,
        cylinder,
        lathe,
        lines,
        plane,
        points,
        sphere,
    )
    from otolith.audio import Sound
    from otolith.devices import Desktop, Device, Headless, OpenXR
    from otolith.devices.browser import Browser, Visitor
    from otolith.errors import DeviceError, FileError, OtolithError
    from otolith.headset import Headset, Profile
    from otolith.inputs import Gamepad, HandJoints, Inputs, Mouse
    from otolith.player import Comfort
    from otolith.recording import Recording
    from otolith.scene import Batch, Light, Model, Node, Scene
    from otolith.scene.group import Group
    from otolith.spatial import Pose, Quat, Vec3

__all__ = [
    "App",
    "Batch",
    "Browser",
    "Comfort",
    "Desktop",
    "Device",
    "DeviceError",
    "FileError",
    "Frame",
    "Gamepad",
    "Group",
    "HandJoints",
    "Headless",
    "Headset",
    "Inputs",
    "Light",
    "Map",
    "Material",
    "Mesh",
    "Model",
    "Morph",
    "Mouse",
    "Node",
    "OpenXR",
    "OtolithError",
    "Panorama",
    "Pose",
    "Profile",
    "Quat",
    "Recording",
    "Scene",
    "Server",
    "Shader",
    "Sound",
    "Texture",
    "Vec3",
    "Visitor",
    "box",
    "capsule",
    "cone",
    "cylinder",
    "lathe",
    "lines",
    "plane",
    "points",
    "sphere",
]

# From the cheapest to import to the dearest.
_FOLDERS = (
    "errors",
    "spatial",
    "headset",
    "inputs",
    "assets",
    "scene",
    "scene.group",
    "player",
    "devices",
    "app",
    "audio",
    "recording",
    "devices.browser",
    "app.server",
)

if not TYPE_CHECKING:  # so that a type checker still reports a misspelt name

    def __getattr__(name):
        if name in __all__:
            for folder in _FOLDERS:
                if value := getattr(importlib.import_module(f"otolith.{folder}"), name, None):
                    globals()[name] = value
                    return value
        raise AttributeError(f"module 'otolith' has no attribute {name!r}")

    def __dir__():
        return __all__
