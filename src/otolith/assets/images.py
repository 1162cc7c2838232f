"""Decoding image files."""

import io
import struct
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from otolith.errors import FileError, import_extra

MAX_SIDE = 16384
"""The largest texture that OpenGL 4.1 guarantees."""

_KTX2 = b"\xabKTX 20\xbb"
_PNG = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"
_PLAIN_PNG_MODES = {b"\x08\x02\0\0\0": "RGB", b"\x08\x06\0\0\0": "RGBA"}


def decode_image(
    content: bytes, name: str, *, upright: bool = False, reserve: Callable[[int], object] = int
) -> NDArray[np.uint8]:
    """The pixels of an image file. `upright` obeys a camera's orientation tag. `reserve` is told
    how many bytes they will take, before they do."""

    def admit(width: int, height: int) -> None:
        if max(width, height) > MAX_SIDE:
            raise ValueError(f"it is {width}×{height}, and the limit is {MAX_SIDE}")
        reserve(4 * width * height)

    try:
        if content.startswith(_KTX2):
            codec = import_extra("opengl_basisu", extra="models", needed_for="A KTX2 texture")
            packed = codec.open(content)
            admit(packed.width, packed.height)
            return image_pixels(Image.fromarray(packed.transcode(codec.Target.RGBA8).data))
        if not upright and (plain := _plain_png(content)):
            mode, size, stream = plain
            admit(*size)
            return image_pixels(Image.frombytes(mode, size, stream, "zip", mode))
        formats = "PNG", "JPEG", "WEBP", "BMP", "GIF", "TIFF"
        image: Image.Image = Image.open(io.BytesIO(content), formats=formats)
        admit(*image.size)
        return image_pixels(ImageOps.exif_transpose(image) if upright else image)
    except UnidentifiedImageError:
        raise FileError(f"{name} is not a PNG, JPEG, WebP, KTX2, BMP, GIF or TIFF image") from None
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError) as error:
        raise FileError(f"{name} cannot be read as an image: {error}") from None


def image_pixels(image: Image.Image) -> NDArray[np.uint8]:
    """RGB, or RGBA if any of it can be seen through."""
    if image.mode.startswith("I;16"):  # Pillow's own conversion clips 16-bit grey to white
        levels = np.asarray(image)
        pixels = np.full((*levels.shape, 4), (levels >> 8)[..., None], np.uint8)
        pixels[..., 3] = np.where(levels == image.info.get("transparency", -1), 0, 255)
        image = Image.fromarray(pixels)
    if image.has_transparency_data:
        image = image if image.mode == "RGBA" else image.convert("RGBA")
        if image.getchannel("A").getextrema() != (255, 255):
            return _bytes_of(image, "RGBA")
    return _bytes_of(image if image.mode in ("RGB", "RGBA") else image.convert("RGB"), "RGB")


def _bytes_of(image: Image.Image, channels: str) -> NDArray[np.uint8]:
    shape = image.height, image.width, len(channels)
    return np.ndarray(shape, np.uint8, image.tobytes("raw", channels))


def _plain_png(content: bytes) -> tuple[str, tuple[int, int], bytes] | None:
    """The mode, size and compressed rows of a PNG that is only 8-bit RGB or RGBA.

    Pillow takes longer to open a small file than to decode it, and a model can hold thousands.
    """
    mode = _PLAIN_PNG_MODES.get(content[24:29])
    if not (mode and content.startswith(_PNG)):
        return None
    pieces, at = [], 33
    while at + 8 <= len(content):
        length, kind = struct.unpack_from(">I4s", content, at)
        if kind == b"tRNS":
            return None
        if kind == b"IDAT":
            pieces.append(content[at + 8 : at + 8 + length])
        at += length + 12
    return mode, struct.unpack_from(">II", content, 16), b"".join(pieces)
