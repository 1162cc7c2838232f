"""What recording costs, and how fast it is read and replayed: python benchmarks/recording.py

Times are CPU times of all threads together. Mesa drops GPU work, as in frame_time.py. To run only
some parts, name them: hour, overhead, replay.
"""

import os
import statistics
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas  # noqa: F401  (its import is no part of opening a file)
from frame_time import DROP_GPU_WORK

sys.path.insert(0, str(Path(__file__).parent / "stereo"))

import with_otolith
import workload

import otolith as ot
from otolith import demos
from otolith.devices.replay import Replay
from otolith.recording import Recording


@contextmanager
def session(build, record):
    """The 1,000-object scene. Yields a function that runs frames, and returns their mean CPU
    microseconds and the wall time of the slowest."""
    app = ot.App()
    app.scene.sun.shadows, app.scene.background = False, "black"
    parts = map(workload.mesh, range(workload.MESHES))
    meshes = [ot.Mesh(positions, triangles, normals) for positions, normals, triangles in parts]
    update = build(app.scene, meshes, *workload.scene(1000))

    def run(count, period=0.0):
        start, spans = time.process_time(), []
        for index in range(count):
            began = time.perf_counter()
            update(index % workload.PHASES)
            app.step()
            spans.append(time.perf_counter() - began)
            if period:
                time.sleep(max(period - spans[-1], 0))
        app.recorder.flush()()
        return 1e6 * (time.process_time() - start) / count, 1e6 * max(spans)

    with app.start(
        ot.Headless(ot.Headset.symmetric(workload.FOV), workload.EYE, samples=1), record
    ):
        app.step()
        yield run


def overhead(path):
    """Two apps take turns, so that whatever else the machine is doing falls on both."""
    for build in with_otolith.handles, with_otolith.batches:
        with session(build, None) as plain, session(build, f"{path} {build.__name__}") as recorded:
            turns = np.array([(plain(2000)[0], recorded(2000)[0]) for _ in range(40)])
            (off, on), added = np.median(turns, axis=0), np.median(turns[:, 1] / turns[:, 0]) - 1
            print(f"{build.__name__}: {off:.0f} µs, and {on:.0f} recorded ({added:+.1%})")
            (off, worst_off), (on, worst_on) = plain(900, 1 / 90), recorded(900, 1 / 90)
            print(f"  sleeping between frames, at 90 Hz: {off:.0f} µs, and {on:.0f} recorded")
            print(f"  the slowest of those 900: {worst_off:.0f} µs, and {worst_on:.0f} recorded")


def hour(path):
    import resource

    app, peaks = ot.App(), []
    with app.start(ot.Headless(render=False), path):
        for _ in range(6):
            for _ in range(90 * 600):
                app.step()
            peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024)
    start = time.perf_counter()
    rows, seconds = len(Recording(path).frames), time.perf_counter() - start
    print(f"an hour: {rows} frames, {path.stat().st_size / 1e6:.0f} MB, opens in {seconds:.2f} s")
    print(f"peak MB after each ten minutes: {peaks}")


def replay(path):
    """Half a minute of walking in circles, with both hands tracked."""

    def course():
        app = demos.build("comfort")
        app.comfort.move = app.comfort.turn = "smooth"
        return app

    app, speeds = course(), []
    with app.start(ot.Headless(render=False), path) as device:
        device.left.stick, device.right.stick = (0, 1), (0.5, 0)
        for index in range(90 * 30):
            device.head = head = ot.Pose((0.05 * np.sin(index / 50), 1.6, 0))
            device.left.pose, device.right.pose = (
                head @ ot.Pose((x, -0.4, -0.3)) for x in (-0.2, 0.2)
            )
            app.step()
    for _ in range(3):
        app = course()
        with app.start(played := Replay(path, check=True)):
            start = time.process_time()
            while app.step():
                pass
            speeds.append(30 / (time.process_time() - start))
        assert played.ended and not played.difference
    print(f"replay of the comfort demo: {statistics.median(speeds):.0f} times real time")


if __name__ == "__main__":
    os.environ |= DROP_GPU_WORK
    with tempfile.TemporaryDirectory() as name:
        for part in hour, overhead, replay:  # the hour first, while the peak of memory is its own
            if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
                part(Path(name, part.__name__))
