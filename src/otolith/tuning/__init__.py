"""Tunes any parameters by people's judgement."""

from otolith.tuning.background import BackgroundTuner
from otolith.tuning.files import load_values
from otolith.tuning.judgement import Candidate, Judgement
from otolith.tuning.parameter import Parameter
from otolith.tuning.tunable import Subject, Tunable
from otolith.tuning.tuner import Tuner

__all__ = [
    "BackgroundTuner",
    "Candidate",
    "Judgement",
    "Parameter",
    "Subject",
    "Tunable",
    "Tuner",
    "load_values",
]
