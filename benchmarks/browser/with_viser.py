import time

import numpy as np
import viser
from setting import COUNT, MODE, PERIOD, PLACES, PORT, TUPLES, say, timed_frames

server = viser.ViserServer("127.0.0.1", PORT, verbose=False)
if MODE == "batch":
    corners, upright = np.eye(3, dtype="f4"), np.tile(np.array([1, 0, 0, 0], "f4"), (COUNT, 1))
    batch = server.scene.add_batched_meshes_simple(
        "/batch", corners, np.array([[0, 1, 2]]), upright, PLACES[0]
    )
else:
    boxes = [server.scene.add_box(f"/{at}", position=it) for at, it in enumerate(TUPLES[0])]

say(socket=f"ws://127.0.0.1:{PORT}", protocols=[f"viser-v{viser.__version__}"], hello=None)
while not server.get_clients() and not server._websock_server._live_connections:
    time.sleep(PERIOD)
for phase in timed_frames():
    if MODE == "batch":
        batch.batched_positions = PLACES[phase]
    else:
        for box, place in zip(boxes, TUPLES[phase], strict=True):
            box.position = place
    server.flush()
    time.sleep(PERIOD)
