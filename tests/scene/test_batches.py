import numpy as np
import pytest

import otolith as ot


@pytest.fixture
def batch(scene):
    return scene.add_many(ot.box(2), np.zeros((3, 3)), colors="red", name="flock")


@pytest.mark.parametrize(
    ("array", "value", "cause"),
    [
        ("positions", np.nan, "NaN"),
        ("positions", -np.inf, "infinity"),
        ("rotations", 0, "zero quaternion"),
        ("scales", -1, "negative"),
        ("colors", np.nan, "NaN"),
    ],
)
def test_a_bad_row_is_named_even_when_written_through_an_old_view(
    scene, batch, array, value, cause
):
    row = getattr(batch, array)[2:]
    scene.refresh()
    scene.refresh()
    row[0] = value
    with pytest.raises(ValueError, match=rf"'flock', {array}\[2\].*{cause}"):
        scene.refresh()


def test_an_array_that_nobody_holds_is_not_checked_again(scene, batch):
    batch.positions[:] = 1
    scene.refresh()
    assert not scene.lent


def test_assigning_keeps_the_array_that_people_hold(batch):
    held = batch.positions
    batch.positions = np.ones((3, 3))
    batch.positions += 1
    assert (held == 2).all()


def test_the_count_changes_when_every_array_changes_with_it(batch):
    with pytest.raises(ValueError, match="5 positions but 3 colors"):
        batch.positions = np.zeros((5, 3))
    assert len(batch) == 3
    batch.update(np.zeros((5, 3)), colors="blue")
    assert batch.colors.tolist() == [[0, 0, 1]] * 5


def test_bounds_hold_every_member_as_it_is_turned_and_scaled(batch):
    batch.update(rotations=ot.Quat.from_euler(45), scales=[1, 2, 3])
    assert batch.bounds[1] == pytest.approx((3 * 2**0.5, 3, 3 * 2**0.5))


def test_positions_of_the_wrong_shape_are_refused(scene):
    with pytest.raises(ValueError, match=r"\(n, 3\), not \(4, 2\)"):
        scene.add_many(ot.box(1), np.zeros((4, 2)))
    assert len(scene) == 0


def test_a_removed_batch_says_so(batch):
    batch.remove()
    with pytest.raises(ValueError, match="'flock' was removed"):
        batch.positions[:] = 0


def test_a_batchs_arrays_can_be_assigned_from_each_other_and_do_not_follow_their_source(scene):
    source = np.float32([(1, 2, 3), (4, 5, 6)])
    batch = scene.add_many(ot.box(1), source, scales=2 * source)
    batch.update(batch.scales, scales=batch.positions)
    batch.positions = batch.positions[::-1]
    source[:] = 0
    assert batch.positions.tolist() == [[8, 10, 12], [2, 4, 6]]
    assert batch.scales.tolist() == [[1, 2, 3], [4, 5, 6]]
