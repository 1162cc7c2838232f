"""The 33 parameters that make one dolphin differ from another.

Henshall, Teahan and ap Cenydd name a few of theirs, and give the ranges and steps of
`default_speed` and `barrel_roll_chance`. The rest are this project's own.
"""

from typing import NamedTuple

import numpy as np


class Trait(NamedTuple):
    name: str
    low: float
    high: float
    step: float
    default: float
    about: str
    group: str = ""


_GROUPS = {
    "Speed": (
        Trait("default_speed", 0, 5, 0.01, 1.2, "The slowest that it swims, in m/s"),
        Trait("sprint_speed", 0.5, 5, 0.05, 2.2, "The m/s that a sprint adds"),
        Trait("sprint_chance", 0, 1, 0.01, 0.3, "The share of its targets that it sprints to"),
        Trait("acceleration", 0.2, 6, 0.05, 1.6, "How fast it gains speed, in m/s²"),
        Trait("braking", 0.2, 6, 0.05, 1.0, "How fast it loses speed, in m/s²"),
    ),
    "Turning": (
        Trait("turn_rate", 25, 200, 1, 60, "Its fastest turn, in degrees a second"),
        Trait("steepness", 5, 60, 1, 35, "Its steepest climb or dive, in degrees"),
        Trait("banking", 0, 80, 1, 28, "How far it leans into a hard turn, in degrees"),
        Trait("body_curve", 0, 1.5, 0.01, 0.9, "How much its body curves along its path"),
    ),
    "Stroke": (
        Trait("stride", 0.3, 2, 0.01, 0.95, "Body lengths for each beat: fewer is a faster beat"),
        Trait("tail_sweep", 0.02, 0.18, 0.005, 0.1, "The tail's rise and fall, in body lengths"),
        Trait("wave_lag", 40, 400, 5, 200, "Degrees by which the tail's beat trails the nose's"),
        Trait("flexibility", 0, 1, 0.01, 0.4, "At 0 only the tail bends, and at 1 the whole back"),
        Trait("fluke_angle", 0, 50, 1, 22, "How far the flukes tilt in mid-stroke, in degrees"),
        Trait("head_nod", 0, 0.6, 0.01, 0.1, "The head's rise and fall, as a share of the tail's"),
        Trait("gliding", 0, 0.8, 0.01, 0.2, "The share of the time that it coasts"),
    ),
    "Tricks": (
        Trait("flipper_steering", 0, 50, 1, 25, "How far its flippers twist to steer, in degrees"),
        Trait("flipper_paddling", 0, 35, 1, 8, "How far its flippers flap, in degrees"),
        Trait("barrel_roll_chance", 100, 1500, 1, 800, "One chance in so many, 30 times a second"),
        Trait("barrel_roll_speed", 60, 540, 5, 150, "How fast it rolls, in degrees a second"),
    ),
    "Targets": (
        Trait("target_distance", 2, 16, 0.1, 9, "How far off its next target is, in metres"),
        Trait(
            "target_height", 0, 1, 0.01, 0.3, "Where it likes to be, from the floor to the surface"
        ),
        Trait("wandering", 0, 1, 0.01, 0.2, "How much it strays on the way"),
        Trait("sociability", 0, 1, 0.01, 0.35, "How often it chooses to swim beside another"),
        Trait("spacing", 1, 4, 0.05, 1.8, "The metres that it keeps from the others"),
    ),
    "Voice": (
        Trait("chattiness", 0, 30, 0.5, 6, "Calls in a minute"),
        Trait("chatter_pitch", 0.5, 1.6, 0.01, 1, "The pitch of its calls: 0.5 is an octave down"),
        Trait("whistling", 0, 1, 0.01, 0.5, "The share of its calls that are whistles, not clicks"),
        Trait("jaw_opening", 0, 30, 1, 14, "How wide its mouth opens to call, in degrees"),
    ),
    "You": (
        Trait("friendliness", 0, 1, 0.01, 0.4, "How often it chooses to visit you"),
        Trait("faithfulness", 1, 30, 0.5, 7, "How long a visit lasts, in seconds"),
        Trait("personal_space", 0.8, 4, 0.05, 1.4, "How near it comes, in metres"),
        Trait("eye_contact", 0, 1, 0.01, 0.7, "How far it turns its head to look at you"),
    ),
}

TRAITS = {it.name: it._replace(group=group) for group, traits in _GROUPS.items() for it in traits}
RECORD = np.dtype([(name, "f8") for name in TRAITS])
