"""Published data sets whose headers are theirs alone, so that the header gives the convention."""

import csv
from dataclasses import replace
from pathlib import Path

from otolith.errors import FileError
from otolith.saved import read_text
from otolith.tracking.motion.convention import CONVENTIONS, Convention
from otolith.tracking.motion.table import Table

_SIGNATURES = {
    "questset": "touchbuttons lefttouchposx headorientationw",
    "eyenavgs": "viewindex fov1 quaternionw gazeqx",
    "euroc": "prsrx qrsw vrsrx bwrssx",
    "tum-vi": "prsrx qrsw",
    "tum": "timestamp tx ty tz qx qy qz qw",
}


def convention_of(table: Table, chosen: Convention | None) -> Convention:
    """The chosen convention, or else the one that the header is known by."""
    if chosen is None:
        name = next((name for name, names in _SIGNATURES.items() if table.has_names(names)), None)
        if name is None:
            raise table.error(
                table.header_line,
                "the header does not say which way the axes point, or in what units. Name a "
                f"convention, as in --convention unity. They are: {', '.join(CONVENTIONS)}.",
            )
        chosen = CONVENTIONS[name]
    return _eyenavgs_scene(table.path) if chosen is CONVENTIONS["eyenavgs"] else chosen


def _eyenavgs_scene(path: Path) -> Convention:
    """`user1_room.csv` is in the space of the scene "room", whose tilt and scale are listed."""
    scene = path.stem.rpartition("_")[2].lower()
    for folder in path.resolve().parents[:3]:
        if not (settings := folder / "scene_setting.csv").is_file():
            continue
        for line, row in enumerate(csv.reader(read_text(settings).splitlines()), 1):
            if row and row[0].lower() == scene:
                try:
                    tilt = [float(each) for each in row[1].split(",")]
                    return replace(CONVENTIONS["eyenavgs"], tilt=tilt, scale=1 / float(row[2]))
                except (ValueError, IndexError, ZeroDivisionError):
                    raise FileError(
                        f'{settings}, line {line}: expected a name, "x, y, z, w" and a scale.'
                    ) from None
    raise FileError(
        f"{path} is in the tilted and scaled space of the scene {scene!r}. Put beside it a "
        "scene_setting.csv that lists that scene, or keep the tilt with --convention openxr-local."
    )
