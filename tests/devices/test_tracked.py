from otolith.devices.tracked import Tracked
from otolith.spatial import IDENTITY, Vec3


def test_a_guessed_position_is_believed_for_a_moment_and_then_stays_put():
    hand = Tracked()
    valid = [hand.update(Vec3(time, 0, 0), IDENTITY, time > 0, time) for time in (0, 0.2, 0.5)]
    assert valid == [(True, True), (True, True), (False, True)]
    assert hand.pose.position.x == 0.2


def test_a_device_that_only_ever_guesses_its_position_can_be_used():
    hand = Tracked()
    assert all(hand.update(Vec3(time, 0, 0), IDENTITY, True, time)[0] for time in range(9))
