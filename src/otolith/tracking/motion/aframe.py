"""The JSON that A-Frame's motion-capture components record."""

from pathlib import Path

import msgspec
import numpy as np

from otolith.errors import FileError
from otolith.spatial.arrays import Floats, from_euler
from otolith.tracking.motion.columns import part_named
from otolith.tracking.motion.samples import Samples

_TRIGGER, _GRIP = "1", "2"
_CHANGES = {"buttondown": 1.0, "buttonup": 0.0}


class _Xyz(msgspec.Struct):
    x: float | None  # JavaScript writes NaN as null
    y: float | None
    z: float | None


class _Pose(msgspec.Struct):
    timestamp: float | None
    position: _Xyz
    rotation: _Xyz


class _Detail(msgspec.Struct):
    id: int | str | None = None


class _Event(msgspec.Struct):
    name: str
    timestamp: float
    detail: _Detail | None = None


class _Gamepad(msgspec.Struct):
    hand: str = ""


class _Entity(msgspec.Struct):
    poses: list[_Pose]
    events: list[_Event] = []
    gamepad: _Gamepad | None = None


def read_aframe(path: Path, text: str) -> dict[str, Samples]:
    """The samples of each part, from an object of entities or from one entity."""
    try:
        entries = msgspec.json.decode(text, type=dict[str, object])
        entries = {"camera": entries} if "poses" in entries else entries
        entities = {
            name: msgspec.convert(entry, _Entity, strict=False)
            for name, entry in entries.items()
            if isinstance(entry, dict) and "poses" in entry
        }
    except (msgspec.DecodeError, RecursionError) as error:
        raise FileError(f"{path} is not an A-Frame recording: {error}. Export it again.") from None
    return {
        part: _samples(entity)
        for name, entity in entities.items()
        if (part := part_named(name) or part_named(entity.gamepad.hand if entity.gamepad else ""))
    }


def _samples(entity: _Entity) -> Samples:
    values = msgspec.structs.astuple
    rows = np.array(
        [(pose.timestamp, *values(pose.position), *values(pose.rotation)) for pose in entity.poses],
        np.float64,
    ).reshape(-1, 7)
    milliseconds = rows[:, 0]
    return Samples(
        np.arange(len(rows)),
        milliseconds / 1000,
        rows[:, 1:4],
        from_euler(np.radians(rows[:, 4:]), "yxz"),
        _held(entity.events, _TRIGGER, milliseconds),
        _held(entity.events, _GRIP, milliseconds),
    )


def _held(events: list[_Event], button: str, milliseconds: Floats) -> Floats:
    held = np.zeros(len(milliseconds))
    for event in sorted(events, key=lambda event: event.timestamp):
        if event.name in _CHANGES and event.detail and str(event.detail.id) == button:
            held[milliseconds >= event.timestamp] = _CHANGES[event.name]
    return held
