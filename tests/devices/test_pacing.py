from collections import deque

import numpy as np
import pytest

import otolith as ot
from otolith.devices.pacing import Governor, Resolution, refresh_period
from otolith.render.timer import GpuTimer
from tests.pictures import centroid, eyes, redness


def simulate(loads, fixed=0.0, noise=0.0, hints=()):
    """Each frame's scale and share of the period, on a GPU that reports two frames late."""
    governor, random = Governor(Resolution(dynamic=True)), np.random.default_rng(0)
    frames = []
    for index, load in enumerate(loads):
        if index >= 2:
            governor.report(*frames[-2])
        if index in hints:
            governor.expect(*hints[index])
        choice = governor.choose()
        share = load * (fixed + (1 - fixed) * choice.scale**2) * random.normal(1, noise)
        frames.append((choice, share))
    return np.transpose([(choice.scale, share) for choice, share in frames])


@pytest.mark.parametrize("usual", [0.55, 0.7, 0.88, 1.1])
@pytest.mark.parametrize("fixed", [0, 0.2])
def test_a_doubled_load_is_met_within_three_frames_and_recovered_from_smoothly(usual, fixed):
    scales, shares = simulate([usual] * 200 + [2 * usual] * 200 + [usual] * 200, fixed, 0.02)
    assert shares[200] > 1 > shares[203:].max()
    assert 0 <= np.diff(scales[203:]).min() <= np.diff(scales[203:]).max() < 0.0101
    assert scales[-1] > min(1, np.sqrt(0.6 / usual)) - 0.05


def test_a_heavy_frame_that_was_announced_is_not_missed_and_leaves_no_trace():
    loads = [0.7] * 20 + [2.1] * 3 + [0.7] * 9
    scales, shares = simulate(loads, hints={20: (3, 3)})
    assert shares.max() < 1 < simulate(loads)[1].max()
    assert (scales[23:] == 1).all()


@pytest.mark.opengl
def test_through_a_spike_the_pixels_change_and_the_worlds_angles_do_not(app, monkeypatch):
    waiting, load = deque(), 0.7

    def finished(timer):
        while len(waiting) > 1:
            yield waiting.popleft()

    monkeypatch.setattr(
        GpuTimer, "start", lambda _, it: waiting.append((load * it.scale**2 / 90, it))
    )
    monkeypatch.setattr(GpuTimer, "finished", finished)
    app.scene.add(ot.sphere(0.15), position=(1.2, 2.4, -2), color="red", unlit=True)
    app.scene.background, app.scene.sun.shadows = "black", False
    device, places, scales = ot.Headless(ot.Headset.symmetric(90), 128), [], []
    device.resolution.dynamic = True
    with app.start(device):
        for load in [0.7] * 4 + [1.4] * 4:  # noqa: B007
            app.step()
            places.append([centroid(redness(eye)) for eye in eyes(device.screenshot())])
            scales.append(device.stats.scale)
    assert scales[:6] == [1] * 6
    assert 0.5 < 1.4 * scales[6] ** 2 < 0.9
    assert np.ptp(places, axis=0).max() < 0.3


@pytest.mark.opengl
def test_headless_times_the_gpu_and_drops_pixels_only_when_asked(app):
    with app.start(ot.Headless(eye_size=16)) as device:
        device.expect_load(50)
        app.step()
        assert (device.stats.gpu, device.stats.scale) == (None, 1)
        device.resolution.highest = 0.5
        for _ in range(2):
            app.step()
            assert device.screenshot().shape == (16, 32, 3)
        assert device.stats.gpu > 0
        assert device._display.picture.used == (16, 8)


def test_a_runtime_that_halves_a_slow_apps_rate_does_not_double_its_budget():
    assert refresh_period(2 / 90, 1 / 90) == refresh_period(3 / 90, 1 / 90) == 1 / 90
    assert refresh_period(1 / 90, np.inf) == refresh_period(1 / 90, 2 / 90) == 1 / 90
    assert refresh_period(1 / 72, 1 / 120) == 1 / 72  # the wearer has chosen another rate


def test_frames_that_the_display_went_without_are_counted(app):
    with app.start(ot.Headless(render=False)) as device:
        app.step()
        device.stall(3 / 90)
        app.step()
        app.step()
    assert (device.stats.frames, device.stats.missed) == (3, 3)
    assert device.stats.cpu > 0
