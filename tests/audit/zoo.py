"""Small apps, each of which is faulty or innocent according to its arguments."""

import math
import time

import numpy as np

import otolith as ot
from otolith.tracking import Faults, Motion, PoseSource, Track


def yard(**comfort):
    """A floor, and a ring of pillars far enough off to be in nobody's way."""
    app = ot.App(comfort=ot.Comfort(**comfort), seed=0)
    app.scene.add(ot.plane(2000), solid=True, name="floor")
    angles = np.radians(np.arange(15, 360, 30))
    app.scene.add_many(ot.box((1, 4, 1)), np.c_[14 * np.sin(angles), [2] * 12, 14 * np.cos(angles)])
    return app


def ride(place=lambda t: (0, 0, 0), euler=lambda t: (0, 0, 0), tilt=False, **comfort):
    app = yard(**comfort)
    cart = app.scene.add(ot.box((1, 0.1, 2)), name="cart")
    app.player.ride(cart, tilt=tilt)

    @app.update
    def drive(frame):
        cart.position = place(frame.time)  # moves it
        cart.rotation = ot.Quat.from_euler(*euler(frame.time))  # turns it

    return app


def each_frame(act, app=None):
    app = app or yard()
    app.update(lambda frame: act(app.player, frame))
    return app


def every(frames, act):
    return each_frame(lambda player, frame: frame.index % frames or act(player, frame))


def platform(place=lambda t: (0, 0, 0), yaw=lambda t: 0):
    app = ot.App()
    deck = app.scene.add(ot.box((8, 0.2, 8)), position=(0, -0.1, 0), solid=True, name="deck")

    @app.update
    def carry(frame):
        deck.position = ot.Vec3(0, -0.1, 0) + place(frame.time)  # carries them
        deck.rotation = ot.Quat.from_euler(yaw(frame.time))

    return app


def car(throttle="left.stick", top=2.0, pull=math.inf):
    """It goes while a control is held, and gains and loses speed at `pull`."""
    app, speed = yard(), 0.0
    body = app.scene.add(ot.box((1, 0.1, 2)))
    app.player.ride(body)

    @app.update
    def drive(frame):
        nonlocal speed
        going = frame.inputs.left.stick[1] > 0.5 if "stick" in throttle else frame.held(throttle)
        speed += np.clip(top * going - speed, -pull * frame.dt, pull * frame.dt)
        body.position += (0, 0, -speed * frame.dt)

    return app


def stairs(rise):
    app = yard(move="smooth")
    for step in range(14):
        size = (3, rise * (step + 1), 0.3 if step < 13 else 6)
        place = (0, size[1] / 2, -1.5 - 0.3 * step - size[2] / 2)
        app.scene.add(ot.box(size), position=place, solid=True)
    return app


def drum(yaw=0.0, roll=lambda t: 0.0, floor=False):
    app = yard() if floor else ot.App()
    wheel = app.scene.add(position=(0, 1.6, 0), name="drum")
    for angle in range(0, 360, 20):
        turn = ot.Quat.from_euler(angle)
        slat = ot.box((0.8, 8, 0.1))
        app.scene.add(slat, position=turn.apply((0, 0, -4)), rotation=turn, parent=wheel)

    @app.update
    def spin(frame):
        wheel.rotation = ot.Quat.from_euler(yaw * frame.time, 0, roll(frame.time))  # spins it

    return app


def stars(speed, kind="batch", swarm=False):
    app, random = ot.App(), np.random.default_rng(0)
    places = random.uniform(-10, 10, (3000, 3))
    ways = random.normal(size=places.shape) if swarm else np.array([0, 0, 1])
    cloud = (
        app.scene.add_many(ot.sphere(0.02, segments=6), places)
        if kind == "batch"
        else app.scene.add(ot.points(places, size=0.03)).mesh
    )

    @app.update
    def stream(frame):
        cloud.positions = (places + 10 + speed * frame.time * ways) % 20 - 10

    return app


def label(distance, way):
    app = yard()
    if way == "hud":
        app.hud.distance = distance
        app.hud.text("Score: 0", at=(0.4, 0.3))
    elif way == "world":
        app.scene.add(ot.box((0.1, 0.1, 0.01)), position=(0, 1.6, -distance), name="card")
    elif way == "head":
        app.ui.text(
            "Hi", size=distance / 20, position=(0, 0, -distance), parent=app.player.head_node
        )
    elif way == "update":
        card = app.scene.add(ot.box((0.1, 0.05, 0.01)), name="card")
        app.update(lambda _: setattr(card, "pose", app.player.head @ ot.Pose((0, 0, -distance))))
    return app


def overlay(distance, wall):
    app = yard()
    app.scene.add(ot.box((9, 9, 0.1)), position=(0, 1.5, -wall), solid=True)
    size = 0.3 * distance
    app.scene.add(ot.box((size, size, 0.01)), position=(0, 1.6, -distance), overlay=True)
    return app


def walled(solid, distance=0.8, **comfort):
    app = yard(**comfort)
    wall = ot.box((6, 3, 0.6))
    app.scene.add(wall, position=(0, 1.5, -distance - 0.3), solid=solid, name="wall")
    return app


def ride_to_rock(distance):
    app = ride(lambda t: (0, 0, -distance * min(t, 1)))
    app.scene.add(ot.box(6), position=(0, 2, -4.5), solid=True)
    return app


def slow(seconds, every_nth=1, busy=False):
    def work(player, frame):
        if busy:
            end = time.thread_time() + seconds
            while time.thread_time() < end:
                pass
        else:
            time.sleep(seconds)

    return every(every_nth, work)


class _Meddler(PoseSource):
    """A tracker that passes on the device's own head, changed."""

    def __init__(self, app, change):
        self.app, self.change = app, change

    def now(self):
        return 0.0

    def pose(self, at=None):
        return self.change(self.app.device.head)


def meddled(change):
    app = yard()
    app.track("head", _Meddler(app, change))
    return app


def amplified(yaw=1.0, reach=1.0):
    def change(head):
        (x, y, z), (turn, pitch, roll) = head.position, head.rotation.euler
        return ot.Pose((reach * x, y, reach * z), ot.Quat.from_euler(yaw * turn, pitch, roll))

    return meddled(change)


def faulty_tracking(**faults):
    return {"device": ot.Headless(faults=Faults(**faults))}


def motion(place, seconds, yaw=lambda t: 0, rate=90):
    times = np.arange(0, seconds + 1e-9, 1 / rate)
    places = np.array([place(t) for t in times], float)
    turns = np.array([ot.Quat.from_euler(yaw(t)) for t in times])
    return Motion(Track(times, places, turns, 0 * times, 0 * times))


def walk_in(depth, speed=0.5, stay=0.0):
    """Straight ahead and back again."""
    there = depth / speed
    times = 0, 0.5, 0.5 + there, 0.5 + there + stay, 0.5 + 2 * there + stay
    return motion(lambda t: (0, 1.6, -np.interp(t, times, (0, 0, depth, depth, 0))), times[-1] + 1)
