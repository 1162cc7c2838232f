"""Cutting a large mesh into small neighbourhoods of triangles."""

import numpy as np

from otolith.assets.mesh import Mesh


def cut_into_tiles(mesh: Mesh, most: int) -> list[Mesh]:
    """Halve it along its longest side until no piece has over `most` triangles."""
    positions, triangles = mesh.positions, mesh.triangles
    corners = np.ascontiguousarray(positions[triangles[:, 0]].T)
    tiles, pending = [], [np.arange(len(triangles))]
    while pending:
        rows = pending.pop()
        if len(rows) > most:
            places = corners.take(rows, axis=1)
            order = places[np.ptp(places, axis=1).argmax()].argpartition(len(rows) // 2)
            pending += np.split(rows[order], [len(rows) // 2])
        else:
            used, renumbered = np.unique(triangles[np.sort(rows)], return_inverse=True)
            tiles.append(Mesh(positions[used], renumbered.reshape(-1, 3)))
    return tiles
