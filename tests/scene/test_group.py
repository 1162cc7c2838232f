import numpy as np
import pytest

import otolith as ot


def test_an_array_moves_each_node_relative_to_its_parent(scene):
    parent = scene.add(position=(0, 1, 0))
    nodes = [scene.add(parent=parent) for _ in range(3)]
    group, turn = ot.Group(nodes), ot.Quat.from_euler(30)
    for _ in range(300):  # makes the scene's arrays grow
        scene.add()
    group.positions, group.rotations = np.eye(3, dtype=int).T, [turn] * 3
    group.scales = group.scales * 2
    assert [node.world_position for node in nodes] == [(1, 1, 0), (0, 2, 0), (0, 1, 1)]
    assert nodes[2].rotation == pytest.approx(turn) and nodes[2].scale == (2, 2, 2)


def test_a_node_that_takes_a_removed_ones_place_is_left_alone(scene):
    gone, kept = scene.add(), scene.add()
    group = ot.Group([gone, kept])
    gone.remove()
    newcomer = scene.add()
    group.positions = np.ones((2, 3))
    assert (newcomer.position, kept.position) == ((0, 0, 0), (1, 1, 1))
    assert np.isnan(group.positions[0]).all()


def test_mistakes_are_named(scene):
    group = ot.Group([scene.add(name="knee")])
    with pytest.raises(ValueError, match=r"shape \(1, 3\)"):
        group.positions = np.ones((2, 3))
    with pytest.raises(ValueError, match="read-only"):
        group.positions[0] = 1
    with pytest.raises(ValueError, match="another scene"):
        ot.Group([scene.add(), ot.App().scene.add()])
    group.positions = [(0, np.nan, 0)]
    with pytest.raises(ValueError, match="knee"):
        scene.refresh()
