"""Using each feature once, in a scene that is thrown away, before a person's session starts.

That imports its libraries and loads its kernels, which would otherwise drop several frames at its
first real use, or seconds' worth when they have yet to be compiled.
"""

import functools
import importlib

from PIL import Image

from otolith.assets import box, plane
from otolith.audio import Audio
from otolith.interaction import Hands
from otolith.interaction.water import Water
from otolith.player import Comfort, PlayerMotion
from otolith.scene import Scene
from otolith.scene.group import Group

_MODULES = (
    *("app.recorder", "app.tasks", "interaction.grip", "interaction.reach"),
    *("physics.gap", "player.avatar", "scene.arrival", "assets.radiance"),
)


@functools.cache
def rehearse() -> None:
    for name in _MODULES:
        importlib.import_module(f"otolith.{name}")
    Image.preinit()
    scene = Scene()
    Group([scene.add(plane(), solid=True)])
    scene.physics.hinge(scene.add(box(), mass=1))
    Water(
        scene, Hands(scene, PlayerMotion(scene, Comfort())), 1, (0, 0, 0),
        depth=1, spacing=0.5, wave_speed=1, damping=1, color="white",
    )  # fmt: skip
    scene.advance(0.02)
    Audio(scene).prepare()
