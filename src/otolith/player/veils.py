"""What covers the view: the vignette, the eyelids and the fade.

They hang far out from the head, so both eyes see them in the same direction.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from otolith.assets import Material, Mesh, lathe
from otolith.scene import Node, Scene
from otolith.spatial import Quat

VIGNETTE_ORDER, FADE_ORDER = 100, 200

_DISTANCE = 100.0
_OPEN, _CLOSED = 75.0, 30.0  # degrees from the centre to where the vignette begins
_FEATHER = 0.6  # how much further out it is black, as a share of the tangent
_CLOSING, _OPENING = 0.08, 0.4  # seconds
_FULL_SPEED, _FULL_TURN = 1.2, 45.0
_UNFELT = 0.03
_BLACK = Material("black", unlit=True, double_sided=True)


class Veils:
    def __init__(self, scene: Scene, head_node: Callable[[], Node]) -> None:
        self._scene, self._head_node = scene, head_node
        self._nodes: dict[str, Node] = {}
        self.vignette = self.blink = self.fade = 0.0

    def update(
        self, speed: float, turn_rate: float, strength: float, blink: float, fade: float, dt: float
    ) -> None:
        felt = max(speed / _FULL_SPEED, abs(turn_rate) / _FULL_TURN)
        wanted = min(felt, 1.0) * strength if felt > _UNFELT else 0.0
        vignette = min(max(wanted, self.vignette - dt / _OPENING), self.vignette + dt / _CLOSING)
        if vignette != self.vignette:
            self.vignette, iris = vignette, self._node("vignette")
            width = _aperture(vignette)
            iris.visible, iris.scale = vignette > 0, (width, width, 1.0)
        if blink != self.blink:
            self.blink, lids = blink, self._node("eyelids")
            lids.visible, lids.scale = blink > 0, (8.0, max(2 * (1 - blink) ** 2, 1e-4), 1.0)
        if (fade := max(fade, 4 * blink - 3)) != self.fade:
            self.fade = fade
            shell = self._node("fade")
            shell.visible, shell.opacity = fade > 0, _opacity(fade)

    def prepare(self) -> None:
        for name in "vignette", "eyelids", "fade":
            self._node(name)

    def _node(self, name: str) -> Node:
        if name not in self._nodes:
            mesh = _shell if name == "fade" else _iris
            order = VIGNETTE_ORDER if name == "vignette" else FADE_ORDER
            node = self._scene.add(
                mesh(),
                material=_BLACK,
                parent=self._head_node(),
                overlay=True,
                order=order,
                name=name,
                visible=False,
            )
            self._nodes[name] = self._scene.fixture(node)
        return self._nodes[name]


def openness(tangents: NDArray[np.float64], vignette: float) -> NDArray[np.float64]:
    """How much a vignette lets through, at angles from the centre that have these tangents."""
    edge = _aperture(vignette) if vignette else math.inf
    return np.clip(1 - (tangents / edge - 1) / _FEATHER, 0, 1)


def _aperture(vignette: float) -> float:
    return math.tan(math.radians(_OPEN + (_CLOSED - _OPEN) * vignette))


def _opacity(darkness: float) -> float:
    """Blending is in linear light, where half opacity looks hardly dimmed."""
    return float(1 - (1 - darkness) ** 2.2)


def _shell() -> Mesh:
    return lathe(np.array([(0, 1), (1, 0), (0, -1)]) * _DISTANCE, segments=4)


def _iris() -> Mesh:
    """Black all round, but for a soft hole that begins 45° from straight ahead."""
    shares, segments = np.linspace(0, 1, 6), 48
    outline = [*((1 + _FEATHER * share, 1) for share in shares), (2, 0), (0, -1)]
    mesh = lathe(np.array(outline) * _DISTANCE, segments=segments)
    alpha = np.repeat([*map(_opacity, shares), 1, 1], segments + 1)
    forward = Quat.from_euler(pitch=-90)
    mesh.update(
        [forward.apply(it) for it in mesh.positions.tolist()],
        colors=np.c_[np.ones((len(alpha), 3)), alpha],
    )
    return mesh
