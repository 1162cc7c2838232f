"""Which controls are held on a frame, as the bits of one number."""

import enum
from typing import Any

from otolith.inputs import Gamepad, Inputs, Mouse

DEAD_ZONE = 0.1


class Control(enum.IntEnum):
    """The hands' triggers, grips and buttons have the bits above these."""

    MOVE, TURN, CLIMB, KEY, MOUSE, GAMEPAD = 1, 2, 4, 8, 16, 32


HAND_CONTROLS = {
    f"{side}.{name}": 64 << (2 * index + (side == "right"))
    for index, name in enumerate(("trigger", "grip", "primary", "secondary", "stick"))
    for side in ("left", "right")
}


def held_controls(inputs: Inputs) -> int:
    left, right = inputs.left, inputs.right
    bits = held_sticks(*left.stick, *right.stick)
    for side, hand in ("left", left), ("right", right):
        down = ["trigger"] * (hand.trigger > DEAD_ZONE) + ["grip"] * (hand.grip > DEAD_ZONE)
        for name in (*down, *hand.buttons):
            bits |= HAND_CONTROLS.get(f"{side}.{name}", 0)
    return int(bits | held_on_desk(inputs.keys, inputs.mouse, inputs.gamepad))


def held_sticks(right: Any, forward: Any, turn: Any, climb: Any) -> Any:
    """Of numbers, or of arrays."""
    return (
        (abs(right) + abs(forward) > DEAD_ZONE) * Control.MOVE.value
        | (abs(turn) > DEAD_ZONE) * Control.TURN.value
        | (abs(climb) > DEAD_ZONE) * Control.CLIMB.value
    )


def held_on_desk(keys: frozenset[str], mouse: Mouse | None, gamepad: Gamepad | None) -> int:
    bits = Control.KEY if keys else 0
    if mouse:
        bits |= Control.MOUSE * bool(mouse.buttons) | Control.TURN * any(mouse.motion)
        bits |= Control.MOVE * (mouse.aiming and not keys.isdisjoint("wasd"))
    if gamepad:
        squeezed = max(gamepad.left_trigger, gamepad.right_trigger) > DEAD_ZONE
        bits |= held_sticks(*gamepad.left_stick, *gamepad.right_stick)
        bits |= Control.GAMEPAD * (squeezed or bool(gamepad.buttons))
    return bits
