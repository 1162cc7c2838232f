import numpy as np
import pytest
from matplotlib.figure import Figure

import otolith as ot
from tests.pictures import eyes, middle
from tests.ui.pointing import click, place_of, point_at
from tests.walker import thin_wall


@pytest.fixture
def panel(app):
    return app.ui.panel("Title", rotation=ot.Quat.from_euler(20, -10), scale=1.2)


def test_every_control_works_by_ray(start, panel):
    log = []
    row = panel.columns()
    no, yes = (row.button(name, lambda name=name: log.append(name)) for name in ("no", "yes"))
    toggle = panel.toggle("Fog", False, log.append)
    choice = panel.choice("Size", [1, 2, 3], on_change=log.append)
    walker = start()
    for widget in yes, no, toggle, choice.buttons[2], choice.buttons[2]:
        click(walker, widget)
    assert log == ["yes", "no", True, 3]
    assert len(walker.device.vibrations) == 5


def test_a_slider_is_dragged_in_steps_even_past_its_end(start, panel):
    values = []
    slider, walker = panel.slider("", 0, 10, 5, values.append, step=2.5), start()
    hand = point_at(walker, slider, 0.04)
    hand.trigger = 1
    for across in np.linspace(0.04, 2, 40):
        point_at(walker, slider, across)
    hand.trigger = 0
    point_at(walker, slider, 0.2)
    assert values == [0, 2.5, 5, 7.5, 10]


@pytest.mark.parametrize(
    "how", ["held on arrival", "disabled", "hidden", "behind a wall", "from behind"]
)
def test_what_should_not_be_a_press_is_none(app, start, panel, how):
    button, walker = panel.button("Go", pytest.fail), start()
    hand = point_at(walker, button, 3 if how == "held on arrival" else 0.5)
    button.enabled, panel.visible = how != "disabled", how != "hidden"
    if how == "behind a wall":
        thin_wall(app.scene, -0.8)
    if how == "from behind":
        panel.rotate(180)
    hand.trigger = 1
    walker.wait()
    point_at(walker, button)
    assert hand.trigger == 1


@pytest.mark.parametrize("joints", [False, True])
def test_a_fingertip_presses_once_from_the_front_and_not_by_teleporting(app, start, joints):
    clicks = []
    button = app.ui.panel(position=(0, 1.4, -0.5)).button("Go", lambda: clicks.append(1))
    walker, (x, y, z) = start(), place_of(button)

    def hold(gap):
        pose = ot.Pose((x, y - 0.024 * joints, z + gap + (0.116 if joints else 0.06)))
        walker.device.right.pose = pose
        walker.device.right.joints = ot.HandJoints.posed(pose, shape="point") if joints else None
        walker.wait()

    for gap in 0.05, 0.02, 0.005, -0.01, 0.012, 0.002, -0.02:
        hold(gap)
    assert clicks == [1]
    hold(0.05)
    app.player.teleport((0, 0, -0.06))
    walker.wait(0.1)
    assert clicks == [1]


def test_a_mouse_that_aims_presses_what_the_crosshair_is_on(app, start):
    clicks = []
    app.ui.panel(position=(0, 1.66, -1.5)).button("Go", lambda: clicks.append(1))
    walker = start()
    for buttons in (), ("left",):
        walker.device.mouse = ot.Mouse(buttons=frozenset(buttons), aiming=True)
        walker.wait()
    assert clicks == [1]


def test_a_panel_fits_what_is_on_it(app):
    panel = app.ui.panel(width=0.5)
    label, button = panel.label("short"), panel.button("Go")
    width, height = panel.extent
    label.text = "a good deal longer, so that it must go on to further lines"
    assert panel.extent[1] > height
    assert place_of(button).y < label._words.bounds[0].y
    label.visible = False
    assert panel.extent[1] < height
    low, high = panel.bounds
    assert high.x - low.x == pytest.approx(width) == 0.5
    assert list(app.scene) == [panel]


def test_a_button_may_clear_or_remove_its_own_panel(app, start, panel):
    walker = start()
    click(walker, panel.button("Next", panel.clear))
    click(walker, panel.button("Close", panel.remove))
    assert panel.removed


def test_an_unchanged_panel_changes_nothing_in_the_scene(app, start, panel):
    panel.slider("Speed")
    walker, changes = start(), app.scene.looks.subscribe()
    changes.clear()
    walker.wait(0.1)
    assert not changes
    assert (app.scene.table.state["moved_at"] < app.scene.table.revision - 5).all()


@pytest.mark.opengl
def test_an_array_and_a_figure_are_shown_and_updated_live(app, start):
    figure = Figure((1, 1), facecolor="red")
    picture = app.ui.panel(position=(0, 2, -1), width=0.8).image(figure)
    walker = start(ot.Headless(ot.Headset.symmetric(90), 32))

    def seen():
        walker.wait()
        return middle(eyes(walker.device.screenshot())[0])

    assert seen() == (255, 0, 0)
    figure.set_facecolor("blue")
    picture.update()
    assert seen() == (0, 0, 255)
    picture.update(np.full((30, 20), 0.5))
    assert seen() == (128, 128, 128)


def test_bad_values_are_refused_and_leave_the_panel_as_it_was(panel, tmp_path):
    slider, extent = panel.slider("Speed", 0, 5, 1), panel.extent
    (tmp_path / "broken.png").write_bytes(b"\x89PNG")
    for attempt, cause in (
        (lambda: setattr(slider, "value", np.nan), "nan"),
        (lambda: panel.slider("x", 0, 1, np.nan), "nan"),
        (lambda: panel.slider("x", 1, 1), "above zero"),
        (lambda: panel.choice("x", ["a"], "b"), "'a'"),
        (lambda: panel.image(tmp_path / "broken.png"), r"broken\.png"),
    ):
        with pytest.raises(ValueError, match=cause):
            attempt()
    assert (slider.value, panel.extent) == (1, extent)


def test_an_app_can_tell_a_press_on_a_panel_from_one_of_its_own(app, start):
    panel, shots = app.ui.panel(), []
    close = panel.button("Close", panel.remove)
    app.update(
        lambda frame: frame.pressed("right.trigger") and shots.append(app.hands.right.on_panel)
    )
    walker = start()
    click(walker, close)
    for walker.device.right.trigger in 0, 1:
        walker.wait()
    assert shots == [True, False]


def test_a_mouses_aim_on_a_panel_counts_as_the_right_hands(app, start):
    panel = app.ui.panel("Title", position=(0, 1.64, -1.5))
    walker = start()
    walker.device.mouse = ot.Mouse(aiming=True)
    walker.wait(0.1)
    assert app.hands.right.on_panel
    panel.remove()
    walker.wait()
    assert not app.hands.right.on_panel


def test_a_slider_of_whole_numbers_gives_whole_numbers(panel):
    assert repr(panel.slider("Count", 0, 10, 3.2, step=1).value) == "3"
    assert repr(panel.slider("Size", 0, 10.5, 10.5, step=3).value) == "10.5"
