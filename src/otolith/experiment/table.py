"""A table of trials, as a spreadsheet saves it."""

import csv
import io
import os
import re
from itertools import zip_longest
from pathlib import Path
from typing import Any

from otolith.errors import FileError
from otolith.saved import read_text

Rows = list[tuple[int, list[str]]]

_NUMBER = re.compile(r"[-+]?(0|[1-9]\d*|(?=[.,]\d))([.,]\d+)?([eE][-+]?\d{1,3})?", re.ASCII)
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}([.,])\d{3}")
_FORMATTED = re.compile(
    r"[-+]?\d{1,3}([,.'\s]\d{3})+([.,]\d+)?|\(\d+[.,]\d+\)|[\d.,]+-|#[A-Z/0]+[!?]|#N/A"
)
_UNIT = re.compile(r"\(.+\)|\[.+]|(c?m|mm|m?s|sec|deg|degrees|rad|hz|db|kg|px|°|%)(/s)?", re.I)
_DASH = re.compile("[-\\u2013\\u2014\\u2212]{1,2}")
_RULE = re.compile(":?(-{3,}|={3,}):?")
_PLAIN = str.maketrans("−０１２３４５６７８９．", "-0123456789.")  # noqa: RUF001
_WORDS = {"": None, "true": True, "false": False, "wahr": True, "falsch": False}


def read_trials(path: str | os.PathLike[str]) -> list[dict[str, Any]]:
    """A condition for each row of a CSV file, under the names in its header.

    Numbers become numbers, TRUE and FALSE become booleans, and empty cells None. All else is
    text, including codes with a leading zero.
    """
    path = Path(path)
    text = read_text(path)
    try:
        tables = {mark: _without_title(_rows(text, mark)) for mark in "\t;|,"}
    except csv.Error as error:
        raise FileError(f"{path} is not a table ({error}). Check its quotes.") from None
    delimiter = max(tables, key=lambda mark: _fit(tables[mark]))
    if len(tables[delimiter]) < 2:
        raise FileError(f"{path} needs a row of names, and a row for each trial under it.")
    (header_line, names), *rows = tables[delimiter]
    for name in filter(None, names):
        if names.count(name) > 1 or _NUMBER.fullmatch(name):
            raise FileError(
                f"{path}, line {header_line}: {name!r} cannot name a column. "
                "The first row must give each column a name of its own."
            )
    if unit := _unit_in([row for _, row in rows]):
        raise FileError(
            f"{path}, line {rows[0][0]}: {unit!r} looks like a unit, and not a trial. "
            "Delete that row."
        )
    numbers = "".join(cell for _, row in rows for cell in row if _NUMBER.fullmatch(cell))
    # The marks that may be separating thousands, which make 1,500 or 1.500 ambiguous.
    grouping = "," * ("." in numbers or delimiter != ";") + "." * ("," in numbers)
    trials = []
    for line, row in rows:
        try:
            trials += [_trial(names, row, grouping)] if row != names else []
        except ValueError as error:
            raise FileError(f"{path}, line {line}: {error}") from None
    return trials


def _unit_in(rows: list[list[str]]) -> str | None:
    """From the first row, if it seems to hold units. A dash is for a column that has none, unless
    the design itself is written in signs."""
    first, *others = rows
    for top, *below in zip_longest(*rows, fillvalue=""):
        if _UNIT.fullmatch(top) and any(below) and all(map(_NUMBER.fullmatch, filter(None, below))):
            return str(top)
    has_signs = any(cell == "+" or _DASH.fullmatch(cell) for row in others for cell in row)
    dashes = [_DASH.fullmatch(cell) for cell in first if cell]
    return "-" if others and all(dashes) and not has_signs else None


def _rows(text: str, delimiter: str) -> Rows:
    """Numbered by line, and with no empty cells at the end. A rule or a Markdown fence is an empty
    row."""
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)
    rows = [(reader.line_num, [cell.strip() for cell in row]) for row in reader]
    for _, row in rows:
        if row and (row[0].startswith("```") or all(map(_RULE.fullmatch, filter(None, row)))):
            row.clear()
        while row and not row[-1]:
            row.pop()
    return rows


def _without_title(rows: Rows) -> Rows:
    """A title is narrower than the table, and is one cell or has an empty row below it."""
    width, start = max((len(row) for _, row in rows), default=0), 0
    for index, (_, row) in enumerate(rows):
        if len(row) == width:
            break
        if not row or (index == start and sum(map(bool, row)) == 1):
            start = index + 1
    return [(line, row) for line, row in rows[start:] if row]


def _fit(rows: Rows) -> tuple[bool, float, bool]:
    """The right delimiter splits the header, and the other rows alike."""
    if len(rows) < 2:
        return False, 0.0, False
    names = rows[0][1]
    alike = sum(len(row) > 1 for _, row in rows) / len(rows)
    has_names = len(names) > 1 and not any(map(_NUMBER.fullmatch, names))
    return has_names, alike if has_names else len(rows), len(names) == 1


def _trial(names: list[str], row: list[str], grouping: str) -> dict[str, Any]:
    trial = dict.fromkeys(filter(None, names))
    for column, cell in enumerate(row):
        if column < len(names) and names[column]:
            trial[names[column]] = _value(cell, grouping)
        elif cell:
            raise ValueError(f"{cell!r} is in a column with no name. Name it or delete it.")
    return trial


def _value(cell: str, grouping: str) -> object:
    plain = cell.translate(_PLAIN)
    is_number = _NUMBER.fullmatch(plain)
    grouped = _THOUSANDS.fullmatch(plain)
    if (grouped and grouped[1] in grouping) or (_FORMATTED.fullmatch(plain) and not is_number):
        raise ValueError(
            f"{cell!r} is not a plain number. Mend it, with a decimal point and no separators."
        )
    if not is_number:
        return _WORDS.get(cell.lower(), cell)
    if plain.lstrip("+-").isdigit():
        return int(plain)
    number = float(plain.replace(",", "."))
    return int(number) if number.is_integer() else number
