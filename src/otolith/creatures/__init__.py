"""Generated animals, and the steering and swimming that they are made from."""

from otolith.creatures.agents import Agents
from otolith.creatures.bodies import Bodies
from otolith.creatures.dolphin.pod import Dolphin, Pod
from otolith.creatures.dolphin.traits import TRAITS
from otolith.creatures.pool import Pool
from otolith.creatures.school import School
from otolith.creatures.spine import Limb, Spine

__all__ = ["TRAITS", "Agents", "Bodies", "Dolphin", "Limb", "Pod", "Pool", "School", "Spine"]
