import pytest

import otolith as ot
from tests.walker import as_triangles


@pytest.fixture
def zone(app):
    """A trigger with a ball floating in it, and a list of what it reports."""
    app.physics.gravity, events = (0, 0, 0), []
    zone = app.scene.add(ot.box(1), position=(0, 1, -5), trigger=True)
    zone.body.on_enter(lambda node: events.append(f"{node.name} in"))
    zone.body.on_exit(lambda node: events.append(f"{node.name} out"))
    return zone, app.scene.add(ot.sphere(0.1), position=(0.3, 1, -5), mass=1, name="ball"), events


@pytest.mark.parametrize("which", [0, 1])
def test_one_visit_is_reported_once_though_either_is_rebuilt_during_it(start, zone, which):
    (trigger, ball, events), walker = zone, start()
    zone[which].friction = 0.1
    walker.wait(0.1)
    assert (events, trigger.body.inside) == (["ball in"], [ball])
    ball.position = (5, 1, -5)
    walker.wait(0.1)
    assert (events, trigger.body.inside) == (["ball in", "ball out"], [])


def test_what_a_trigger_shrinks_away_from_has_left_it(start, zone):
    (trigger, _, events), walker = zone, start()
    trigger.scale = 0.2
    walker.wait(0.1)
    assert events == ["ball in", "ball out"]


def test_a_trigger_from_a_model_holds_what_touches_none_of_its_triangles(start, zone):
    trigger, ball, _ = zone
    trigger.mesh = as_triangles(trigger.mesh)
    start().wait(0.1)
    assert trigger.body.inside == [ball]


def test_a_removed_node_is_no_longer_inside(start, zone):
    (trigger, ball, events), walker = zone, start()
    ball.remove()
    assert trigger.body.inside == []
    walker.wait(0.1)
    assert events == ["ball in"]


def test_a_floor_that_becomes_a_trigger_notices_what_lay_on_it(app, start):
    floor = app.scene.add(ot.box(1), position=(0, 1, -5), solid=True)
    crate, events = app.scene.add(ot.box(0.2), position=(0, 1.6, -5), mass=1), []
    floor.body.on_contact(lambda contact: events.append("touched"))
    floor.body.on_enter(events.append)
    (walker := start()).wait(0.2)
    crate.bounce = 0.1
    walker.wait(0.1)
    floor.trigger = True
    walker.wait(0.2)
    assert events == ["touched", crate]
