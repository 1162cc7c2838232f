"""A model's images. Decoding is most of loading a real model, so other cores do the large ones."""

import os
from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np
from numpy.typing import NDArray

from otolith.assets.gltf.accessors import Accessors
from otolith.assets.gltf.container import Container
from otolith.assets.images import decode_image

_WORTH_A_THREAD = 2**15  # bytes of file; below this, most of the time goes in Python
_MOST_THREADS = 8


class Images:
    def __init__(self, container: Container, accessors: Accessors) -> None:
        self._container, self._accessors = container, accessors
        spare_cores = max((os.cpu_count() or 1) - 1, 1)  # one is left for the frames
        self._pool = ThreadPoolExecutor(min(spare_cores, _MOST_THREADS), "otolith images")
        self._begun: dict[int, Future[NDArray[np.uint8]] | bytes] = {}

    def begin(self, index: int) -> None:
        if index in self._begun:
            return
        image = self._container.document.images.once(index)
        if image.buffer_view is not None:
            content = bytes(self._accessors.view(image.buffer_view)[0])
        else:
            content = self._container.fetch(image.uri or "data:,")
        is_large = len(content) >= _WORTH_A_THREAD
        self._begun[index] = (
            self._pool.submit(self._decode, index, content) if is_large else content
        )

    def take(self, index: int) -> NDArray[np.uint8]:
        self.begin(index)
        begun = self._begun.pop(index)
        return self._decode(index, begun) if isinstance(begun, bytes) else begun.result()

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    def _decode(self, index: int, content: bytes) -> NDArray[np.uint8]:
        return decode_image(content, f"image {index}", reserve=self._container.reserve)
