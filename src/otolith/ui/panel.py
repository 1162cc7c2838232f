"""A flat board of widgets that lays itself out."""

from typing import TYPE_CHECKING

from otolith.assets import ColorLike, Material
from otolith.scene import Node
from otolith.spatial import positive
from otolith.ui import style
from otolith.ui.face import Face
from otolith.ui.stack import Holder, Stack
from otolith.ui.text.node import Align, Text
from otolith.ui.widget import Target, put

if TYPE_CHECKING:
    from otolith.ui.interface import Interface

_TEXT_LAYER = 4


class Panel(Node, Holder):
    """It faces +Z. Its origin is the middle of its top edge, so it grows downward."""

    __slots__ = (
        "_back",
        "_content",
        "_face",
        "_interface",
        "_sheet",
        "_size",
        "_targets",
        "_width",
    )

    def set_up(self, interface: "Interface", width: float, text_size: float) -> None:
        self._interface = interface
        self._width = positive(width, "width") / positive(text_size, "text_size")
        self._size = text_size
        self._face: Face | None = None
        self._targets: list[Target] | None = None
        self._sheet = self._scene.fixture(
            self._scene.add(parent=self, scale=text_size, name="sheet")
        )
        self._back = self.make_part(self._sheet, color=style.BACKGROUND, material=style.BOTH_SIDES)
        self._content = Stack(self, self._sheet, across=False)
        put(self._content.node, style.MARGIN - self._width / 2, -style.MARGIN)
        self.needs_layout()

    @property
    def extent(self) -> tuple[float, float]:
        """Its width and height."""
        self.lay_out()
        return self._width * self._size, self._height * self._size

    # The rest is for the engine.

    @property
    def _height(self) -> float:
        return self._content.height + 2 * style.MARGIN

    def make_part(
        self,
        parent: Node,
        layer: int = 0,
        color: ColorLike | None = None,
        material: Material = style.FLAT,
    ) -> Node:
        """Layers stand apart, and are also drawn in order, as an overlay has no depth test."""
        place = 0, 0, layer * style.LAYER
        part = self._scene.add(
            parent=parent,
            position=place,
            color=color,
            material=material,
            casts_shadow=False,
            name="part",
        )
        part.order = self.order + layer
        return self._scene.fixture(part)

    def make_text(self, parent: Node, text: object, size: float, align: Align) -> Text:
        place = 0, 0, _TEXT_LAYER * style.LAYER
        words = self._interface.text(
            text, size=size, align=align, parent=parent, position=place, color=style.TEXT
        )
        words.order = self.order + _TEXT_LAYER
        return self._scene.fixture(words)

    def needs_layout(self) -> None:
        self._interface.untidy[self] = self._targets = None

    def lay_out(self) -> None:
        if self in self._interface.untidy:
            del self._interface.untidy[self]
            self._targets = None
            if not self.removed:
                self._content.arrange(max(self._width - 2 * style.MARGIN, 0.1))
                put(self._back, 0, -self._height / 2, (self._width, self._height), 2 * style.CORNER)

    @property
    def face(self) -> Face:
        matrix = self._scene.table.current_matrix(self._sheet.row)
        if not self._face or self._face.world_from_ems != matrix:
            self._face = Face(self, matrix)
        return self._face

    def covers(self, x: float, y: float) -> bool:
        return abs(x) <= self._width / 2 and -self._height <= y <= 0

    @property
    def targets(self) -> list[Target]:
        if self._targets is None:
            self._targets = list(self._content.targets())
        return self._targets

    def forget_targets(self) -> None:
        self._targets = None

    def target_at(self, x: float, y: float) -> Target | None:
        for target in self.targets:
            widget, left, top = target
            if 0 <= top - y <= widget.height and 0 <= x - left <= widget.width:
                return target if widget.visible else None
        return None

    def _holder(self) -> Stack:
        self.check_present()
        return self._content
