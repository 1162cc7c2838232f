"""The person in the scene. Locomotion proposes, and one body decides and moves the rig."""

from otolith.player.body import Bump
from otolith.player.comfort import Comfort
from otolith.player.hand import PlayerHand
from otolith.player.motion import PlayerMotion
from otolith.player.player import Player
from otolith.player.transitions import Transition
from otolith.player.veils import openness

__all__ = ["Bump", "Comfort", "Player", "PlayerHand", "PlayerMotion", "Transition", "openness"]
