"""Tune how a toy hops, by thumbs alone: otolith tune examples/tune_bounce.py

Run as an ordinary script, it hops as it was last exported.
"""

import math

import otolith as ot
from otolith.tuning import Parameter, Tunable

app = ot.App()
app.scene.add(ot.cylinder(3, 0.1), position=(0.6, -0.05, -3), color="beige")

tunable = Tunable(
    app,
    [
        Parameter("height", 0.1, 1.5, 0.01, about="Of each hop, in metres"),
        Parameter("seconds", 0.3, 2, 0.01, default=0.9, about="For each hop"),
        Parameter("crouch", 0.05, 0.6, 0.01, about="The share of the time that it is down"),
        Parameter("squash", 0, 0.6, 0.01, about="How flat it goes"),
        Parameter("wiggle", 0, 40, 1, about="How far it tips in the air, in degrees"),
    ],
    file="bounce.json",
    question="Does it look happy?",
)

for x, color in (0, "tomato"), (0.9, "gold"), (1.8, "teal"):
    toy = app.scene.add(position=(x, 0, -3))
    app.scene.add(ot.capsule(0.2, 0.6), position=(0, 0.3, 0), color=color, parent=toy)
    tunable.add(toy)


@app.update
def hop(frame: ot.Frame) -> None:
    for values in tunable.subjects:
        toy, crouch = values.node, values["crouch"]
        phase = frame.time / values["seconds"] % 1
        down, up = min(phase / crouch, 1), max(phase - crouch, 0) / (1 - crouch)
        tall = 1 - values["squash"] * math.sin(math.pi * down)
        toy.position = toy.position.flat + (0, 4 * values["height"] * up * (1 - up), 0)
        toy.rotation = ot.Quat.from_euler(roll=values["wiggle"] * math.sin(math.tau * up))
        toy.scale = tall**-0.5, tall, tall**-0.5


app.run()
