"""What a column holds, from its name. Case, spaces and punctuation do not count."""

import re
from typing import NamedTuple

_PARTS = {
    "head": r"head|headset|hmd|(main)?camera|cent(er|re)eye(anchor)?",
    "left": r"(left|l)(hand|touch|controller)|(hand|controller)(left|l)|left",
    "right": r"(right|r)(hand|touch|controller)|(hand|controller)(right|r)|right",
    "rig": r"(xr|(ovr)?camera)?rig|(xr|tracking)origin|(play|tracking)space",
}
_QUANTITIES = {
    "position": r"|p|t|pos|position|loc|location|translation|prsr",
    "quaternion": r"q|quat|quaternion|rotq|rotationq|qrs",
    "rotation": r"r|rot|rotation|ori|orientation",  # a quaternion with w, or angles without
    "euler": r"euler|eulerangles?|roteuler|rotationeuler",
}
_CONTROLS = {"trigger": r"(index)?trigger", "grip": r"grip|squeeze"}
_TOUCH_GRIPS = {"lefthandtrigger": "left", "righthandtrigger": "right"}
_TIME = r"t|time|timestamp|timestep|elapsed(time)?|(unix|unity|frame)time(stamp)?"
_LABELS = {
    "object": r"trackable|tracker|device|object|node",
    "eye": r"viewindex",
}
_UNITS = {
    "s": r"s|secs?|seconds?",
    "ms": r"ms|msec|millis|milliseconds?",
    "us": r"[uµμ]s|usec|micros|microseconds?",
    "ns": r"ns|nsec|nanos|nanoseconds?",
    "m": r"m|met(er|re)s?",
    "cm": r"cm",
    "mm": r"mm",
    "deg": r"deg|degrees?|°",
    "rad": r"rad|radians?",
}


class Role(NamedTuple):
    quantity: str
    axis: str = ""
    part: str = ""
    """Head, left, right or rig, or empty where the name does not say."""


def meaning(name: str) -> tuple[Role, str] | None:
    """A column's role and unit, or None for a column that is of no use here."""
    name = name.lower()
    if bracket := re.search(r"[\[(](.*)[\])]", name):
        role = _role(squash(name[: bracket.start()]))
        return role and (role, _which(_UNITS, unit := bracket[1].strip()) or unit)
    name = squash(name)
    if role := _role(name):
        return role, ""
    for cut in range(len(name) - 1, -1, -1):
        if (unit := _which(_UNITS, name[cut:])) and (role := _role(name[:cut] or "time")):
            fits = (role.quantity == "time") == unit.endswith("s")
            return (role, unit) if fits and role.quantity not in _LABELS else None
    return None


def part_named(label: str) -> str | None:
    """Which part a label such as "LeftHand_Target" stands for."""
    label = squash(label)
    side = next((side for side in ("left", "right") if side in label), None)
    if side:
        return side if re.search(r"hand|touch|controller|^(left|right)$", label) else None
    if re.fullmatch(_PARTS["rig"], label):
        return "rig"
    return "head" if re.search(_PARTS["head"], label) else None


def squash(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def _role(name: str) -> Role | None:
    if re.fullmatch(_TIME, name):
        return Role("time")
    if label := _which(_LABELS, name):
        return Role(label)
    if name in _TOUCH_GRIPS:
        return Role("touch grip", "", _TOUCH_GRIPS[name])
    for cut in range(len(name)):
        part, rest = _which(_PARTS, name[:cut]), name[cut:]
        if cut and not part:
            continue
        if control := _which(_CONTROLS, rest):
            return Role(control, "", part)
        if angle := re.fullmatch(r"(?:rot|rotation|euler)?(yaw|pitch|roll)", rest):
            return Role("euler", angle[1], part)
        if rest[-1] in "xyzw" and (quantity := _which(_QUANTITIES, rest[:-1])):
            return Role(quantity, rest[-1], part)
    return None


def _which(patterns: dict[str, str], text: str) -> str:
    return next((key for key, pattern in patterns.items() if re.fullmatch(pattern, text)), "")
