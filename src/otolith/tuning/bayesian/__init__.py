"""The default method: learn a model of people's taste, and show what it is hopeful about."""

from otolith.tuning.bayesian.method import Bayesian

__all__ = ["Bayesian"]
