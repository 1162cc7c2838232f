"""The studio's menu: a low bar of buttons, above which the sliders open. It decides nothing."""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING

import otolith as ot
from otolith.tuning.studio.moves import Outcome
from otolith.tuning.studio.sliders import Sliders, spaced
from otolith.tuning.tunable import Tunable
from otolith.ui import style

if TYPE_CHECKING:
    from otolith.tuning.studio.studio import Studio

# Low and to the left, where it hides little, but in both eyes' view and an arm's reach.
# In real metres.
_FROM_EYES = ot.Pose(rotation=ot.Quat.from_euler(yaw=20)) @ ot.Pose((0, -0.13, -0.75))
_STRAY = 0.7


class Menu:
    def __init__(self, tunable: Tunable, studio: "Studio") -> None:
        app, alone = tunable.app, len(tunable.subjects) == 1
        self._app, self._about = app, {it.name: it.about for it in tunable.parameters}
        # As fixtures, they outlive `scene.clear()`.
        self.bar = bar = app.ui.panel(width=0.46, text_size=0.0136, parent=app.player.room_node)
        above = app.ui.panel(width=0.46, text_size=0.0136, parent=bar, visible=False)
        for panel in bar, above:
            app.scene.fixture(panel)
        self.sliders = Sliders(above, tunable.parameters, studio)
        self._is_open = False
        self._seen_from: ot.Vec3 | None = None
        self._values: Mapping[str, float] | None = None

        bar.label(tunable.question, size=1.2)
        self._about_one = line = bar.columns()
        line.button("Thumbs up", partial(studio.rate, True))
        line.button("Thumbs down", partial(studio.rate, False))
        line.button("Skip" if alone else "Dismiss", studio.dismiss)
        self._opener = line.button("Parameters", self._open_or_close)
        line = bar.columns()
        line.button("Undo", studio.undo)
        line.button("Show best", studio.show_best)
        line.button("Export best", studio.export)
        self._export_one = line.button("Export this", partial(studio.export, False))
        self.message = bar.label("" if alone else "Point at one, or click on it.")
        self.status = bar.label("", color=style.FAINT)

    def follow(self, frame: ot.Frame) -> None:
        """It stays put in the room, until the player really moves away or recentres."""
        here = frame.inputs.head.pose.position
        strayed = self._seen_from is None or here.distance(self._seen_from) > _STRAY
        if strayed or any(event.kind == "recentered" for event in frame.inputs.events):
            self.come_to_player()

    def come_to_player(self) -> None:
        place = ot.Pose(_FROM_EYES.position * self._app.player.scale, _FROM_EYES.rotation)
        self.bar.world_pose = self._app.player.head.upright() @ place
        self._seen_from = self._app.frame.inputs.head.pose.position if self._app.frame else None

    def show_values(self, values: Mapping[str, float] | None) -> None:
        """Those of the selected subject, if there is one."""
        self._values = values
        self._about_one.enabled = self._export_one.enabled = bool(values)
        self.sliders.panel.visible = self._is_open and bool(values)
        if values and self._is_open:
            self.sliders.show_values(values)

    def show_outcome(self, outcome: Outcome) -> None:
        self.sliders.show_locks(outcome.locked)
        status = f"{outcome.rated} rated, {len(outcome.locked)} of {len(self._about)} locked."
        matters = ", ".join(map(spaced, outcome.matters))
        self.status.text = status + f" What matters most: {matters}." * bool(matters)
        self.message.text = outcome.message or self.message.text

    def explain(self, name: str) -> None:
        self.message.text = self._about[name]

    def _open_or_close(self) -> None:
        self._is_open = not self._is_open
        self._opener.light(self._is_open)
        self.show_values(self._values)
