"""What `app.recorder` is."""

import dataclasses
import datetime
import importlib.metadata
import platform
import sys
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import Any, Literal

from otolith.app.frame import Frame
from otolith.app.simulation import Simulation
from otolith.devices import Device
from otolith.devices.replay import Replay
from otolith.devices.simulated import Simulated
from otolith.recording.digest import Digest
from otolith.recording.packing import Packer
from otolith.recording.values import to_json
from otolith.recording.writer import Writer
from otolith.scene import Node

Table = Literal["events", "logs", "trials", "answers"]

# Only a run that is faster than real time gets so far ahead of its disk, and it then waits.
_MOST_FRAMES, _MOST_NODES = 10_000, 200_000
_PACKAGES = ("otolith", "numpy", "numba", "rapier3d")


class Recorder:
    """The app's own part of a recording. With no recording, values are checked and dropped."""

    def __init__(self, simulation: Simulation) -> None:
        self.path: Path | None = None
        """A file that the next session is recorded to, besides any given as `record=`."""
        self.notes: dict[str, Any] = {}
        """Stored as the session starts. In a replay, they become the recorded ones."""
        self.paused = False
        self._simulation = simulation
        self._writer: Writer | None = None
        self._nodes: dict[str, Node] = {}
        self._early: list[tuple[Table, str]] = []

    def log(self, /, **values: object) -> None:
        """Add a row to the `logs` table, with a column for each value."""
        if not self.paused:
            self.add_row("logs", values)

    def event(self, event: str, /, **details: object) -> None:
        """Add a row to the `events` table."""
        self.add_row("events", dict(event=event, **details))

    def track(self, node: Node, name: str | None = None) -> None:
        """Add the node's pose in the world to the `nodes` table on every frame that it exists."""
        if node is None:
            raise TypeError("expected a node from scene.add, not None")
        self._simulation.scene.check_member(node)
        name = str(name or node.name)
        if (other := self._nodes.get(name, node)) is not node and not other.removed:
            raise ValueError(f"another node is already tracked as {name!r}. Give this one a name")
        self._nodes[name] = node

    def pause(self) -> None:
        """Leave out frames, nodes and logs until `resume`. A replay cannot go past the gap."""
        if not self.paused:
            self.paused = True
            self.event("recording_paused")

    def resume(self) -> None:
        if self.paused:
            self.paused = False
            self.event("recording_resumed")

    def add_row(self, table: Table, values: dict[str, object]) -> None:
        if taken := values.keys() & {"frame", "time"}:
            raise ValueError(f"every row already has a {min(taken)!r}. Give yours another name")
        text, frame = to_json(values), self._simulation.frame
        if self._writer:
            stamp = (frame.index, frame.inputs.time) if frame else (0, 0.0)
            self._writer.pending[table].append((*stamp, text))
        elif frame is None:
            self._early.append((table, text))

    def flush(self) -> Callable[[], None]:
        """Start writing what there is. Returns a function that waits until it is on the disk."""
        writer = self._writer
        return partial(writer.wait_for, writer.hurry()) if writer else lambda: None

    # The rest is for the engine.

    def open(
        self, paths: list[Path], device: Device, facts: dict[str, object], cleanup: ExitStack
    ) -> None:
        simulation = self._simulation
        self._digest = cleanup.enter_context(closing(Digest(simulation.scene)))
        about = _describe(device, simulation) | facts | {"notes": self.notes}
        self._writer = writer = Writer(paths, {name: to_json(it) for name, it in about.items()})
        cleanup.push(partial(self._close, writer))
        self._packer = Packer(simulation.motion, device.stats)
        self._last: Frame | None = None
        self._comfort_seen, self._settings = -1, dict[str, object]()
        while self._early:
            table, text = self._early.pop(0)
            writer.pending[table].append((0, 0.0, text))
        self._listen(cleanup)

    def before_frame(self) -> None:
        if self._writer and self._writer.failure:
            raise self._writer.failure

    def after_frame(self) -> None:
        simulation, writer, packer = self._simulation, self._writer, self._packer
        frame, motion = simulation.frame, simulation.motion
        if not (frame and writer) or frame is self._last:
            return
        self._last, index, inputs, pending = frame, frame.index, frame.inputs, writer.pending
        for event in inputs.events:
            self.event(event.kind)
        if self._comfort_seen != motion.comfort.revision:
            self._note_comfort()
        if self.paused:
            return
        if inputs.left.joints or inputs.right.joints:
            hands = ("left", inputs.left.joints), ("right", inputs.right.joints)
            pending["joints"] += [(index, side, it.packed) for side, it in hands if it]
        for name, node in self._nodes.items():
            if not node.removed:
                position, rotation = node.world_pose
                pending["nodes"].append(
                    (index, inputs.time, name, node.visible, *position, *rotation)
                )
        numbers = packer.numbers(inputs, frame.time, frame.dt)
        changes = packer.changes(inputs, simulation.trackers.read, simulation.scene.loads_taken)
        frames = pending["frames"]
        frames.append((index, numbers, changes, self._digest.take()))
        if len(frames) > _MOST_FRAMES or (self._nodes and len(pending["nodes"]) > _MOST_NODES):
            writer.wait_for(writer.hurry())

    def _note_comfort(self) -> None:
        comfort, before = self._simulation.motion.comfort, self._settings
        self._comfort_seen = comfort.revision
        self._settings = comfort.as_dict()
        for name, value in self._settings.items():
            if before and value != before[name]:
                self.event("comfort", setting=name, value=value)

    def _listen(self, cleanup: ExitStack) -> None:
        def held(event: str, grab: Any) -> None:
            self.event(event, side=grab.hand.side, node=grab.node.name)

        def bumped(bump: Any) -> None:
            self.event("bump", node=bump.node and bump.node.name, speed=bump.speed)

        hands = self._simulation.hands
        for signal, listener in (
            (hands.on_grab, partial(held, "grab")),
            (hands.on_release, partial(held, "release")),
            (self._simulation.motion.on_bump, bumped),
        ):
            cleanup.callback(signal.remove, signal(listener))

    def _close(self, writer: Writer, kind: type | None, error: object, _: object) -> None:
        self.event("end", **({"error": kind.__name__} if kind else {}))
        self._writer = None
        writer.close()
        if writer.failure and error is not writer.failure:
            raise writer.failure


def _describe(device: Device, simulation: Simulation) -> dict[str, object]:
    comfort = simulation.motion.comfort
    faults = device.faults if isinstance(device, Simulated) else None
    return {
        "started": datetime.datetime.now(datetime.UTC).isoformat(timespec="seconds"),
        "script": Path(sys.argv[0]).name,
        "device": type(device).__name__,
        "simulated": isinstance(device, Simulated | Replay),
        "headset": device.headset.name if isinstance(device, Simulated) else None,
        "latency": faults.latency if faults else 0.0,
        "profile": dataclasses.asdict(simulation.player.profile),
        "comfort": comfort.as_dict(),
        "comfort_chosen": comfort.chosen,
        "platform": f"{sys.platform} {platform.machine()}",
        "versions": {
            "python": platform.python_version(),
            **{name: importlib.metadata.version(name) for name in _PACKAGES},
        },
    }
