import threading
from contextlib import ExitStack

import pytest

import otolith as ot
from otolith.app import Launch
from otolith.devices.replay import Replay
from otolith.testing import User
from otolith.tuning import Tuner
from otolith.tuning.studio import Studio
from tests.tuning.studio.visit import PARAMETERS, cubes


class Watched(ot.Headless):
    personal = True


class Slow(Tuner):
    may_answer = threading.Event()

    def tell(self, *arguments, **options):
        assert self.may_answer.wait(20)
        super().tell(*arguments, **options)


def spinning(count=3):
    """Its nodes show on which frame each candidate came."""
    tunable = cubes(count)
    for it in tunable.subjects:
        tunable.app.update(lambda frame, it=it: it.node.rotate(it["spin_rate"] * frame.dt))
    return tunable


def replayed(path, tunable, folder):
    replay = Replay(path, check=True)
    with Launch(replay).applied():
        files = {"export_to": folder / "result.json", "save_to": folder / "sitting.json"}
        with Studio(tunable, Tuner(PARAMETERS), **files) as studio:
            tunable.app.run()
            return replay, studio.menu.status.text


def test_a_sitting_replays_however_late_the_tuner_answered(tmp_path):
    tunable, path = spinning(), tmp_path / "sitting.sqlite"
    with ExitStack() as stack:
        studio = stack.enter_context(
            Studio(tunable, Slow(PARAMETERS), export_to=tmp_path / "result.json")
        )
        user = User(
            tunable.app, stack.enter_context(tunable.app.start(Watched(render=False), path))
        )
        user.gesture("point", tunable.subjects[1].node)
        user.gesture("thumbs_up")
        user.wait(0.5)
        Slow.may_answer.set()
        user.wait_until(lambda: "1 rated" in studio.menu.status.text, 3000)
        user.click("Export best")
        user.wait_until(lambda: "Exported" in studio.menu.message.text, 3000)
    (tmp_path / "result.json").unlink()

    again = spinning()
    replay, status = replayed(path, again, tmp_path)
    assert replay.ended and replay.difference is None and "1 rated" in status
    assert list(map(dict, again.subjects)) == list(map(dict, tunable.subjects))
    assert not list(tmp_path.glob("*.json"))
    assert ot.Recording(path).events.query("event == 'studio'").rated.tolist() == [1, 1]
    with pytest.raises(ot.OtolithError, match="had 3 subjects, and this app has 2"):
        replayed(path, spinning(2), tmp_path)


def test_a_recording_with_no_sitting_in_it_is_refused(tmp_path):
    app = spinning().app
    with app.start(ot.Headless(render=False), tmp_path / "plain.sqlite"):
        app.step()
    with pytest.raises(ot.FileError, match="not a recording of a sitting"):
        replayed(tmp_path / "plain.sqlite", spinning(), tmp_path)
