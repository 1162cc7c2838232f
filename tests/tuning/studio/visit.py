"""A studio, and a scripted user who tunes through the same inputs as a person would."""

import otolith as ot
from otolith.testing import User
from otolith.tuning import Parameter, Tunable, Tuner
from otolith.tuning.studio import Studio

PARAMETERS = [
    Parameter("size", 0, 1, 0.01, group="Shape", about="Metres across"),
    Parameter("corners", 3, 9, 1, group="Shape"),
    Parameter("spin_rate", -90, 90, group="Motion"),
]


def cubes(count=3):
    tunable = Tunable(ot.App(seed=0), PARAMETERS)
    for x in range(count):
        tunable.add(tunable.app.scene.add(ot.box(0.4), position=(x, 1.6, -4)))
    return tunable


class Visit:
    def __init__(self, stack, folder, tunable, device=None, tuner=None):
        self.subjects, self.result = tunable.subjects, folder / "result.json"
        self.tuner, self.file = tuner or Tuner(tunable.parameters, seed=0), folder / "sitting.json"
        studio = Studio(tunable, self.tuner, export_to=self.result, save_to=self.file)
        self.studio, self.sliders = stack.enter_context(studio), studio.menu.sliders
        device = stack.enter_context(tunable.app.start(device or ot.Headless(render=False)))
        self.user = User(tunable.app, device)
        if len(self.subjects) == 1:
            self.user.click("Parameters")

    @property
    def shown(self):
        return [dict(it) for it in self.subjects]

    @property
    def thumbs(self):
        return [(it.candidate.values, it.thumbs_up) for it in self.tuner.judgements]

    def pick(self, index, **options):
        self.user.gesture("point", self.subjects[index].node, **options)
        assert self.studio.selected is self.subjects[index]
        if not self.sliders.panel.visible:
            self.user.click("Parameters")
