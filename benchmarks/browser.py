"""What a browser costs Python, beside viser and Vuer: python benchmarks/browser.py --peers PYTHON

PYTHON is an interpreter that has viser and vuer, whose pins differ from Otolith's. Each server runs
in its own process, and this one is its visitor, who takes every byte. The figure is the server's
CPU time in all its threads.
"""

import argparse
import asyncio
import json
import socket
import statistics
import sys
from pathlib import Path

import aiohttp
import msgspec

sys.path.insert(0, str(Path(__file__).parent.parent))
from tests.rigs.guest import Guest

CASES = {
    "Otolith, by handle": ("otolith", "handles"),
    "viser, by handle": ("viser", "handles"),
    "Vuer, a call each": ("vuer", "calls"),
    "Vuer, one list": ("vuer", "list"),
    "Otolith, by batch": ("otolith", "batch"),
    "viser, by batch": ("viser", "batch"),
    "Otolith, still": ("otolith", "still"),
    "Otolith, no visitor": ("otolith", "idle"),
}


async def visit(address, rate, received):
    if "url" in address:
        guest = await Guest(address["url"]).connect()
        guest.keeps_messages = False
        try:
            while not guest.ending:
                await guest.report()
                await asyncio.sleep(1 / rate)
                received[0] = guest.bytes
        finally:
            await guest.close()
        return
    async with (
        aiohttp.ClientSession() as session,
        session.ws_connect(address["socket"], protocols=address["protocols"], max_msg_size=0) as it,
    ):
        if address["hello"]:
            await it.send_bytes(msgspec.msgpack.encode(address["hello"]))
        async for message in it:
            received[0] += len(message.data)


async def measure(python, engine, mode, count, rate):
    """CPU milliseconds, and kilobytes sent, in a frame."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    script = Path(__file__).parent / "browser" / f"with_{engine}.py"
    server = await asyncio.create_subprocess_exec(
        python, script, *map(str, (count, mode, port, rate)), stdout=asyncio.subprocess.PIPE
    )

    async def said():
        async for line in server.stdout:
            if b"{" in line:
                return json.loads(line[line.index(b"{") :])
        raise RuntimeError(f"{script.name} ended early")

    address, received = await said(), [0]
    visiting = asyncio.create_task(
        asyncio.sleep(0) if mode == "idle" else visit(address, rate, received)
    )
    try:
        await said()
        before, result = received[0], await said()
        return result["ms"], (received[0] - before) / result["frames"] / 1000
    finally:
        visiting.cancel()
        await asyncio.gather(visiting, return_exceptions=True)
        if server.returncode is None:
            server.kill()
        await server.wait()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", help="without it, only Otolith is timed")
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--rate", type=int, default=90, help="frames a second, up to 250")
    parser.add_argument("--rounds", type=int, default=3)
    options = parser.parse_args()
    results = {name: [] for name, it in CASES.items() if options.peers or it[0] == "otolith"}
    for _ in range(options.rounds):
        for name, runs in results.items():
            python = sys.executable if CASES[name][0] == "otolith" else options.peers
            runs.append(asyncio.run(measure(python, *CASES[name], options.count, options.rate)))
    print(f"{options.count} objects, a frame at {options.rate} Hz", "CPU ms", "kB", sep="\t")
    for name, runs in results.items():
        print(name, *(f"{statistics.median(it):.3f}" for it in zip(*runs, strict=True)), sep="\t")


if __name__ == "__main__":
    main()
