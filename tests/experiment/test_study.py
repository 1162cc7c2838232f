import subprocess
import sys
from pathlib import Path

import pytest

import otolith as ot
from otolith.devices.replay import Replay
from otolith.experiment import Likert, Study, factorial, read_results
from otolith.testing import User, load_app

EXAMPLE = Path(__file__).parents[2] / "examples/distance_study.py"


def build(folder, seed=0):
    app = ot.App(seed=0)
    study = Study(app, folder, "P2", seed=seed)
    study.add_block(factorial(x=range(5)))
    node = app.scene.add(ot.box(1))

    @app.task
    async def procedure():
        for trial in study.trials():
            node.position = trial["x"], 0, -5
            trial.onset()
            await app.wait.press("space")
            await trial.finish(took=trial.since())

    return app, study


def answer(user):
    user.press("space")
    user.wait(0.3)


def test_a_study_marks_interruptions_resumes_and_replays(tmp_path):
    app, study = build(tmp_path)
    with app.start(ot.Headless(render=False)) as device:
        answer(user := User(app, device))
        for device.focused in False, True:
            user.step()
        answer(user)
    app, second = build(tmp_path)
    with app.start(ot.Headless(render=False)) as device:
        user = User(app, device)
        user.press("escape")
        user.press("escape")
        for _ in range(3):
            answer(user)
    trials = read_results(tmp_path)
    assert trials.x.tolist() == [factors["x"] for _, factors in study.plan] != [*range(5)]
    assert trials.run.tolist() == [1, 1, 2, 2, 2]
    assert trials.interrupted.tolist() == [False, True, True, False, False]
    assert (trials.stimulus_onset[0], trials.took[0]) == (0, 1 / 90)
    build(tmp_path)[0].run(replay := Replay(second.path, check=True))
    assert (replay.ended, replay.difference, len([*tmp_path.glob("*.sqlite")])) == (True, None, 2)
    with pytest.raises(ot.FileError, match="different trial"):
        build(tmp_path, seed=1)[0].run(ot.Headless(render=False))


def test_the_example_is_run_by_a_scripted_user_and_analysed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    app = load_app(EXAMPLE, 1)
    with app.start(ot.Headless(render=False)) as device:
        user, cone = User(app, device), app.scene.find("cone")
        user.click("2")
        user.click("Next")
        for _ in range(12):
            user.wait_until(lambda: user.sees("Confirm"))
            user.click("Metres", cone.position.flat.length / 2)
            user.click("Confirm")
        user.wait_until(lambda: user.sees("Severe"))
        for text in ["None", "Next", "Back"] + ["Severe", "Next"] * 9:
            user.click(text)
        user.wait_until(lambda: not user.running)
    answers = read_results("distance-data", "answers")
    assert (answers.fms[0], answers.total_score[1]) == (2, 100)
    assert subprocess.check_output([sys.executable, EXAMPLE], text=True).count("0.5") == 6


def run(folder, procedure):
    app = ot.App(seed=0)
    app.task(procedure(app, Study(app, folder, 1)))
    with app.start(ot.Headless(render=False)) as device:
        User(app, device).wait(2)


def test_leaving_the_loop_and_coming_back_repeats_no_trial(tmp_path):
    async def procedure(app, study):
        study.add_block(factorial(x=range(3)))
        await next(study.trials()).finish()
        for trial in study.trials():
            with pytest.raises(TypeError, match="cannot be recorded"):
                await trial.finish(result=object())
            await trial.finish()

    run(tmp_path, procedure)
    assert read_results(tmp_path).trial.tolist() == [1, 2, 3]


def test_a_study_that_adds_its_blocks_as_it_goes_resumes(tmp_path):
    async def procedure(app, study):
        for block in range(3):
            study.add_block([{"level": block}])
            for trial in study.trials():
                await trial.finish()
                if block == 1:
                    return

    run(tmp_path, procedure)
    (tmp_path / "1.run2.sqlite").touch()  # it was killed as it began
    run(tmp_path, procedure)
    assert read_results(tmp_path)[["run", "level"]].to_numpy().tolist() == [[1, 0], [1, 1], [3, 2]]


def test_what_would_lose_data_is_refused(app, tmp_path):
    with pytest.raises(ValueError, match="a column 'run'"):
        Study(app, tmp_path, 1).add_block([{"run": 7}])
    with app.start(ot.Headless(render=False)), pytest.raises(RuntimeError, match="before the app"):
        Study(app, tmp_path, 2)


class Counting(Likert):
    async def ask(self, app):
        return self.score([self.answers.pop(0)])


def test_an_occasion_that_recurs_is_asked_each_time_across_a_restart(tmp_path, capsys):
    scale, plan = Counting("q", ["a"]), tmp_path / "plan.csv"
    plan.write_text("x\n1\n")

    async def procedure(app, study):
        for block in "ABC":
            study.add_block(plan, block)
        for block in study.blocks:
            for trial in study.trials(block):
                await trial.finish()
            await study.ask(scale, "after block")
            if not scale.answers:
                return

    for scale.answers in [1], [2, 3]:
        run(tmp_path, procedure)
    answers = read_results(tmp_path, "answers")
    assert answers[["trial", "a"]].to_numpy().tolist() == [[1, 1], [2, 2], [3, 3]]
    assert capsys.readouterr().out.count("Participant 1 resumes at trial 2.") == 1


def test_a_person_does_not_go_on_from_a_dry_run(tmp_path):
    app, _ = build(tmp_path)
    with app.start(ot.Headless(render=False)) as device:
        answer(User(app, device))
    device, (app, study) = ot.Headless(render=False), build(tmp_path)
    with app.start(device), pytest.raises(ot.FileError, match=r"run1\.sqlite was run with nobody"):
        device.personal = True
        next(study.trials())
