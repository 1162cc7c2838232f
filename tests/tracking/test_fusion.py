import math
import subprocess
import sys
from itertools import pairwise

import numpy as np
import pytest

from otolith.spatial import UP, ZERO, Pose, Quat, Vec3
from otolith.tracking import Fusion
from tests.tracking.rig import Rig, looking_around, miss, noisy, resting, rms

CAMERA = (0.25 * math.sqrt(3), math.sqrt(3))
"""The camera's own error in degrees and millimetres, if it were never late."""
NAN = (math.nan, 0.0, 0.0)


def settled(**options) -> Rig:
    rig = Rig(**options)
    rig.run(4)
    return rig


def beats_the_camera(rig: Rig) -> bool:
    return bool((rms(rig.run(1.5)) < CAMERA).all())


def largest_step(poses: list[Pose]) -> np.ndarray:
    return np.max([miss(a, b) for a, b in pairwise(poses)], axis=0)


def tilt(pose: Pose, truth: Pose) -> float:
    ups = (each.rotation.inverse().apply(UP) for each in (pose, truth))
    return math.degrees(Vec3.cross(*ups).length)


@pytest.mark.parametrize("rate", [100, 286, 1000])
def test_the_fused_pose_beats_the_camera_at_any_imu_rate(rate):
    assert beats_the_camera(settled(rate=rate))


def test_poses_that_arrive_out_of_order_are_all_applied():
    random = np.random.default_rng(0)
    rig = settled(latency=lambda: random.uniform(0.005, 0.07))
    assert beats_the_camera(rig)
    assert rig.fusion.rejected == 0
    assert rig.fusion.skipped <= 1  # the first was captured before the IMU's first sample


def test_biases_are_estimated():
    rig = Rig(gyro_bias=(0.02, -0.01, 0.015), accel_bias=(0.15, -0.1, 0.2))
    rig.run(10)
    assert rig.fusion.gyro_bias == pytest.approx(rig.gyro_bias, abs=0.002)
    assert rig.fusion.accel_bias == pytest.approx(rig.accel_bias, abs=0.07)


@pytest.mark.parametrize("imu_clock", [0.015, -0.04, 5000.0, -1.7e9])
def test_the_offset_between_the_clocks_is_estimated(imu_clock):
    rig = settled(imu_clock=imu_clock)
    assert beats_the_camera(rig)
    assert rig.fusion.clock_offset == pytest.approx(-imu_clock, abs=0.001, rel=0)
    assert miss(rig.fusion.pose(), looking_around(rig.time))[0] < 0.4


def test_a_first_guess_settles_an_offset_that_looks_like_latency():
    assert beats_the_camera(settled(imu_clock=0.3, fusion=Fusion(clock_offset=-0.28)))


def test_an_imu_whose_clock_restarts_is_followed():
    rig = settled()
    rig.imu_clock = -3.0
    rig.run(3)
    assert beats_the_camera(rig)


def test_a_marker_away_from_the_imu_is_what_is_tracked():
    mount = Pose((0.05, 0.04, -0.06), Quat.from_euler(1, -1, 1))
    rig = settled(spoil=lambda pose: pose @ mount)
    rig.run(6)
    assert np.less(miss(rig.shown[-1], looking_around(rig.time) @ mount), (0.4, 2.5)).all()


def test_outliers_are_rejected_and_counted():
    rig, wild = settled(), iter([True, False, False, True, True, False] * 15 + [False] * 9)
    rig.spoil = lambda pose: noisy(pose, rig.random, 0.2, 20) if next(wild) else pose
    assert (rig.run(1.6).max(axis=0) < (0.5, 4)).all()
    assert rig.fusion.rejected == 45


def test_a_noisier_camera_is_smoothed_and_not_rejected():
    random = np.random.default_rng(0)
    rig = settled(spoil=lambda pose: noisy(pose, random, 0.01, 2))
    assert (rms(rig.run(2)) < (1, 9)).all()
    assert rig.fusion.rejected < 10


def test_a_camera_that_keeps_disagreeing_is_believed_without_a_jump():
    rig = settled(path=resting)
    rig.spoil = lambda pose: Pose((0.3, 0, 0), Quat.from_euler(20)) @ pose
    rig.run(2)
    assert (largest_step(rig.shown) < (1.5, 25)).all()
    assert np.less(miss(rig.shown[-1], rig.spoil(resting(0))), (0.5, 4)).all()


def test_half_a_second_of_occlusion_is_coasted_through():
    rig = settled(accel_bias=(0.1, 0.1, -0.1))
    rig.camera_on = False
    assert (rig.run(0.5).max(axis=0) < (0.4, 15)).all()
    assert rig.fusion.position_valid


def test_a_long_occlusion_stops_the_position_and_recovery_is_smooth():
    rig = settled()
    rig.camera_on, rig.accel_bias = False, (0.2, 0.0, 0.2)
    assert rig.run(6)[:, 1].max() < 700
    assert miss(rig.shown[-1], rig.shown[-500])[1] == 0
    assert not rig.fusion.position_valid
    rig.camera_on = True
    away = rig.run(1.5)[0, 1]
    assert largest_step(rig.shown)[1] < 3 + away / 10 < away / 4
    assert rig.fusion.position_valid
    assert beats_the_camera(rig)


def test_the_camera_carries_on_when_the_imu_stops_and_hands_back():
    rig = settled()
    rig.imu_on = False
    rig.run(0.7)
    assert (rms(rig.run(0.5)) < (2, 8)).all()
    rig.imu_on = True
    assert (rig.run(0.7).max(axis=0) < (4, 30)).all()
    assert beats_the_camera(rig)


def test_a_short_gap_in_the_imu_is_soon_made_good():
    rig = settled()
    rig.imu_on = False
    rig.run(0.1)
    rig.imu_on = True
    rig.run(0.3)
    assert beats_the_camera(rig)


def test_looking_ahead_is_far_better_than_not():
    rig, ahead, held = settled(), [], []
    for _ in range(40):
        rig.run(0.04)
        future = looking_around(rig.time + 0.04)
        ahead.append(miss(rig.fusion.pose(rig.time + 0.04), future))
        held.append(miss(rig.fusion.pose(), future))
    assert (rms(ahead) < rms(held) / 6).all()


def test_looking_ahead_at_rest_does_not_jitter():
    rig, poses = settled(path=resting), []
    for _ in range(90):
        rig.run(0.012)
        poses.append(rig.fusion.pose(rig.time + 0.04))
    assert (rms([miss(a, b) for a, b in pairwise(poses)]) < (0.025, 0.6)).all()


def test_the_recent_past_can_be_read():
    rig = settled()
    then = rig.time - 0.3
    assert np.less(miss(rig.fusion.pose(then), looking_around(then)), (0.4, 2.5)).all()


def test_without_a_camera_gravity_gives_the_tilt_in_motion():
    rig = Rig(camera_on=False, gyro_bias=(0.01, 0.01, -0.02))
    rig.run(15)
    assert tilt(rig.shown[-1], looking_around(rig.time)) < 1
    assert rig.shown[-1].position == ZERO
    assert not rig.fusion.position_valid


def test_without_a_camera_rest_gives_the_gyro_bias_and_ends_the_drift():
    rig = settled(path=resting, camera_on=False, gyro_bias=(0.02, -0.03, 0.01))
    rig.run(4)
    assert rig.fusion.gyro_bias == pytest.approx(rig.gyro_bias, abs=5e-4)
    assert miss(rig.shown[0], rig.shown[-1])[0] < 0.3


def test_learning_the_bias_does_not_swing_the_view_back_through_its_drift():
    def shaking_then_still(t):
        return Pose(ZERO, Quat.from_euler(30 * math.cos(math.pi * min(t, 12) / 2)))

    rig = Rig(path=shaking_then_still, rate=100, camera_on=False, gyro_bias=(0, 0.02, 0))
    rig.run(12)
    rig.run(8)
    assert rig.fusion.gyro_bias.y == pytest.approx(0.02, abs=0.001)
    assert largest_step(rig.shown)[0] < 0.05


def test_a_slow_steady_turn_is_not_taken_for_bias():
    rig = Rig(path=lambda t: Pose(ZERO, Quat.from_euler(10 * t)), camera_on=False)
    assert rig.run(8)[-1, 0] < 1


def test_the_compass_gives_the_heading_and_a_magnet_does_not_bend_it():
    rig = Rig(path=resting, camera_on=False, magnet=ZERO)
    assert rig.run(4)[-1, 0] < 1
    rig.magnet = Vec3(25.0, 0.0, 10.0)
    assert rig.run(8)[:, 0].max() < 1


@pytest.mark.parametrize("felt", [(0, 0, 9.81), (0, 0, -9.81), (9.81, 0, 0), (3, -4, 8.4)])
def test_gravity_may_point_along_any_axis_and_the_sensor_any_way(felt):
    fusion = Fusion(gravity=(0, 0, -9.81))
    fusion.imu(0, ZERO, felt)
    assert fusion.pose().rotation.apply(felt).normalized() == pytest.approx((0, 0, 1), abs=1e-9)


def test_bad_samples_are_counted_and_change_nothing():
    clean, dirty = settled(), settled()
    fusion, now, before = dirty.fusion, dirty.time, dirty.fusion.skipped
    up, soon = (0, 9.81, 0), dirty.time + 0.001
    for sample in [
        *((soon, NAN, up), (soon, ZERO, NAN), (soon, (1e30, 0, 0), up), (math.nan, ZERO, up)),
        *((now, ZERO, up), (now - 0.1, ZERO, up), (1e9, ZERO, up), (math.inf, ZERO, up)),
    ]:
        fusion.imu(*sample)
    for time, pose in [
        *((now, Pose(NAN)), (now, Pose(ZERO, (0, 0, 0, 0))), (math.nan, Pose())),
        *((234 / 60, Pose()), (now - 3, Pose()), (1e9, Pose())),
    ]:
        fusion.optical(time, pose)
    assert fusion.skipped - before == 14
    assert np.array_equal(clean.run(0.5), dirty.run(0.5))


def test_a_bad_magnetometer_reading_leaves_the_rest_of_its_sample_in_use():
    fusion = Fusion()
    fusion.imu(0, ZERO, (0, 9.81, 0), NAN)
    fusion.imu(0.1, (0, 1, 0), (0, 9.81, 0), NAN)
    assert fusion.pose().rotation.heading == pytest.approx(math.degrees(0.1), abs=0.01)
    assert fusion.skipped == 2


def test_there_is_no_pose_before_the_first_sample_or_long_after_the_last():
    fusion = Fusion()
    assert fusion.pose() is None
    assert fusion.ahead() is None
    fusion.imu(5, ZERO, (0, 9.81, 0))
    assert fusion.pose(5.2) == Pose()
    assert fusion.pose(5.3) is None


def test_mistakes_in_a_call_are_named():
    with pytest.raises(ValueError, match="m/s²"):
        Fusion(gravity=(0, -1, 0))
    with pytest.raises(ValueError, match="gyro must be three numbers"):
        Fusion().imu(0, (1, 2), ZERO)
    with pytest.raises(TypeError, match=r"ot\.Pose"):
        Fusion().optical(0, (1, 2, 3))


def test_importing_it_loads_its_kernels_and_an_app_alone_loads_none():
    script = """
import sys, otolith
otolith.App()
assert not any(name.endswith((".fusion", ".prediction")) for name in sys.modules)
from otolith.tracking import Fusion
from otolith.tracking.fusion import history, inertial
from otolith.tracking.prediction import learning
kernels = history.add_imu, history.add_sighting, history.pose_at, inertial.begin
assert all(len(it.signatures) == 1 for it in (*kernels, learning.add_pose, learning.pose_at))
"""
    subprocess.run([sys.executable, "-c", script], check=True)
