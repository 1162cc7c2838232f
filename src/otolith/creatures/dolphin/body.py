"""The dolphin's skinned mesh and its skeleton. They are made once, and shared."""

import functools
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

import otolith as ot
from otolith.creatures.dolphin import skin
from otolith.creatures.dolphin.form import EYE, GAPE, rings, surface
from otolith.creatures.shapes import Array, Part, ball, fair, fin, join, ramp, sheet
from otolith.creatures.spine import Limb, Spine

LENGTH = 2.6
DROOP = 38.0
"""The degrees by which a flipper points below the level."""
_CENTRE = np.array([0, 0, 0.33])  # of its turning, which is the mesh's origin
_STATIONS = np.array([0, 0.19, 0.33, 0.47, 0.58, 0.68, 0.77, 0.85, 0.915, 1])
_SHOULDER, _JAW_HINGE = np.array([0.05, -0.05, 0.245]), np.array([0, -0.024, 0.135])

HEAD, CHEST, JAW, LEFT_FLIPPER, RIGHT_FLIPPER = 0, 1, 9, 10, 11
SPINE = Spine(
    (_STATIONS - _CENTRE[2]) * LENGTH,
    limbs=[
        Limb("jaw", HEAD, (_JAW_HINGE - _CENTRE) * LENGTH),
        Limb("left flipper", CHEST, (_SHOULDER * (-1, 1, 1) - _CENTRE) * LENGTH),
        Limb("right flipper", CHEST, (_SHOULDER - _CENTRE) * LENGTH),
    ],
)

_DORSAL_FIN = [
    (0.345, 0.072, 0.63, 0.042, 0.05),
    (0.412, 0.096, 0.575, 0.08, 0.022),
    (0.447, 0.122, 0.553, 0.108, 0.014),
    (0.48, 0.15, 0.551, 0.137, 0.0095),
    (0.517, 0.174, 0.562, 0.161, 0.006),
    (0.553, 0.1855, 0.576, 0.176, 0.0035),
    (0.581, 0.184, 0.582, 0.183, 0.0),
]
_FLIPPER = [
    (-0.036, -0.018, 0.032, -0.018, 0.027),
    (-0.027, 0.014, 0.025, 0.012, 0.018),
    (-0.018, 0.042, 0.036, 0.033, 0.013),
    (-0.002, 0.073, 0.046, 0.057, 0.0095),
    (0.024, 0.102, 0.056, 0.087, 0.006),
    (0.052, 0.122, 0.069, 0.111, 0.0035),
    (0.076, 0.128, 0.077, 0.127, 0.0),
]
_FLUKE = [
    (0.895, 0.0, 0.99, 0.0, 0.017),
    (0.913, 0.018, 1.003, 0.012, 0.0135),
    (0.929, 0.046, 1.005, 0.04, 0.0105),
    (0.951, 0.078, 1.004, 0.071, 0.0075),
    (0.978, 0.106, 1.011, 0.1, 0.005),
    (1.005, 0.123, 1.022, 0.119, 0.003),
    (1.03, 0.13, 1.031, 0.1295, 0.0),
]


@functools.cache
def look() -> tuple[ot.Mesh, ot.Material]:
    trunk, rest = list(_trunk()), [*_mouth(), _eye(), _fluke()]
    flipper = _flipper()
    groups = (
        [*trunk, *(part.mirrored() for part in trunk)],
        [
            _on_spine(fin(_DORSAL_FIN, 22), uvs=skin.ON_CAPE),
            _limb(flipper, RIGHT_FLIPPER),
            _limb(flipper.mirrored(), LEFT_FLIPPER),
        ],
        [*rest, *(part.mirrored() for part in rest)],
    )
    parts = [replace(it, positions=it.positions - _CENTRE) for group in groups for it in group]
    mesh = join(parts, "dolphin", LENGTH)
    trunk_end, fins_end, _ = np.cumsum([sum(len(it.positions) for it in group) for group in groups])
    fair(mesh, slice(trunk_end), slice(trunk_end, fins_end), 0.045)
    return mesh, ot.Material(texture=skin.paint(), roughness=0.38)


def _trunk(count: int = 96) -> Iterator[Part]:
    """An upper and a lower shell, which part along the line of the mouth."""
    along, across = rings(count)[:, None], np.linspace(0, 1, count)[:, None]
    for around in np.linspace(1, 0, 14), np.linspace(0, -1, 12):
        uvs = np.dstack(np.broadcast_arrays(across, (1 - around) / 2)).reshape(-1, 2)
        shell = _on_spine(sheet(surface(along, around)), uvs=uvs)
        if around[-1] < 0:
            # The throat stretches behind the corner of the mouth.
            share = ramp(along, GAPE - 0.07 * around, GAPE - 0.03)
            shell = _sharing(shell, JAW, share.ravel())
        yield shell


def _mouth() -> Iterator[Part]:
    """The palate, the tongue, and a row of teeth on each."""
    along = rings(96)[rings(96) < GAPE + 0.01, None]
    lips = surface(along, 0.0)
    inward = np.array([0.98, 0.7, 0.35, 0])[:, None]
    points = lips * np.c_[inward, np.ones((4, 2))]
    pink = np.array([0.8, 0.5, 0.52]) * (1 - 0.8 * ramp(points[..., 2:], 0.04, GAPE))
    tooth = ot.cone(0.0011, 0.004, segments=4)
    sockets = surface(np.linspace(0.007, 0.075, 14), 0.0) * (0.78, 1, 1)
    for up, order in (1, -1), (-1, 1):
        floor = sheet(points[:, ::order] - (0, 1e-4 * up, 0))
        parts = [replace(floor, colors=pink[:, ::order].reshape(-1, 3))] + [
            Part(socket + (tooth.positions + (0, 0.001, 0)) * (1, up, up), tooth.triangles)
            for socket in sockets
        ]
        for part in parts:
            part = _on_spine(part, uvs=skin.ON_BELLY)
            share = ramp(part.positions[:, 2], GAPE, GAPE - 0.03)
            yield _sharing(part, JAW, share * (up > 0))


def _eye() -> Part:
    eye = ball(surface(*EYE) - (0.0018, 0, 0), (0.0036, 0.004, 0.0056))
    return _on_spine(eye, uvs=skin.ON_CAPE, colors=(0.14, 0.1, 0.08))


def _fluke() -> Part:
    fluke = fin(_FLUKE)
    thickness, span, along = fluke.positions.T
    droop = 0.45 * span**2
    return _on_spine(
        replace(fluke, positions=np.c_[span, -thickness - droop, along]), uvs=skin.ON_CAPE
    )


def _flipper() -> Part:
    flipper = fin(_FLIPPER)
    turn = ot.Quat.from_euler(roll=-90 - DROOP)
    axes = np.array([turn.apply(axis) for axis in np.eye(3)])
    # It darkens from the colour of the flank at its root to that of the cape.
    down = 0.56 - 0.36 * ramp(flipper.positions[:, 1], 0.005, 0.06)
    uvs = np.c_[np.full_like(down, skin.ON_CAPE[0]), down]
    return replace(flipper, positions=flipper.positions @ axes + _SHOULDER, uvs=uvs)


def _limb(flipper: Part, joint: int) -> Part:
    """Its root stays with the chest."""
    out = fin(_FLIPPER).positions[:, 1]
    return _sharing(_on_spine(flipper), joint, ramp(out, -0.02, 0.035))


def _on_spine(part: Part, **changes: ArrayLike) -> Part:
    weights = SPINE.weights((part.positions[:, 2] - _CENTRE[2]) * LENGTH)
    return replace(part, weights=weights, **changes)  # type: ignore[arg-type]


def _sharing(part: Part, joint: int, share: Array) -> Part:
    weights = np.asarray(part.weights) * (1 - share[:, None])
    weights[:, joint] += share
    return replace(part, weights=weights)
