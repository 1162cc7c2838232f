"""What is fixed when a study begins, so that every server runs it alike."""

from collections.abc import Iterator

import msgspec

from otolith.inputs import Medium
from otolith.tuning.files import Method
from otolith.tuning.genetic import POPULATION
from otolith.tuning.parameter import Parameter

MEDIA: tuple[Medium, Medium] = ("vr", "flat")


class Design(msgspec.Struct, frozen=True):
    parameters: tuple[Parameter, ...]
    name: str
    method: Method
    seed: int
    minutes: float
    """How long each visitor has in each medium."""
    look_seconds: float
    """A rating that comes sooner than this after its candidate is refused."""

    @property
    def generation_size(self) -> int:
        """How many candidates a generation has, and how many ratings end it."""
        return POPULATION if self.method == "genetic" else 20

    def differences(self, parameters: tuple[Parameter, ...], **settings: object) -> Iterator[str]:
        """In words. A setting of None agrees with anything."""
        for name, value in settings.items():
            if value is not None and value != getattr(self, name):
                yield f"{name} {getattr(self, name)!r}, not {value!r}"
        own, given = (
            {it.name: (it.low, it.high, it.step) for it in each}
            for each in (self.parameters, parameters)
        )
        for name in own | given:
            if name not in own or name not in given:
                yield f"{'a' if name in own else 'no'} parameter {name!r}"
            elif own[name] != given[name]:
                yield f"{name}'s low, high and step {own[name]}, not {given[name]}"
