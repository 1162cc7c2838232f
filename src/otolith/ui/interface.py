"""What `app.ui` is."""

import math
import os
from typing import TYPE_CHECKING, Literal, Unpack

from otolith.inputs import Inputs
from otolith.interaction import Hands
from otolith.player import PlayerMotion
from otolith.scene import Node, Scene
from otolith.scene.scene import NodeOptions
from otolith.spatial import Pose, Quat, number
from otolith.ui.pointer import Pointer

if TYPE_CHECKING:
    from otolith.ui.panel import Panel
    from otolith.ui.text import Text, Typeface


class Interface:
    def __init__(self, scene: Scene, player: PlayerMotion, hands: Hands) -> None:
        self.scene, self.player, self._hands = scene, player, hands
        self.untidy: dict[Panel, None] = {}
        self.modal: Panel | None = None
        """While there is one, no other panel can be worked."""
        self.aimed_distance: float | None = None
        """To the panel that a mouse or a gamepad is aiming at."""
        self._typefaces: dict[object, Typeface] = {}
        self._panels: list[Panel] = []
        self._signs: dict[Node, float | None] = {}
        self._pointers = [Pointer(player, hand.place.vibrate) for hand in hands]
        self._aim = Pointer(player, None)

    def text(
        self,
        text: object,
        *,
        size: float = 0.1,
        degrees: float | None = None,
        width: float | None = None,
        align: Literal["left", "center", "right"] = "center",
        face_player: bool = False,
        outline: bool = False,
        font: str | os.PathLike[str] | None = None,
        **options: Unpack[NodeOptions],
    ) -> "Text":
        """Add text whose em is `size` metres, and that wraps at `width` metres.

        With `degrees` it faces the player, and is scaled to look that large from any distance.
        A black `outline` keeps it legible on anything. `font` is a TrueType or OpenType file.
        """
        from otolith.ui.text import Text, Typeface

        angle = None if degrees is None else math.radians(number(degrees, "degrees", 0.01, 90))
        if font not in self._typefaces:
            self._typefaces[font] = Typeface(font)
        with self.scene.making(Text, f"text {str(text)[:20]!r}", options) as node:
            node.set_up(self._typefaces[font], text, size, width, align)
            if outline:
                node.material = self._typefaces[font].outlined
        if angle or face_player:
            self._signs[node] = angle and 2 * math.tan(angle / 2) / size
        return node

    def panel(
        self,
        title: object = None,
        *,
        width: float = 0.7,
        text_size: float = 0.032,
        **options: Unpack[NodeOptions],
    ) -> "Panel":
        """Add a panel. By default it stands 1.5 m ahead of where the player starts."""
        from otolith.ui.panel import Panel

        if "parent" not in options:
            options.setdefault("position", (0, 1.8, -1.5))
        with self.scene.making(Panel, f"panel {title!r}", options) as panel:
            panel.order = options.get("order", 0)
            panel.set_up(self, width, text_size)
        if title is not None:
            panel.label(title, size=1.3)
        self._panels.append(panel)
        return panel

    @property
    def dragging(self) -> bool:
        """Whether a slider is being held."""
        return any(pointer.dragging for pointer in (*self._pointers, self._aim))

    # The rest is for the engine.

    def ignore(self, panel: "Panel") -> None:
        """Let rays pass through a panel that only shows something."""
        self._panels.remove(panel)

    @property
    def workable(self) -> list["Panel"]:
        """The panels that could be worked now."""
        return [self.modal] if self.modal else [it for it in self._panels if it.shown]

    def work(self, inputs: Inputs) -> None:
        """Let the hands and the aim work the panels."""
        if self.aimed_distance is not None:
            self.aimed_distance, self._hands.right.on_panel = None, False
        if not self._panels:
            return
        if self.untidy:
            self._tidy()
        self._panels = [panel for panel in self._panels if not panel.removed]
        aiming = self.player.mover.aiming.active
        free = [hand for hand in self._hands if hand.place.tracked and not (hand.held or aiming)]
        faces = [panel.face for panel in self.workable] if free or aiming else []
        for hand, pointer in zip(self._hands, self._pointers, strict=True):
            if faces and hand in free:
                spot = pointer.update(faces, hand.place.aim, hand.place.tip, hand.pressing)
                hand.on_panel, hand.pointed_at = bool(spot), spot.point if spot else None
                if spot:  # a listener may have run
                    faces = [face for face in faces if not face.panel.removed]
            else:
                pointer.rest()
        if faces and aiming:
            pressing = inputs.holds("mouse.left") or inputs.holds("gamepad.a")
            spot = self._aim.update(faces, self.player.aim, None, pressing)
            self.aimed_distance = spot.distance if spot else None
            self._hands.right.on_panel = bool(spot)
        else:
            self._aim.rest()

    def finish(self) -> None:
        if self.untidy:
            self._tidy()
        if self._signs:
            self._signs = {node: size for node, size in self._signs.items() if not node.removed}
            head = self.player.head.position
            for node, per_metre in self._signs.items():
                if any(away := node.world_position - head):
                    node.world_pose = Pose(head + away, Quat.facing(away))
                    if per_metre:
                        inherited = (
                            math.hypot(*node.parent.world_matrix[:3, 0]) if node.parent else 1.0
                        )
                        node.scale = per_metre * away.length / (inherited or 1.0)

    def _tidy(self) -> None:
        for panel in list(self.untidy):
            panel.lay_out()
