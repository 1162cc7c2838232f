"""How many raters one process holds, on loopback: python benchmarks/crowd.py

A server runs the dolphins' study. From a second process, visitors with no browser report 30 times
a second, half from headsets and half from screens. They look about, and click at random on the
panel, so they rate nearly as often as they may. The figures are from after all have begun.
"""

import argparse
import asyncio
import multiprocessing
import random
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np

from otolith.demos.dolphins import tunable
from otolith.devices.browser import wire
from otolith.spatial import Quat
from otolith.tuning.crowd import CrowdServer, CrowdStudy

sys.path.append(str(Path(__file__).parent.parent))
from tests.rigs.guest import Guest

RATE, SETTLING = 30, 5


async def visit(guest, over):
    """Returns when each report was sent, and how many updates had come by then."""
    await guest.connect()
    log, due = [], time.perf_counter()
    while not over():
        if (beat := len(log) % 8) == 0:
            yaw, pitch = random.uniform(-20, 20), random.uniform(-32, -22)
        pressing, turn = beat in (3, 4), tuple(Quat.from_euler(yaw + beat / 50, pitch))
        head = wire.Placed((0, 1.6, 0), turn)
        hand = wire.Controller(head, head, (float(pressing),), (), None)
        guest.vr |= {"head": head, "left": hand, "right": hand}
        guest.flat |= {"facing": (yaw + beat / 50, pitch), "held": {"Mouse0"} if pressing else ()}
        await guest.report()
        log.append((time.time(), guest.seen))
        await asyncio.sleep((due := max(due + 1 / RATE, time.perf_counter())) - time.perf_counter())
    await guest.close()
    return np.array(log)


def come(url, count, stop_file):
    async def crowd():
        visits = []
        for index in range(count):
            guest = Guest(url, can_vr=bool(index % 2))
            guest.in_vr, guest.keeps_messages = guest.can_vr, False
            visits.append(asyncio.create_task(visit(guest, done.is_set)))
            await asyncio.sleep(0.1)
        while not stop_file.exists():
            await asyncio.sleep(0.2)
        done.set()
        return await asyncio.gather(*visits)

    done = asyncio.Event()
    return asyncio.run(crowd())


def serve(server, seconds):
    """Returns the CPU time of the whole process, and of the thread that steps the apps."""
    end, before = time.time() + seconds, np.array([time.process_time(), time.thread_time()])
    while time.time() < end:
        server.step()
    return (time.process_time(), time.thread_time()) - before


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--raters", type=int, default=100)
    parser.add_argument("--seconds", type=float, default=20)
    parser.add_argument("--study", help="an empty database's postgresql:// URL; else SQLite")
    options = parser.parse_args()
    with (
        tempfile.TemporaryDirectory() as folder,
        CrowdStudy(options.study or f"{folder}/study", tunable().parameters) as study,
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as elsewhere,
        CrowdServer(tunable, study, max_visitors=options.raters, port=0) as server,
    ):
        visiting = elsewhere.submit(come, server.url, options.raters, stop := Path(folder, "stop"))
        try:
            while len(server.apps) < options.raters and not visiting.done():
                server.step()
            serve(server, SETTLING)
            earlier, start = len(study.results().ratings), time.time()
            whole, stepping = serve(server, options.seconds)
            end = time.time()
        finally:
            stop.touch()
        logs, ratings = visiting.result(), study.results().ratings

    logs = [it[(start <= it[:, 0]) & (it[:, 0] <= end)] for it in logs]
    updates = np.array([np.ptp(it[:, 1]) for it in logs])
    rates = updates / [np.ptp(it[:, 0]) for it in logs]
    gaps = np.concatenate([np.diff(it[1:, 0][np.diff(it[:, 1]) > 0]) for it in logs])
    print("| | |\n|---|---|")
    for name, value in {
        "visitors, and those who rated": f"{len(logs)}, {len({it.rater for it in ratings})}",
        "updates a second: median visitor, worst": f"{np.median(rates):.1f}, {rates.min():.1f}",
        "ms between updates: 99th percentile": f"{1000 * np.quantile(gaps, 0.99):.0f}",
        "ratings saved a second": f"{(len(ratings) - earlier) / (end - start):.1f}",
        "server's CPU, as a share of one core": f"{whole / (end - start):.0%}",
        "CPU ms an update: all threads, stepping": (
            f"{1000 * whole / updates.sum():.3f}, {1000 * stepping / updates.sum():.3f}"
        ),
    }.items():
        print(f"| {name} | {value} |")


if __name__ == "__main__":
    main()
