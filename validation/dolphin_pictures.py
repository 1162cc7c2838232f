"""Pictures to judge the dolphins by eye: python validation/dolphin_pictures.py FOLDER

It writes the reef, the studio, and frames of a swim cycle and of a barrel roll. The manual's
pictures are these.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from PIL import Image

import otolith as ot
from otolith.creatures import Pod, Pool
from otolith.demos import dolphins
from otolith.testing import User
from otolith.tuning import Tuner
from otolith.tuning.studio import Studio


def camera(degrees, pixels):
    return ot.Headless(ot.Headset.symmetric(degrees), pixels, render="on demand")


def left_eye(device, height):
    picture = device.screenshot()
    side = len(picture)
    return picture[(side - height) // 2 : (side + height) // 2, :side]


def poses_well(node, across):
    """It is near, upright, and shows its face and a flank."""
    (x, y, z), facing = node.position, node.pose.forward
    placed = across[0] < x < across[1] and -2.8 < z < -1.8 and 1.3 < y < 2
    upright = node.rotation.apply((0, 1, 0)).y > 0.8 and abs(facing.y) < 0.15
    return placed and upright and 0.15 < facing.z < 0.55


def reef():
    app = dolphins.build()
    pod = [node for node in app.scene if node.name.startswith("dolphin")]
    with app.start(camera(80, 1280)) as device:
        # The others are far enough off to be seen whole.
        while not (
            poses_well(nearest := max(pod, key=lambda node: node.position.z), (-0.5, 0.5))
            and nearest.rotation.apply((0, 1, 0)).z > -0.1
            and sum(node.position.z < -4.5 for node in pod) == len(pod) - 1
        ):
            app.step()
        return left_eye(device, 720)


def studio():
    tunable = dolphins.tunable(3)
    tuner, node = Tuner(tunable.parameters, seed=0), tunable.subjects[0].node
    with (
        tempfile.TemporaryDirectory() as folder,
        Studio(tunable, tuner, export_to=Path(folder, "values.json")) as it,
        tunable.app.start(camera(88, 1280)) as device,
    ):
        user = User(tunable.app, device)
        it.select(0)
        for widget in "Parameters", "Stroke", it.menu.sliders.switches["stride"].lock:
            user.click(widget)
        user.click("tail sweep", 0.12)
        device.left.pose = None
        user.wait_until(lambda: poses_well(node, (0.5, 2)), 120)
        device.head = ot.Pose(device.head.position, ot.Quat.from_euler(yaw=9, pitch=-4))
        user.step()
        return left_eye(device, 760)


def stroke_and_roll():
    """It swims on the spot, as in a flume."""
    app = ot.App(seed=1)
    app.scene.background, app.scene.sun.shadows = "#2a7fa8", False
    values = {"default_speed": 2, "gliding": 0, "friendliness": 0, "sprint_chance": 0}
    values |= {"eye_contact": 0, "barrel_roll_chance": 1500, "wandering": 0}
    pod = Pod(app, pool=Pool(99, -9, 9), values=values)
    state, stroke = pod.agents.state, pod.bodies.strokes[0]

    def step():
        state["position"], state["yaw"] = (-0.45, 1.6, -5), np.pi / 2
        state["pitch"] = state["turning"] = state["climbing"] = 0
        app.step()

    def frames_at(measure, goals):
        for goal in goals:
            while abs(measure() - goal) > 0.06:
                step()
            yield left_eye(device, 130)

    with app.start(camera(34, 260)) as device:
        for _ in range(200):
            step()
        turn = np.arange(10) * 2 * np.pi / 10
        frames = list(frames_at(lambda: stroke["phase"], turn))
        pod[0].set(barrel_roll_chance=100)
        frames += frames_at(lambda: abs(stroke["roll"]), turn)
    return np.vstack([np.hstack(frames[first : first + 5]) for first in range(0, 20, 5)])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    for name, make in {"dolphins": reef, "studio": studio, "swimming": stroke_and_roll}.items():
        Image.fromarray(make()).save(folder / f"{name}.jpg", quality=84, optimize=True)
        print(f"Wrote {folder / name}.jpg")


if __name__ == "__main__":
    main()
