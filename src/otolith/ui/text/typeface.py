"""What the texts of one app share, if they have the same font."""

import dataclasses
import os
from typing import TYPE_CHECKING
from weakref import WeakSet

from otolith.assets import Material
from otolith.ui.text.atlas import Atlas, common_atlas
from otolith.ui.text.family import read_family

if TYPE_CHECKING:
    from otolith.ui.text.node import Text


class Typeface:
    """A font file, or else the built-in FiraGO."""

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self.atlas = Atlas(read_family(path)) if path else common_atlas()
        self.material = Material(
            texture=self.atlas.texture, alpha="distance", unlit=True, double_sided=True
        )
        self.outlined = dataclasses.replace(self.material, alpha_cutoff=0.3)
        self.users: WeakSet[Text] = WeakSet()

    def admit(self, shaped: bytes) -> None:
        """Put these glyphs in the atlas. If that grows, every text's uvs change."""
        height = self.atlas.height
        try:
            self.atlas.add(shaped)
        finally:
            if self.atlas.height != height:
                for text in self.users:
                    text.redraw()
