"""The slowest frame when a feature is first used in mid-session: python benchmarks/first_use.py

Each case has a process and a window of its own, so without a screen run it under `xvfb-run`. One
figure is the CPU time of the frame's thread. The other is by the clock, from a frame's inputs to
its last drawing command: it includes any wait for another thread, and needs a quiet machine. The
least of three rounds is kept. GPU work is dropped unless --rasterise is given.

All of them take minutes. To run some: python benchmarks/first_use.py --files DIR panorama OGG
"""

import argparse
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import soundfile
from frame_time import milliseconds
from PIL import Image

import otolith as ot
from otolith.tracking import Fusion

AHEAD = 0, 1.5, -2
ROUNDS = 3
SKY = np.ones((512, 1024, 3))
STATUE = ot.sphere(segments=1000)
STATUE.ideal = None


class Until:
    def __init__(self, is_done):
        self.is_done = is_done

    @property
    def done(self):
        return self.is_done()


def add(app, mesh=None, **options):
    return app.scene.add(mesh or ot.box(0.3), position=AHEAD, **options)


def joint(app, folder):
    app.physics.hinge(add(app, mass=1), at=(0.2, 1.5, -2))


def panel(app, folder):
    made = app.ui.panel("Settings")
    made.slider("Speed")
    made.choice("Side", ["left", "right"])
    made.button("Close", made.remove)


def pick(app, folder):
    add(app)
    app.scene.pick((0, 1.5, 0), (0, 0, -1))


def batch(app, folder):
    places = np.linspace((-1, 1, -2), (1, 2, -2), 1000)
    app.scene.add_many(ot.box(0.01), places, colors=(1, 0, 0, 0.5), scales=2)


def skin(app, folder):
    arm = ot.cylinder(0.05, 0.5)
    arm.update(joints=np.zeros((len(arm.positions), 1), int))
    add(app, arm).bind([app.scene.add(position=AHEAD)])


def morph(app, folder):
    ball = ot.box(0.2)
    ball.update(morphs={"swell": ball.positions})
    add(app, ball).morphs["swell"] = 1


def shadow(app, folder):
    add(app)
    app.scene.sun.shadows = True


def effects(app, folder):
    app.scene.effects.underwater, app.scene.fog.distance = 1, 20
    app.scene.effects.flash("red")


def glsl(app, folder):
    # A driver keeps on the disk what it has compiled, so each run has code that it has never seen.
    code = f"void fragment(inout Fragment f) {{ f.emission = vec3({time.time() % 1:.9f}); }}"
    add(app, material=ot.Material(shader=ot.Shader(fragment=code)))


def in_background(name, **options):
    return lambda app, folder: app.scene.load_in_background(
        folder / name, position=AHEAD, **options
    )


def panorama(app, folder):
    app.scene.sky.panorama = SKY


def made(make, name):
    return lambda app, folder: app.scene.make_in_background(make, folder / name)


def music(app, folder):
    source = app.audio.play(folder / "music.ogg")
    return Until(lambda: source.time > 0)


def task(app, folder):
    app.task(app.wait.seconds(0.1))


CASES = {
    "nothing": lambda app, folder: None,
    "a node": lambda app, folder: add(app),
    "a solid node": lambda app, folder: add(app, solid=True),
    "a rigid body": lambda app, folder: add(app, mass=1, grabbable=True),
    "a hidden body of a million triangles": lambda app, folder: add(
        app, STATUE, mass=1, visible=False
    ),
    "a joint": joint,
    "a sound": lambda app, folder: app.audio.play(ot.Sound(np.ones(4800), rate=44_100), at=AHEAD),
    "a file, a short WAV": lambda app, folder: app.audio.play(folder / "bang.wav"),
    "a file, a short OGG": lambda app, folder: app.audio.play(folder / "bang.ogg"),
    "a file, a minute of OGG": music,
    "text": lambda app, folder: app.ui.text("Größe → 1.5 m, quickly", position=AHEAD),
    "a panel": panel,
    "the HUD": lambda app, folder: app.hud.text("Score: 0"),
    "a pick": pick,
    "a batch": batch,
    "points": lambda app, folder: add(app, ot.points(np.eye(3))),
    "a texture": lambda app, folder: add(app, texture=np.ones((256, 256, 4))),
    "a skin": skin,
    "a morph": morph,
    "a light": lambda app, folder: app.scene.add_light(position=AHEAD),
    "shadows": shadow,
    "effects": effects,
    "water": lambda app, folder: app.add_water(1, (0, 1, -2)),
    "your own GLSL": glsl,
    "a group": lambda app, folder: ot.Group([add(app)]),
    "a task": task,
    "a logged value": lambda app, folder: app.recorder.log(value=1),
    "a panorama of 1024×512": panorama,
    "a Fusion, made in the frame": lambda app, folder: Fusion(),
    "scene.load, a character": lambda app, folder: app.scene.load(folder / "character.glb").play(),
    "scene.load, 2,000 meshes": lambda app, folder: app.scene.load(folder / "meshes.glb"),
    "scene.load, one large mesh": lambda app, folder: app.scene.load(folder / "large.glb"),
    "in the background, a character": in_background("character.glb"),
    "in the background, 2,000 meshes": in_background("meshes.glb"),
    "in the background, 2,000 solid meshes": in_background("meshes.glb", solid=True),
    "in the background, 12 large textures": in_background("painted.glb"),
    "in the background, one large mesh": in_background("large.glb"),
    "in the background, one large solid mesh": in_background("large.glb", solid=True),
    "in the background, one large mesh with mass": in_background("large.glb", mass=1),
    "in the background, a panorama of 4096×2048": made(ot.Panorama, "sky.jpg"),
}


def measure(name, folder):
    app, results, frames = ot.App(), [], []
    app.scene.sun.shadows = False
    app.scene.add(ot.plane(10))
    app.update(lambda frame: frame.index == 10 and results.append(CASES[name](app, folder)))
    with app.start(ot.Desktop(stereo=True, size=(128, 64), samples=1)) as device:
        while len(frames) < 40 or not getattr(results[0], "done", True):
            start = time.thread_time()
            app.step()
            frames.append((time.thread_time() - start, device.stats.cpu))
    print(json.dumps({"ms": (1000 * np.max(frames[10:], axis=0)).tolist()}))


def save_files(folder):
    subprocess.run(
        [sys.executable, Path(__file__).parent / "models/generate.py", folder], check=True
    )
    Image.fromarray(np.uint8(sum(np.ogrid[:2048, :4096, :3]) % 256)).save(folder / "sky.jpg")
    noise = np.random.default_rng(0).normal(0, 0.1, (44_100, 2))
    for name, seconds in ("bang.wav", 2.5), ("bang.ogg", 0.5), ("music.ogg", 60):
        with soundfile.SoundFile(folder / name, "w", 44_100, 2) as file:
            for _ in range(round(2 * seconds)):
                file.write(noise[:22_050])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rasterise", action="store_true")
    parser.add_argument("--rounds", type=int, default=ROUNDS)
    parser.add_argument("--files", type=Path, help="a folder in which to keep the files it makes")
    parser.add_argument("words", nargs="*", help="only the cases whose names have one of these")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = options.files or Path(scratch)
        if not (folder / "music.ogg").exists():
            folder.mkdir(exist_ok=True)
            save_files(folder)
        for name in CASES:
            if any(word in name for word in options.words or [""]):
                rounds = [
                    milliseconds(__file__, "--case", name, folder, rasterise=options.rasterise)
                    for _ in range(options.rounds)
                ]
                cpu, clock = np.min(rounds, axis=0)
                print(f"{name:<46}{cpu:8.1f} ms of CPU{clock:8.1f} by the clock", flush=True)


if __name__ == "__main__":
    measure(sys.argv[2], Path(sys.argv[3])) if sys.argv[1:2] == ["--case"] else main()
