"""The trace of another engine's motion table."""

import numpy as np

from otolith.audit.trace import FRAME, Detail, Floats, Trace, check, in_room
from otolith.tracking import Motion, Track
from otolith.tracking.motion.rotations import rotate


def from_motion(motion: Motion, name: str) -> Trace:
    times, heads = motion.head.times, _poses(motion.head)
    frames, remarks = np.zeros(len(times), FRAME), []
    if motion.rig:
        latest = np.searchsorted(motion.rig.times, times + 1e-3, "right") - 1
        frames["rig"] = rigs = _poses(motion.rig)[np.maximum(latest, 0)]
        # Engines log the head in the world or in the room. Read wrongly, it would stray further.
        converted = in_room(heads, rigs)
        if in_world := _straying(converted) <= _straying(heads):
            heads = converted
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


def _poses(track: Track) -> Floats:
    return np.hstack([track.positions, track.rotations])


def _straying(heads: Floats) -> float:
    """How far from the middle of the room they are, and how far their gaze sweeps."""
    ahead = rotate(heads[:, 3:], (0, 0, -1))
    return float(np.linalg.norm(heads[:, :3], axis=1).mean() + ahead.std(axis=0).sum())
