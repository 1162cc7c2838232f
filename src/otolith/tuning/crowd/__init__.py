"""Studies in which many visitors rate candidates, in VR and on monitors."""

from otolith.errors import import_extra

import_extra("sqlalchemy", extra="crowd", needed_for="A crowd study")

# ruff: noqa: E402
from otolith.tuning.crowd.database import StorageError
from otolith.tuning.crowd.page import report
from otolith.tuning.crowd.results import Rating, Results
from otolith.tuning.crowd.server import CrowdServer
from otolith.tuning.crowd.study import CrowdStudy, RefusedError, Ticket

__all__ = [
    "CrowdServer",
    "CrowdStudy",
    "Rating",
    "RefusedError",
    "Results",
    "StorageError",
    "Ticket",
    "report",
]
