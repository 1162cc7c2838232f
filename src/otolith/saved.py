"""Files that outlast a run, such as the small JSON ones that are kept about each player."""

import os
import re
import secrets
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
import platformdirs

from otolith.errors import FileError

FORMAT = 1


def home() -> Path:
    return Path(os.environ.get("OTOLITH_HOME") or platformdirs.user_config_dir("otolith", False))


def player_file(kind: str, player: str | None = None) -> Path:
    """Where one kind of setting is kept, for the named player or else the current one."""
    player = player or os.environ.get("OTOLITH_PLAYER") or "default"
    if not re.fullmatch(r"\w[\w -]{0,63}", player):
        raise FileError(
            f"A player's name is up to 64 letters, digits, spaces and dashes, not {player!r}."
        )
    return home() / "players" / player / f"{kind}.json"


def read_text(path: Path) -> str:
    """A file that a person or another program has saved."""
    try:
        return path.read_text("utf-8-sig")
    except OSError as error:
        raise FileError(f"{path} cannot be read: {error.strerror}. Check the path.") from None
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise FileError(f"{path}, line {line}: this is not UTF-8 text. Save it as UTF-8.") from None


def read(path: Path) -> dict[str, Any]:
    """The values in a file, or none if there is no such file."""
    if not path.exists():
        return {}
    try:
        values = msgspec.json.decode(path.read_text("utf-8-sig"), type=dict[str, Any])
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise FileError(f"{path} is not UTF-8 JSON ({error}). Mend or delete it.") from None
    if (version := values.pop("format", FORMAT)) != FORMAT:
        raise FileError(f"{path} has format {version!r}, and this Otolith reads only {FORMAT}.")
    return values


def encode(values: Mapping[str, Any]) -> bytes:
    """What `read` takes, with no indentation."""
    return msgspec.json.encode({"format": FORMAT, **values})


def write(path: Path, values: Mapping[str, Any]) -> None:
    replace(path, msgspec.json.format(encode(values)))


def replace(path: Path, content: bytes, mode: int = 0o666) -> None:
    """Replace a file whole, so that a crash cannot leave half of it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f"{path.name}.{secrets.token_hex(4)}.tmp")
    try:
        draft.touch(mode, exist_ok=False)
        with draft.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())  # or a loss of power could keep the new name and not this
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
