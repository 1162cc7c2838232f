"""What the engine itself puts in view: the simulator's keys, frame times, and an app's error."""

import traceback
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from otolith.inputs import Inputs
from otolith.spatial import Pose
from otolith.ui.interface import Interface
from otolith.ui.menu import DISTANCE, ORDER

if TYPE_CHECKING:
    from otolith.ui.displays import Label
    from otolith.ui.panel import Panel

_ENGINE = Path(__file__).parent.parent
_LEVELS = 4
_KEYS_WIDTH = 1.08


class Notices:
    def __init__(self, interface: Interface) -> None:
        self._interface = interface
        self._keys: Panel | None = None
        self._times: tuple[Panel, Label] | None = None
        self._eyes: object = None
        self._asked = False

    def list_keys(self, controls: Sequence[tuple[str, str]] | None) -> None:
        if self._keys:
            self._keys.remove()
        self._keys = self._eyes = None
        if controls:
            self._keys = _on_head(self._interface, _KEYS_WIDTH, 0.04, (0, 0, -DISTANCE))
            self._keys.opacity, self._keys.visible = 0.9, False  # until it has been placed
            self._keys.label("\n".join(f"{keys}:  {meaning}" for keys, meaning in controls))

    def update(self, inputs: Inputs, times: str | None) -> None:
        if self._keys:
            asked, self._asked = self._asked, "f1" in inputs.keys
            self._keys.visible ^= self._asked and not asked
            if inputs.eyes is not self._eyes:  # keep to the top left corner of what both eyes see
                self._keys.visible |= self._eyes is None
                self._eyes, fov = inputs.eyes, inputs.eyes[-1].fov
                left, top = (fov.left + 0.03) * DISTANCE, (min(fov.top, 0.7) - 0.03) * DISTANCE
                self._keys.position = left + _KEYS_WIDTH / 2, top, -DISTANCE
        if times is not None or self._times:
            panel, label = self.prepare()
            panel.visible, label.text = times is not None, times or ""

    def prepare(self) -> tuple["Panel", "Label"]:
        if self._times is None:
            panel = _on_head(self._interface, 0.9, 0.03, (0, -0.5, -DISTANCE))
            self._times, panel.visible = (panel, panel.label("", align="center")), False
        return self._times


def error_panel(interface: Interface, error: Exception, seconds: float) -> "Panel":
    """It stands in the room, in front of wherever the player was looking."""
    from otolith.ui.style import FAINT

    panel = interface.panel(
        width=1.3,
        text_size=0.032,
        parent=interface.player.room_node(),
        overlay=True,
        order=ORDER + 20,
    )
    panel.pose = interface.player.stance.head.upright() @ Pose((0, 0.35, -DISTANCE))
    panel.label(f"{type(error).__name__}: {error}"[:500], size=1.2, color="#ff9d8f")
    levels = traceback.extract_tb(error.__traceback__)
    own = [it for it in levels if not Path(it.filename).is_relative_to(_ENGINE)]
    for level in own[-_LEVELS:]:
        panel.label(
            f"{Path(level.filename).name}, line {level.lineno}, in {level.name}", color=FAINT
        )
        panel.label(f"    {level.line or ''}"[:200])
    panel.label(
        f"The terminal has it all. Pull a trigger or press Escape to quit, or wait {seconds:g} s.",
        color=FAINT,
    )
    panel.lay_out()
    return panel


def _on_head(
    interface: Interface, width: float, text_size: float, position: tuple[float, float, float]
) -> "Panel":
    panel = interface.panel(
        width=width,
        text_size=text_size,
        parent=interface.player.head_node(),
        position=position,
        overlay=True,
        order=ORDER - 10,
    )
    interface.ignore(panel)
    return interface.scene.fixture(panel)
