"""python scenes.py headless|desktop|openxr|mirror

The head moves on every frame, and both controllers are tracked.
"""

import json
import math
import sys
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

from timing import drop_gpu_work, milliseconds

sys.path.insert(0, str(Path(__file__).parents[1] / "stereo"))

import with_otolith
import workload

import otolith as ot
from tests.rigs.monado import Remote, focus


def nothing(app):
    return lambda index: None


def moving(build, count):
    def make(app):
        parts = map(workload.mesh, range(workload.MESHES))
        meshes = [ot.Mesh(positions, triangles, normals) for positions, normals, triangles in parts]
        update = build(app.scene, meshes, *workload.scene(count))
        return lambda index: update(index % workload.PHASES)

    return make


def labels(app):
    texts = [app.ui.text("", position=(0, 1.6, -2)) for _ in range(10)]

    def update(index):
        for number, text in enumerate(texts):
            text.text = f"Score: {10 * index + number}"

    return update


SCENES = {
    "an empty scene": nothing,
    "1,000 handles": moving(with_otolith.handles, 1000),
    "10,000 handles": moving(with_otolith.handles, 10_000),
    "batches of 100,000": moving(with_otolith.batches, 100_000),
    "10 labels": labels,
    "1,000 handles, recorded": moving(with_otolith.handles, 1000),
}
DEVICES = {
    "headless": lambda: ot.Headless(eye_size=64, samples=1),
    "desktop": lambda: ot.Desktop(size=(128, 64), stereo=True, samples=1),
    "openxr": lambda: ot.OpenXR(mirror=False, samples=1),
    "mirror": lambda: ot.OpenXR(samples=1),
}


def turner(app, device, cleanup):
    """A function that turns the head to a yaw."""
    if isinstance(device, ot.OpenXR):
        import glfw

        focus(app, device)
        glfw.set_window_size(glfw.get_current_context(), 128, 64)  # the CPU copies it to Xvfb
        remote = cleanup.enter_context(closing(Remote()))
        remote.state.left.hand_tracking = remote.state.right.hand_tracking = False

        def turn(yaw):
            remote.state.head.rotation = ot.Quat.from_euler(yaw)
            remote.send(wait=0)

        return turn
    if isinstance(device, ot.Desktop):
        return lambda yaw: setattr(device._puppet, "facing", (yaw, 0.0))
    device.left.pose, device.right.pose = (ot.Pose((x, 1.3, -0.5)) for x in (-0.2, 0.2))
    return lambda yaw: setattr(device, "head", ot.Pose((0, 1.6, 0), ot.Quat.from_euler(yaw)))


def measure(name, kind, folder):
    app = ot.App(profile=ot.Profile())
    app.scene.sun.shadows, app.scene.background = False, "black"
    update, record = SCENES[name](app), Path(folder, "run.sqlite") if "recorded" in name else None
    with app.start(DEVICES[kind](), record) as device, ExitStack() as cleanup:
        drop_gpu_work()
        turn = turner(app, device, cleanup)

        def frame(index):
            update(index)
            app.step()

        sleeps = not isinstance(device, ot.OpenXR)
        return milliseconds(frame, sleeps, lambda index: turn(10 * math.sin(index / 9)))


with tempfile.TemporaryDirectory() as folder:
    print(json.dumps({name: measure(name, sys.argv[1], folder) for name in SCENES}))
