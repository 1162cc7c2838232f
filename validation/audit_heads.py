"""Real heads, with no artificial motion, must give no warning or error.

    python validation/audit_heads.py --data DIR

DIR holds heads/*/, with motion files in it. Each is audited as a motion table, as the motion in an
app, and as a recording of that. Each is also played with late tracking, which must be found.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from tracking_prediction import FILES

import otolith as ot
from otolith.audit import audit
from otolith.tracking import Faults, read_motion

LATENCY = 0.05


def field() -> ot.App:
    app = ot.App(seed=0)
    app.scene.add(ot.plane(200), solid=True)
    app.scene.add_many(ot.box((1, 4, 1)), [(x, 2, z) for x in (-20, 0, 20) for z in (-20, 20)])
    return app


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    heads, failed = parser.parse_args().data / "heads", False
    print(f"| head | seconds | table | in an app | recorded | {1000 * LATENCY:g} ms late |")
    print("|---|---|---|---|---|---|")
    for pattern, convention in FILES.items():
        for path in sorted(heads.glob(pattern)):
            motion = read_motion(path, convention=convention, upright=convention is not None)
            with tempfile.TemporaryDirectory() as folder:
                field().run(ot.Headless(render=False, motion=motion), Path(folder, "run.sqlite"))
                reports = (
                    audit(motion),
                    audit(field, motion=motion),
                    audit(Path(folder, "run.sqlite")),
                )
            found = [{it.rule for it in report.at_least("warning")} for report in reports]
            late = audit(field, motion=motion, device=ot.Headless(faults=Faults(latency=LATENCY)))
            lags = [f"{it.rule} {it.value:.0f} {it.unit}" for it in late.at_least("warning")[:1]]
            cells = [", ".join(it) or "clean" for it in found] + (lags or ["missed"])
            name = f"{path.parent.name}/{path.stem[:20]}"
            print(f"| {name} | {motion.duration:.0f} | {' | '.join(cells)} |")
            failed |= any(found) or {it.rule for it in late.at_least("warning")} != {"latency"}
    sys.exit(failed)


if __name__ == "__main__":
    main()
