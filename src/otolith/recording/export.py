"""A recording's tables as files that other programs open."""

import json
import re
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import msgspec
import numpy as np

from otolith.errors import FileError, import_extra
from otolith.recording.tables import TABLE_NAMES, Recording
from otolith.recording.writer import refuse_existing

if TYPE_CHECKING:
    from pandas import DataFrame

_ROWS_A_WRITE = 2000
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")


def export(recording: Recording, folder: Path, kind: Literal["csv", "parquet"]) -> list[Path]:
    """Write `about.json`, and a file for each table that has rows. Returns their paths."""
    write = _write_csv if kind == "csv" else partial(_write_parquet, _pyarrow())
    tables = {folder / f"{name}.{kind}": getattr(recording, name) for name in TABLE_NAMES}
    tables = {path: table for path, table in tables.items() if len(table)}
    about = folder / "about.json"
    for path in about, *tables:
        refuse_existing(path)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        about.write_text(json.dumps(recording.about, indent=2), "utf-8")
        for path, table in tables.items():
            write(table, path)
    except OSError as error:
        raise FileError(f"Cannot write to {folder}: {error.strerror}.") from None
    return [about, *tables]


def _write_csv(table: "DataFrame", path: Path) -> None:
    """Excel needs the byte-order mark to read UTF-8."""
    table = table.rename(columns=inert)
    is_frames = path.stem == "frames"  # whose one column of words is the engine's own
    worded = table.select_dtypes(exclude=["number", "bool"]).columns
    for name in () if is_frames else worded:
        table[name] = table[name].map(inert)
    is_plain = (is_frames or worded.empty) and not any(
        np.isinf(table[it]).any() for it in table if it not in worded
    )
    (table[:0] if is_plain else table).to_csv(
        path, index=False, encoding="utf-8-sig", errors="backslashreplace", lineterminator="\r\n"
    )
    if is_plain:
        with path.open("ab") as file:
            for start in range(0, len(table), _ROWS_A_WRITE):
                file.write(_lines(table[start : start + _ROWS_A_WRITE]))


def _lines(numbers: "DataFrame") -> bytes:
    """By way of JSON, whose encoder spells floats five times as fast as pandas does."""
    columns = [column.tolist() for _, column in numbers.items()]
    text = msgspec.json.encode(list(zip(*columns, strict=True)))[2:-2] + b"\r\n"
    for old, new in (b"],[", b"\r\n"), (b"null", b""), (b"true", b"True"), (b"false", b"False"):
        text = text.replace(old, new)
    return text


def _pyarrow() -> Any:
    return import_extra("pyarrow", extra="data", needed_for="Writing Parquet")


def _write_parquet(pyarrow: Any, table: "DataFrame", path: Path) -> None:
    """A column has one type there, so one that mixes types becomes JSON."""
    table = table.copy(deep=False)
    for name in table.select_dtypes(exclude=["number", "bool"]):
        try:
            pyarrow.array(table[name], from_pandas=True)
        except (pyarrow.ArrowException, OverflowError):
            table[name] = table[name].map(json.dumps, na_action="ignore")
    table.to_parquet(path, index=False)


def inert(value: Any) -> Any:
    """A spreadsheet runs text that looks like a formula, unless an apostrophe comes first."""
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value
