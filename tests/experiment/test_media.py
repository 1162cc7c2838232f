import pytest
from msgspec.structs import replace

import otolith as ot
from otolith.experiment import SSQ, Likert, Study, factorial, read_results
from otolith.testing import User


class Switching(ot.Headless):
    """As a browser is, whose visitor leaves VR."""

    flat = False

    def poll(self):
        inputs = super().poll()
        return replace(inputs, eyes=inputs.eyes[:1]) if self.flat else inputs


def test_frames_trials_and_answers_say_how_they_were_seen(app, tmp_path):
    study = Study(app, tmp_path, participant=1)
    study.add_block(factorial(number=[1, 2, 3]), shuffle=False)

    @app.task
    async def procedure():
        for trial in study.trials():
            device.flat = trial["number"] > 1
            await app.wait.frames(2)
            await trial.finish()
        await study.ask(Likert("fun", ["It was fun"]))

    with app.start(Switching(render=False)) as device:
        user = User(app, device)
        user.wait_until(lambda: user.sees("Agree"))
        user.click("Agree")
        user.click("Next")
        user.wait(0.3)
    trials, frames = read_results(tmp_path), ot.Recording(study.path).frames
    assert trials.medium.tolist() == ["vr", "mixed", "flat"]
    assert read_results(tmp_path, "answers").medium.tolist() == ["flat"]
    assert frames.medium.tolist() == [
        "vr" if it <= trials.start[1] else "flat" for it in frames.time
    ]


@pytest.mark.parametrize(
    "scale",
    [
        Likert("five", ["It was fun"]),
        Likert(
            "seven",
            ["It was fun"],
            ["Never", "Rarely", "Seldom", "Some", "Often", "Mostly", "Always"],
        ),
        Likert(
            "long",
            ["It was fun"],
            [f"{it} of the time that I was in there" for it in ("None", "Half", "All")],
        ),
        SSQ,
    ],
    ids=lambda it: it.name,
)
def test_a_worded_scale_is_one_row_or_one_column_in_order(app, scale):
    app.task(scale.ask(app))
    with app.start(ot.Headless(render=False)) as device:
        User(app, device).wait(0.1)
        texts = {getattr(node, "text", None): node for node in app.scene.table.nodes}
        x, y, _ = zip(*(texts[it].world_position for it in scale.options), strict=True)
    across = len({round(it, 4) for it in y}) == 1 and list(x) == sorted(set(x))
    down = len({round(it, 4) for it in x}) == 1 and list(y) == sorted(set(y), reverse=True)
    assert across or down
