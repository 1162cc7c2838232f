import pytest

import otolith as ot


@pytest.mark.parametrize(("side", "back"), [("left", -1), ("right", 1)])
def test_a_made_up_hands_joints_have_the_axes_of_a_tracked_ones(side, back):
    flat, fist = (ot.HandJoints.posed(ot.Pose(), side, shape) for shape in ("open", "fist"))
    for joint in "wrist", "index-finger-tip":
        assert flat[joint].rotation.apply((0, 1, 0)) == pytest.approx((back, 0, 0))
    knuckle, middle = (fist[f"ring-finger-phalanx-{it}"] for it in ("proximal", "intermediate"))
    assert knuckle.forward == pytest.approx((middle.position - knuckle.position).normalized())
