"""Radiance `.hdr` pictures, the usual form of a panorama that is brighter than white."""

import re
from pathlib import Path

import numpy as np
from numba import types
from numpy.typing import NDArray

from otolith.assets.images import MAX_SIDE
from otolith.assets.rows import Floats
from otolith.errors import FileError
from otolith.jit import kernel_for

_HEADER = re.compile(rb"#\?.*?32-bit_rle_rgbe.*?\n-Y (\d+) \+X (\d+)\r?\n", re.DOTALL)
_BEST_RATIO = 64  # two bytes make a run of up to 127


def read_radiance(path: Path) -> Floats:
    content = path.read_bytes()
    header = _HEADER.match(content[:4096])
    if not header:
        raise FileError(f"{path} is not a Radiance picture in RGBE with its top row first.")
    height, width = map(int, header.groups())
    if max(height, width) > MAX_SIDE:
        raise FileError(f"{path} is {width}×{height}, and the limit is {MAX_SIDE}.")
    body = np.frombuffer(content, np.uint8, offset=header.end())
    if 4 * width * height <= _BEST_RATIO * len(body):
        rgbe = np.empty((height, width, 4), np.uint8)
        if _unpack(body, rgbe):
            return np.ldexp(rgbe[..., :3], rgbe[..., 3:].astype(np.int32) - 136, dtype=np.float32)
    raise FileError(f"{path} is cut short or damaged.")


@kernel_for(types.Array(types.uint8, 1, "C", readonly=True), types.uint8[:, :, ::1])
def _unpack(body: NDArray[np.uint8], rgbe: NDArray[np.uint8]) -> bool:
    """A row is whole pixels, or a marker and then each channel in runs. Returns success."""
    at, width = 0, rgbe.shape[1]
    for row in rgbe:
        if at + 4 > len(body):
            return False
        if not (body[at] == 2 and body[at + 1] == 2 and body[at + 2] < 128):
            if at + 4 * width > len(body):
                return False
            for index in range(4 * width):
                row[index // 4, index % 4] = body[at + index]
            at += 4 * width
            continue
        at += 4
        for channel in range(4):
            column = 0
            while column < width:
                code = int(body[at]) if at < len(body) else 0
                count, stored = (code - 128, 1) if code > 128 else (code, code)
                if not 0 < count <= width - column or at + stored >= len(body):
                    return False
                for index in range(count):
                    row[column + index, channel] = body[at + 1 + index % stored]
                at, column = at + 1 + stored, column + count
    return True
