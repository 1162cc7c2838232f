import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import otolith as ot
from otolith.spatial import quat, rotation_and_scale, vec3

angles = st.floats(-179, 179)
rotations = st.builds(ot.Quat.from_euler, angles, st.floats(-89, 89), angles)
vectors = st.builds(ot.Vec3, *[st.floats(-100, 100)] * 3)
poses = st.builds(ot.Pose, vectors, rotations)


def test_positive_yaw_turns_left_pitch_looks_up_and_roll_tips_left():
    assert ot.Quat.from_euler(yaw=90).apply((0, 0, -1)) == pytest.approx((-1, 0, 0))
    assert ot.Quat.from_euler(pitch=90).apply((0, 0, -1)) == pytest.approx((0, 1, 0))
    assert ot.Quat.from_euler(roll=90).apply((0, 1, 0)) == pytest.approx((-1, 0, 0))


def test_a_quaternion_converts_as_x_y_z_w():
    assert np.asarray(ot.Pose((1, 2, 3)).rotation).tolist() == [0, 0, 0, 1]
    assert np.asarray(ot.Pose(np.arange(3)).position).tolist() == [0, 1, 2]


@given(angles, st.floats(-89, 89), angles)
def test_euler_angles_come_back(yaw, pitch, roll):
    assert ot.Quat.from_euler(yaw, pitch, roll).euler == pytest.approx((yaw, pitch, roll), abs=1e-6)


@given(angles, st.floats(-100, 100), st.floats(-69, 69), angles)
def test_heading_holds_past_straight_down_and_at_any_roll(yaw, steep, gentle, roll):
    assert ot.Quat.from_euler(yaw, steep).heading == pytest.approx(yaw, abs=1e-9)
    assert ot.Quat.from_euler(yaw, gentle, roll).heading == pytest.approx(yaw, abs=1e-9)


@given(poses, poses, vectors)
def test_poses_compose_and_invert(a, b, point):
    assert (a @ b).apply(point) == pytest.approx(a.apply(b.apply(point)), abs=1e-9)
    assert a.inverse().apply(a.apply(point)) == pytest.approx(point, abs=1e-9)


@given(rotations, rotations, st.floats(0, 1))
def test_slerp_takes_the_short_way_at_an_even_pace(a, b, share):
    negated = ot.Quat(*(-part for part in b))
    assert a.angle_to(a.slerp(negated, share)) == pytest.approx(share * a.angle_to(b), abs=1e-6)


@given(rotations, st.sampled_from([(1, 2, 3), (-1, 2, 3), (0, 2, 3), (1, -2, 3)]))
def test_a_matrix_splits_into_what_makes_it_again(rotation, scale):
    def matrix(rotation, scale):
        return np.transpose([rotation.apply(axis) for axis in np.diag(scale).tolist()])

    original = matrix(rotation, scale)
    assert matrix(*rotation_and_scale(original)) == pytest.approx(original, abs=1e-9)


def test_facing_points_forward_along_a_direction():
    assert ot.Quat.facing((3, 4, 0)).apply((0, 0, -5)) == pytest.approx((3, 4, 0))


def test_vectors_mix_with_sequences_and_arrays():
    v = ot.Vec3(1, 2, 3)
    assert (1, 1, 1) + v == [1, 1, 1] + v == (2, 3, 4)
    assert 2 * v - (1, 1, 1) == (1, 3, 5)
    assert (v + np.eye(3)).tolist() == [[2, 2, 3], [1, 3, 3], [1, 2, 4]]


def test_writing_to_a_vector_is_an_error_and_not_a_silent_copy():
    with pytest.raises(AttributeError):
        ot.Pose().position.x = 1


@pytest.mark.parametrize("value", [(1, 2), "123", None, np.eye(3), (0, math.nan, 0), 5])
def test_a_bad_vector_is_refused_by_name(value):
    with pytest.raises(ValueError, match="the target must be"):
        vec3(value, "the target")


@pytest.mark.parametrize(
    ("value", "hint"), [((0, 0, 0, 0), "non-zero"), ((0, 90, 0), "from_euler")]
)
def test_a_bad_rotation_is_refused_with_a_hint(value, hint):
    with pytest.raises(ValueError, match=hint):
        quat(value)


def test_another_engines_way_to_move_a_point_is_told_the_right_one():
    with pytest.raises(TypeError, match=r"rotation\.apply"):
        ot.Quat() * ot.Vec3(1, 2, 3)
    with pytest.raises(TypeError, match=r"pose\.apply"):
        ot.Pose() @ ot.Vec3(1, 2, 3)
