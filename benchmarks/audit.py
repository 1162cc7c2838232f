"""How many times faster than real time a recording is audited: python benchmarks/audit.py

Times are CPU times, after the kernels have been loaded. With --long, recordings run to ten hours,
which takes 3 GB of disk and some twenty minutes. Beside each audit with flow is the bare replay of
the same recording, which no audit can beat.
"""

import math
import sqlite3
import sys
import tempfile
import time
from contextlib import closing
from functools import partial
from pathlib import Path

import numpy as np

import otolith as ot
from otolith import demos
from otolith.app import Launch
from otolith.audit import audit
from otolith.devices.replay import Replay
from otolith.recording.schema import UNITS

LAP = 60  # seconds


def town(nodes: int = 200, copies: int = 0) -> ot.App:
    """A ride round buildings, which breaks many rules, under a cloud of things that all move."""
    app, random = ot.App(seed=1), np.random.default_rng(0)
    app.scene.add(ot.plane(400))
    house = ot.box((2, 6, 2))
    for x, z in random.uniform(-100, 100, (nodes, 2)):
        app.scene.add(house, position=(x, 3, z))
    cloud = app.scene.add_many(ot.sphere(0.1), random.uniform(-50, 50, (copies, 3)))
    cart = app.scene.add(ot.box((1, 0.1, 2)))
    app.player.ride(cart, tilt=True)

    @app.update
    def go(frame: ot.Frame) -> None:
        angle = math.tau * frame.time / LAP + 0.3 * math.sin(math.tau * frame.time / 12)
        cart.position = (30 * math.cos(angle), 1 + math.sin(9 * angle), -30 * math.sin(angle))
        cart.rotation = ot.Quat.from_euler(math.degrees(angle), 0, 8 * math.sin(5 * angle))
        cloud.rotate(yaw=5 * frame.dt)

    return app


def record(build, path: Path, seconds: float) -> Path:
    """Of the audit's own simulated user."""

    def recorded() -> ot.App:
        app = build()
        app.recorder.path = path
        return app

    audit(recorded, seconds=seconds, flow=False)
    return path


def lengthen(path: Path, laps: int) -> None:
    """Repeat a recording's first lap until it has so many."""
    with closing(sqlite3.connect(path)) as file, file:
        count = 90 * LAP
        file.execute("DELETE FROM frames WHERE frame >= ?", [count])
        blobs = file.execute("SELECT numbers FROM frames ORDER BY frame").fetchall()
        numbers = np.frombuffer(b"".join(it for (it,) in blobs)).reshape(count, -1).copy()
        for lap in range(1, laps):
            numbers[:, list(UNITS).index("time")] += LAP
            rows = ((lap * count + index, row.tobytes()) for index, row in enumerate(numbers))
            file.executemany("INSERT INTO frames VALUES (?, ?, NULL, 0)", rows)


def cpu_seconds(work) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def replay(build, path: Path) -> None:
    device = Replay(path)
    with Launch(device, seed=device.seed).applied():
        build().run()


def main(folder: Path, long: bool) -> None:
    path = record(town, folder / "ride.sqlite", LAP)
    audit(town, motion=path, seconds=1)
    print("| without flow | seconds | × real time |\n|---|---|---|")
    for minutes in (1, 10, 60, 600) if long else (1, 10, 60):
        lengthen(path, minutes)
        seconds = cpu_seconds(partial(audit, path))
        print(f"| {minutes} min | {seconds:.2f} | {60 * minutes / seconds:,.0f} |", flush=True)

    print("\n| with flow | seconds | × real time | the bare replay |\n|---|---|---|---|")
    cases = [
        (f"demo {it}", partial(demos.build, it), 1) for it in ("garden", "comfort", "playground")
    ]
    cases += [
        ("10,000 nodes", partial(town, 10_000), 1),
        ("100,000 copies", partial(town, 200, 100_000), 1),
    ]
    cases += [("200 nodes", town, it) for it in ((1, 10, 60, 600) if long else (1, 10))]
    for index, (name, build, minutes) in enumerate(cases):
        if minutes == 1:
            lap = record(build, folder / f"{index}.sqlite", LAP)
        else:
            lengthen(lap, minutes)
        seconds = cpu_seconds(partial(audit, build, motion=lap))
        bare = f"{60 / cpu_seconds(partial(replay, build, lap)):.0f}" if minutes == 1 else ""
        speed = 60 * minutes / seconds
        print(f"| {name}, {minutes} min | {seconds:.1f} | {speed:.0f} | {bare} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name), "--long" in sys.argv)
