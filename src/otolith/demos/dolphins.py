"""Dolphins and fish over a coral reef."""

import numpy as np

import otolith as ot
from otolith.creatures import TRAITS, Dolphin, Pod, Pool, School
from otolith.demos.reef import NEAR, add_reef
from otolith.demos.sea import DEPTH, add_bubbles, add_sea
from otolith.tuning import Parameter, Subject, Tunable

POOL = Pool(radius=10, floor=0.1, surface=DEPTH, center=(0, -5))
PARAMETERS = tuple(Parameter(**trait._asdict()) for trait in TRAITS.values())


def build() -> ot.App:
    app = ot.App(seed=5)
    pod = _add_dolphins(app, 5, solid=True)
    pod[0].set(friendliness=1, faithfulness=10)  # so that the middle of the view is seldom empty
    add_bubbles(app, [(-2.2, -4.6), (3.4, -6.5), (1.5, 4)])
    hunters = [dolphin.node for dolphin in pod]
    School(app, 110, pool=Pool(7, 2.2, 6, (0, -7)), color="#f0c830", predators=hunters)
    School(
        app, 30, pool=Pool(2, 1.2, 2.4, (-3.4, -2.6)), size=0.13, color="#ff7a1a", predators=hunters
    )
    return app


def tunable(count: int = 2) -> Tunable:
    """The same reef, where each dolphin is a subject. With no fish and no physics it is cheap
    enough to run once for each visitor of a crowd."""
    app = ot.App(seed=5)
    tunable = Tunable(app, PARAMETERS, question="How much like a real dolphin is it?")
    for dolphin in _add_dolphins(app, count, solid=False):
        _connect(dolphin, tunable.add(dolphin.node))
    return tunable


def _connect(dolphin: Dolphin, subject: Subject) -> None:
    subject.on_change(dolphin.set)
    subject.on_call(lambda _: dolphin.call())
    subject.on_dismiss(lambda _: dolphin.dismiss())


def _add_dolphins(app: ot.App, count: int, solid: bool) -> Pod:
    add_sea(app, solid)
    add_reef(app, solid)
    pod = Pod(app, count, pool=POOL)
    # They begin in a loose line, crossing in front of the player.
    rank = np.arange(count)[:, None]
    pod.agents.positions[:] = (3.2, 2, -4.2) + rank * (-0.3, 0.45, -1.3) + rank % 2 * (-2, 0.3, 0)
    pod.agents.state["yaw"] = np.radians(100)
    x, z, radius = NEAR.T
    pod.avoid(np.c_[x, 0 * x, z], 1.1 * radius + 0.3)
    return pod
