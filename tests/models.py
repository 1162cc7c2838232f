"""Writes small glTF files for tests."""

import base64
import io
import json
import struct

import numpy as np
from PIL import Image

QUAD = np.array([(-1, 1, 0), (-1, -1, 0), (1, -1, 0), (1, 1, 0)], "f4")
QUAD_UVS = np.array([(0, 0), (0, 1), (1, 1), (1, 0)], "f4")
QUAD_INDICES = np.array([0, 1, 2, 0, 2, 3], "u2")
COMPONENTS = {"i1": 5120, "u1": 5121, "i2": 5122, "u2": 5123, "u4": 5125, "f4": 5126}
TYPES = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}


class Gltf:
    def __init__(self, **fields):
        self.document = {"asset": {"version": "2.0"}, **fields}
        self.binary = bytearray()

    def add(self, kind, **fields):
        self.document.setdefault(kind, []).append(fields)
        return len(self.document[kind]) - 1

    def view(self, content, **fields):
        start, content = len(self.binary), bytes(content)
        self.binary += content + bytes(-len(content) % 4)
        return self.add(
            "bufferViews", buffer=0, byteOffset=start, byteLength=len(content), **fields
        )

    def accessor(self, array, **fields):
        array = np.asarray(array, getattr(array, "dtype", "f4"))
        if "bufferView" not in fields:
            fields["bufferView"] = self.view(array.tobytes())
        kind, shape = COMPONENTS[array.dtype.str[1:]], TYPES[array[0].size]
        return self.add("accessors", componentType=kind, count=len(array), type=shape, **fields)

    def texture(self, pixels, image_format="PNG"):
        file = io.BytesIO()
        Image.fromarray(np.array(pixels, "u1")).save(file, image_format, lossless=True)
        kind = f"image/{image_format.lower()}"
        image = self.add("images", bufferView=self.view(file.getvalue()), mimeType=kind)
        return self.add("textures", source=image, sampler=self.add("samplers", magFilter=9728))

    def mesh(self, attributes, **primitive):
        attributes = {
            name: it if isinstance(it, int) else self.accessor(it)
            for name, it in attributes.items()
        }
        return self.add("meshes", primitives=[{"attributes": attributes, **primitive}])

    def quad(self, material=None, **attributes):
        extra = {} if material is None else {"material": self.add("materials", **material)}
        attributes = {"POSITION": QUAD, "TEXCOORD_0": QUAD_UVS, **attributes}
        return self.mesh(attributes, indices=self.accessor(QUAD_INDICES), **extra)

    def glb(self, buffers=None):
        buffers = buffers or [{"byteLength": len(self.binary)}]
        text = json.dumps({**self.document, "buffers": buffers}).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self.binary), b"BIN\0") + self.binary
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks

    def save(self, path, uri=None):
        """A .glb, or else JSON whose buffer is at `uri` or embedded."""
        if path.suffix == ".gltf":
            uri = (
                uri
                or "data:application/octet-stream;base64," + base64.b64encode(self.binary).decode()
            )
            buffers = [{"byteLength": len(self.binary), "uri": uri}]
            path.write_text(json.dumps({**self.document, "buffers": buffers}))
        else:
            path.write_bytes(self.glb())
        return path


def animated(path, values, times=(0, 1), interpolation="LINEAR", model=None, name="move"):
    """Adds an animation of node 0."""
    model = model or one_quad()
    sampler = {"input": model.accessor(times), "output": model.accessor(values)}
    channel = {"sampler": 0, "target": {"node": 0, "path": path}}
    samplers = [{**sampler, "interpolation": interpolation}]
    model.add("animations", name=name, samplers=samplers, channels=[channel])
    return model


def skinned():
    """A quad whose top edge follows "head", a metre up, and whose bottom edge follows "hips"."""
    model = Gltf()
    model.add("nodes", name="head", translation=[0, 1, 0])
    model.add("nodes", name="hips", children=[0])
    binds = np.array([np.eye(4), np.eye(4)], "f4")
    binds[0, 3, 1] = -1
    skin = model.add("skins", joints=[0, 1], inverseBindMatrices=model.accessor(binds))
    joints = np.array([(joint, 0, 0, 0) for joint in (0, 1, 1, 0)], "u1")
    mesh = model.quad(JOINTS_0=joints, WEIGHTS_0=[(1, 0, 0, 0)] * 4)
    model.add("nodes", name="body", mesh=mesh, skin=skin, translation=[50, 0, 0])
    return model


def one_quad(material=None):
    model = Gltf()
    model.add("nodes", mesh=model.quad(material), name="quad")
    return model
