import asyncio
import time

from setting import COUNT, MODE, PERIOD, PORT, TUPLES, say, timed_frames
from vuer import Vuer
from vuer.schemas import Box


class OnLoopback(Vuer):
    local_ip = "127.0.0.1"


async def move(session):
    for phase in timed_frames():
        boxes = [Box(key=str(at), position=place) for at, place in enumerate(TUPLES[phase])]
        for each in [boxes] if MODE == "list" else boxes:
            session.upsert @ each
        while session.uplink_queue:
            await asyncio.sleep(0)
        time.sleep(PERIOD)  # its sender would spin through any pause that was awaited


async def announce(_):
    address = f"ws://127.0.0.1:{PORT}"
    hello = {"etype": "INIT", "value": {}, "ts": 0}
    asyncio.get_running_loop().call_later(1, lambda: say(socket=address, protocols=[], hello=hello))


vuer = OnLoopback(host="127.0.0.1", port=PORT, queue_len=2 * COUNT, free_port=False)
vuer.spawn(move)
vuer.app.on_startup.append(announce)
vuer.start()
