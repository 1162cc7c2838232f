"""The recording file: writing it, reading it back, and exporting it."""

from otolith.recording.export import inert
from otolith.recording.reader import Reader
from otolith.recording.tables import Recording, data_frame
from otolith.recording.values import to_json

__all__ = ["Reader", "Recording", "data_frame", "inert", "to_json"]
