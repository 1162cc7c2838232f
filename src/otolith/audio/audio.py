"""An app's sound: its sources, its listener, and the mixers that make them heard."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import TypeVar, Unpack

import numpy as np

from otolith.assets.background import in_background
from otolith.audio.binding import load_library
from otolith.audio.capture import Capture
from otolith.audio.cues import HEADPHONES, SPEAKERS, CueTable
from otolith.audio.library import Library
from otolith.audio.mixer import Mixer
from otolith.audio.sound import Sound
from otolith.audio.source import Source, SourceOptions, loudness
from otolith.errors import DeviceError, MissingExtraError
from otolith.scene import Scene
from otolith.settings import Setting, Settings
from otolith.spatial import ORIGIN, Pose, Quat, Vec3, one_of

T = TypeVar("T")

EYES_TO_EARS = Vec3(0.0, 0.0, 0.09)
"""In real metres. Forsyth, in "Developing VR Experiences", puts it at 3 to 4 inches."""

ROUTES = {"headphones": HEADPHONES, "speakers": SPEAKERS}


class Audio(Settings):
    """All that can be heard."""

    output = Setting("headphones", lambda value, what: str(one_of(value, what, tuple(ROUTES))))
    """Headphones turn with the head. Speakers stand in the room, and do not."""
    listener = Setting("eyes", lambda value, what: str(one_of(value, what, ("eyes", "ears"))))
    """The world is heard from between these."""
    volume = Setting(1.0, loudness)

    def __init__(self, scene: Scene) -> None:
        super().__init__()
        self._scene = scene
        self._table = CueTable()
        self._mixers: list[Mixer] = []
        self._captures: list[Capture] = []
        self._relays: list[Callable[[CueTable], None]] = []
        self._said_silent = False
        self._library = Library(scene)

    def play(
        self, sound: Sound | str | os.PathLike[str], **options: Unpack[SourceOptions]
    ) -> Source:
        """Start a sound `on` a node, `at` a place, or with neither as it is, like music.

        Once frames have begun, a long file is decoded beside them, and starts when that is done.
        """
        if options.get("on") is not None and options.get("at") is not None:
            raise TypeError("a sound is either on a node or at a place: give one of on= and at=")
        source = Source(self._table, self._scene, self._library.get(sound))
        try:
            for option, value in options.items():
                if option not in SourceOptions.__optional_keys__:
                    known = ", ".join(SourceOptions.__annotations__)
                    raise TypeError(f"play has no option {option!r}. It has {known}")
                if value is not None:
                    setattr(source, option, value)
        except BaseException:
            source.stop()
            raise
        return source

    @property
    def sources(self) -> tuple[Source, ...]:
        """Those that are playing or paused, oldest first."""
        return tuple(self._table.sources.values())

    def stop(self) -> None:
        """Stop every source."""
        for source in self.sources:
            source.stop()

    @contextmanager
    def capture(self) -> Iterator[Capture]:
        """Render what is heard in the frames that are stepped inside. It needs no sound card."""
        capture = Capture()
        with _listed(capture.mixer, self._mixers), _listed(capture, self._captures):
            yield capture

    # The rest is for the engine.

    def prepare(self) -> None:
        """Load all the code that playing needs."""
        import otolith.audio.card  # noqa: F401

        with ExitStack() as cleanup, suppress(MissingExtraError):
            self.open(False, cleanup)
            Mixer()
            load_library()

    def open(self, audible: bool, cleanup: ExitStack, *, wait: bool = True) -> None:
        """Get ready for a session, and play through the sound card if it is `audible`.

        Without `wait` a thread opens the card, and what is played meanwhile is heard late.
        """
        CueTable().advance(self._scene.table.world, ORIGIN, 1, HEADPHONES, 1.0, 0)  # compiles it
        if not audible:
            return
        mixer, card = Mixer(), ExitStack()
        cleanup.enter_context(_listed(mixer, self._mixers))
        cleanup.push(card)
        if wait:
            self._open_card(mixer, card)
        else:
            cleanup.callback(in_background(lambda: self._open_card(mixer, card)).result)

    def _open_card(self, mixer: Mixer, card: ExitStack) -> None:
        from otolith.audio.card import playing_on_card

        try:
            card.enter_context(playing_on_card(mixer))
        except (DeviceError, MissingExtraError) as error:
            self._mixers.remove(mixer)
            if not self._said_silent:
                self._said_silent = True
                print(f"Running without sound. {error}", file=sys.stderr)

    def relay(self, listener: Callable[[CueTable], None], cleanup: ExitStack) -> None:
        """Show each frame's cues to something that plays them elsewhere."""
        cleanup.enter_context(_listed(listener, self._relays))

    def update(self, head: Pose, room: Quat, scale: float, dt: float) -> None:
        """Take the sources through a frame, after the scene has been refreshed.

        `head` is the point between the eyes and `room` is the room's straight-ahead, both in the
        world. `scale` is the number of world metres in a real one.
        """
        table = self._table
        if not (table.sources or table.spent or self._captures):
            return
        self._leave_removed_nodes()
        for source in list(table.waiting):
            source._begin_if_decoded()
        place = head.apply(EYES_TO_EARS * scale) if self.listener == "ears" else head.position
        route = ROUTES[self.output]
        listener = Pose(place, room if route == SPEAKERS else head.rotation)
        ended = table.advance(self._scene.table.world, listener, scale, route, self.volume, dt)
        for mixer in self._mixers:
            mixer.post(table.cues)
        for relay in self._relays:
            relay(table)
        for capture in self._captures:
            capture.advance(dt)
        if ended:
            for row in np.flatnonzero(table.cues["ended"]).tolist():
                table.sources[row].stop()
        if table.spent:
            in_use = {address for mixer in self._mixers for address in mixer.addresses()}
            table.spent = {sound for sound in table.spent if sound.samples.ctypes.data in in_use}

    def _leave_removed_nodes(self) -> None:
        """A bang outlasts the thing that blew up, but its engine does not."""
        for source in [source for source, node in self._table.nodes.items() if node.removed]:
            source.on = None
            if source.loop:
                source.stop()


@contextmanager
def _listed(item: T, items: list[T]) -> Iterator[None]:
    items.append(item)
    try:
        yield
    finally:
        with suppress(ValueError):  # a mixer leaves early if it gets no card
            items.remove(item)
