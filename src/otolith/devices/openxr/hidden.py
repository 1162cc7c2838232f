"""Asking the runtime which parts of each eye's picture its lenses hide."""

import ctypes

import numpy as np
import xr
from numpy.typing import NDArray

from otolith.devices.openxr.runtime import STEREO
from otolith.devices.openxr.session import Session


def hidden_triangles(session: Session, eye: int) -> NDArray[np.float32]:
    """Their corners, as tangents. pyopenxr's wrapper makes only the first of the two calls."""
    mask, kind = xr.VisibilityMaskKHR(), xr.VisibilityMaskTypeKHR.HIDDEN_TRIANGLE_MESH
    ask = session.bind("xrGetVisibilityMaskKHR", session.handle, STEREO, eye, kind, mask)
    ask()
    vertices = np.zeros((mask.vertex_count_output, 2), np.float32)
    indices = np.zeros(mask.index_count_output, np.uint32)
    if len(vertices) and len(indices):
        mask.vertex_capacity_input, mask.index_capacity_input = len(vertices), len(indices)
        mask.vertices = vertices.ctypes.data_as(ctypes.POINTER(xr.Vector2f))
        mask.indices = indices.ctypes.data_as(ctypes.POINTER(ctypes.c_uint32))
        ask()
        return vertices[indices[: mask.index_count_output]]
    return vertices[:0]
