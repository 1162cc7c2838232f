"""The scene: arrays of transforms with thin handles over them. Renderers only read it."""

from otolith.scene.animation import Playback
from otolith.scene.batch import Batch
from otolith.scene.deformers import Skin
from otolith.scene.effects import Effects
from otolith.scene.environment import Fog, Sky, Sun
from otolith.scene.light import Light
from otolith.scene.looks import Look
from otolith.scene.model import Model
from otolith.scene.node import Node
from otolith.scene.placement import RemovedNodeError
from otolith.scene.scene import Scene
from otolith.scene.survey import Appearance, Survey

__all__ = [
    "Appearance",
    "Batch",
    "Effects",
    "Fog",
    "Light",
    "Look",
    "Model",
    "Node",
    "Playback",
    "RemovedNodeError",
    "Scene",
    "Skin",
    "Sky",
    "Sun",
    "Survey",
]
