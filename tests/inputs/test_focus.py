import pytest

import otolith as ot

HOLDING = {
    "right.trigger": lambda device, down: setattr(device.right, "trigger", float(down)),
    "left.grip": lambda device, down: setattr(device.left, "grip", float(down)),
    "left.primary": lambda device, down: setattr(device.left, "buttons", ["primary"] * down),
    "4": lambda device, down: setattr(device, "keys", ["4"] * down),
    "mouse.left": lambda device, down: setattr(
        device, "mouse", ot.Mouse(buttons=frozenset(["left"] * down))
    ),
    "gamepad.a": lambda device, down: setattr(
        device, "gamepad", ot.Gamepad(buttons=frozenset(["a"] * down))
    ),
}


@pytest.mark.parametrize("control", HOLDING)
@pytest.mark.parametrize(
    ("held", "focus", "presses"),
    [
        ("11111111", "10011011", "10000000"),
        ("11110111", "10011111", "10000100"),
        ("00111111", "10011111", "00010000"),
    ],
)
def test_a_control_that_is_held_while_focus_goes_and_comes_is_one_press(
    app, start, control, held, focus, presses
):
    seen, walker = [], start()
    app.update(lambda frame: seen.append(frame.pressed(control)))
    for down, focused in zip(held, focus, strict=True):
        walker.device.focused = focused == "1"
        HOLDING[control](walker.device, down == "1")
        walker.wait()
    assert seen == [it == "1" for it in presses]
