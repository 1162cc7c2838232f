"""The sounds of the files that have been played by their paths."""

import functools
import os
from pathlib import Path
from typing import NamedTuple

from otolith.audio.sound import Sound
from otolith.scene import Scene
from otolith.scene.loading import Loading

_KEPT = 32
_QUICK_WAV, _QUICK = 2**19, 2**14  # bytes of file that take up to about 3 ms to decode


class Coming(NamedTuple):
    """A sound that is being decoded."""

    path: Path
    loading: Loading[Sound]


class Library:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._read = functools.lru_cache(_KEPT)(self._decode)

    def get(self, sound: Sound | str | os.PathLike[str]) -> Sound | Coming:
        if isinstance(sound, Sound):
            return sound
        if not isinstance(sound, str | os.PathLike):
            raise TypeError(
                f"expected an ot.Sound or a file's path, not {type(sound).__name__}. "
                "For an array, use ot.Sound(samples, rate=48000)."
            )
        path = Path(sound).absolute()
        status = path.stat()
        found = self._read(path, status.st_size, status.st_mtime_ns)
        if isinstance(found, Coming) and found.loading.done:
            return found.loading.result or Sound(path)  # which raises what went wrong
        return found

    def _decode(self, path: Path, size: int, _changed_at: int) -> Sound | Coming:
        is_quick = size <= (_QUICK_WAV if path.suffix.lower() == ".wav" else _QUICK)
        if is_quick or not self._scene.time:
            return Sound(path)
        return Coming(path, self._scene.make_in_background(Sound, path))
