"""Self-contained HTML pages, with plots: what the audit's and the studies' reports are built on."""

from otolith.reports.pages import render
from otolith.reports.plots import COLORS, plot

__all__ = ["COLORS", "plot", "render"]
