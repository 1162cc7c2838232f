"""The comfort audit: it measures what an app shows people, and finds what will make them ill."""

from otolith.audit.batch import audit_many
from otolith.audit.comparison import Comparison, compare
from otolith.audit.report import Finding, Report, Result, read_result
from otolith.audit.rules import RULES
from otolith.audit.single import assert_comfortable, audit

__all__ = [
    "RULES",
    "Comparison",
    "Finding",
    "Report",
    "Result",
    "assert_comfortable",
    "audit",
    "audit_many",
    "compare",
    "read_result",
]
