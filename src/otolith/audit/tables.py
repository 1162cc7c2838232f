"""The trace of another engine's motion table."""

import numpy as np

from otolith.audit.trace import FRAME, Detail, Floats, Trace, check, in_room
from otolith.spatial import Pose
from otolith.spatial.arrays import rotate
from otolith.tracking import Motion, Track

_JUMP, _SNAP = 0.5, 10.0  # metres and degrees between two rows, which are not smoothed over


def from_motion(motion: Motion, name: str) -> Trace:
    times, heads = motion.head.times, _poses(motion.head)
    frames, remarks = np.zeros(len(times), FRAME), []
    if motion.rig:
        frames["rig"], heads, in_world = _apart(motion.head, motion.rig)
        remarks.append(f"The head's poses were read as in the {'world' if in_world else 'room'}.")
    else:
        frames["rig"] = *heads[0, :3], 0, 0, 0, 1
        heads[:, :3] -= heads[0, :3]
    frames["time"], frames["scale"], frames["cut"] = times, 1, True
    frames["tracked"] = frames["real"] = heads
    check(frames, name)
    steps = np.diff(times)
    frames["period"], frames["resumed"][1:] = np.median(steps), steps > motion.head.longest_step
    if motion.skipped:
        remarks.append(f"{motion.skipped} rows had no usable pose.")
    return Trace(frames, Detail.RIG if motion.rig else Detail.HEAD, remarks=remarks)


def in_the_room(motion: Motion) -> Motion:
    """With the head as a device would report it."""
    if not motion.rig:
        return motion
    _, heads, in_world = _apart(head := motion.head, motion.rig)
    if not in_world:
        return motion
    positions, rotations = np.hsplit(heads.astype(np.float64), [3])
    return Motion(Track(head.times, positions, rotations, head.trigger, head.grip), rig=motion.rig)


def rig_at(rig: Track, time: float) -> Pose:
    """For taking an app's player along the same path."""
    row, last = int(rig.times.searchsorted(time, "right")), len(rig.times) - 1
    rows = max(row - 1, 0), min(row, last)
    before, after = (Pose(rig.positions[it], rig.rotations[it]) for it in rows)
    jumps = (
        before.position.distance(after.position) > _JUMP
        or before.rotation.angle_to(after.rotation) > _SNAP
    )
    return before if jumps else rig.at(time)[0]


def _apart(head: Track, rig: Track) -> tuple[Floats, Floats, bool]:
    """The rig at each of the head's times, the head in the room, and whether it was in the world.
    Engines log it in either. Read wrongly, it would stray further."""
    rigs = _poses(rig)[np.maximum(np.searchsorted(rig.times, head.times + 1e-3, "right") - 1, 0)]
    logged = _poses(head)
    converted = in_room(logged, rigs)
    in_world = _straying(converted) <= _straying(logged)
    return rigs, converted if in_world else logged, in_world


def _poses(track: Track) -> Floats:
    return np.hstack([track.positions, track.rotations])


def _straying(heads: Floats) -> float:
    """How far from the middle of the room they are, and how far their gaze sweeps."""
    ahead = rotate(heads[:, 3:], (0, 0, -1))
    return float(np.linalg.norm(heads[:, :3], axis=1).mean() + ahead.std(axis=0).sum())
