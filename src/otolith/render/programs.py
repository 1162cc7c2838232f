"""Shader programs.

One source serves every surface, and asks `has(FEATURE)` as it goes. The features that a scene uses
at the start are compiled in as constants. Anything that turns up later is drawn by a general
program, which reads them from a uniform, so no shader is compiled inside a frame. A user's own code
that was not in the scene at the start is compiled by another thread, and left out until then.
"""

import enum
import functools
import itertools
import logging
from concurrent.futures import Future
from importlib import resources
from typing import NamedTuple

import moderngl

from otolith.assets.shader import MAX_VALUES
from otolith.render import gl, linking
from otolith.render.context import Context

log = logging.getLogger("otolith")


class Feature(enum.IntFlag):
    TEXTURE = enum.auto()  # the first five are in the order of a material's maps
    METALLIC_ROUGHNESS_MAP = enum.auto()
    NORMAL_MAP = enum.auto()
    OCCLUSION_MAP = enum.auto()
    EMISSIVE_MAP = enum.auto()
    UNLIT = enum.auto()
    FLAT = enum.auto()
    MASK = enum.auto()
    ALPHA = enum.auto()
    DISTANCE = enum.auto()
    VERTEX_COLORS = enum.auto()
    DOTS = enum.auto()
    BATCH = enum.auto()
    BATCH_ROTATIONS = enum.auto()
    BATCH_SCALES = enum.auto()
    BATCH_COLORS = enum.auto()
    TANGENTS = enum.auto()
    SKINNED = enum.auto()
    MORPHED = enum.auto()
    SHADOWS = enum.auto()  # the last five belong to the whole scene
    FOG = enum.auto()
    LAMPS = enum.auto()
    PANORAMA = enum.auto()
    UNDERWATER = enum.auto()


# A program that can discard loses the GPU's early depth test, so the general ones differ in it.
_DISCARDING = Feature.MASK | Feature.DOTS
_SHAPING = (
    Feature.BATCH
    | Feature.BATCH_ROTATIONS
    | Feature.BATCH_SCALES
    | Feature.SKINNED
    | Feature.MORPHED
)
_CUTTING = Feature.MASK | Feature.TEXTURE | Feature.VERTEX_COLORS | Feature.BATCH_COLORS

MAP_SAMPLERS = ("base_map", "metallic_roughness_map", "normal_map", "occlusion_map", "emissive_map")
COLUMN_SAMPLERS = ("rotations", "scales", "colors")
LOOK_SAMPLERS = (*MAP_SAMPLERS, *COLUMN_SAMPLERS, "morphs")
_SHARED_SAMPLERS = (
    *("stream", "poses", "shadow_map", "panorama", "reflections", "picture", "magnifications"),
)
UNITS = {name: unit for unit, name in enumerate(LOOK_SAMPLERS + _SHARED_SAMPLERS)}
"""The texture unit of each sampler."""
BLOCKS = {"Cameras": 0, "Light": 1, "Lamps": 2}

MAX_LAMPS = 16
VALUES_ROW = 14
"""Where a user's values begin in the `material` uniform."""
MATERIAL_ROWS = VALUES_ROW + MAX_VALUES


class Code(NamedTuple):
    """A user's GLSL, with the name and size of each of its values."""

    vertex: str = ""
    fragment: str = ""
    values: tuple[tuple[str, int], ...] = ()


NO_CODE = Code()


class Program(NamedTuple):
    name: int
    draw_location: int
    material_location: int


_General = dict[tuple[bool, bool, Code], Program]
"""By whether it discards, whether it is for depth only, and its code."""


class Programs:
    def __init__(self, context: Context) -> None:
        self._context = context
        context.mgl.default_texture_unit = len(UNITS)  # where moderngl binds what it works on
        self._special: dict[tuple[Feature, bool, Code], Program] = {}
        self._general: _General = {}
        self._clip_control = int(context.has_clip_control)
        self.coming: list[Future[_General]] = []
        self.may_compile = True
        self._tried: set[Code] = set()
        self.prepare(NO_CODE)

    def surface(self, features: Feature, code: Code, *, depth_only: bool) -> Program:
        if depth_only:
            features &= _SHAPING | _CUTTING if Feature.MASK in features else _SHAPING
        discards = bool(features & _DISCARDING)
        code = code if (discards, depth_only, code) in self._general else NO_CODE
        key = features, depth_only, code
        if self.may_compile and key not in self._special:
            self._special[key] = self._surface(
                self._context.gl, str(int(features)), discards, depth_only, code
            )
        return self._special.get(key) or self._general[discards, depth_only, code]

    def link(self, name: str, **defines: object) -> moderngl.Program:
        """The program in `shaders/NAME.glsl`, which holds both of its stages."""
        program = self._context.mgl.program(*self._stages(name, NO_CODE, **defines))
        linking.connect(self._context.gl, program.glo, UNITS, BLOCKS)
        return program

    def prepare(self, code: Code) -> None:
        """Compile its general programs. Code that fails is reported once, and then left out."""
        if code in self._tried:
            return
        self._tried.add(code)
        if not self.may_compile:
            if future := self._context.aside(lambda api: self._general_for(api, code)):
                self.coming.append(future)
                return
            log.warning(
                "A new shader is being compiled in mid-session, which can drop frames. "
                "Add a node with it, hidden if you like, before the app starts."
            )
        self._general |= self._general_for(self._context.gl, code)

    def collect(self) -> bool:
        """Take up the next of those that are `coming`. Returns whether it was ready."""
        if ready := self.coming[0].done():
            self._general |= self.coming.pop(0).result()
        return ready

    def _general_for(self, api: gl.Functions, code: Code) -> _General:
        return {
            (discards, depth_only, code): self._surface(api, "draw.y", discards, depth_only, code)
            for discards, depth_only in itertools.product((False, True), repeat=2)
        }

    def _stages(self, name: str, code: Code, **defines: object) -> tuple[str, str]:
        defines |= {feature.name or "": feature.value for feature in Feature}
        defines["CLIP_CONTROL"] = self._clip_control
        header = "".join(f"#define {key} {value}\n" for key, value in defines.items())
        vertex, fragment = (
            f"#version 410 core\n#define {stage}\n{header}{_source(name)}\n#line 1\n{own}"
            for stage, own in (("VERTEX", code.vertex), ("FRAGMENT", code.fragment))
        )
        return vertex, fragment

    def _surface(
        self, api: gl.Functions, features: str, discards: bool, depth_only: bool, code: Code
    ) -> Program:
        values = code.values or (("none", 1),)  # a struct cannot be empty
        fields = (f"{f'vec{size}' if size > 1 else 'float'} {name};" for name, size in values)
        reads = (f"material[{row}].{'xyzw'[: it[1]]}" for row, it in enumerate(values, VALUES_ROW))
        stages = self._stages(
            "surface", code, FEATURES=features, DISCARDS=int(discards),
            DEPTH_ONLY=int(depth_only), MAX_LAMPS=MAX_LAMPS,
            MATERIAL_ROWS=VALUES_ROW if code == NO_CODE else MATERIAL_ROWS,
            OWN_VERTEX=int(bool(code.vertex)), OWN_FRAGMENT=int(bool(code.fragment)),
            VALUE_FIELDS=" ".join(fields), VALUE_READS=", ".join(reads),
        )  # fmt: skip
        try:
            program = linking.link(api, *stages)
        except linking.CompileError as error:
            if code == NO_CODE:
                raise
            raise ValueError(f"a material's shader does not compile. {error}") from None
        linking.connect(api, program, UNITS, BLOCKS)
        draw, material = (api.GetUniformLocation(program, it) for it in (b"draw", b"material"))
        return Program(program, draw, material)


@functools.cache
def _source(name: str) -> str:
    text = (resources.files(__package__) / "shaders" / f"{name}.glsl").read_text("utf-8")
    return "\n".join(
        _source(line.split('"')[1].removesuffix(".glsl")) if line.startswith("#include") else line
        for line in text.splitlines()
    )
