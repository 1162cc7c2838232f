"""A handle to one sound that is playing."""

import math
from collections.abc import Callable
from typing import Any, Generic, TypedDict, TypeVar, cast

import numpy as np

from otolith.audio.cues import CUE, HIGHEST_PITCH, CueTable
from otolith.audio.library import Coming
from otolith.audio.sound import Sound
from otolith.scene import Node, Scene
from otolith.scene.transforms import NONE
from otolith.settings import flag
from otolith.spatial import Vec3, VectorLike, number, positive, vec3

T = TypeVar("T")


class SourceOptions(TypedDict, total=False):
    """What `audio.play` takes. Each is also a property of `Source`, where it is described."""

    on: Node | None
    at: VectorLike | None
    loop: bool
    volume: float
    pitch: float
    near: float
    far: float
    rolloff: float
    time: float


def loudness(value: float, what: str) -> float:
    return number(value, what, 0, 100)


class _Field(Generic[T]):
    """A property that is checked, and kept in the source's row under the same name."""

    def __init__(self, check: Callable[[Any, str], T]) -> None:
        self._check = check

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, source: "Source | None", owner: type) -> T:
        return cast(T, self if source is None else self._record(source)[self._name].item())

    def __set__(self, source: "Source", value: T) -> None:
        self._record(source)[self._name] = self._check(value, self._name)

    def _record(self, source: "Source") -> Any:
        return source._cue if self._name in CUE.fields else source._cue["signal"]  # type: ignore[operator]


class Source:
    """Make one with `audio.play`. Once it has finished, using it does nothing and is no error."""

    __slots__ = ("_cue", "_row", "_scene", "_sound", "_table")

    loop = _Field(flag)
    volume = _Field(loudness)
    """Multiplies the samples."""
    pitch = _Field(lambda value, what: number(value, what, 1 / 16, HIGHEST_PITCH))
    """The speed of playing: 2 is an octave up, and takes half as long."""
    near = _Field(positive)
    """It is at full volume within this many metres."""
    far = _Field(lambda value, what: math.inf if value == math.inf else positive(value, what))
    """It is silent beyond this many metres."""
    rolloff = _Field(lambda value, what: number(value, what, 0))
    """Beyond `near` it falls as distance to this power: 1 as in open air, or 0 for not at all."""

    def __init__(self, table: CueTable, scene: Scene, sound: Sound | Coming) -> None:
        self._table, self._scene, self._sound = table, scene, sound
        self._row = table.allocate(self)
        self._cue = cue = table.cues[self._row]
        cue["signal"]["pitch"] = cue["volume"] = cue["near"] = cue["rolloff"] = 1
        cue["far"], cue["node"] = np.inf, NONE
        if isinstance(sound, Coming):
            table.waiting[self] = True
        else:
            self._begin(sound, True)

    def __repr__(self) -> str:
        state = "finished" if self.finished else "playing" if self.playing else "paused"
        name = self._sound.path.name if isinstance(self._sound, Coming) else self._sound.name
        return f"<Source {name!r}, {state}>"

    @property
    def sound(self) -> Sound:
        """If its file has yet to be decoded, asking for this takes as long as that does."""
        it = self._sound
        return it.loading.result or Sound(it.path) if isinstance(it, Coming) else it

    @property
    def on(self) -> Node | None:
        """The node that it follows. Assigning None leaves it where it is."""
        return self._table.nodes.get(self)

    @on.setter
    def on(self, node: Node | None) -> None:
        if self.finished:
            return
        self._scene.check_member(node)
        if node is None:
            self._table.nodes.pop(self, None)
            self._cue["node"] = NONE
        else:
            self.at = node.world_position
            self._table.nodes[self], self._cue["node"] = node, node.row

    @property
    def at(self) -> Vec3 | None:
        """Its place in the world, or None if it has none. Assigning it takes it off its node."""
        return Vec3._make(self._cue["position"].tolist()) if self._cue["spatial"] else None

    @at.setter
    def at(self, position: VectorLike | None) -> None:
        cue = self._cue
        if position is not None:
            cue["position"] = vec3(position, "a sound's position")
        cue["spatial"] = position is not None
        if self in self._table.nodes:
            self.on = None

    @property
    def time(self) -> float:
        """Seconds into the sound, by the app's clock. Assign it to jump."""
        return float(self._cue["time"])

    @time.setter
    def time(self, seconds: float) -> None:
        latest = math.inf if isinstance(self._sound, Coming) else self._sound.duration
        self._cue["time"] = number(seconds, "time", 0, latest)
        if self._cue["take"]:
            self._cue["take"] = next(self._table.takes)

    @property
    def playing(self) -> bool:
        """False while it is paused, and once it has finished."""
        return bool(self._cue["take"]) or self._table.waiting.get(self, False)

    @property
    def finished(self) -> bool:
        """Whether it has reached its end or been stopped."""
        return self._row == NONE

    def pause(self) -> None:
        self._cue["take"] = 0
        if self in self._table.waiting:
            self._table.waiting[self] = False

    def resume(self) -> None:
        if self in self._table.waiting:
            self._table.waiting[self] = True
        elif not (self.playing or self.finished):
            self._cue["take"] = next(self._table.takes)

    def stop(self) -> None:
        """End it for good."""
        if not self.finished:
            self.pause()
            self._cue = self._cue.copy()  # the row will go to another source
            self._table.release(self._row)
            self._row = NONE

    def _begin_if_decoded(self) -> None:
        if isinstance(self._sound, Coming) and self._sound.loading.done:
            if sound := self._sound.loading.result:
                self._begin(sound, self._table.waiting.pop(self))
            else:
                self.stop()

    def _begin(self, sound: Sound, playing: bool) -> None:
        self._sound, cue, signal = sound, self._cue, self._cue["signal"]
        signal["address"], signal["rate"] = sound.samples.ctypes.data, sound.rate
        signal["frames"], signal["channels"] = sound.samples.shape
        cue["time"] = min(cue["time"], sound.duration)
        cue["take"] = next(self._table.takes) if playing else 0
