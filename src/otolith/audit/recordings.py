"""The trace of a recording."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from scipy.ndimage import median_filter

from otolith.audit.controls import DEAD_ZONE, HAND_CONTROLS, held_on_desk, held_sticks
from otolith.audit.trace import FRAME, Flags, Floats, Rows, Trace, check, in_room, spacing_of
from otolith.errors import FileError
from otolith.headset import Profile
from otolith.recording import Reader

_HITCH = 0.04  # seconds
_POSE = ("x", "y", "z", "qx", "qy", "qz", "qw")


def is_recording(path: Path) -> bool:
    if path.suffix == ".sqlite":  # to open and close it would drop the locks of a recorder here
        return True
    try:
        with path.open("rb") as file:
            return file.read(6) == b"SQLite"
    except OSError as error:
        raise FileError(f"{path} cannot be read: {error.strerror}.") from None


def read_recording(path: Path) -> Trace:
    file = Reader(path)
    with file.blaming_the_file():
        numbers, frames = _frames(file)
        check(frames, path)
        frames["resumed"][1:] = np.diff(numbers) > 1
        _add_changes(file, numbers, frames)
        _add_events(file, numbers, frames)
        about = file.about
        if about["simulated"]:  # it ran flat out, so other programs will have had turns inside it
            cost = frames["cost"]
            cost[:] = np.where(cost > _HITCH, cost, median_filter(cost, 5))
        ipd = Profile(**about["profile"]).ipd
        # The usual profile stands for nobody in particular, and a headset has its own eyes.
        known = about["simulated"] or ipd != Profile().ipd
        return Trace(frames, ipd=ipd if known else None, latency=float(about.get("latency", 0)))


def _frames(file: Reader) -> tuple[Rows, Rows]:
    """Their numbers, and the frames. Joining parts at the end would take twice the memory."""
    numbers, frames, cuts = bytearray(), bytearray(), math.nan
    for columns in file.columns():
        part = np.zeros(len(columns["frame"]), FRAME)
        with np.errstate(all="ignore"):
            _fill(part, columns, file.about["simulated"])
        part["cut"], cuts = np.diff(columns["cuts"], prepend=cuts) != 0, columns["cuts"][-1]
        numbers += columns["frame"].tobytes()
        frames += part.tobytes()
    return np.frombuffer(numbers, np.int64), np.frombuffer(frames, FRAME)


def _fill(frames: Rows, columns: dict[str, Floats], simulated: bool) -> None:
    def side_by_side(name: str, parts: tuple[str, ...] = _POSE) -> Floats:
        return np.column_stack([columns[f"{name}_{part}"] for part in parts])

    for name in "time", "period", "vignette", "darkness", "missed":
        frames[name] = columns[name]
    head, rig, scale = side_by_side("head"), side_by_side("rig"), columns["rig_scale"]
    frames["rig"], frames["scale"] = rig, scale
    frames["tracked"] = frames["real"] = in_room(head, rig, scale[:, None])
    frames["carried"] = side_by_side("velocity", _POSE[:3]) * columns["dt"][:, None]
    placed, turned = (columns[f"head_{it}_valid"] > 0 for it in ("position", "orientation"))
    frames["unknown"], frames["excused"] = ~(placed & turned), columns["paused"] > 0
    frames["lost"] = np.where(turned, ~placed, 2) * (columns["focused"] > 0)
    # A simulated device's pictures may be drawn by the CPU, which says nothing of a headset.
    drawn = np.isfinite(columns["gpu"])
    frames["cost"] = np.fmax(columns["cpu"], columns["gpu"]) * ~(drawn & simulated)
    sticks = (columns[f"{side}_stick_{axis}"] for side in ("left", "right") for axis in "xy")
    controls = held_sticks(*sticks)
    for control, bit in HAND_CONTROLS.items():
        name = control.replace(".", "_")
        controls |= (columns.get(f"{name}_button", columns.get(name, 0)) > DEAD_ZONE) * bit
    frames["controls"] = controls


def _add_changes(file: Reader, numbers: Rows, frames: Rows) -> None:
    """Each holds until the next."""
    rows = list(file.changes())
    state: dict[str, Any] = {}
    spacings, held = [spacing_of(())], [0]
    for _, changes in rows:
        state.update(changes)
        spacings.append(spacing_of(state["eyes"]))
        held.append(held_on_desk(state["keys"], state["mouse"], state["gamepad"]))
    latest = np.searchsorted([row[0] for row in rows], numbers, "right")
    frames["spacing"], frames["lopsided"] = np.array(spacings, np.float32)[latest].T
    frames["controls"] |= np.array(held, np.uint32)[latest]


def _add_events(file: Reader, numbers: Rows, frames: Rows) -> None:
    events = file.records("events")
    breaks = [it["frame"] for it in events if it["event"] in ("resumed", "recentered")]
    frames["resumed"] |= np.isin(numbers, breaks)
    for setting, column in ("move", "slides"), ("turn", "swivels"):
        starts, values = zip(*_history(file, events, setting), strict=True)
        smooth: Flags = np.array(values) == "smooth"
        frames[column] = smooth[np.searchsorted(starts, numbers, "right") - 1]


def _history(file: Reader, events: list[dict[str, Any]], name: str) -> Iterator[tuple[int, str]]:
    yield -1, file.about["comfort"][name]
    for event in events:
        if event["event"] == "comfort" and event.get("setting") == name:
            yield event["frame"], event["value"]
