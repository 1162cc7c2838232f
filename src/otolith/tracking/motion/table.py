"""Delimited text, as programs and spreadsheets save it, split into named columns of numbers."""

import csv
import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from otolith.errors import FileError
from otolith.spatial.arrays import Floats
from otolith.tracking.motion.columns import Role, meaning, squash

_DELIMITERS = ",;\t| "
_HEADER_WITHIN = 100
_MISSING = {"", "-", "na", "n/a", "null", "none", "-nan(ind)", "nan(ind)"}


class Table:
    """The rows under a file's header. Titles, comments and empty rows are left out."""

    def __init__(self, path: Path, text: str, fallback_names: str | None) -> None:
        self.path = path
        lines = text.split("\n")
        try:
            start, delimiter, names = _header(lines) or self._no_header(lines, fallback_names)
            numbered = [
                (start + index + 1, row)
                for index, row in enumerate(_split(lines[start:], delimiter))
                if _holds_values(row) and row != names
            ]
        except csv.Error as error:
            raise FileError(f"{path} is not a table ({error}). Check its quotes.") from None
        self.header_line = max(start, 1)
        self.names = [name.strip() for name in names]
        if not numbered:
            raise self.error(self.header_line, "no rows follow the header. Record it again.")
        self.lines = np.array([line for line, _ in numbered])
        self._rows = [row for _, row in numbered]
        self._decimal_comma: tuple[int, str] | None = None
        self._decimal_point = False
        self._fit_rows()
        self._columns: dict[Role, list[tuple[int, str]]] = {}
        for index, name in enumerate(self.names):
            if found := meaning(name):
                self._columns.setdefault(found[0], []).append((index, found[1]))

    def __contains__(self, role: Role) -> bool:
        return role in self._columns

    def has_names(self, names: str) -> bool:
        return set(names.split()) <= {squash(re.split(r"[\[(]", name)[0]) for name in self.names}

    def has_part(self, part: str) -> bool:
        return any(role.axis and role.part == part for role in self._columns)

    def unit(self, role: Role, units: dict[str, float]) -> float | None:
        """The size of the unit that a column's name gives, if it gives one."""
        index, unit = self._column(role)
        if unit and unit not in units:
            raise self.error(
                self.header_line,
                f"the unit of {self.names[index]!r} is unknown. Use one of {', '.join(units)}.",
            )
        return units.get(unit)

    def labels(self, role: Role) -> list[str]:
        index, _ = self._column(role)
        return [row[index].strip() for row in self._rows]

    def numbers(self, role: Role) -> Floats:
        """A column, with NaN for each missing value."""
        cells = self.labels(role)
        joined = "".join(cells)
        self._decimal_point |= "." in joined
        if "," in joined and not self._decimal_comma:
            self._decimal_comma = next(
                (line, cell) for line, cell in zip(self.lines, cells, strict=True) if "," in cell
            )
        if self._decimal_point and self._decimal_comma:
            line, cell = self._decimal_comma
            raise self.error(
                line,
                f"{cell!r} has a comma, but the file's numbers also have points. "
                "Save it with one decimal mark and no thousands separator.",
            )
        try:
            return np.array(cells, np.float64)
        except ValueError:
            name = self.names[self._column(role)[0]]
            rows = zip(cells, self.lines, strict=True)
            return np.array([self._number(cell, line, name) for cell, line in rows])

    def error(self, line: int, cause: str) -> FileError:
        return FileError(f"{self.path}, line {line}: {cause}")

    def _column(self, role: Role) -> tuple[int, str]:
        first, *others = self._columns[role]
        if others:
            both = f"{self.names[first[0]]!r} and {self.names[others[0][0]]!r}"
            raise self.error(self.header_line, f"{both} mean the same. Rename or delete one.")
        return first

    def _number(self, cell: str, line: int, name: str) -> float:
        try:
            return float(cell.replace(",", ".").replace("−", "-"))
        except ValueError:
            if cell.lower() in _MISSING or cell.startswith("#"):  # a spreadsheet's #N/A
                return math.nan
        raise self.error(
            line,
            f"{cell[:40]!r}, under {name!r}, is not a plain number. Mend it or delete the row.",
        )

    def _fit_rows(self) -> None:
        width = max(index for index, name in enumerate(self.names) if name) + 1
        for line, row in zip(self.lines, self._rows, strict=True):
            if len(row) > len(self.names) and "".join(row[width:]).strip():
                raise self.error(
                    line,
                    f"there are {len(row)} values under {width} names. If commas mark decimals "
                    "as well as columns, save the file again with semicolons between columns.",
                )
            row.extend([""] * (width - len(row)))

    def _no_header(self, lines: list[str], names: str | None) -> tuple[int, str, list[str]]:
        for start, line in enumerate(lines[:_HEADER_WITHIN]):
            for delimiter in ";\t| ,":  # a comma may be a decimal mark, so it is tried last
                row = next(_split([line], delimiter), [])
                if len(row) < 7 or not all(re.fullmatch(r"[-+\d.,eE ]*", cell) for cell in row):
                    continue
                if names is None:
                    raise self.error(
                        start + 1,
                        "no header names these numbers. Add one, such as time,x,y,z,qx,qy,qz,qw, "
                        "or name a convention that fixes the columns: tum, tum-vi or euroc.",
                    )
                known = names.split()
                if (count := sum(map(bool, row))) not in (len(known), _EUROC_STATE_COLUMNS):
                    raise self.error(start + 1, f"{count} values are not {names}. Add a header.")
                return start, delimiter, known + ["unused"] * (count - len(known))
        raise FileError(
            f"{self.path} has no header that names a time, a position and a rotation, such as "
            "time,x,y,z,qx,qy,qz,qw. Check that it is a motion file, and rename its columns."
        )


_EUROC_STATE_COLUMNS = 17
"""A pose's eight, then velocity and two biases."""


def _header(lines: list[str]) -> tuple[int, str, list[str]] | None:
    """The number, delimiter and names of the line in which the most names are understood."""
    best, most = None, 2
    for number, line in enumerate(lines[:_HEADER_WITHIN], 1):
        if len(line) > 20_000 or not re.search(r"[xX]", line):
            continue
        for delimiter in _DELIMITERS:
            names = next(_split([line.lstrip("#% ")], delimiter), [])
            if (count := len({meaning(name) for name in names if len(name) < 60} - {None})) > most:
                best, most = (number, delimiter, names), count
        if most >= 7:
            break
    return best


def _holds_values(row: list[str]) -> bool:
    """False for an empty row, a comment, and a note such as "End of trial"."""
    filled = [cell for cell in row if cell.strip()]
    return len(filled) > 1 and not re.match(r"\s*#(?![A-Z/0]+[!?A]$)", filled[0])


def _split(lines: Sequence[str], delimiter: str) -> Iterator[list[str]]:
    if delimiter == " ":
        return (line.split() for line in lines)
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
