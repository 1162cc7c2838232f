"""What `app.menu` is: the pause menu, where players look after their own comfort."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from otolith.assets import Material, sphere
from otolith.inputs import Inputs
from otolith.player.comfort import CHOICES, PRESETS
from otolith.settings import Spelt
from otolith.spatial import Pose
from otolith.ui.interface import Interface

if TYPE_CHECKING:
    from otolith.ui.controls import Field
    from otolith.ui.panel import Panel
    from otolith.ui.stack import Stack

DISTANCE = 1.5
ORDER = 250  # over the fade, so that it can be used from out of bounds
_SHADE = Material("black", opacity=0.97, unlit=True, double_sided=True)

# For each setting: its label and, for a slider, its ends and step.
_PAGES: dict[str, dict[str, tuple[Any, ...]]] = {
    "Body": {
        "posture": ("Posture",),
        "seated": ("When seated",),
        "walls": ("Walls",),
        "stair_smoothing": ("Stair easing", 0, 0.5, 0.02),
    },
    "Moving": {
        "move": ("Move by",),
        "steer": ("Steer with",),
        "speed": ("Speed, m/s", 0.4, 5, 0.1),
        "strafe": ("Move sideways",),
        "transition": ("Teleport by",),
    },
    "Turning": {
        "turn": ("Turn by",),
        "snap_angle": ("Snap, °", 15, 90, 5),
        "turn_speed": ("Speed, °/s", 20, 240, 10),
        "aim": ("Mouse aim",),
    },
    "View": {"vignette": ("Vignette", 0, 1, 0.1), "intensity": ("Effects", 0, 1, 0.05)},
}


class Menu(Spelt):
    """The menu button, Escape or a gamepad's Start opens it. The app is paused until it closes."""

    def __init__(self, interface: Interface, quit: Callable[[], None]) -> None:
        self.enabled = True
        """Whether the player can open it."""
        self.frame_times = False
        """Whether frame times are shown. The menu has a switch for it."""
        self.is_open = False
        self.fields: dict[str, Field[Any]] = {}
        self._interface, self._quit = interface, quit
        self._comfort = interface.player.comfort
        self._panel: Panel | None = None
        self._ranges: dict[str, tuple[float, float]] = {}
        self._held, self._shown = False, -1

    def open(self) -> None:
        player, scene = self._interface.player, self._interface.scene
        panel, facing = self.prepare(), player.stance.head.upright()
        panel.pose, panel.visible = facing @ Pose((0, 0.3, -DISTANCE)), True
        looking = player.rig.to_world(facing)
        # It is drawn over whatever is nearer, and the eyes would disagree about which is in front.
        self._shade.visible = bool(
            scene.pick(looking.position, looking.forward, DISTANCE * player.rig.scale)
        )
        self.fields["frame_times"].value = self.frame_times
        self.is_open, self._interface.modal = True, panel

    def close(self) -> None:
        if self._panel:
            self._panel.visible = False
        self.is_open, self._interface.modal = False, None

    def update(self, inputs: Inputs) -> None:
        was_held, self._held = self._held, _asks_for_menu(inputs)
        if self._held and not was_held and (self.enabled or self.is_open):
            self.close() if self.is_open else self.open()
        if self.is_open and self._shown != self._comfort.revision:
            self._show_settings()

    def prepare(self) -> "Panel":
        if self._panel is None:
            self._panel = self._build()
        return self._panel

    def _build(self) -> "Panel":
        interface, player = self._interface, self._interface.player
        panel = interface.panel(
            width=1.1,
            text_size=0.036,
            parent=player.room_node(),
            overlay=True,
            order=ORDER,
            visible=False,
        )
        self._shade = interface.scene.add(
            sphere(2 * DISTANCE), material=_SHADE, parent=panel, order=ORDER - 1, name="shade"
        )
        interface.scene.fixture(self._shade)
        top = panel.columns()
        for text, action in (
            ("Resume", self.close),
            ("Recentre", player.recenter),
            ("Quit", self._quit),
        ):
            top.button(text, action)
        self.fields["preset"] = panel.choice("Preset", list(PRESETS), on_change=self._use_preset)
        pages: dict[str, Stack] = {}

        def turn_to(title: str) -> None:
            for each, page in pages.items():
                page.visible = each == title

        self.fields["page"] = panel.choice("", list(_PAGES), "Body", turn_to)
        for title, settings in _PAGES.items():
            pages[title] = panel.section()
            for name, (label, *scale) in settings.items():
                self.fields[name] = self._add_field(pages[title], name, label, scale)
        self.fields["frame_times"] = pages["View"].toggle(
            "Frame times", False, partial(setattr, self, "frame_times")
        )
        panel.lay_out()
        turn_to("Body")
        return interface.scene.fixture(panel)

    def _add_field(self, page: "Stack", name: str, label: str, scale: list[float]) -> "Field[Any]":
        def choose(value: object) -> None:
            self._comfort.choose(
                **{name: value.replace(" ", "_") if isinstance(value, str) else value}
            )

        if name in CHOICES:
            return page.choice(
                label, [it.replace("_", " ") for it in CHOICES[name]], on_change=choose
            )
        if not scale:
            return page.toggle(label, on_change=choose)
        low, high, step = scale
        self._ranges[name] = low, high
        return page.slider(label, low, high, on_change=choose, step=step)

    def _use_preset(self, name: str) -> None:
        self._comfort.choose(
            **{it: value for it, value in PRESETS[name].items() if it not in self._comfort.pinned}
        )

    def _show_settings(self) -> None:
        comfort, self._shown = self._comfort, self._comfort.revision
        for name in (name for page in _PAGES.values() for name in page):
            field, value = self.fields[name], getattr(comfort, name)
            if name in self._ranges:
                value = min(max(value, self._ranges[name][0]), self._ranges[name][1])
            field.value = value.replace("_", " ") if isinstance(value, str) else value
            field.enabled = name not in comfort.pinned
        matching = (
            it
            for it, values in PRESETS.items()
            if all(getattr(comfort, name) == values[name] for name in values)
        )
        self.fields["preset"].value = next(matching, None)


def _asks_for_menu(inputs: Inputs) -> bool:
    by_hand = "menu" in inputs.left.buttons or "menu" in inputs.right.buttons
    by_gamepad = inputs.gamepad is not None and "start" in inputs.gamepad.buttons
    return by_hand or by_gamepad or "escape" in inputs.keys
