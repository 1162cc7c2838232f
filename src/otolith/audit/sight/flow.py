"""Optic flow: how fast each ray's point crosses the view, had the real head kept still."""

import math
from typing import NamedTuple

import numpy as np

from otolith.audit.measures.series import size
from otolith.audit.trace import Floats

MOVING = 1.0
"""Degrees a second. Slower flow does not count towards the share of the field that moves."""
_JUMP = 900.0  # degrees a second. Anything faster has been put somewhere else.


class Flow(NamedTuple):
    mean: float
    """Degrees a second, over the whole field. What is empty, dark or still counts as none."""
    share: float
    """Of the field, that moves."""
    of_scene: float
    """The share of all that can be seen that moves."""
    coherence: float
    """How much of what moves goes as one, as a world does when one moves through it."""
    implied: Floats
    """The motion of the head that would give it, in the head's axes: m/s, then degrees a second."""
    extent: float = 0.0
    """The metres across most of what moves."""


def crossing(now: Floats, before: Floats, dt: float) -> Floats:
    """From two places of each point to the velocity of its direction, in degrees a second."""
    depths = size(now)[:, None]
    towards, step = now / depths, (now - before) / depths
    step -= towards * np.einsum("ij,ij->i", step, towards)[:, None]
    return step * (math.degrees(1) / dt)


def summarize(points: Floats, vectors: Floats, weights: Floats) -> Flow:
    """`weights` are the share of the field that each point stands for, less what is veiled."""
    speeds = size(vectors)
    speeds[speeds > _JUMP] = 0
    moving = (speeds > MOVING) & (weights > 0)
    mean, share = float(speeds @ weights), float(weights[moving].sum())
    if moving.sum() < 6:
        return Flow(mean, share, 0.0, 0.0, np.zeros(6))
    implied, coherence = _fit(points[moving], vectors[moving], weights[moving])
    spread = np.sort(points[moving], axis=0)
    extent = math.dist(spread[len(spread) // 10], spread[-1 - len(spread) // 10])
    return Flow(mean, share, share / weights.sum(), coherence, implied, extent)


def _fit(points: Floats, vectors: Floats, weights: Floats) -> tuple[Floats, float]:
    """Flow is linear in the head's motion, so the motion that best explains it is least squares."""
    depths = size(points)[:, None, None]
    towards, eye = points / depths[:, 0], np.eye(3)
    by_moving = (towards[:, :, None] * towards[:, None, :] - eye) * (math.degrees(1) / depths)
    x, y, z = towards.T
    by_turning = np.stack([0 * x, -z, y, z, 0 * x, -x, -y, x, 0 * x], axis=1).reshape(-1, 3, 3)
    roots = np.sqrt(weights / weights.sum())[:, None]
    basis = (np.concatenate([by_moving, by_turning], axis=2) * roots[:, :, None]).reshape(-1, 6)
    seen = (vectors * roots).ravel()
    implied = np.linalg.solve(basis.T @ basis + 1e-6 * np.eye(6), basis.T @ seen)
    left_over = seen - basis @ implied
    return implied, float(1 - left_over @ left_over / (seen @ seen))
