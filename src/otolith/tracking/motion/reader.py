"""From files to a `Motion`."""

from os import PathLike
from pathlib import Path
from typing import TypeAlias

import numpy as np

from otolith.errors import FileError
from otolith.saved import read_text
from otolith.spatial import UP, Quat, Vec3, number, one_of
from otolith.spatial.arrays import Floats, multiply, rotate
from otolith.tracking.motion.aframe import read_aframe
from otolith.tracking.motion.convention import CONVENTIONS, Convention
from otolith.tracking.motion.layouts import convention_of
from otolith.tracking.motion.motion import Motion, Track
from otolith.tracking.motion.samples import Samples, usable
from otolith.tracking.motion.table import Table
from otolith.tracking.motion.tabular import read_parts

File: TypeAlias = str | PathLike[str]


def read_motion(
    path: File,
    *,
    convention: str | Convention | None = None,
    left: File | None = None,
    right: File | None = None,
    eye_height: float = 1.6,
    upright: bool = False,
) -> Motion:
    """Read a table of poses, or an A-Frame recording.

    `convention` is needed unless the file is of a published kind that is known by its header.
    `left` and `right` are files of their own for the hands, on the head's clock. Where the
    convention has no floor, the head's median height becomes `eye_height`. `upright` is for a
    marker that was fixed to the head askew: it makes the head upright on average.
    """
    number(eye_height, "eye_height", 0)
    if convention is not None and not isinstance(convention, Convention):
        convention = CONVENTIONS[one_of(str(convention).lower(), "convention", CONVENTIONS)]
    parts, skipped, used = _read(Path(path), convention, "head")
    for side, file in (("left", left), ("right", right)):
        if file is not None:
            hand, more, _ = _read(Path(file), convention, side)
            parts[side], skipped = hand[side], skipped + more
            if parts[side].times[0] > parts["head"].times[-1] or (
                parts[side].times[-1] < parts["head"].times[0]
            ):
                raise FileError(f"{file} shares no time with {path}. Use files of one recording.")

    head = parts["head"]
    if upright:
        parts["head"] = head._replace(rotations=_upright(head.rotations))
    lift = (0.0, 0.0 if used.floor else eye_height - np.median(head.positions[:, 1]), 0.0)
    tracks = {
        part: Track(times - head.times[0], positions + lift, rotations, trigger, grip)
        for part, (_, times, positions, rotations, trigger, grip) in parts.items()
    }
    return Motion(**tracks, skipped=skipped)


def _read(
    path: Path, convention: Convention | None, wanted: str
) -> tuple[dict[str, Samples], int, Convention]:
    """A file's usable samples in the room's axes, the count left out, and its convention."""
    text = read_text(path)
    with np.errstate(all="ignore"):  # a sample that overflows is dropped with the other NaNs
        if text.lstrip().startswith("{") or path.suffix.lower() == ".json":
            convention, place = convention or CONVENTIONS["aframe"], "pose"
            found = read_aframe(path, text)
        else:
            table, place = Table(path, text, convention.columns if convention else None), "line"
            convention = convention_of(table, convention)
            found = read_parts(table, convention)
        if len(found) == 1 and "rig" not in found:
            found = {wanted: found.popitem()[1]}
        if wanted not in found:
            raise FileError(
                f"{path} has no poses named for the {wanted}. Put {wanted!r} in their name."
            )
        parts = {part: usable(samples, path, place) for part, samples in found.items()}
    if not len(parts[wanted].times):
        raise FileError(
            f"{path} has no usable pose: each has a missing value or a zero quaternion. "
            "Check that the tracker was on."
        )
    in_room, skipped = {}, set()
    for part, samples in parts.items():
        if len(samples.times):
            skipped.update(np.setdiff1d(found[part].lines, samples.lines).tolist())
            positions, rotations = convention.to_room(samples.positions, samples.rotations)
            in_room[part] = samples._replace(positions=positions, rotations=rotations)
    return in_room, len(skipped), convention


def _upright(rotations: Floats) -> Floats:
    """Remount the marker by the least turn that points its top, on average, straight up."""
    top = Vec3(*rotate(rotations * (-1, -1, -1, 1), UP).mean(axis=0)).normalized()
    marker_from_head = Quat(*UP.cross(top), 1 + top.y).normalized()
    return multiply(rotations, marker_from_head if marker_from_head.is_rotation else (0, 0, 1, 0))
