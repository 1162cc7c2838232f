"""Following dolphins by what is drawn and what is heard, and not by their inner state."""

import numpy as np

import otolith as ot
from otolith.creatures import Pod, Pool

DT = 1 / 30
HEAD = np.array([0, 1.6, 0])


def frames(app, seconds, dt=DT):
    """Step at a lower rate than a headset's, which makes a long swim quick."""
    with app.start(ot.Headless(render=False)) as device:
        for _ in range(round(seconds / dt)):
            device.stall(dt - 1 / 90)
            app.step()
            yield device


class Swim:
    """Each array has a row for each frame, and then one for each dolphin."""

    def __init__(self, seconds=30, count=6, pool=None, seed=0, **values):
        app = ot.App(seed=seed)
        pod = Pod(app, count, pool=pool or Pool(30, -4, 12), values=values)
        self._names = ["root"] + [node.name for node in pod[0].node.walk()][1:]
        rows = [[node.row for node in dolphin.node.walk()] for dolphin in pod]
        matrices, places, calls = [], [], {}
        for _ in frames(app, seconds):
            matrices.append(app.scene.table.world[rows])
            places.append(pod.agents.positions.copy())
            calls.update(dict.fromkeys(app.audio.sources))
        self._matrices = np.reshape(matrices, (len(matrices), count, -1, 3, 4))
        self.places, self.calls = np.array(places), list(calls)
        self.velocities = np.diff(self.places, axis=0) / DT
        self.speeds = np.linalg.norm(self.velocities, axis=-1)
        self.distances = np.linalg.norm(self.places - HEAD, axis=-1)
        x, _, z = np.moveaxis(self.velocities, -1, 0)
        self.turning = np.degrees(np.diff(np.unwrap(np.arctan2(-x, -z), axis=0), axis=0)) / DT

    def axis(self, joint, axis):
        return self._matrices[:, :, self._names.index(joint), :, axis]

    def own_axis(self, joint, axis, within="root"):
        """In the frame of another joint. The fourth axis is the place."""
        way = self.axis(joint, axis) - (axis == 3) * self.axis(within, 3)
        return np.stack([(way * self.axis(within, it)).sum(-1) for it in range(3)], -1)

    def gaps(self):
        """From each to its nearest neighbour."""
        apart = np.linalg.norm(self.places[:, :, None] - self.places[:, None], axis=-1)
        return np.sort(apart, axis=-1)[..., 1]
