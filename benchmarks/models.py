"""Against Panda3D and panda3d-gltf: python benchmarks/models.py [--character FILE] [FILE...]

It times a stereo frame of 100 animated characters and of 2,000 distinct textured meshes; the
loading of both, of twelve large textures and of any further files; and Otolith's frame for a still
scene that is out of view. Each engine runs in its own process, in turn, with GPU work dropped, and
the median is kept.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from frame_time import milliseconds

FOLDER = Path(__file__).parent / "models"


def compare(title, rounds, *arguments):
    times = {"otolith": [], "panda3d": []}
    for _ in range(rounds):
        for engine, runs in times.items():
            try:
                runs.append(milliseconds(FOLDER / f"in_{engine}.py", *arguments))
            except subprocess.CalledProcessError as error:
                print(f"{title}\t{engine} failed: {error.stderr.strip().splitlines()[-1:]}")
                return
    ours, theirs = map(statistics.median, times.values())
    print(title, f"{ours:.3f}", f"{theirs:.3f}", f"{theirs / ours:.2f}", sep="\t", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", type=Path, nargs="*")
    parser.add_argument("--character", type=Path, help="instead of the generated one")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--loading", action="store_true", help="time only the loading")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as made:
        subprocess.run([sys.executable, FOLDER / "generate.py", made], check=True)
        first, meshes = Path(made, "first.glb"), Path(made, "meshes.glb")
        character = options.character or Path(made, "character.glb")
        print("CPU ms", "Otolith", "Panda3D", "ratio", sep="\t")
        if not options.loading:
            compare("100 characters", options.rounds, "characters", character)
            compare("2,000 meshes", options.rounds, "meshes", meshes)
        for path in character, meshes, Path(made, "painted.glb"), *options.files:
            compare(f"load {path.name}", options.rounds, "load", path, first)
    for count in () if options.loading else (0, 2000, 20_000):
        runs = [
            milliseconds(FOLDER / "in_otolith.py", "still", count) for _ in range(options.rounds)
        ]
        print(f"{count:,} still nodes", f"{statistics.median(runs):.3f}", sep="\t")


if __name__ == "__main__":
    main()
