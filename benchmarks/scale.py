"""Each feature at its usual size and at ten times that: python benchmarks/scale.py [WORDS]

Each is a whole frame in a process of its own, with GPU work dropped. Beside it is the same work in
Panda3D or, where the cost is that of moving data, one plain copy of that data.
"""

import argparse
import statistics
from pathlib import Path

from frame_time import milliseconds

# The name of a function in scale/, what it does, the usual size, and what it is compared with.
CASES = (
    ("chain", "a chain of {} nodes, turned at its root", 100, "panda3d"),
    ("tree", "a binary tree of {} nodes, each turned", 1000, "panda3d"),
    ("materials", "{} nodes, each with its own material", 1000, "panda3d"),
    ("recolor", "{} nodes recoloured", 1000, "panda3d"),
    ("blink", "{} nodes hidden or shown", 1000, "panda3d"),
    ("locate", "{} children asked for their place in the world", 1000, "panda3d"),
    ("see_through", "{} see-through nodes, moved", 1000, "panda3d"),
    ("churn", "{} nodes added, and as many removed", 100, "panda3d"),
    ("new_material", "one new material among {}", 1000, "panda3d"),
    ("labels", "{} labels rewritten", 10, "panda3d"),
    ("page", "a text of {} characters rewritten", 1000, "panda3d"),
    ("cloth", "a mesh of {} vertices reshaped, with new normals", 25_000, "copying"),
    ("cloud", "{} points moved", 100_000, "copying"),
    ("colored_cloud", "{} points moved and recoloured, from float64", 100_000, "copying"),
    ("video", "a texture of {} pixels replaced", 400_000, "copying"),
    ("recorded_batch", "a batch of {} moved, and recorded", 100_000, "copying"),
    ("tracked", "{} nodes tracked in a recording", 10, None),
)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("words", nargs="*", help="only the cases whose text has one of these")
    options, folder = parser.parse_args(), Path(__file__).with_suffix("")
    for function, text, usual, other in CASES:
        if not any(word in text for word in options.words or [""]):
            continue
        scripts = [folder / f"in_{name}.py" for name in ("otolith", other) if name]
        for size in usual, 10 * usual:
            rounds = [
                [milliseconds(script, function, size) for script in scripts]
                for _ in range(options.rounds)
            ]
            ours, *theirs = map(statistics.median, zip(*rounds, strict=True))
            beside = "".join(f"{it:9.3f} {other}, {ours / it:.2f} times that" for it in theirs)
            print(f"{text.format(f'{size:,}'):<58}{ours:8.3f} ms{beside}", flush=True)


if __name__ == "__main__":
    main()
