"""A model's images. Decoding is most of loading a real model, so other cores do the large ones."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial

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
        self._results: dict[int, Callable[[], NDArray[np.uint8]]] = {}

    def begin(self, index: int) -> None:
        if index in self._results:
            return
        image = self._container.document.images[index]
        if image.buffer_view is not None:
            content = bytes(self._accessors.view(image.buffer_view))
        else:
            content = self._container.fetch(image.uri or "data:,")
        decode = partial(decode_image, content, f"image {index}", reserve=self._container.reserve)
        is_large = len(content) >= _WORTH_A_THREAD
        self._results[index] = self._pool.submit(decode).result if is_large else decode

    def pixels(self, index: int) -> NDArray[np.uint8]:
        self.begin(index)
        return self._results[index]()

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)
