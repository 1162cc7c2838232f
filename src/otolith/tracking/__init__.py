"""Poses from outside a headset's runtime: fused, predicted, bridged, spoiled or read from files."""

import importlib
from typing import TYPE_CHECKING

from otolith.tracking.faults import Faults
from otolith.tracking.motion import CONVENTIONS, Convention, Motion, Track, read_motion
from otolith.tracking.neck import NECK_TO_EYES as NECK_TO_EYES
from otolith.tracking.neck import NeckModel
from otolith.tracking.source import PoseSource

__all__ = [
    "CONVENTIONS",
    "Convention",
    "Faults",
    "Fusion",
    "Motion",
    "NeckModel",
    "PoseSource",
    "Predictor",
    "Track",
    "Tracker",
    "read_motion",
]

if TYPE_CHECKING:
    from otolith.tracking.fusion import Fusion
    from otolith.tracking.prediction import Predictor
    from otolith.tracking.tracker import Tracker
else:
    _FILTERS = {"Fusion": "fusion", "Predictor": "prediction", "Tracker": "tracker"}

    def __getattr__(name):
        """Importing a filter loads its kernels, so that making one never stalls a frame. A script
        that imports none does not pay for them."""
        if name not in _FILTERS:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(importlib.import_module(f"{__name__}.{_FILTERS[name]}"), name)
