"""Cutting text into the words that are shaped one at a time, and finding each one's direction.

A word takes the spaces after it. Each digit is a word to itself, so a changing number holds still
and needs no new shaping.
"""

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter

_WIDE = "\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff"  # these break anywhere
_RIGHT_TO_LEFT = "\u0590-\u065f\u066e-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
_BREAKS = rf"\s!-/:-@\[-`{{-~{_RIGHT_TO_LEFT}"  # spaces and ASCII's punctuation
_RUNS = re.compile(rf"[{_RIGHT_TO_LEFT}]+|\d+(?:[.,:]\d+)*|[^{_BREAKS}]+|.")
NEWLINES = "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"

words = re.compile(
    rf"[^- \t0-9{NEWLINES}{_WIDE}]+-*[ \t]*|[0-9]|[{_WIDE}][、。，！？）」]*|[ \t]+|\r\n|.",  # noqa: RUF001
    re.DOTALL,
).findall
is_wide = re.compile(f"[{_WIDE}]").match
has_right_to_left = re.compile(f"[{_RIGHT_TO_LEFT}]").search


def words_with_levels(text: str) -> Iterator[tuple[str, int]]:
    """The core of Unicode's bidirectional algorithm, without its explicit embeddings.

    An odd level runs from right to left, and a higher one is nested in a lower.
    """
    for paragraph in text.splitlines():
        runs = _RUNS.findall(paragraph)
        base = next(filter(None, map(_direction, paragraph)), "L")
        levels = (_level(*it, base) for it in zip(runs, _sides(runs, base), strict=True))
        for level, alike in groupby(zip(levels, runs, strict=True), itemgetter(0)):
            yield from ((word, level) for word in words("".join(run for _, run in alike)))
        yield "\n", 0


def _level(run: str, side: str, base: str) -> int:
    if side == "R":
        return 2 if run[0].isdigit() else 1
    return 2 if base == "R" else 0


def _sides(runs: list[str], base: str) -> list[str]:
    # A number goes with the letters before it, although its digits run from left to right.
    sides, last = [], base
    for run in runs:
        last = next(filter(None, map(_direction, run)), last)
        sides.append(last if any(map(str.isalnum, run)) else "")
    following = [base]
    for side in reversed(sides):
        following.append(side or following[-1])
    opened: list[str] = []
    for index, run in enumerate(runs):
        if run in (")", "]", "}") and opened:  # brackets go the same way in pairs
            sides[index] = opened.pop()
        elif not sides[index]:  # spaces and punctuation go with their neighbours, if those agree
            before = sides[index - 1] if index else base
            sides[index] = before if before == following[-1 - index] else base
            if run in ("(", "[", "{"):
                opened.append(sides[index])
    return sides


def _direction(character: str) -> str | None:
    return {"L": "L", "R": "R", "AL": "R"}.get(unicodedata.bidirectional(character))
