"""One font file: which characters it has, how it shapes a run of them, and its glyphs' outlines."""

from collections.abc import Iterator

import numpy as np
import uharfbuzz as harfbuzz
from numpy.typing import NDArray

Point = tuple[float, float]

_ALONG = np.linspace(0, 1, 7)[:, None]
_WEIGHTS = {
    2: np.eye(2),
    3: (1 - _ALONG) ** (2, 1, 0) * _ALONG ** (0, 1, 2) * (1, 2, 1),
    4: (1 - _ALONG) ** (3, 2, 1, 0) * _ALONG ** (0, 1, 2, 3) * (1, 3, 3, 1),
}
"""For a line or a curve with so many control points: their shares of each point along it."""


class Font:
    """Lengths are ems."""

    def __init__(self, content: bytes) -> None:
        self._font = harfbuzz.Font(harfbuzz.Face(content))
        self._em = self._font.face.upem
        self.glyph_count: int = self._font.face.glyph_count

    def has(self, character: str) -> bool:
        return bool(self._font.get_nominal_glyph(ord(character)))

    def shape(self, text: str, backwards: bool) -> Iterator[tuple[int, int, float, float, float]]:
        """In reading order: each glyph, its first character's index, its x, y and advance."""
        buffer, em = harfbuzz.Buffer(), self._em
        buffer.add_codepoints(list(map(ord, text)))
        buffer.direction = "rtl" if backwards else "ltr"
        buffer.guess_segment_properties()
        harfbuzz.shape(self._font, buffer, {"tnum": True})  # every digit is as wide as the others
        shaped = list(zip(buffer.glyph_infos, buffer.glyph_positions, strict=True))
        for it, at in reversed(shaped) if backwards else shaped:
            yield it.codepoint, it.cluster, at.x_offset / em, at.y_offset / em, at.x_advance / em

    def outline(self, glyph: int) -> NDArray[np.float64]:
        """Straight pieces, a row each: x and y of the start, and of the end."""
        pen, pieces = _Pen(), [np.zeros((0, 4))]
        self._font.draw_glyph_with_pen(glyph, pen)
        for count, controls in pen.strokes.items():
            points = _WEIGHTS[count] @ np.array(controls)
            pieces.append(np.concatenate([points[:, :-1], points[:, 1:]], axis=2).reshape(-1, 4))
        return np.asarray(np.concatenate(pieces) / self._em)


class _Pen:
    """Its methods have the names that HarfBuzz calls, which draws each loop's closing line too."""

    def __init__(self) -> None:
        self.strokes: dict[int, list[tuple[Point, ...]]] = {}

    def moveTo(self, point: Point) -> None:
        self._at = point

    def curveTo(self, *controls: Point) -> None:
        self.strokes.setdefault(1 + len(controls), []).append((self._at, *controls))
        self._at = controls[-1]

    lineTo = qCurveTo = curveTo

    def closePath(self) -> None:
        pass
