"""The OpenGL calls and constants that moderngl does not offer.

It has no sRGB or floating-point depth attachments, no buffer textures, no clip control and no way
to draw into a runtime's depth image. It still makes the contexts, programs, buffers and textures.
"""

import ctypes
from collections.abc import Callable
from ctypes import c_float, c_uint, c_void_p
from typing import Any

POINTS, LINES, LINE_STRIP, TRIANGLES = 0, 1, 3, 4
ZERO, ONE, SRC_ALPHA, ONE_MINUS_SRC_ALPHA = 0, 1, 0x302, 0x303
CONSTANT_COLOR, RGB16F = 0x8001, 0x881B
GEQUAL, CW, CCW = 0x206, 0x900, 0x901
CULL_FACE, DEPTH_TEST, BLEND, POLYGON_OFFSET_FILL = 0xB44, 0xB71, 0xBE2, 0x8037
CLIP_DISTANCE0, PROGRAM_POINT_SIZE, DEPTH_CLAMP, FRAMEBUFFER_SRGB = 0x3000, 0x8642, 0x864F, 0x8DB9
DEPTH_BUFFER_BIT, COLOR_BUFFER_BIT = 0x100, 0x4000
UNSIGNED_BYTE, UNSIGNED_INT, FLOAT = 0x1401, 0x1405, 0x1406
DEPTH_COMPONENT, RGB, RGBA = 0x1902, 0x1907, 0x1908
RGB8, RGBA8, RGB10_A2, RGBA16, SRGB8_ALPHA8 = 0x8051, 0x8058, 0x8059, 0x805B, 0x8C43
RGBA32F, RGB32F, RGBA16F, DEPTH_COMPONENT32F = 0x8814, 0x8815, 0x881A, 0x8CAC
TEXTURE_2D, TEXTURE_BUFFER, TEXTURE0 = 0xDE1, 0x8C2A, 0x84C0
TEXTURE_MIN_FILTER = 0x2801
TEXTURE_WRAP_S, TEXTURE_WRAP_T = 0x2802, 0x2803
TEXTURE_COMPARE_MODE, TEXTURE_COMPARE_FUNC, COMPARE_REF_TO_TEXTURE = 0x884C, 0x884D, 0x884E
NEAREST, LINEAR, LINEAR_MIPMAP_LINEAR = 0x2600, 0x2601, 0x2703
REPEAT, CLAMP_TO_EDGE, MIRRORED_REPEAT = 0x2901, 0x812F, 0x8370
FRAMEBUFFER, READ_FRAMEBUFFER, DRAW_FRAMEBUFFER, RENDERBUFFER = 0x8D40, 0x8CA8, 0x8CA9, 0x8D41
COLOR_ATTACHMENT0, DEPTH_ATTACHMENT, FRAMEBUFFER_COMPLETE = 0x8CE0, 0x8D00, 0x8CD5
TIME_ELAPSED, QUERY_RESULT, QUERY_RESULT_AVAILABLE = 0x88BF, 0x8866, 0x8867
FRAGMENT_SHADER, VERTEX_SHADER, COMPILE_STATUS, LINK_STATUS = 0x8B30, 0x8B31, 0x8B81, 0x8B82
LOWER_LEFT, ZERO_TO_ONE = 0x8CA1, 0x935F

_FUNCTION = getattr(ctypes, "WINFUNCTYPE", ctypes.CFUNCTYPE)

# A call that is not listed takes only integers.
_ARGUMENTS = {
    "BlendColor": (c_float,) * 4,
    "ClearColor": (c_float,) * 4,
    "ClearDepthf": (c_float,),
    "PolygonOffset": (c_float,) * 2,
    "ReadPixels": (*(c_uint,) * 6, c_void_p),
    "TexImage2D": (*(c_uint,) * 8, c_void_p),
}


class Functions:
    """`functions.Enable(...)` is `glEnable(...)` in one context."""

    def __init__(self, load: Callable[[str], int]) -> None:
        self._load = load

    def address(self, name: str) -> int:
        return self._load(f"gl{name}")

    def __getattr__(self, name: str) -> Any:
        function = _FUNCTION(c_uint, *_ARGUMENTS.get(name, ()))(self.address(name))
        setattr(self, name, function)
        return function

    def create(self, kind: str) -> int:
        """A new name from `glGenTextures` or its like."""
        name = c_uint()
        getattr(self, "GenQueries" if kind == "Query" else f"Gen{kind}s")(1, ctypes.byref(name))
        return name.value

    def delete(self, kind: str, name: int) -> None:
        getattr(self, f"Delete{kind}s")(1, ctypes.byref(c_uint(name)))
