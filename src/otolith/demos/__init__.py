"""The shipped scenes. Each module's `build` returns an app, made with the public API alone."""

import importlib
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from otolith import App

Name = Literal["garden", "comfort", "playground", "dolphins"]


def build(name: Name) -> "App":
    app: App = importlib.import_module(f"otolith.demos.{name}").build()
    return app
