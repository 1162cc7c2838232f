"""What the filters need beyond `spatial.kernels`: rotation vectors, and tuples in flat arrays."""

import math
from typing import Any, TypeAlias

from otolith.jit import routine
from otolith.spatial.kernels import V3, V4, inverse, length, multiply, normalized, times

Record: TypeAlias = Any
"""One element of a structured array. A kernel reads its fields as attributes."""
Array: TypeAlias = Any


@routine
def get3(array: Array, start: int) -> V3:
    return array[start], array[start + 1], array[start + 2]


@routine
def get4(array: Array, start: int) -> V4:
    return array[start], array[start + 1], array[start + 2], array[start + 3]


@routine
def put(array: Array, start: int, values: tuple[float, ...]) -> None:
    for index in range(len(values)):
        array[start + index] = values[index]


@routine
def axis(index: int) -> V3:
    return 1.0 * (index == 0), 1.0 * (index == 1), 1.0 * (index == 2)


@routine
def turned(q: V4, turn: V3) -> V4:
    """The rotation after a further turn, given as a rotation vector in the room."""
    angle = length(turn)
    x, y, z = times(turn, math.sin(angle / 2) / angle if angle else 0.0)
    return normalized(multiply((x, y, z, math.cos(angle / 2)), q))


@routine
def turn_between(start: V4, end: V4) -> V3:
    """The shortest rotation vector in the room that turns `start` into `end`."""
    x, y, z, w = multiply(end, inverse(start))
    sine = length((x, y, z))
    half = math.copysign(math.atan2(sine, abs(w)), w)
    return times((x, y, z), 2 * half / sine if sine else 0.0)
