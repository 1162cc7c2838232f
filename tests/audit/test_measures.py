import itertools
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import otolith as ot
from otolith.audit import audit
from otolith.audit.measures.series import RATE, runs
from otolith.audit.measures.steps import remove_jumps
from otolith.audit.measures.vection import KINDS
from otolith.audit.measures.vestibular import GRAVITY, conflict_of
from otolith.audit.measures.weighting import dose_value, response, weighted
from tests.audit import zoo

# ISO 8041-1:2017, table B.5. Band n is at 10^(n/10) Hz, from n = -17.
WF = (
    *(0.02407, 0.03803, 0.06021, 0.09619, 0.1575, 0.2675, 0.4537, 0.6951, 0.9, 1.004, 0.9928),
    *(0.8501, 0.6149, 0.3884, 0.2225, 0.1157, 0.05434, 0.02352, 0.009705, 0.003916, 0.001566),
)


def still(seconds=4, yaw=0):
    return zoo.motion(lambda t: (0, 1.6, 0), seconds, lambda t: yaw)


def level(seconds):
    times = np.arange(seconds * RATE) / RATE
    return times, np.tile((0.0, 1.0, 0.0), (len(times), 1))


@pytest.mark.parametrize(("band", "factor"), list(enumerate(WF, -17)))
def test_a_sine_is_weighted_as_the_standards_table_says(band, factor):
    hertz, times = 10 ** (band / 10), np.arange(300 * RATE) / RATE
    out = weighted(np.sin(2 * np.pi * hertz * times), RATE)
    assert abs(response(hertz)) == pytest.approx(factor, rel=0.001)
    assert np.abs(out[100 * RATE : 250 * RATE]).max() == pytest.approx(factor, rel=0.001)


def test_the_dose_value_is_the_weighted_rms_times_the_root_of_the_time():
    times, _ = level(1000)
    dose = dose_value(math.sqrt(2) * np.sin(2 * np.pi * 10**-0.6 * times)[:, None], RATE)
    assert dose[-1] == pytest.approx(0.8501 * math.sqrt(1000), rel=0.005)


@pytest.mark.parametrize("hertz", [0.05, 0.2, 0.6])
def test_the_conflict_from_heaving_is_that_of_the_models_transfer_function(hertz):
    (times, up), s = level(120), 2j * np.pi * hertz
    conflict = conflict_of(up * np.sin(s.imag * times)[:, None], 0 * up, up, RATE).conflict
    # Solved by hand for no rotation, with tau = 2, K_a = 0.1, K_ac = 0.5 and K_vc = 5.
    expected = abs(0.9 / (1.5 * 2 * s + 1 + 5 / s))
    assert conflict[60 * RATE :].max() == pytest.approx(expected, rel=0.02)


def test_the_canals_forget_a_steady_spin_and_the_otoliths_feel_a_tilt():
    times, up = level(30)
    spun = conflict_of(0 * up, 40 * up, up, RATE)
    tilted = conflict_of(0 * up, 0 * up, np.tile((0.5, 0.75**0.5, 0), (len(times), 1)), RATE)
    assert spun.canals[[0, 7 * RATE]] == pytest.approx([40, 40 / math.e], rel=0.08)
    assert spun.otoliths.max() == 0
    assert tilted.otoliths == pytest.approx(2 * GRAVITY * math.sin(math.radians(15)))


def test_the_dose_grows_with_time_and_sensitivity_and_the_outlook_foresees_it():
    times, up = level(1800)
    result = conflict_of(up * np.sin(1.2 * times)[:, None], 0 * up, up, RATE)
    low, typical, high = result.incidence.values()
    assert np.all(np.diff(typical) >= 0)
    assert 1 < low[-1] < typical[-1] < high[-1] < 85
    assert result.outlook["typical"] == pytest.approx(typical[-1], rel=0.01)


@pytest.mark.parametrize("kind", KINDS)
def test_a_swing_of_one_kind_has_its_velocity_acceleration_and_jerk_in_that_kind(kind):
    column = KINDS.index(kind)
    axis = np.eye(3)[column % 3] * (1, 1, -1)
    app = ot.App()
    pivot = app.scene.add()
    app.player.ride(app.scene.add(position=(0, -1.6, 0), parent=pivot), tilt=True)

    @app.update
    def swing(frame):
        amount = math.sin(2 * frame.inputs.time)
        pivot.pose = (
            ot.Pose(axis * amount)
            if column < 3
            else ot.Pose(rotation=ot.Quat.from_axis_angle(axis, amount))
        )

    vection = audit(app, motion=still(), flow=False).evidence.vection
    phases = 2 * vection.times[20:-20]
    for order, values in enumerate((vection.velocity, vection.acceleration, vection.jerk), 1):
        expected = np.outer(2**order * np.sin(phases + order * np.pi / 2), np.eye(6)[column])
        assert values[20:-20] == pytest.approx(expected, abs=0.03 * 2**order)


def test_the_kinds_go_with_the_head_and_are_in_real_metres():
    app = zoo.ride(lambda t: (0, 0, -4 * t))
    app.player.world_scale = 2
    vection = audit(app, motion=still(1, yaw=90), flow=False).evidence.vection
    assert vection.velocity[25] == pytest.approx([2, 0, 0, 0, 0, 0], abs=1e-4)


def test_a_bend_at_a_steady_speed_is_an_acceleration_towards_its_middle():
    app = zoo.ride(
        lambda t: (8 * math.cos(t / 2), 0, -8 * math.sin(t / 2)),
        lambda t: (math.degrees(t / 2), 0, 0),
    )
    vection = audit(app, motion=still(2), flow=False).evidence.vection
    assert vection.acceleration[50, :3] == pytest.approx([-2, 0, 0], abs=0.02)


def test_late_tracking_is_a_conflict_and_is_measured():
    evidence = audit(zoo.yard, seconds=9, flow=False, **zoo.faulty_tracking(latency=0.035)).evidence
    assert np.nanmedian(evidence.lag.seconds) == pytest.approx(0.035, abs=0.002)
    assert np.abs(evidence.vection.velocity[:, KINDS.index("yaw")]).max() > 5


@given(st.sets(st.integers(0, 9)), st.sampled_from([0, 0.001, 0.05]), st.floats(1, 1000))
def test_lone_jumps_are_taken_out_of_any_glide(jumps, glide, size):
    steps, frames = np.tile((glide, 0.0, 0.0), (300, 1)), [30 * it + 3 for it in sorted(jumps)]
    steps[frames, 1] = size
    found = remove_jumps(steps, np.arange(300) / 90, 1e-6, 0.3)
    assert np.flatnonzero(found).tolist() == frames
    assert np.all(steps == (glide, 0, 0))


@given(st.lists(st.booleans(), max_size=40), st.integers(0, 4))
def test_runs_cover_every_true_value_and_are_further_apart_than_the_gap(flags, gap):
    found = runs(np.array(flags, bool), gap)
    assert sum(sum(flags[start:stop]) for start, stop in found) == sum(flags)
    assert all(flags[start] and flags[stop - 1] for start, stop in found)
    assert all(b[0] - a[1] > gap for a, b in itertools.pairwise(found))
