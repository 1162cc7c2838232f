"""Tuning from inside VR, by one person in one sitting."""

from otolith.tuning.studio.studio import Studio

__all__ = ["Studio"]
