"""The files that a model may read, and the memory that it may take."""

import base64
from pathlib import Path
from urllib.parse import unquote, unquote_to_bytes, urlsplit

MAX_BYTES = 4 * 2**30
"""What one model may take in memory: its files, and all that they decode to."""

_BLANKS = "".join(map(chr, range(0x21)))
_BREAKS = str.maketrans("", "", "\t\n\r")


class MissingFileError(ValueError):
    pass


class Files:
    def __init__(self, path: Path, root: Path) -> None:
        self.path, self._root = path, root.resolve()
        self._spent = 0

    def reserve(self, size: int) -> None:
        """Call before allocating: a few bytes of a file can ask for any amount of memory."""
        self._spent += size
        if self._spent > MAX_BYTES:
            raise ValueError(f"it needs more memory than the limit of {MAX_BYTES >> 30} GiB")

    def read(self, path: Path) -> bytes:
        self.reserve(path.stat().st_size)
        return path.read_bytes()

    def fetch(self, uri: str) -> bytes:
        uri = uri.strip(_BLANKS)
        if uri[:5].lower() == "data:":
            kind, _, text = uri.partition(",")
            content = unquote_to_bytes(text)
            return base64.b64decode(content) if kind.lower().endswith(";base64") else content
        uri = uri.translate(_BREAKS)
        name = unquote(uri).replace("\\", "/")  # as tools on Windows write paths
        if urlsplit(uri).scheme or name.startswith("//"):
            raise ValueError(f"it refers to {uri}, and only relative paths are followed")
        try:
            path = (self.path.parent / name).resolve()
            if not path.is_relative_to(self._root):
                raise ValueError(
                    f"it refers to {uri}, which is outside {self._root}. "
                    "If you trust the model, pass root= a folder that holds both"
                )
            if not path.is_file():
                raise MissingFileError(f"it refers to {name}, which is missing")
            return self.read(path)
        except (OSError, RuntimeError) as error:  # the latter is a loop of links, before 3.13
            raise ValueError(f"it refers to {name[:200]}, which cannot be read: {error}") from None
