"""Two JSON files: a whole sitting, to resume, and its result, for an app to load."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path
from typing import Any, Generic, Literal, TypeAlias, TypeVar

import msgspec

from otolith import saved
from otolith.errors import FileError
from otolith.tuning.judgement import Judgement
from otolith.tuning.parameter import Number, Parameter, Space, Values

T = TypeVar("T")
AnyPath: TypeAlias = str | PathLike[str]
Method: TypeAlias = Literal["bayesian", "genetic"]


class Step(msgspec.Struct, frozen=True, omit_defaults=True):
    """One thing that can be undone: a judgement, or the locks or the start as they became."""

    judgement: Judgement | None = None
    locked: Values | None = None
    start: Values | None = None


class Sitting(msgspec.Struct, Generic[T]):
    parameters: tuple[Parameter, ...]
    method: Method
    seed: int
    steps: list[T]


class Result(msgspec.Struct):
    values: dict[str, Any]  # people edit these, and msgspec would not say which one was wrong


def export(path: AnyPath, values: Values) -> None:
    check_replaceable(path, Result)
    with _writing(path):
        saved.write(Path(path), {"values": values})


def save(path: AnyPath, sitting: Sitting[msgspec.Raw]) -> None:
    """It is written after every rating, and is not indented: frames wait while that runs."""
    with _writing(path):
        saved.replace(Path(path), saved.encode(msgspec.structs.asdict(sitting)))


def check_replaceable(path: AnyPath, kind: type[msgspec.Struct]) -> None:
    """A file is replaced only by another of its kind."""
    if not (Path(path).is_file() and Path(path).stat().st_size):
        return
    with _writing(path), suppress(FileError):
        if saved.read(Path(path)).keys() >= set(kind.__struct_fields__):
            return
    raise FileError(f"{path} holds something else, which would be lost. Give another file.")


@contextmanager
def _writing(path: AnyPath) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise FileError(f"Cannot write {path}: {error.strerror}.") from None


def read(path: AnyPath, kind: type[T], made_by: str) -> T:
    if not Path(path).is_file():
        raise FileError(f"There is no file {path}.")
    try:
        return msgspec.convert(saved.read(Path(path)), kind)
    except msgspec.ValidationError as error:
        raise FileError(f"{path} is not as {made_by} writes it: {error}.") from None


def load_values(path: AnyPath, parameters: Iterable[Parameter] | None = None) -> Values:
    """The values that `Tuner.export` wrote. Given `parameters`, they must suit those, and one
    that is newer than the file has its default."""
    values = read(path, Result, "Tuner.export").values
    for name, value in values.items():
        if not isinstance(value, Number):
            raise FileError(f"In {path}, {name} must be a number, not {value!r}.")
    if parameters is None:
        return values
    space = Space(parameters)
    try:
        return space.defaults | space.checked(values)
    except ValueError as error:
        raise FileError(f"{path} does not suit these parameters: {error}") from None
