"""Groups of values that are checked as they are assigned, and cost nothing extra to read."""

import difflib
import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Setting(Generic[T]):
    """A default, and a function of a value and its name that returns the value to keep."""

    default: object
    check: Callable[[Any, str], T]

    if TYPE_CHECKING:

        def __get__(self, instance: object, owner: type) -> T: ...
        def __set__(self, instance: object, value: object) -> None: ...


class Settings:
    """A subclass lists its values as `Setting`s. A misspelt name is an error."""

    _settings: ClassVar[dict[str, Setting[Any]]] = {}
    _revision = 0

    def __init_subclass__(cls) -> None:
        own = {name: it for name, it in vars(cls).items() if isinstance(it, Setting)}
        cls._settings = cls._settings | own

    def __init__(self, **values: object) -> None:
        for name, setting in self._settings.items():
            vars(self)[name] = setting.check(setting.default, name)
        for name, value in values.items():
            setattr(self, name, value)

    def __setattr__(self, name: str, value: object) -> None:
        if name.startswith("_"):
            vars(self)[name] = value
        else:
            vars(self)[name] = self._checked(name, value)
            self._revision += 1

    def _checked(self, name: str, value: object) -> object:
        if name not in self._settings:
            nearest = difflib.get_close_matches(name, self._settings, 1) or self._settings
            kind = type(self).__name__
            raise AttributeError(f"{kind} has no setting {name!r}. Try {', '.join(nearest)}.")
        return self._settings[name].check(value, name)

    @property
    def revision(self) -> int:
        """Rises with every assignment."""
        return self._revision

    def as_dict(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in self._settings}

    def __repr__(self) -> str:
        values = ", ".join(f"{name}={value!r}" for name, value in self.as_dict().items())
        return f"{type(self).__name__}({values})"


class Spelt:
    """Assigning to a near miss of one of its names is an error, and not a new attribute. So is
    assigning to one of its signals."""

    if not TYPE_CHECKING:  # so that a type checker still reports any unknown name

        def __setattr__(self, name, value):
            if name in self.__dict__:
                if name[:3] == "on_" and hasattr(self.__dict__[name], "emit"):
                    raise AttributeError(f"{name} is not assigned. Call it: {name}(your_function).")
            elif not (name[0] == "_" or hasattr(type(self), name)):
                _refuse_near_miss(name, type(self), *self.__dict__)
            object.__setattr__(self, name, value)


@functools.lru_cache(4096)
def _refuse_near_miss(name: str, kind: type, *others: str) -> None:
    names = [it for it in (*dir(kind), *others) if it[0] != "_"]
    if near := difflib.get_close_matches(name, names, 1, 0.75):
        raise AttributeError(f"{kind.__name__} has no {name!r}. Try {near[0]}.")


def flag(value: object, what: str) -> bool:
    if value not in (True, False):
        raise ValueError(f"{what} must be True or False, not {value!r}")
    return bool(value)
