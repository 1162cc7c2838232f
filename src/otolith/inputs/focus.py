"""A control that is held through a loss of focus, which would otherwise be pressed twice."""

from msgspec.structs import replace

from otolith.inputs.hand import CONTROLS, Hand
from otolith.inputs.inputs import GAMEPAD_BUTTONS, KEYS, MOUSE_BUTTONS, Inputs

_EVERY_CONTROL = (
    *(f"{side}.{it}" for side in ("left", "right") for it in CONTROLS),
    *(f"mouse.{it}" for it in MOUSE_BUTTONS),
    *(f"gamepad.{it}" for it in GAMEPAD_BUTTONS),
    *KEYS,
)


class HeldOver:
    """What was down when focus went stays released, until it has really been let go."""

    def __init__(self) -> None:
        self._controls: set[str] = set()

    def without(self, inputs: Inputs, previous: Inputs | None) -> Inputs:
        if not inputs.focused:
            if previous and previous.focused:
                self._controls |= set(filter(previous.holds, _EVERY_CONTROL))
            return inputs
        if not self._controls:
            return inputs
        self._controls = set(filter(inputs.holds, self._controls))
        mouse, pad = inputs.mouse, inputs.gamepad
        return replace(
            inputs,
            left=self._hand("left", inputs.left),
            right=self._hand("right", inputs.right),
            keys=inputs.keys - self._controls,
            mouse=mouse and replace(mouse, buttons=self._buttons("mouse", mouse.buttons)),
            gamepad=pad and replace(pad, buttons=self._buttons("gamepad", pad.buttons)),
        )

    def _hand(self, side: str, hand: Hand) -> Hand:
        levers = {it: 0.0 for it in ("trigger", "grip") if f"{side}.{it}" in self._controls}
        return replace(hand, buttons=self._buttons(side, hand.buttons), **levers)

    def _buttons(self, owner: str, down: frozenset[str]) -> frozenset[str]:
        return frozenset(it for it in down if f"{owner}.{it}" not in self._controls)
