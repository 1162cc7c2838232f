"""Every message between Python and the page. web/src/wire.ts is generated from this file.

A message is MessagePack. One from Python begins with a byte that says whether the rest is
deflated. Arrays are raw and little-endian, and are float32 unless said otherwise.
"""

import math
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from otolith.inputs import JOINTS, Medium, Side

PLAIN, DEFLATED = 0, 1
LARGEST_MESSAGE = 16_384
"""Bytes, from the page."""
MOST_CORNERS, MOST_BUTTONS, MOST_AXES = 256, 16, 8
STATE_FIELDS = (
    "row",
    "parent",
    "look",
    "deformer",
    "red",
    "green",
    "blue",
    "shown",
    "order",
    "flags",
)
OVERLAY, CASTS_SHADOW = 8, 16
"""The bits of a node's flags, after those of its audience."""
FINAL, AFRESH = 4000, 4001
"""Closing codes that end a visit, whose reason is shown. After `AFRESH` a reload is a new visit."""

# From the page. NaN fails every bound.

Metres = Annotated[float, Meta(ge=-1e4, le=1e4)]
Signed = Annotated[float, Meta(ge=-1.001, le=1.001)]
Share = Annotated[float, Meta(ge=0, le=1)]
Large = Annotated[float, Meta(ge=-1e9, le=1e9)]
Tangent = Annotated[float, Meta(ge=-100, le=100)]
Names = Annotated[frozenset[Annotated[str, Meta(max_length=32)]], Meta(max_length=32)]
Buttons = Annotated[tuple[Share, ...], Meta(max_length=MOST_BUTTONS)]
Axes = Annotated[tuple[Signed, ...], Meta(max_length=MOST_AXES)]
Joints = Annotated[bytes, Meta(min_length=32 * len(JOINTS), max_length=32 * len(JOINTS))]


class Placed(msgspec.Struct, frozen=True, gc=False, omit_defaults=True):
    position: tuple[Metres, Metres, Metres]
    rotation: tuple[Signed, Signed, Signed, Signed]
    guessed: bool = False
    """The position is not being measured."""

    def __post_init__(self) -> None:
        if abs(math.hypot(*self.rotation) - 1) > 0.01:
            raise ValueError("a rotation must be a unit quaternion")


class Eye(msgspec.Struct, frozen=True, gc=False):
    head_from_eye: Placed
    fov: tuple[Tangent, Tangent, Tangent, Tangent]

    def __post_init__(self) -> None:
        left, right, bottom, top = self.fov
        if min(right - left, top - bottom) < 0.01 or math.hypot(*self.head_from_eye.position) > 0.2:
            raise ValueError("an eye must see something, and be in the head")


class Controls(msgspec.Struct, frozen=True, gc=False):
    """A gamepad's, in the Gamepad API's "standard" order."""

    buttons: Buttons
    axes: Axes


class Controller(msgspec.Struct, frozen=True, gc=False):
    """`buttons` and `axes` are a gamepad's, in WebXR's "xr-standard" order."""

    grip: Placed | None
    aim: Placed | None
    buttons: Buttons
    axes: Axes
    joints: Joints | None


class Hello(msgspec.Struct, frozen=True, gc=False, tag=True):
    """The first message. The page makes up `key`, and gives it again when it reconnects."""

    key: Annotated[str, Meta(pattern=r"\A[0-9a-f]{32}\Z")]
    can_vr: bool


class Room(msgspec.Struct, frozen=True, gc=False, tag=True):
    """What seldom changes. It comes before the reports that it applies to."""

    eyes: Annotated[tuple[Eye, ...], Meta(min_length=1, max_length=2)]
    boundary: Annotated[tuple[tuple[Metres, Metres], ...], Meta(max_length=MOST_CORNERS)]


class Report(msgspec.Struct, frozen=True, gc=False, tag=True):
    time: Large
    """Seconds, on the page's clock."""
    seen: int
    """How many updates have come on this socket."""
    focused: bool


class VrReport(Report, frozen=True, gc=False):
    head: Placed | None
    left: Controller | None
    right: Controller | None
    recentered: bool
    old_room_from_room: Placed | None


class FlatReport(Report, frozen=True, gc=False):
    facing: tuple[Large, Annotated[float, Meta(ge=-90, le=90)]]
    """Yaw and pitch in degrees. The page turns its own view, so that looking never waits."""
    cursor: tuple[Share, Share]
    motion: tuple[Large, Large]
    wheel: Large
    aiming: bool
    held: Names
    """Keys by their `KeyboardEvent.code`, and "Mouse0" to "Mouse2"."""
    gamepad: Controls | None = None


FromPage = Hello | Room | VrReport | FlatReport

# From Python.

Three = tuple[float, float, float]
Four = tuple[float, float, float, float]


class Patch(msgspec.Struct, gc=False):
    """New values for part of an array. Sizes are in bytes."""

    size: int
    start: int
    data: bytes


class Rows(msgspec.Struct, gc=False):
    width: int
    data: bytes


class Mesh(msgspec.Struct, gc=False):
    """The arrays that are new. Triangles are uint32."""

    id: int
    mode: Literal["triangles", "line_strip", "lines", "points"]
    arrays: dict[str, Rows]


class Texture(msgspec.Struct, gc=False):
    """Each part is a rectangle (left, top, width, height) and its bytes."""

    id: int
    shape: tuple[int, int, int]
    smooth: bool
    wrap: tuple[Literal["repeat", "clamp", "mirror"], Literal["repeat", "clamp", "mirror"]]
    parts: list[tuple[tuple[int, int, int, int], bytes]]


class Look(msgspec.Struct, gc=False):
    id: int
    mesh: int
    maps: list[int | None]
    features: int
    material: bytes
    double_sided: bool
    sphere: Four
    morphs: int


class Column(msgspec.Struct, gc=False):
    look: int
    kind: Literal["positions", "rotations", "scales", "colors"]
    width: int
    patch: Patch


class Panorama(msgspec.Struct, gc=False):
    """RGBA as float16. The shapes are height and width, and layers, height and width."""

    id: int
    shape: tuple[int, int]
    light: bytes
    blurred_shape: tuple[int, int, int]
    blurred: bytes


class Light(msgspec.Struct, gc=False):
    rows: bytes
    features: int
    panorama: int | None
    behind: Three | None
    """The plain colour that takes the sky's place, if any."""
    wash: tuple[Three, Three]
    shadow_distance: float


class Sound(msgspec.Struct, gc=False):
    id: int
    rate: float
    samples: Rows


class Voice(msgspec.Struct, gc=False):
    take: int
    sound: int
    start: float
    gain: float
    pitch: float
    loop: bool
    ending: bool
    """It will not be listed again, and is to be heard out."""
    position: Three | None


class Rig(msgspec.Struct, gc=False):
    """Where the visitor's room is in the world, and how far their own head is followed."""

    position: Three
    rotation: Four
    scale: float
    cuts: int
    """A change is a jump, across which nothing is interpolated."""
    head: Three | None = None
    """In the room, as Python knows it. Without it, a flat view is from the room's origin."""
    tilt: float = 0.0
    leeway: float | None = None
    """The real metres from `head` that the view may go."""
    anchors: tuple[int, int, int] = (-1, -1, -1)
    """The rows of the nodes that follow the head, the left hand and the right."""
    dissolve: tuple[Three, Four, float] | None = None
    """Where the room was before a dissolve, and how much of the view from there still shows."""


class Status(msgspec.Struct, gc=False):
    playing: bool
    audience: int
    rate: float
    """The most reports to send in a second."""
    asked_for: Medium | None


class Update(msgspec.Struct, gc=False, omit_defaults=True):
    """What has changed between two of the app's times. On a new socket, that is everything."""

    since: float
    time: float
    status: Status | None = None
    rig: Rig | None = None
    meshes: list[Mesh] = []
    textures: list[Texture] = []
    panoramas: list[Panorama] = []
    sounds: list[Sound] = []
    gone_assets: list[int] = []
    gone_looks: list[int] = []
    looks: list[Look] = []
    columns: list[Column] = []
    moves: bytes | None = None
    """For each node that moved: its row, and its position, rotation and scale in its parent."""
    states: bytes | None = None
    """For each node that changed otherwise: `STATE_FIELDS`."""
    pools: dict[Literal["deformers", "links", "binds", "weights"], Patch] = {}
    """The first two are int32, and the others float64."""
    light: Light | None = None
    lamps: bytes | None = None
    voices: list[Voice] | None = None
    pulses: dict[Side, tuple[float, float]] = {}


def raw(array: object) -> bytes:
    """A contiguous array for a field of bytes. Encoding reads it in place."""
    return memoryview(array)  # type: ignore[arg-type, return-value]
