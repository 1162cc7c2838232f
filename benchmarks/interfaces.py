"""What each way of running an app adds to its frame: python benchmarks/interfaces.py

It needs Monado's rig (see .ci/run), and so Linux and root. Times are CPU milliseconds of all the
app's threads. Monado's own process is not counted.

With no picture to show, Monado asks for 20 frames a second. Every interface is held to that rate,
because a frame that follows a sleep takes several times as long as one in a tight loop. They run
at the same time, so that whatever else the machine is doing falls on them all.
"""

import json
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).parent.parent
SCENES = "benchmarks/interfaces/scenes.py"
FLOORS = "benchmarks/interfaces/floors.py"
INTERFACES = {
    "Headless": (SCENES, "headless"),
    "otolith run": ("-m", "otolith", "run", SCENES, "headless"),
    "window": (SCENES, "desktop"),
    "OpenXR": (SCENES, "openxr"),
    "with a mirror": (SCENES, "mirror"),
}


def times(*arguments):
    """Each has a rig of its own, which also gives them all the same Mesa."""
    outer = {"SHARE": f"{sys.prefix}:{sys.base_prefix}", "COMPOSITOR": "null"}
    rig = "bash", "tests/rigs/with-monado", "env", "PYTHONPATH=.", "LP_NUM_THREADS=0"
    command = [*rig, sys.executable, *arguments]
    done = subprocess.run(command, cwd=ROOT, env=os.environ | outer, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return json.loads(done.stdout.splitlines()[-1])


def main():
    with ThreadPoolExecutor(len(INTERFACES) + 1) as pool:
        floors = pool.submit(times, FLOORS)
        columns = list(pool.map(lambda it: times(*it), INTERFACES.values()))
    print(f"{'':<24}", *(f"{name:>14}" for name in INTERFACES))
    for scene, own in columns[0].items():
        added = (f"{column[scene] - own:>+14.2f}" for column in columns[1:])
        print(f"{scene:<24}", f"{own:>14.2f}", *added)
    print("\nWith no engine, and less the sleep:")
    for name, milliseconds in floors.result().items():
        print(f"{name:<44}{milliseconds:.2f}")


if __name__ == "__main__":
    main()
