"""OBJ, STL and PLY: formats that hold only meshes or points. trimesh parses them."""

import codecs
import io
import logging
import re
import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray

from otolith.assets.color import to_srgb
from otolith.assets.files import Files, MissingFileError
from otolith.assets.material import Material
from otolith.assets.mesh import Mesh, Points
from otolith.assets.model import Blueprint, ModelNode, Part
from otolith.assets.rows import float_rows
from otolith.assets.texture import Texture
from otolith.errors import import_extra

log = logging.getLogger("otolith")

PLAIN_FORMATS = (".obj", ".stl", ".ply")

_GREY = "#c8c8c8"


def read_plain(files: Files) -> Blueprint:
    kind = files.path.suffix.lower()[1:]
    needed_for = f"A model in {kind.upper()} format"
    parser = import_extra(f"trimesh.exchange.{kind}", extra="models", needed_for=needed_for)
    content = files.read(files.path).removeprefix(codecs.BOM_UTF8)
    content = {"obj": _tidied, "stl": _prepared_stl, "ply": _prepared_ply}[kind](content)
    references = _References(files)
    try:
        with warnings.catch_warnings():  # other threads share the filters, so this one is narrow
            warnings.filterwarnings("error", "string or file could not be read")  # a bad number
            parsed = getattr(parser, f"load_{kind}")(io.BytesIO(content), resolver=references)
    except Exception as error:  # trimesh lets through whatever its parsing happens to raise
        raise ValueError(f"it is not a valid {kind.upper()} file: {error}") from None
    if references.refusal:
        raise references.refusal
    pieces = parsed.get("geometry", {files.path.stem: parsed})
    nodes = tuple(
        ModelNode(str(name), parts=(_part(str(name), piece),))
        for name, piece in pieces.items()
        if len(piece.get("vertices", ()))
    )
    if not nodes:
        raise ValueError(f"it has no vertices, so it is cut short or is not {kind.upper()}")
    return Blueprint(nodes)


class _References:
    """Gives trimesh a model's other files. It hides their errors, so they are kept here."""

    def __init__(self, files: Files) -> None:
        self._files = files
        self.refusal: ValueError | None = None

    def get(self, name: str) -> bytes:
        try:
            return self._files.fetch(name)
        except MissingFileError:
            log.warning("%s is shown without %s, which is missing.", self._files.path.name, name)
            raise
        except ValueError as error:
            self.refusal = error
            raise

    def __getitem__(self, library: str) -> bytes:
        return _tidied(self.get(library))


def _tidied(content: bytes) -> bytes:
    """trimesh passes over a line that is indented or has tabs, and trips on a comment after one."""
    lines = content.decode("utf-8-sig", "replace").splitlines()
    return "\n".join(" ".join(f" {line}".partition(" #")[0].split()) for line in lines).encode()


def _prepared_stl(content: bytes) -> bytes:
    """Only its length tells a binary file, whose header may begin with "solid" too."""
    length = 84 + 50 * int.from_bytes(content[80:84], "little")
    return content[:length] if length <= len(content) and b"\0" in content else _tidied(content)


def _prepared_ply(content: bytes) -> bytes:
    """trimesh would take an ASCII file that ends early for a smaller model."""
    header, marker, body = content.partition(b"end_header")
    header, rows = _tidied(header).strip() + b"\n", len(body)
    if b"format ascii" in header:
        lines = list(filter(None, _tidied(body).split(b"\n")))
        body, rows = b"\n".join([b"", *lines, b""]), len(lines)
    promised = sum(map(int, re.findall(rb"(?m)^element \S+ (\d+)", header)))
    if promised > rows:
        raise ValueError(f"it is cut short: its header promises {promised} elements")
    return re.sub(b"\n+", b"\n", header) + marker + body


def _part(name: str, piece: dict[str, Any]) -> Part:
    positions = float_rows(piece["vertices"], 3, "vertices")
    colors, normals = _colors(piece.get("vertex_colors")), piece.get("vertex_normals")
    faces = piece.get("faces")
    if faces is None or not len(faces):
        spacing = float(np.linalg.norm(np.ptp(positions, axis=0))) / len(positions) ** 0.5
        dots = Points(positions, size=min(spacing, 1e30) / 4 or 0.01, colors=colors, name=name)
        return Part(dots, Material())

    visual = piece.get("visual")
    uvs, paint = getattr(visual, "uv", None), getattr(visual, "material", None)
    uvs = None if uvs is None else np.asarray(uvs)[:, :2] * (1, -1) + (0, 1)  # v runs upward there
    triangles, sources = _fans(faces)
    mesh = Mesh(positions, triangles, normals, uvs=uvs, colors=colors, name=name)
    if colors is None and (colors := _colors(piece.get("face_colors"))) is not None:
        apart = np.arange(triangles.size).reshape(-1, 3)
        corners = positions[triangles.reshape(-1)]
        mesh = Mesh(corners, apart, colors=colors[sources.repeat(3)], name=name)

    image = None if uvs is None else getattr(paint, "image", None)
    texture = Texture(image) if image and "file_path" in image.info else None
    diffuse = getattr(paint, "kwargs", {}).get("kd")
    color = "white" if texture or colors is not None else _GREY
    material = Material(
        color if texture or diffuse is None else to_srgb(np.resize(diffuse, 3)),
        texture=texture,
        flat=normals is None,
        double_sided=True,  # these formats' writers do not keep to one winding
    )
    return Part(mesh, material)


def _fans(faces: Any) -> tuple[NDArray[Any], NDArray[Any]]:
    """Polygons as triangles, and the polygon that each came from."""
    if isinstance(faces, np.ndarray) and faces.shape[1:] == (3,):
        return faces, np.arange(len(faces))
    fans = [
        (face[0], face[corner], face[corner + 1], source)
        for source, face in enumerate(faces)
        for corner in range(1, len(face) - 1)
    ]
    rows = np.array(fans, np.int64).reshape(-1, 4)
    return rows[:, :3], rows[:, 3]


def _colors(values: Any) -> NDArray[Any] | None:
    """From 0 to 1, and with alpha only if some of it is used."""
    if values is None or not np.size(values):
        return None
    array = np.asarray(values)
    shares: NDArray[Any] = array / (255 if array.dtype.kind in "iu" or array.max() > 1 else 1)
    return shares[:, :3] if (shares[:, 3:] == 1).all() else shares
