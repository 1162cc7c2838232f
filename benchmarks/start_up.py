"""How long it takes to start: python benchmarks/start_up.py

Each is a new process, timed from its launch by the clock and in CPU time, which Windows does not
report. The least of five rounds is kept. Those that open a window need a screen, so without one
run this under `xvfb-run`. Mesa really draws.
"""

import os
import subprocess
import sys
import time

ROUNDS = 5
LEAVE = "\nimport os; os._exit(0)"  # at the first frame: shutting down is no part of starting

OTOLITH = """
import otolith as ot
app = ot.App()
app.scene.add(ot.box(0.2), position=(0, 1.4, -1), color="tomato")
session = app.start({device})
device = session.__enter__()
app.step()
device.screenshot()
"""
PANDA3D = """
from panda3d.core import loadPrcFileData
loadPrcFileData("", "win-size 640 360")
from direct.showbase.ShowBase import ShowBase
base = ShowBase()
base.loader.loadModel("models/box").reparentTo(base.render)
base.taskMgr.step()
base.win.getScreenshot()
"""
CASES = {
    "import numpy": ["-c", "import numpy"],
    "import otolith": ["-c", "import otolith"],
    "otolith --help": ["-m", "otolith", "--help"],
    "Panda3D's first frame": ["-c", PANDA3D + LEAVE],
    "the first frame in a window": [
        *("-c", OTOLITH.format(device="ot.Desktop(size=(640, 360))") + LEAVE)
    ],
    "the first frame, headless": [
        *("-c", OTOLITH.format(device="ot.Headless(eye_size=(320, 360))") + LEAVE)
    ],
}


def seconds(arguments):
    start, cpu = time.perf_counter(), sum(os.times()[2:4])
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
    return time.perf_counter() - start, sum(os.times()[2:4]) - cpu


if __name__ == "__main__":
    rounds = [[seconds(arguments) for arguments in CASES.values()] for _ in range(ROUNDS)]
    for name, times in zip(CASES, zip(*rounds, strict=True), strict=True):
        clock, cpu = map(min, zip(*times, strict=True))
        print(f"{name:<30}{clock:7.3f} s by the clock{cpu:7.2f} of CPU")
