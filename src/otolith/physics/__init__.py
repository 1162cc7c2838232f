"""Steppers for dynamics of your own, and Rapier behind the engine's own types.

Rapier is imported only once a scene has something solid, and none of its types leaves this folder.
It panics on bad indices and loses NaN bodies without a word, so every value is checked before it
gets here.
"""

from otolith.physics.steppers import Derivative, euler, rk4

__all__ = ["Derivative", "euler", "rk4"]
