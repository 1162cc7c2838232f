"""What the servers share. Each is run as: python with_NAME.py COUNT MODE PORT RATE"""

import json
import sys
import time

import numpy as np

COUNT, MODE, PORT = int(sys.argv[1]), sys.argv[2], int(sys.argv[3])
PLACES = np.random.default_rng(0).uniform(-10, 10, (4, COUNT, 3)).astype("f4")
TUPLES = [[tuple(place) for place in frame] for frame in PLACES.tolist()]
PERIOD = 1 / int(sys.argv[4])


def say(**values):
    print(json.dumps(values), flush=True)


def timed_frames():
    """Yields the phase of each frame, and reports their CPU time."""
    for frame in range(8):
        yield frame % len(PLACES)
    say(starting=True)
    frames, start, cpu = 0, time.perf_counter(), time.process_time()
    while frames < 10 or time.perf_counter() - start < 3:
        yield frames % len(PLACES)
        frames += 1
    cpu = time.process_time() - cpu
    frames = (time.perf_counter() - start) / PERIOD if MODE == "idle" else frames
    say(ms=1000 * cpu / frames, frames=frames)
