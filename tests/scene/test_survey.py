import numpy as np
import pytest

import otolith as ot
from otolith.scene import Survey


def test_a_survey_has_each_node_as_it_is_drawn(app):
    group = app.scene.add(position=(1, 0, 0), scale=(1, 3, 1), opacity=0.5, overlay=True)
    child = app.scene.add(ot.box(1), position=(0, 1, 0), parent=group)
    unseen = app.scene.add(child.mesh, seen_by="spectator")
    survey = Survey(app.scene)
    with app.start(ot.Headless(render=False)):
        app.step()
    above, row, other = map(survey.row_of, (group, child, unseen))
    assert survey.node_at(row) is child and child not in survey.fixtures
    assert survey.matrices[row].tolist() == child.world_matrix[:3].ravel().tolist()
    assert survey.parents[[above, row]].tolist() == [-1, above]
    assert survey.opacities[[row, other]].tolist() == [0.5, 0]
    assert survey.overlaid[[row, other]].tolist() == [True, False]
    assert survey.stretches[row] == 3
    assert survey.looks[above] == -1 and survey.looks[row] == survey.looks[other]
    assert survey.appearance(survey.looks[row]) == (child.mesh, child.material, {})


def test_a_survey_hears_of_changes_and_can_change_nothing(app):
    batch, survey = app.scene.add_many(ot.box(1), np.eye(3)), Survey(app.scene)
    look = survey.looks[row := survey.row_of(batch)]
    assert row in survey.changed_rows() and not survey.changed_rows()
    assert look in survey.changed_looks() and not survey.changed_looks()
    for array in survey.appearance(look).copies["positions"], survey.matrices:
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0
    batch.positions[0] = 7
    assert survey.appearance(look).copies["positions"][0, 0] == 7
    batch.remove()
    assert survey.changed_rows() == [row] and survey.node_at(row) is None
    assert survey.changed_looks() == {look} and survey.appearance(look) is None
