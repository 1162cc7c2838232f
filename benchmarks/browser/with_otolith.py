"""A frame is a whole `app.step()`, with the visitor's input and the player's part."""

from setting import MODE, PLACES, PORT, TUPLES, say, timed_frames

import otolith as ot

app, box = ot.App(), ot.box(0.2)
if MODE == "batch":
    batch = app.scene.add_many(box, PLACES[0])
else:
    nodes = [app.scene.add(box, position=place) for place in TUPLES[0]]

with app.start(ot.Browser(port=PORT)) as device:
    say(url=device.url)
    for phase in timed_frames():
        if MODE == "batch":
            batch.positions[:] = PLACES[phase]
        elif MODE == "handles":
            for node, place in zip(nodes, TUPLES[phase], strict=True):
                node.position = place
        last = app.frame
        while app.step() and app.frame is last and MODE != "idle":
            pass
