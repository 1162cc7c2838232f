import threading
import weakref

import pytest

import otolith as ot
from otolith.tracking import Faults, Fusion, Tracker
from tests.walker import thin_wall


class Clock:
    now = 100.0

    def __call__(self):
        return self.now


def feed(walker, tracker, clock, pose, seconds):
    """From another thread, as a user's tracker does."""
    for _ in range(round(seconds * 90)):
        clock.now += 1 / 90
        thread = threading.Thread(target=tracker.add, args=(clock.now, pose))
        thread.start()
        thread.join()
        walker.wait()


def test_a_tracker_drives_the_head_into_walls_like_any_other_input(app, start):
    thin_wall(app.scene, -1)
    tracker, walker = Tracker(clock=(clock := Clock())), start()
    app.track("head", tracker)
    feed(walker, tracker, clock, ot.Pose((0.5, 1.5, -0.5)), 1.5)
    assert walker.head == pytest.approx((0.5, 1.5, -0.5), abs=1e-3)
    for step in range(1, 101):
        feed(walker, tracker, clock, ot.Pose((0.5, 1.5, -0.5 - step / 100)), 1 / 90)
    assert walker.head.z == pytest.approx(-0.88, abs=1e-3)


def test_a_tracker_drives_a_hand_and_a_node_in_the_room_until_it_goes_stale(app, start):
    app.player.teleport((10, 0, 0))
    prop, tracker = app.scene.add(ot.box(0.1)), Tracker(clock=(clock := Clock()))
    app.track("left", tracker)
    app.track(prop, tracker)
    walker = start()
    feed(walker, tracker, clock, ot.Pose((1, 1, 0)), 0.3)
    assert app.player.left.tracked
    clock.now += 1
    walker.wait()
    assert not app.player.left.tracked
    assert prop.position == app.player.left.pose.position == pytest.approx((11, 1, 0))


def test_an_imu_alone_turns_the_head_on_the_neck(app, start):
    fusion, walker = Fusion(gravity=(0, -9.81, 0)), start()
    app.track("head", fusion)
    looking_down = ot.Quat.from_euler(pitch=-40).inverse().apply((0, 9.81, 0))
    for index in range(200):
        fusion.imu(index / 1000, (0, 0, 0), looking_down)
    walker.wait()
    assert not app.frame.inputs.head.position_valid
    assert app.player.head.rotation.euler[1] == pytest.approx(-40, abs=0.5)
    assert 1.5 < walker.head.y < 1.58


def test_a_simulated_device_injects_its_faults(start):
    walker = start(ot.Headless(render=False, faults=Faults(latency=0.1)))
    walker.go(1, 1.6, 0, speed=1)
    assert walker.head.x == pytest.approx(0.9, abs=1e-6)


def test_a_removed_node_is_let_go_by_its_tracker(app, start):
    prop, walker = app.scene.add(ot.box(0.1)), start()
    app.track(prop, Tracker())
    walker.wait()
    prop.remove()
    gone = weakref.ref(prop)
    del prop
    walker.wait()
    assert gone() is None
