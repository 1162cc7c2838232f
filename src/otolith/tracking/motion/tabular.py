"""From a table's columns to the samples of each part."""

from contextlib import suppress

import numpy as np

from otolith.errors import FileError
from otolith.spatial.arrays import Floats, from_euler
from otolith.tracking.motion.columns import Role, part_named
from otolith.tracking.motion.convention import METRES, RADIANS, SECONDS, Convention
from otolith.tracking.motion.samples import Samples
from otolith.tracking.motion.table import Table

_TIME, _OBJECT, _EYE = Role("time"), Role("object"), Role("eye")
_STEPS = (4e-4, 4.0)
"""The seconds between samples that are believable."""
_UNIX_TIMES = (9e8, 4e9)


def read_parts(table: Table, convention: Convention) -> dict[str, Samples]:
    """Parts may lie side by side in named columns, or in rows with a label."""
    times = _seconds(table, convention)
    parts = {
        part: _samples(table, part, times, convention)
        for part in ("head", "left", "right")
        if table.has_part(part)
    }
    if all(Role("position", axis, "rig") in table for axis in "xyz"):
        with suppress(FileError):  # it is an extra, and a place alone is of no use
            parts["rig"] = _samples(table, "rig", times, convention)
    if "head" in parts or (parts and not table.has_part("")):
        return parts
    samples = _samples(table, "", times, convention)
    if _EYE in table:
        return {"head": _between_eyes(samples, table.numbers(_EYE))}
    if _OBJECT in table and len({*table.labels(_OBJECT)} - {""}) > 1:
        return _by_label(table, samples)
    return {"head": samples, **parts}


def _seconds(table: Table, convention: Convention) -> Floats:
    if _TIME not in table:
        raise table.error(table.header_line, 'no column holds the time. Name one "time".')
    times = table.numbers(_TIME)
    unit = table.unit(_TIME, SECONDS) or SECONDS.get(convention.time_unit or "")
    return times * (unit or _only_believable_unit(table, times))


def _only_believable_unit(table: Table, times: Floats) -> float:
    ticks = np.unique(times[np.isfinite(times)])
    if len(ticks) < 2:
        return 1.0
    usual = float(np.median(ticks))
    # Rows for several parts may be stamped a moment apart, so the longer steps give the rate.
    step = float(np.percentile(np.diff(ticks), 75, method="lower"))
    believable = [unit for unit in SECONDS.values() if _STEPS[0] <= step * unit <= _STEPS[1]]
    dated = [unit for unit in believable if _UNIX_TIMES[0] < usual * unit < _UNIX_TIMES[1]]
    lasting = [unit for unit in believable if step * unit * len(ticks) > 0.1]
    # Without a date, microseconds cannot be told from the 100 ns ticks of Windows and .NET.
    found = dated or ([] if step > 4000 else lasting or believable)
    if len(found) != 1:
        raise table.error(
            table.header_line,
            f"the time rises by {step:g} a sample, which does not settle its unit. Put the unit "
            f'in the column\'s name, as in "time_ms". The units are {", ".join(SECONDS)}.',
        )
    return found[0]


def _samples(table: Table, part: str, times: Floats, convention: Convention) -> Samples:
    roles = _find(table, part, [("position", "x y z")], "position", "x, y, z")
    positions = _scaled(table, roles, METRES, convention.scale)
    trigger, grip = (Role(control, "", part) for control in ("trigger", "grip"))
    if (touch := Role("touch grip", "", part)) in table:
        # Oculus calls the grip "HandTrigger", beside an "IndexTrigger".
        trigger, grip = (trigger, touch) if trigger in table else (touch, grip)
    pressed = (
        np.nan_to_num(table.numbers(role)).clip(0, 1) if role in table else np.zeros(len(times))
        for role in (trigger, grip)
    )
    return Samples(table.lines, times, positions, _rotations(table, part, convention), *pressed)


def _rotations(table: Table, part: str, convention: Convention) -> Floats:
    forms = [
        *((quantity, "x y z w") for quantity in ("quaternion", "rotation")),
        *(("euler", "x y z"), ("euler", "yaw pitch roll"), ("rotation", "x y z")),
    ]
    roles = _find(table, part, forms, "rotation", "qx, qy, qz, qw, or rot_x, rot_y, rot_z")
    if len(roles) == 4:
        return np.column_stack([table.numbers(role) for role in roles])
    if convention.euler is None:
        raise table.error(
            table.header_line,
            "the rotation is three angles, and the convention gives no order for them. "
            "Use one that does, such as unity, aframe or ros.",
        )
    if roles[0].axis == "yaw":
        roles = [roles[convention.euler.index(axis)] for axis in "xyz"]
    radians = _scaled(table, roles, RADIANS, RADIANS[convention.angle_unit])
    return from_euler(radians, convention.euler)


def _find(
    table: Table, part: str, forms: list[tuple[str, str]], what: str, example: str
) -> list[Role]:
    """The columns of the first form that is complete."""
    for quantity, axes in forms:
        roles = [Role(quantity, axis, part) for axis in axes.split()]
        if all(role in table for role in roles):
            return roles
    owner = f" for the {part}" + (" hand" if part != "head" else "") if part else ""
    raise table.error(
        table.header_line, f"there is no whole {what}{owner}. Name its columns as in {example}."
    )


def _scaled(table: Table, roles: list[Role], units: dict[str, float], usual: float) -> Floats:
    return np.column_stack(
        [table.numbers(role) * (table.unit(role, units) or usual) for role in roles]
    )


def _between_eyes(samples: Samples, eyes: Floats) -> Samples:
    """A left eye's row and then a right eye's are one frame. An eye alone gives no pose."""
    left = samples.where(eyes == 0)
    after = np.flatnonzero(eyes == 0) + 1
    right = samples.positions[np.minimum(after, len(eyes) - 1)]
    right[np.append(eyes, 0)[after] != 1] = np.nan
    return left._replace(positions=(left.positions + right) / 2)


def _by_label(table: Table, samples: Samples) -> dict[str, Samples]:
    labels = np.array(table.labels(_OBJECT))
    parts: dict[str, Samples] = {}
    for label in dict.fromkeys(labels.tolist()):
        if part := part_named(label):
            rows = samples.where(labels == label)
            if part in parts:
                raise table.error(rows.lines[0], f"{label!r} is a second {part}. Delete one.")
            parts[part] = rows
    return parts
