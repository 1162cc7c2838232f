"""The rules as a project has tuned them."""

import difflib
from collections.abc import Collection, Mapping

from otolith.audit.rules import RULES
from otolith.audit.rules.rule import Limit
from otolith.spatial import positive


class Policy:
    """`limits` has names such as "speed.error", or just "speed" for a rule's first limit.
    `waive` has the reason for each rule that is not to count."""

    def __init__(self, limits: Mapping[str, float], waive: Mapping[str, str]) -> None:
        self.limits = {name: dict(rule.limits) for name, rule in RULES.items()}
        for name, value in limits.items():
            rule, _, which = name.partition(".")
            own = self.limits[_known(rule, "rule", RULES)]
            which = _known(which or next(iter(own)), f"limit of {rule}", own)
            own[which] = Limit(positive(value, f"the limit {name}"), own[which].unit, "your own")
        if not isinstance(waive, Mapping):
            raise TypeError(
                'each waived rule needs a reason, as in waive={"speed": "It is a race"}'
            )
        for rule, reason in waive.items():
            _known(rule, "rule", RULES)
            if not (isinstance(reason, str) and reason.strip()):
                raise ValueError(f"to waive {rule}, give a reason")
        self.waivers = dict(waive)


def _known(name: str, what: str, names: Collection[str]) -> str:
    if name not in names:
        nearest = difflib.get_close_matches(name, names, 1) or names
        raise ValueError(f"there is no {what} called {name!r}. Try {', '.join(nearest)}")
    return name
