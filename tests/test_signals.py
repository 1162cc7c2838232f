import pytest

import otolith as ot
from otolith.tuning import Parameter, Tunable

OWNERS = {
    "on_click": lambda app: app.ui.panel().button("Go"),
    "on_change": lambda app: Tunable(app, [Parameter("size", 0, 1)]).add(),
    "on_grab": lambda app: app.hands,
    "on_contact": lambda app: app.scene.add(ot.box(), mass=1).body,
    "on_step": lambda app: app.physics,
    "on_done": lambda app: app.scene.make_in_background(int),
    "on_bump": lambda app: app.player,
}


@pytest.mark.parametrize("name", OWNERS)
def test_a_signal_cannot_be_replaced_by_a_function(app, name):
    owner = OWNERS[name](app)
    with pytest.raises(AttributeError, match=name):
        setattr(owner, name, print)
    assert getattr(owner, name)(print) is print


def test_a_misspelt_part_of_a_mesh_is_refused():
    with pytest.raises(AttributeError, match="Try colors"):
        ot.box().colours = 1
