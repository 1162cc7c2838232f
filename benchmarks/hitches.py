"""The slowest frames of ten minutes in each demo, recorded: python benchmarks/hitches.py [DEMO...]

A restless player walks in circles, sways, squeezes both grips and triggers in turn, and has every
loose body thrown in the air every five seconds. Times are the CPU time of the frame's thread, with
GPU work dropped. The same session is run twice, and the quicker of each frame's two times leaves
out most of what other programs did to the caches. The driver that drops GPU work never frees a
buffer, so memory comes from a third run that draws nothing; memory.py really draws. Both need
Linux.
"""

import math
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import get_args

import numpy as np
from frame_time import DROP_GPU_WORK
from memory import megabytes

import otolith as ot
from otolith import demos

RATE, MINUTES = 90, 10


class Worn(ot.Headless):
    personal = True  # so that it gets ready as a headset does


def fidget(app, device, index):
    now = index / RATE
    turn = ot.Quat.from_euler(60 * math.sin(now / 2), 20 * math.sin(now / 3) - 15)
    device.head = head = ot.Pose((0.2 * math.sin(now), 1.6, 0.2 * math.cos(now / 1.3)), turn)
    device.left.stick, device.right.stick = (0, 0.6), (0.7, 0)
    for side, hand in (-1, device.left), (1, device.right):
        hand.pose = head @ ot.Pose((0.2 * side, 0.2 * math.sin(3 * now) - 0.3, -0.4))
        hand.grip, hand.trigger = (float(side * math.sin(now + lag) > 0.5) for lag in (0, 2))
    if index % (5 * RATE) == 0:
        for node in app.scene:
            if node.mass and node.body.dynamic:
                node.body.velocity = 0, 3, 0


def measure(name, folder, times_file):
    app, times, memory = demos.build(name), np.ones((MINUTES, 60 * RATE)), []
    app.comfort.move = app.comfort.turn = "smooth"
    with app.start(
        Worn(eye_size=64, render=bool(times_file)), Path(folder, "session.sqlite")
    ) as device:
        for minute, frame in np.ndindex(times.shape):
            fidget(app, device, minute * 60 * RATE + frame)
            start = time.thread_time()
            app.step()
            times[minute, frame] = 1000 * (time.thread_time() - start)
            if frame == 60 * RATE - 1:
                memory.append(f"{megabytes():.0f}")
    if times_file:
        np.save(times_file, times)
    else:
        print("  MB after each minute:", *memory)


def report(what, times):
    median, rare, worst = np.percentile(times, (50, 99.9, 100))
    print(f"{what}: median {median:.2f} ms, 99.9th percentile {rare:.2f}", end=" ")
    print(f"({rare / median:.1f} times), worst {worst:.1f}", flush=True)


def main(folder):
    for name in sys.argv[1:] or get_args(demos.Name):
        command, rounds = [sys.executable, __file__, "--one", name], []
        for _ in range(2):
            subprocess.run([*command, folder / "times.npy"], check=True)
            rounds.append(np.load(folder / "times.npy"))
            report(name, rounds[-1])
        report("  the quicker of the two", np.min(rounds, axis=0))
        subprocess.run([*command, ""], check=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        if sys.argv[1:2] == ["--one"]:
            os.environ |= DROP_GPU_WORK | {"OTOLITH_HOME": folder}  # and not your saved settings
            measure(sys.argv[2], folder, sys.argv[3])
        else:
            main(Path(folder))
