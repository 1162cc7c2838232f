"""Scripting Monado's remote driver, and reading what its compositor shows."""

import os
import socket
import time
from pathlib import Path

import numpy as np

from tests.rigs.screen import read_xwd

POSE = [("rotation", "f4", 4), ("position", "f4", 3)]
FLAGS = "hand_tracking active system system_touch a a_touch b b_touch trigger_click trigger_touch stick_click stick_touch trackpad_touch"  # noqa: E501
CONTROLLER = [
    *POSE,
    ("velocities", "f4", 6),
    ("curl", "f4", 5),
    *((name, "f4") for name in ("trigger", "squeeze", "squeeze_force")),
    ("stick", "f4", 2),
    ("trackpad_force", "f4"),
    ("trackpad", "f4", 2),
    *((name, "?") for name in FLAGS.split()),
    ("padding", "V3"),
]
STATE = np.dtype(
    [
        ("header", "S8"),
        ("views", [("fov", "f4", 4), *POSE, ("padding", "f4")], 2),
        ("head", [*POSE, ("own_views", "?"), ("padding", "V3")]),
        ("left", CONTROLLER),
        ("right", CONTROLLER),
    ]
)


class Remote:
    """Change `state`, then `send` it."""

    def __init__(self):
        self._socket = socket.create_connection(("127.0.0.1", 4242))
        both = self._socket.recv(2 * STATE.itemsize, socket.MSG_WAITALL)
        self.state = np.frombuffer(bytearray(both), STATE).view(np.recarray)[1]

    def send(self, app=None, wait=0.05):
        """With an app, also step until the state has reached it."""
        self._socket.sendall(self.state.tobytes())
        time.sleep(wait)
        for _ in range(3 if app else 0):
            app.step()

    def close(self):
        self._socket.close()


def focus(app, device):
    for _ in range(300):
        app.step()
        if device.state == "FOCUSED":
            return
    raise AssertionError(f"the session stayed {device.state}")


def compositor_picture(app):
    """The compositor's window, once the app's frames have had time to reach it."""
    end = time.monotonic() + 1.5
    while time.monotonic() < end:
        app.step()
    screen = read_xwd(Path(os.environ["SCREEN"]).read_bytes())
    rows, columns = np.nonzero(screen.any(axis=2))
    return screen[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
