"""The extensions of a document and of its nodes: lights, instancing and both versions of VRM."""

import math
from typing import Literal

from msgspec import field

from otolith.assets.gltf.base_schema import Amount, Index, Number, Object, Triple


class Spot(Object, frozen=True):
    inner_cone_angle: Amount = 0.0
    outer_cone_angle: Amount = math.pi / 4


class Light(Object, frozen=True):
    type: Literal["directional", "point", "spot"]
    color: Triple = (1.0, 1.0, 1.0)
    intensity: Amount = 1.0
    range: Amount = 0.0
    spot: Spot = Spot()


class Lights(Object, frozen=True):
    lights: tuple[Light, ...] = ()


class LightUse(Object, frozen=True):
    light: Index


class Instancing(Object, frozen=True):
    attributes: dict[str, Index]


class NodeExtensions(Object, frozen=True):
    light: LightUse | None = field(default=None, name="KHR_lights_punctual")
    instancing: Instancing | None = field(default=None, name="EXT_mesh_gpu_instancing")


class Bone(Object, frozen=True):
    node: int = -1
    bone: str = ""  # in VRM 0


class Annotation(Object, frozen=True):
    node: int = -1
    type: str = "auto"
    mesh: int = -1  # these two are VRM 0's
    first_person_flag: str = "Auto"


class Offset(Object, frozen=True):
    x: Number = 0.0
    y: Number = 0.0
    z: Number = 0.0


class FirstPerson(Object, frozen=True):
    mesh_annotations: tuple[Annotation, ...] = ()
    first_person_bone: int = -1  # these two are VRM 0's
    first_person_bone_offset: Offset = Offset()


class LookAt(Object, frozen=True):
    offset_from_head_bone: Triple = (0.0, 0.0, 0.0)


class BoneList(Object, frozen=True):
    human_bones: tuple[Bone, ...] = ()


class BoneMap(Object, frozen=True):
    human_bones: dict[str, Bone]


class Vrm0(Object, frozen=True):
    humanoid: BoneList = BoneList()
    first_person: FirstPerson = FirstPerson()


class Vrm(Object, frozen=True):
    humanoid: BoneMap
    first_person: FirstPerson = FirstPerson()
    look_at: LookAt = LookAt()


class DocumentExtensions(Object, frozen=True):
    lights: Lights = field(default=Lights(), name="KHR_lights_punctual")
    vrm0: Vrm0 | None = field(default=None, name="VRM")
    vrm: Vrm | None = field(default=None, name="VRMC_vrm")
