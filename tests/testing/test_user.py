import pytest

import otolith as ot
from tests.recording import lab

pytest_plugins = ["otolith.testing.plugin"]


def test_the_user_walks_looks_and_grabs_in_a_script_that_runs_itself(vr_user):
    user = vr_user(lab.__file__)
    app, cube = user.app, user.app.scene.find("cube")
    app.player.teleport((2, 0, 2), heading=70)
    user.walk_to((0, 0, -0.3))
    user.look_at(cube)
    position, forward = app.player.head.position, app.player.head.forward
    assert position.flat == pytest.approx((0, 0, -0.3), abs=1e-3)
    assert forward == pytest.approx((cube.position - position).normalized(), abs=1e-3)
    user.grab(cube)
    assert app.hands.right.held is cube
    with pytest.raises(AssertionError, match="tried to grab"):
        user.grab(app.scene.add(ot.box(0.1), position=(0, 3, 3)), "left")
    with pytest.raises(AssertionError, match="0 widgets"):
        user.click("Start")


def test_the_user_sees_any_text_that_is_neither_hidden_nor_greyed_out(app, vr_user):
    score, sign, panel = app.hud.text("Score 0"), app.ui.text("Exit"), app.ui.panel("Title")
    button = panel.button("Start")
    user, words = vr_user(app), ("Score 0", "Exit", "Title", "Start")
    assert all(map(user.sees, words)) and not user.sees("Score")
    score.text, sign.visible, button.enabled = "Score 1", False, False
    assert list(filter(user.sees, words)) == ["Title"]


def test_the_user_grabs_what_is_falling_and_leaves_a_toggle_as_asked(app, vr_user):
    box = app.scene.add(ot.box(0.1), position=(0, 1, -0.5), mass=0.2, grabbable=True)
    toggle, user = app.ui.panel().toggle("Shadows", True), vr_user(app)
    user.grab(box)
    assert app.hands.right.held is box
    for value in True, False, False:
        user.click("Shadows", value, hand="left")
        assert toggle.value is value
