"""Compiling and linking through plain OpenGL, which unlike moderngl lets other threads run."""

from collections.abc import Mapping
from ctypes import byref, c_char_p, c_int, create_string_buffer

from otolith.render import gl

_NO_BLOCK = 0xFFFFFFFF


class CompileError(Exception):
    """It holds the driver's log."""


def link(api: gl.Functions, vertex: str, fragment: str) -> int:
    program: int = api.CreateProgram()
    try:
        for stage, text in (gl.VERTEX_SHADER, vertex), (gl.FRAGMENT_SHADER, fragment):
            shader = api.CreateShader(stage)
            api.AttachShader(program, shader)
            api.DeleteShader(shader)  # which takes effect when the program goes
            api.ShaderSource(shader, 1, byref(c_char_p(text.encode())), None)
            api.CompileShader(shader)
            _check(api, "Shader", shader, gl.COMPILE_STATUS)
        api.LinkProgram(program)
        _check(api, "Program", program, gl.LINK_STATUS)
    except CompileError:
        api.DeleteProgram(program)
        raise
    return program


def connect(
    api: gl.Functions, program: int, units: Mapping[str, int], blocks: Mapping[str, int]
) -> None:
    """Give those of the samplers and uniform blocks that it has their places."""
    for name, unit in units.items():
        api.ProgramUniform1i(program, api.GetUniformLocation(program, name.encode()), unit)
    for name, binding in blocks.items():
        if (index := api.GetUniformBlockIndex(program, name.encode())) != _NO_BLOCK:
            api.UniformBlockBinding(program, index, binding)


def _check(api: gl.Functions, kind: str, name: int, status: int) -> None:
    passed = c_int()
    getattr(api, f"Get{kind}iv")(name, status, byref(passed))
    if not passed.value:
        log = create_string_buffer(2**14)
        getattr(api, f"Get{kind}InfoLog")(name, len(log), None, log)
        raise CompileError(log.value.decode(errors="replace").strip())
