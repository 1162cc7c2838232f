"""format-1.sqlite was written by Otolith 0.1.0. Never write it again."""

from pathlib import Path

import numpy as np

import otolith as ot
from otolith.devices.replay import Replay
from otolith.recording import Recording
from otolith.recording.digest import Digest


def test_a_file_of_format_1_opens_whole():
    kept = Recording(Path(__file__).with_name("format-1.sqlite"))
    assert (kept.about["seed"], kept.frames.head_y.tolist()) == (7, [1.6] * 3)
    last = list(kept.inputs())[-1]
    assert (last.keys, last.right.buttons, last.mouse.wheel) == ({"k"}, {"primary"}, 2)
    assert (last.gamepad.buttons, len(last.boundary), len(last.eyes)) == ({"a"}, 3, 2)
    assert last.right.joints["wrist"].position.y == kept.joints.wrist_y[0] == 1
    assert kept.nodes.z.tolist() == [-2] * 3
    assert kept.controls["keys"].tolist() == ["k"]
    assert kept.events.event.tolist() == ["recentered", "end"]
    for table in kept.logs, kept.trials, kept.answers:
        assert table.to_dict("records") == [{"frame": 2, "time": 2 / 90, "said": "=é", "n": [1.5]}]
    assert kept.about["format"] == 1


def test_a_file_of_format_1_is_checked_by_the_digest_that_wrote_it():
    scene = ot.App().scene
    scene.add(ot.box(1), position=(1, 2, 3), color=(1, 0, 0), opacity=0.5)
    scene.add_many(ot.box(1), np.arange(12).reshape(4, 3))
    assert Digest(scene, 1).take() == 8842452290809310143


def beads():
    app = ot.App(seed=2)
    batch = app.scene.add_many(ot.box(1), np.arange(12).reshape(4, 3))
    app.update(lambda frame: batch.positions.fill(frame.index))
    return app


def test_a_file_of_format_2_opens_and_checks():
    replay = Replay(Path(__file__).with_name("format-2.sqlite"), check=True)
    beads().run(replay)
    assert (replay.about["format"], replay.played, replay.difference) == (2, 3, None)
    assert Recording(replay.path).frames.medium.tolist() == ["vr"] * 3


def test_the_digest_notices_any_bit_of_a_batch_and_any_swap():
    scene = ot.App().scene
    batch = scene.add_many(ot.box(1), np.arange(60).reshape(20, 3))
    digest, seen = Digest(scene), []
    words = batch.positions.reshape(-1).view(np.uint32)
    for index, bit in np.ndindex(60, 30):
        words[index] ^= 1 << bit
        scene.refresh()
        seen.append(digest.take())
        words[index] ^= 1 << bit
    for index in range(59):
        words[[index, index + 1]] = words[[index + 1, index]]
        scene.refresh()
        seen.append(digest.take())
    assert len(set(seen)) == len(seen)
