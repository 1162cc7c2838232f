"""Colours. People give them in sRGB; light is added up in linear values."""

import functools
import reprlib
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import ImageColor

Color: TypeAlias = tuple[float, float, float]
ColorLike: TypeAlias = str | Sequence[float] | NDArray[Any]

_FORMS = 'a CSS name such as "tomato", a hex string such as "#ff6347", or three numbers from 0 to 1'


def parse_color(value: ColorLike, what: str = "color") -> Color:
    """The sRGB triple of a CSS name, a hex string or three numbers."""
    try:
        if isinstance(value, str):
            return _named(value)
        red, green, blue = value
        if 0.0 <= red <= 1.0 and 0.0 <= green <= 1.0 and 0.0 <= blue <= 1.0:
            return float(red), float(green), float(blue)
    except (TypeError, ValueError):
        pass
    raise ValueError(f"{what} must be {_FORMS}, not {reprlib.repr(value)}")


@functools.lru_cache(maxsize=256)
def _named(name: str) -> Color:
    red, green, blue, *alpha = ImageColor.getrgb(name)
    if alpha:
        raise ValueError("opacity is not part of a colour")
    return red / 255, green / 255, blue / 255


def color_array(values: ArrayLike, count: int, what: str = "colors") -> NDArray[np.float32]:
    """`count` rows of sRGB or sRGB and alpha, from one colour or many. Bytes run to 255."""
    array = np.asarray(values)
    if array.dtype.kind in "UO":
        array = np.array([parse_color(each, what) for each in np.atleast_1d(array).tolist()])
    if array.shape[-1:] not in ((3,), (4,)) or array.shape[:-1] not in ((), (1,), (count,)):
        raise ValueError(f"{what} must have the shape ({count}, 3), not {array.shape}")
    rows = np.empty((count, array.shape[-1]), np.float32)
    rows[:] = array
    if array.dtype == np.uint8:
        rows /= 255
    elif count and not (rows.min() >= 0 and rows.max() <= 1):
        raise ValueError(f"{what} must run from 0 to 1, not from {rows.min():g} to {rows.max():g}")
    return rows


def to_linear(color: Color) -> Color:
    red, green, blue = color
    return (  # written out, since three calls would take as long as the sums
        red / 12.92 if red <= 0.04045 else ((red + 0.055) / 1.055) ** 2.4,
        green / 12.92 if green <= 0.04045 else ((green + 0.055) / 1.055) ** 2.4,
        blue / 12.92 if blue <= 0.04045 else ((blue + 0.055) / 1.055) ** 2.4,
    )


def srgb_color(linear: Sequence[float]) -> Color:
    """One colour, as `to_srgb` gives it, in a tenth of the time."""
    red, green, blue = linear
    return _srgb(red), _srgb(green), _srgb(blue)


def _srgb(part: float) -> float:
    return (
        max(part, 0.0) * 12.92 if part <= 0.0031308 else 1.055 * min(part, 1.0) ** (1 / 2.4) - 0.055
    )


def to_srgb(linear: ArrayLike) -> NDArray[np.float64]:
    values = np.clip(np.asarray(linear, np.float64), 0, 1)
    return np.where(values <= 0.0031308, values * 12.92, 1.055 * values ** (1 / 2.4) - 0.055)
