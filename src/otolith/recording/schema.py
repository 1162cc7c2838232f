"""The format that docs/recording.md describes. Every earlier one must still open: add, never alter.

A frame's numbers share one blob, since SQLite hands over an hour of separate columns ten times more
slowly. The file's own `columns` table names them.
"""

from typing import Any, NamedTuple

FORMAT = 2
"""It differs from 1 in how the digest sums a batch's arrays, and in the `loads` among `changes`."""
APPLICATION_ID = int.from_bytes(b"Otol")

Row = tuple[Any, ...]

TABLES = {
    "about": "name TEXT PRIMARY KEY, json TEXT",
    "columns": "position INTEGER PRIMARY KEY, name TEXT, unit TEXT",
    "frames": "frame INTEGER PRIMARY KEY, numbers BLOB, changes TEXT, digest INTEGER",
    "joints": "frame INTEGER, side TEXT, numbers BLOB",
    "nodes": "frame INTEGER, time REAL, name TEXT, visible INTEGER, "
    "x REAL, y REAL, z REAL, qx REAL, qy REAL, qz REAL, qw REAL",
    "events": "frame INTEGER, time REAL, json TEXT",
    "logs": "frame INTEGER, time REAL, json TEXT",
    "trials": "frame INTEGER, time REAL, json TEXT",
    "answers": "frame INTEGER, time REAL, json TEXT",
}

BUTTONS = ("primary", "secondary", "stick", "menu")  # as they were when the format was fixed
FLAG = "0 or 1"


def _pose(name: str) -> dict[str, str]:
    position = {f"{name}_{axis}": "m" for axis in "xyz"}
    return position | {f"{name}_q{axis}": "" for axis in "xyzw"}


def _validity(name: str) -> dict[str, str]:
    return {f"{name}_position_valid": FLAG, f"{name}_orientation_valid": FLAG}


def _hand(side: str) -> dict[str, str]:
    return {
        **_pose(f"room_{side}"),
        **_pose(f"room_{side}_aim"),
        **_validity(side),
        **{f"{side}_{axis}": "" for axis in ("stick_x", "stick_y", "trigger", "grip")},
        **{f"{side}_{button}_button": FLAG for button in BUTTONS},
    }


class Part(NamedTuple):
    """Neighbouring columns, each with its unit."""

    units: dict[str, str]

    @property
    def layout(self) -> str:
        """As `struct` writes it."""
        return f"<{len(self.units)}d"


HEAD = Part(
    {"time": "s", "period": "s", "focused": FLAG, **_pose("room_head"), **_validity("head")}
)
LEFT, RIGHT = Part(_hand("left")), Part(_hand("right"))
STATE = Part(
    {
        "app_time": "s",
        "dt": "s",
        "paused": FLAG,
        **_pose("head"),
        **_pose("rig"),
        "rig_scale": "",
        "height_offset": "m",
        "cuts": "count",
        **{f"velocity_{axis}": "m/s" for axis in "xyz"},
        "turn_rate": "deg/s",
        "vignette": "",
        "blink": "",
        "darkness": "",
    }
)
TIMING = Part({"cpu": "s", "gpu": "s", "missed": "count", "resolution": ""})

UNITS = HEAD.units | LEFT.units | RIGHT.units | STATE.units | TIMING.units
"""Every column of a frame's numbers, in order."""
