"""The recording file: writing it, reading it back, and exporting it."""

from otolith.recording.reader import Reader
from otolith.recording.tables import Recording

__all__ = ["Reader", "Recording"]
