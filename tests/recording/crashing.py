"""A study that says what it has done, and what must hold after it is killed.

python crashing.py FOLDER runs it at about 90 frames a second.
"""

import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import otolith as ot
from otolith.experiment import Study, factorial, read_results
from otolith.recording import Recording


def run_study(folder):
    app = ot.App()
    study = Study(app, folder, 1)
    study.add_block(factorial(level=range(2000)))

    @app.task
    async def procedure():
        for trial in study.trials():
            await app.wait.frames(2)
            await trial.finish(double=2 * trial["level"])
            print("trial", trial.number, flush=True)

    with app.start(ot.Headless(render=False)):
        print("file", study.path, flush=True)
        while app.step():
            print("frame", time.time(), flush=True)
            time.sleep(1 / 90)


def kill_after(seconds, folder):
    """Checks the trials. Returns how many seconds' frames were lost, and if a commit was cut."""
    command = [sys.executable, __file__, str(folder)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as child:
        path = child.stdout.readline().removeprefix("file ").strip()
        time.sleep(seconds)
        child.kill()
        killed = time.time()
        said = [line.split(maxsplit=1) for line in child.stdout if line.endswith("\n")]
    assert child.returncode, "it was not running"
    mid_commit = any(folder.glob("*-journal"))

    frames = Recording(path).frames
    with closing(sqlite3.connect(path)) as file:
        assert file.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
    assert frames.frame.tolist() == list(range(len(frames)))
    trials = read_results(folder).to_dict("records")
    assert [it["trial"] for it in trials] == list(range(1, len(trials) + 1))
    assert all(it["double"] == 2 * it["level"] for it in trials)
    assert all(int(number) <= len(trials) for kind, number in said if kind == "trial")
    lost = [float(moment) for kind, moment in said if kind == "frame"][len(frames) :]
    return (killed - lost[0] if lost else 0.0), mid_commit


if __name__ == "__main__":
    run_study(sys.argv[1])
