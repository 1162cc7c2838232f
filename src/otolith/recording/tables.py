"""A recording as data frames."""

import json
import os
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from otolith.errors import import_extra
from otolith.inputs import JOINTS, Inputs
from otolith.recording.reader import Reader
from otolith.recording.schema import FLAG

if TYPE_CHECKING:
    from pandas import DataFrame

TABLE_NAMES = ("frames", "controls", "joints", "nodes", "events", "logs", "trials", "answers")
_CONTROLS = ("keys", "mouse", "gamepad")
_POSE = ("x", "y", "z", "qx", "qy", "qz", "qw")


class Recording:
    """Each table is read when it is first asked for. docs/recording.md lists the columns."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self._file = Reader(path)
        self.path = self._file.path
        self.about = self._file.about
        """The device, whether it was simulated, the profile, the seed, the versions and notes."""
        self.units = self._file.units
        """Of the columns of `frames`."""

    def __repr__(self) -> str:
        return f"<Recording {str(self.path)!r}>"

    def inputs(self) -> Iterator[Inputs]:
        """Every frame's, exactly as the app was given them."""
        return (frame.inputs for frame in self._file.frames())

    @cached_property
    def frames(self) -> "DataFrame":
        rows = self._file.query("SELECT frame, numbers FROM frames ORDER BY frame")
        table = self._numbers([row[1] for row in rows], "<f8", list(self.units))
        kinds = {FLAG: bool, "count": np.int64}
        whole = {name: kinds[unit] for name, unit in self.units.items() if unit in kinds}
        for name, kind in whole.items():
            table[name] = table[name].astype(kind)
        numbers = np.array([row[0] for row in rows], np.int64)
        table.insert(0, "frame", numbers)
        table["after_gap"] = np.diff(numbers, prepend=-1) > 1
        table["medium"] = self._media(numbers)
        return table

    @cached_property
    def controls(self) -> "DataFrame":
        """The keys, the mouse and the gamepad, on each frame on which one of them changed."""
        rows, state = [], dict[str, Any]()
        for frame, changes in self._file.changes():
            if news := {name: it for name, it in changes.items() if name in _CONTROLS}:
                state |= msgspec.to_builtins(news, order="deterministic")
                rows.append({"frame": frame, **_flattened(state)})
        return data_frame(rows, "frame", "keys")

    @cached_property
    def joints(self) -> "DataFrame":
        """A row for each tracked hand on each frame."""
        rows = self._file.query("SELECT frame, side, numbers FROM joints ORDER BY rowid")
        parts = (*_POSE[3:], *_POSE[:3], "radius")
        names = [f"{joint.replace('-', '_')}_{part}" for joint in JOINTS for part in parts]
        table = self._numbers([row[2] for row in rows], "<f4", names)
        table.insert(0, "side", [row[1] for row in rows])
        table.insert(0, "frame", np.array([row[0] for row in rows], np.int64))
        return table

    @cached_property
    def nodes(self) -> "DataFrame":
        names = ("frame", "time", "name", "visible", *_POSE)
        rows = self._file.query(f"SELECT {', '.join(names)} FROM nodes ORDER BY rowid")
        table: DataFrame = _pandas().DataFrame(rows, columns=names)
        return table.astype({"visible": bool})

    @cached_property
    def events(self) -> "DataFrame":
        return data_frame(self._file.records("events"), "frame", "time", "event")

    @cached_property
    def logs(self) -> "DataFrame":
        return data_frame(self._file.records("logs"), "frame", "time")

    @cached_property
    def trials(self) -> "DataFrame":
        return data_frame(self._file.records("trials"), "frame", "time")

    @cached_property
    def answers(self) -> "DataFrame":
        return data_frame(self._file.records("answers"), "frame", "time")

    def _media(self, numbers: NDArray[np.int64]) -> NDArray[np.object_]:
        rows = self._file.query(
            "SELECT frame, changes FROM frames WHERE instr(changes, ?) ORDER BY frame", '"eyes":'
        )
        with self._file.blaming_the_file():
            starts = [frame for frame, _ in rows]
            media = ["vr" if len(json.loads(text)["eyes"]) == 2 else "flat" for _, text in rows]
            return np.array(media, object)[np.searchsorted(starts, numbers, "right") - 1]

    def _numbers(self, blobs: list[bytes], kind: str, names: list[str]) -> "DataFrame":
        with self._file.blaming_the_file():
            numbers = np.frombuffer(bytearray().join(blobs), kind).reshape(len(blobs), len(names))
        table: DataFrame = _pandas().DataFrame(numbers, columns=names, copy=False)
        return table


def data_frame(records: list[dict[str, Any]], *least: str) -> "DataFrame":
    """With no records, it still has the `least` columns."""
    table: DataFrame = _pandas().DataFrame(records, columns=None if records else least)
    return table


def _pandas() -> Any:
    return import_extra("pandas", extra="data", needed_for="Reading a recording as tables")


def _flattened(values: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for name, value in values.items():
        if isinstance(value, dict):
            flat |= _flattened(value, f"{name}_")
        elif name in ("keys", "buttons"):
            flat[prefix + name] = " ".join(value)
        elif isinstance(value, tuple):
            flat[f"{prefix}{name}_x"], flat[f"{prefix}{name}_y"] = value
        elif value is not None:
            flat[prefix + name] = value
    return flat
